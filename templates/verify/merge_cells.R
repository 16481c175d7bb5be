# Returns one cell for each level of `participant`: that with the lowest rank among those that are not NA.
merge_cells <- function(x, participant, rank = 0) {
  rows <- order(is.na(x), rep_len(rank, length(x)))
  chosen_rows <- rows[match(levels(participant), participant[rows])]
  ifelse(is.na(chosen_rows), "", x[chosen_rows])
}
