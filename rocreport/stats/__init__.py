"""Statistical formulas: arrays in, numbers out."""
