report_omission <- function(label, reason) {
  cat("NOT CHECKED", label, "-", reason, "\n")
  outcomes <<- c(outcomes, NA)
}
