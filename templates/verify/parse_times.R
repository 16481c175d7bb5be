parse_times <- function(x) {
  time <- paste0(gsub(":", "", sub("^[-/0-9]+[ T]?([:0-9]*).*", "\\1", normalize_whitespace(x))), "000000")
  parse_dates(x) * 1e6 + as.numeric(substr(time, 1, 6))
}
