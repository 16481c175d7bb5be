# `items` has a column for each item. The mean of the answered items is multiplied by `multiplier`.
score_scale <- function(items, min_answered, multiplier) {
  answer_counts <- rowSums(!is.na(items))
  ifelse(answer_counts >= min_answered, rowSums(items, na.rm = TRUE) * multiplier / answer_counts, NA)
}
