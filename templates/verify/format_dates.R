format_dates <- function(days) ifelse(is.na(days), "", format(.Date(days)))
