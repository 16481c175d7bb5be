# With 12 significant digits, 0.7 / 0.1 is 7. The digits before the decimal point are always retained.
round_significant <- function(x, digit_count = 12, magnitude = abs(x)) {
  scale <- 10^pmin(pmax(digit_count - 1 - floor(log10(magnitude)), 0), 300)
  round(x * scale) / scale + 0
}
