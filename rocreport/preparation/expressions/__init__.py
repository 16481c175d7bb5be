"""Evaluation of expressions on whole columns. `rocreport.config.expressions` parses them."""
