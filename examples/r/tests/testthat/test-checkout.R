# These need a checkout, which CCC_SOURCE_DIR names.
skip_if(Sys.getenv("CCC_SOURCE_DIR") == "", "there is no checkout")

in_checkout <- function(path) file.path(Sys.getenv("CCC_SOURCE_DIR"), path)

# R's own reader can miss a decimal's nearest double by a bit, so Python turns each into hexadecimal first.
read_exactly <- function(lines) {
  table <- read.delim(text = lines, check.names = FALSE, colClasses = "character")
  program <- "import sys; [print(float(cell.replace('NA', 'nan')).hex().replace('nan', 'NA')) for cell in sys.stdin]"
  for (name in names(table)[-(1:2)]) {
    cells <- system2("python3", c("-c", shQuote(program)), input = paste(table[[name]]), stdout = TRUE)
    table[[name]] <- as.numeric(replace(cells, cells == "NA", NA))
  }
  table
}

genes_file <- in_checkout("examples/data/all_top400.tsv")
samples_file <- in_checkout("examples/data/all_samples.tsv")
genes <- as.matrix(read.delim(genes_file, row.names = 1, check.names = FALSE))
samples <- read.delim(samples_file, colClasses = c(sample = "character"), check.names = FALSE)
samples <- data.frame(samples[-1], row.names = samples$sample, check.names = FALSE)

test_that("coefficients are the reference's", {
  expected <- read_exactly(readLines(in_checkout("test/data/expected_all_top400.tsv")))
  expect_identical(ccc(t(genes))[cbind(expected$x, expected$y)], expected$ccc)
  expected <- read_exactly(readLines(in_checkout("test/data/expected_all_top400_against_samples.tsv")))
  expect_identical(ccc(t(genes), samples)[cbind(expected$x, expected$y)], expected$ccc)
})
