"""Assembly of one semantic HTML document from report content and templates."""
