# A result such as <0.5 has a value beyond 1e299, and remains text.
average_cells <- function(x, participant, values) {
  means <- vapply(split(values, participant), mean, 0, na.rm = TRUE)
  ifelse(is.na(means) | abs(means) > 1e299, merge_cells(x, participant, values), sprintf("%.12g", means))
}
