# Returns the mask of the rows that remain. A row whose condition is NA remains.
verify_exclusion <- function(reason, is_included, condition, reported, counts = 1) {
  is_excluded <- is_included & !is.na(condition) & condition
  compare_values(paste("excluded:", reason), sum(is_excluded * counts, na.rm = TRUE), reported)
  is_included & !is_excluded
}
