split_lines <- function(lines, delimiter) {
  if (nzchar(delimiter)) {
    # read.table would also start quoting in the middle of a cell, as in 5" x 3", so such marks are replaced first.
    pattern <- paste0("(?<![^", delimiter, '\n]) *"(?:[^"]++|"")*+"(*SKIP)(*FAIL)|"')
    text <- gsub(pattern, "\001", paste(lines, collapse = "\n"), perl = TRUE, useBytes = TRUE)
    lines <- `Encoding<-`(strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]], "UTF-8")
  }
  width <- max(count.fields(textConnection(lines), delimiter, quote = '"', comment.char = ""), na.rm = TRUE)
  cells <- read.table(text = lines, sep = delimiter, quote = '"', col.names = seq_len(width), colClasses = "character",
    header = FALSE, fill = TRUE, comment.char = "", strip.white = TRUE, na.strings = character(), encoding = "UTF-8")
  list2DF(lapply(cells, chartr, old = "\001", new = '"'))
}
