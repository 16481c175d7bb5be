match_numbers <- function(x, numbers) ifelse(is.na(x), NA, x %in% numbers)
