# A cell in special_texts, such as a missing-value code or a level, takes the corresponding one of special_values.
parse_numbers <- function(x, decimal_mark = "", special_texts = c(), special_values = c()) {
  digits <- chartr("\uff0c\uff0e\uff10-\uff19", ",.0-9", x)  # full-width digits and marks
  if (decimal_mark == ".") digits <- gsub("[, %']", "", digits)
  if (decimal_mark == ",") digits <- chartr(",", ".", gsub("[. %']", "", digits))
  indices <- match(normalize_whitespace(x), normalize_whitespace(special_texts))  # levels can differ only in case
  indices <- ifelse(is.na(indices), match(normalize_cells(x), normalize_cells(special_texts)), indices)
  ifelse(is.na(indices), suppressWarnings(as.numeric(digits)), special_values[indices])
}
