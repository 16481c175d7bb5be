verify_counts <- function(name, score, is_case, sizes, operator, cutoffs, true_positives, false_positives) {
  cases <- na.omit(score[which(is_case)])
  controls <- na.omit(score[which(!is_case)])
  count_positives <- function(x) vapply(cutoffs, function(y) sum(match.fun(operator)(signif(x, 14), signif(y, 14))), 0)
  compare_values(paste(name, "cases and controls"), c(length(cases), length(controls)), sizes)
  if (length(cutoffs)) compare_values(paste(name, "true positives"), count_positives(cases), true_positives)
  if (length(cutoffs)) compare_values(paste(name, "false positives"), count_positives(controls), false_positives)
}
