normalize_spellings <- function(x) sub("^(-?[0-9]+)[.,]0+$", "\\1", normalize_whitespace(x))
