# Discards the binary representation error that a difference exposes, so that 1000.3 - 1000.2 is 0.1.
add_values <- function(...) Reduce(function(a, b) round_significant(a + b, 15, pmax(abs(a), abs(b))), list(...))
