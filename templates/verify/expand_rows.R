expand_rows <- function(x, counts) rep(rep_len(x, length(counts)), ifelse(is.na(counts), 0, counts))
