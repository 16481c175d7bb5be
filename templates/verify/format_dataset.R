format_dataset <- function(dataset) {
  format_column <- function(x) {
    if (is.character(x)) return(as.vector(unclass(x)))
    if (inherits(x, c("Date", "POSIXt"))) return(ifelse(is.na(x), "", format(x, "%Y-%m-%dT%H:%M:%S")))
    x <- as.double(unclass(x))
    ifelse(!is.na(x), sprintf("%.17g", x), ifelse(haven::is_tagged_na(x), paste0(".", haven::na_tag(x)), ""))
  }
  list2DF(Map(c, names(dataset), lapply(dataset, format_column)))
}
