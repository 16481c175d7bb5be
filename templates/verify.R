{% autoescape false -%}
# Recomputes this report's main numbers from its data. The exit status is 1 if one differs from the reported value.
# Usage: Rscript verify.R{% for file in files %} {{ file.argument }}{% endfor %}
{% for file in files if file.description %}#   {{ file.argument }}: {{ file.description }}
{% endfor -%}
{% if files -%}
data_files <- commandArgs(trailingOnly = TRUE)
if (length(data_files) < {{ required_file_count }}) stop("Usage: Rscript verify.R
  {%- for file in files %} {{ file.argument }}{% endfor %}"
  {%- for file in files if file.description or files[1:] %},
  {{ file.usage }}{% endfor %})
{% endif -%}
outcomes <- logical()

{% for function in functions %}{{ function }}{% endfor %}
{% for statement in statements %}{{ statement }}
{% endfor %}
if (FALSE %in% outcomes) stop("The values marked DIFFERS do not match the report. Check that the data are unchanged.")
{% if has_omissions -%}
if (anyNA(outcomes)) cat("The check is incomplete: see the lines marked NOT CHECKED.\n")
if (!any(outcomes, na.rm = TRUE)) stop("No number could be checked.")
{% endif -%}
cat("The values marked ok agree with the report. Its other numbers were not checked.\n")
{% endautoescape %}
