compute_auc <- function(score, is_case, direction) {
  pROC::auc(is_case, score, levels = c(FALSE, TRUE), direction = direction, quiet = TRUE)
}
