clear_missing <- function(x, missing = c("", "NA")) replace(x, normalize_labels(x) %in% normalize_labels(missing), NA)
