# pROC does not support weights, so the weighted proportion of concordant pairs is computed directly.
compute_weighted_auc <- function(score, is_case, direction, weight) {
  is_included <- !is.na(score) & !is.na(is_case)
  ranks <- factor(rank(if (direction == "<") score[is_included] else -score[is_included], ties.method = "min"))
  case_weights <- tapply(weight[is_included] * is_case[is_included], ranks, sum)
  control_weights <- tapply(weight[is_included] * !is_case[is_included], ranks, sum)
  sum(case_weights * (cumsum(control_weights) - control_weights / 2)) / sum(case_weights) / sum(control_weights)
}
