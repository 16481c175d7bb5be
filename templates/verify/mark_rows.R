mark_rows <- function(table, true_rows, missing_rows) {
  replace(seq_len(nrow(table)) %in% true_rows, missing_rows, NA)
}
