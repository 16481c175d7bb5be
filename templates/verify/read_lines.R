read_lines <- function(file, encoding) {
  text <- iconv(list(readBin(file, "raw", file.size(file))), encoding, "UTF-8")
  strsplit(sub("^\ufeff", "", text), "\r\n|\r|\n")[[1]]
}
