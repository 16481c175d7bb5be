raise_to_power <- function(x, exponent) ifelse(is.na(x + exponent), NA, clear_undefined(x^exponent))
