normalize_cells <- function(x) {
  numbers <- suppressWarnings(as.numeric(x))
  ifelse(is.na(numbers), tolower(normalize_whitespace(x)), numbers)
}
