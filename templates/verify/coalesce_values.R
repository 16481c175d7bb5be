coalesce_values <- function(...) Reduce(function(a, b) ifelse(is.na(a) & !is.na(b), b, a), list(...))
