# The spellings of one label share a key: Ill and ill; 1, 01, 1.0 and TRUE.
normalize_labels <- function(x) {
  x <- sub("^false$", "0", sub("^true$", "1", tolower(normalize_whitespace(x))))
  is_decimal <- grepl("^(?!\\d+$)[-+]?(\\d+([.,]\\d*)?|\\.\\d+)(e[-+]?\\d\\d?)?$", x, perl = TRUE)
  x[is_decimal] <- sprintf("%.15g", as.numeric(chartr(",", ".", x[is_decimal])) + 0)
  sub("^0+(?=\\d+$)", "", x, perl = TRUE)
}
