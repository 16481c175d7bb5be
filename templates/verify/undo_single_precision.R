# Returns the shortest decimal that has the same single-precision value, so that 0.699999988 is 0.7.
undo_single_precision <- function(x) {
  to_single <- function(y) readBin(writeBin(as.double(y), raw(), size = 4), "double", length(y), size = 4)
  Reduce(function(y, digits) ifelse(to_single(signif(x, digits)) == to_single(x), signif(x, digits), y), 9:6, x)
}
