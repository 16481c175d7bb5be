# `dataset` was read as latin1, which preserves every byte, so that an invalid one affects only its own text.
decode_dataset <- function(dataset, encoding) {
  decode_text <- function(x) {
    decoded <- iconv(iconv(x, "UTF-8", "latin1"), encoding, "UTF-8")
    ifelse(is.na(decoded), x, decoded)
  }
  columns <- lapply(dataset, function(x) if (is.character(x)) decode_text(unclass(x)) else x)
  setNames(columns, decode_text(names(dataset)))
}
