# A result such as 1 / 0 or log(-1) is missing.
clear_undefined <- function(x) {
  x <- suppressWarnings(x)
  replace(x, !is.finite(x), NA)
}
