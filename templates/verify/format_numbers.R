format_numbers <- function(x) ifelse(is.na(x), "", sprintf("%.15g", round_significant(as.numeric(x))))
