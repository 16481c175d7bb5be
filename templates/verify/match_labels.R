match_labels <- function(x, labels) ifelse(is.na(x), NA, normalize_labels(x) %in% normalize_labels(labels))
