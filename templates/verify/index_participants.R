index_participants <- function(keys) factor(match(keys, unique(keys)))
