# Each triple in `ranges` is a merged cell's first row, last row and column in `cells`.
fill_merged_cells <- function(cells, ranges) {
  for (range in asplit(matrix(ranges, nrow = 3), 2)) cells[range[1]:range[2], range[3]] <- cells[range[1], range[3]]
  cells
}
