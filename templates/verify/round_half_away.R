round_half_away <- function(x, digits) sign(x) * floor(abs(round_significant(x * 10^digits)) + 0.5) / 10^digits
