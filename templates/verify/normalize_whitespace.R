normalize_whitespace <- function(x) trimws(gsub("[[:space:]\u00a0]+", " ", x))
