select_columns <- function(cells, names, headings = names) {
  header <- normalize_whitespace(unlist(cells[1, ]))
  indices <- vapply(headings, function(heading) if (is.numeric(heading)) heading else match(heading, header), 0)
  if (anyNA(indices)) stop("The file has no column ", toString(headings[is.na(indices)]), ".", call. = FALSE)
  setNames(cells[-1, indices, drop = FALSE], names)
}
