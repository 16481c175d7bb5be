parse_diagnoses <- function(x, cases, controls) {
  x <- normalize_cells(x)
  ifelse(x %in% normalize_cells(cases), TRUE, ifelse(x %in% normalize_cells(controls), FALSE, NA))
}
