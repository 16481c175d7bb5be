recode_labels <- function(x, labels, values, default = NA) {
  indices <- match(normalize_labels(x), normalize_labels(labels))
  ifelse(is.na(indices), default, values[indices])
}
