count_completed_years <- function(start, end) {
  encode_dates <- function(days) as.numeric(format(.Date(days), "%Y%m%d"))
  trunc((encode_dates(end) - encode_dates(start)) / 10000)
}
