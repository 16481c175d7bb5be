combine_keys <- function(...) Reduce(function(a, b) ifelse(is.na(a) | is.na(b), NA, paste(a, b, sep = "\n")), list(...))
