# Returns days since 1970, from dates that have the year first.
parse_dates <- function(x) as.numeric(as.Date(gsub("[-/]", "", trimws(x)), "%Y%m%d"))
