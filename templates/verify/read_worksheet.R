# `first` and `last` are the row and column numbers of two corners. NA is no limit.
read_worksheet <- function(file, sheet, first, last) {
  format_cell <- function(x) {
    if (is.na(x)) return("")
    if (inherits(x, "POSIXt")) return(format(x, "%Y-%m-%dT%H:%M:%S"))
    if (!is.numeric(x)) return(as.character(x))
    sprintf(if (nchar(sprintf("%.15g", x)) < 12) "%.15g" else "%.17g", x)  # 0.7 - 0.4 is displayed as 0.3
  }
  cells <- readxl::read_excel(file, sheet, readxl::cell_limits(first, last), col_names = FALSE, col_types = "list",
    .name_repair = "minimal")
  list2DF(lapply(cells, vapply, format_cell, ""))
}
