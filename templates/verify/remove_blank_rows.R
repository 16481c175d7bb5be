# The first row of `cells` is the header row.
remove_blank_rows <- function(cells, footnote_count = 0) {
  is_filled <- Reduce(`|`, lapply(cells, function(x) nzchar(normalize_whitespace(x))))
  cells[head(which(is_filled), sum(is_filled) - footnote_count), , drop = FALSE]
}
