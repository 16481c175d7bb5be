format_texts <- function(x) ifelse(is.na(x), "", x)
