expect_same_pairs <- function(a, b) testthat::expect_identical(a, b, ignore_attr = "provenance")

test_that("ccc is called as cor is", {
  x <- 0:99
  expect_equal(ccc(x, (x - 49.5)^2), 16 / 27)
  square <- ccc(iris)
  expect_identical(dimnames(square), list(names(iris), names(iris)))
  expect_identical(square[1:2, 3:5], ccc(iris[1:2], iris[3:5]))
  expect_identical(square[3, 5], ccc(iris$Petal.Length, as.character(iris$Species)))
  expect_identical(ccc(c(x, NA), c(x > 49, TRUE)), 1)
  expect_identical(ccc(x, rep(1, 100)), NA_real_)
  expect_identical(ccc_pairs(cbind(x, x), k = I(5))$k_x, 5L)
})

test_that("set.seed decides the p-values", {
  p_value <- function(seed) {
    set.seed(seed)
    ccc_test(mtcars$drat, mtcars$qsec, permutations = 9999)$p.value
  }
  expect_identical(p_value(1), p_value(1))
  expect_false(p_value(1) == p_value(2))
  expect_message(test <- ccc_test(1:100, 1:100, max_permutations = 999), "floor")
  expect_s3_class(test, "htest")
  expect_equal(ccc_test(mtcars$drat, mtcars$qsec)$p.value, p_value(1), tolerance = 0.3)
  expect_identical(c(test$estimate, test$parameter, test$p.value), c(ccc = 1, n = 100, draws = 999, 0.001))
})

test_that("sparse matrices and experiments give what dense ones do", {
  set.seed(1)
  counts <- matrix(rpois(600, 0.7), 10, dimnames = list(letters[1:10], paste0("c", 1:60)))
  cells <- data.frame(batch = c("u", "v"), age = runif(60), row.names = colnames(counts))
  sparse <- Matrix::Matrix(counts, sparse = TRUE)
  expect_same_pairs(ccc_pairs(sparse, features = "rows", top = 9), ccc_pairs(t(counts), top = 9))
  expect_identical(ccc(Matrix::t(sparse)), ccc(t(counts)))
  experiment <- SummarizedExperiment::SummarizedExperiment(sparse, colData = cells)
  expect_same_pairs(
    ccc_pairs(experiment, against = "age", by = "batch"),
    ccc_pairs(t(counts), cells[60:1, "age", drop = FALSE], by = cells$batch)
  )
  expect_same_pairs(ccc_pairs(experiment, where = list(batch = "u")), ccc_pairs(t(counts[, cells$batch == "u"])))
  expect_identical(nrow(ccc_pairs(experiment, against_features = c("c", "a"), skip_self = TRUE)), 18L)
})

test_that("experiments in their other forms, and logical matrices", {
  set.seed(1)
  counts <- matrix(rpois(600, 0.7), 10, dimnames = list(letters[1:10], rep(c("AAC", "GGT", "TTA"), 20)))
  sparse <- Matrix::Matrix(counts, sparse = TRUE)
  assays <- list(first = counts + runif(600), delayed = DelayedArray::DelayedArray(sparse))
  experiment <- SummarizedExperiment::SummarizedExperiment(assays, rowData = data.frame(symbol = LETTERS[1:10]))
  expect_same_pairs(ccc_pairs(experiment, assay = "delayed"), ccc_pairs(t(counts)))
  expect_true(is_sparse(as_table(assays$delayed)$values))
  found <- ccc_pairs(experiment, experiment, assay = 2, namesakes = TRUE, only_features = c("C", "a"), label = "symbol")
  expect_identical(as.list(found[1:3]), list(x = c("A", "C"), y = c("A", "C"), ccc = c(1, 1)))
  expect_identical(attr(found, "provenance")$data$objects, 60)
  expect_identical(attr(found, "provenance")$program$version, format(utils::packageVersion("ccckokkos")))
  seen <- function(x) ccc_pairs(x, features = "rows", where = list(a = 1), min_nonzero = 10)
  expect_same_pairs(seen(sparse > 0), seen((counts > 0) + 0))
  expect_same_pairs(seen(counts > 0), seen((counts > 0) + 0))
  expect_identical(seen(sparse > 0)$n[1], sum(counts["a", ] > 0))
  saveRDS(sparse, file <- tempfile())
  script <- sprintf("cat(nrow(ccckokkos::ccc_pairs(readRDS('%s'), features = 'rows')))", file)
  expect_identical(system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(script)), stdout = TRUE), "45")
})

test_that("bad input is an error that names its cause", {
  expect_error(ccc(1:5, 1:6), "x has 5 objects")
  expect_error(ccc(1:2, 1:2), "too few objects")
  expect_error(ccc(1:5, complex(5)), "no vector of numbers or categories")
  expect_error(ccc_pairs(iris, top = 0.5), "top takes a whole number")
  expect_error(ccc_pairs(iris, by = "Genus"), "by names 'Genus'")
  expect_error(ccc_pairs(iris, by = "Species", combine = "min", fdr = 0.1), "not for their min")
  expect_error(ccc_pairs(airquality, missing = "error"), "is missing for the object")
  broken <- Matrix::sparseMatrix(1:5, 1:5, x = 1)
  broken@i[5] <- 9L
  expect_error(ccc(broken), "invalid")
})

test_that("an interrupt stops a long call, and the next one works", {
  interrupt <- function(fraction) tools::pskill(Sys.getpid(), tools::SIGINT)
  outcome <- tryCatch(
    ccc_pairs(cbind(1:20000, 1:20000), permutations = 1e9, progress = interrupt),
    interrupt = function(condition) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_error(ccc(iris, progress = function(fraction) stop("enough")), "enough")
  expect_identical(ccc(1:9, 1:9), 1)
})

test_that("forked workers compute, and report errors", {
  expected <- ccc(mtcars)
  work <- function(i) if (i == 1) ccc(mtcars) else tryCatch(ccc(1:2, 1:2), error = conditionMessage)
  results <- parallel::mclapply(1:2, work, mc.cores = 2)
  expect_identical(results[[1]], expected)
  expect_match(results[[2]], "too few objects")
  expect_identical(ccc(mtcars), expected)
})

test_that("modules come back, and independent features get none", {
  set.seed(1)
  factors <- matrix(rnorm(900), 300)
  x <- cbind(factors[, rep(1:3, 8:6)], matrix(0, 300, 20))
  x[, c(1, 3, 9, 16)] <- abs(x[, c(1, 3, 9, 16)])
  found <- ccc_modules(x + rnorm(length(x), sd = 0.3), by_total = FALSE)
  expect_equal(unname(found), c(rep(1:3, 8:6), rep(NA, 20)))
  expect_true(all(is.na(ccc_modules(x[, 22:41] + rnorm(6000)))))
})

test_that("modules follow their seed, take a list, and keep opposed programmes apart", {
  set.seed(1)
  x <- outer(rnorm(300), rep(c(1, -1), c(40, 8))) + rnorm(300 * 48)
  before <- .Random.seed
  found <- ccc_modules(x, by_total = FALSE, seed = 2, strength = TRUE)
  expect_identical(.Random.seed, before)
  expect_identical(found$module, rep(1:2, c(40, 8)))
  expect_identical(as.vector(tapply(found$strength, found$module, max)), c(1, 1))
  listed <- ccc_pairs(x, by_total = FALSE, fdr = 0.05)
  expect_identical(sort(unique(listed$shape[1:500])), c("falling", "rising"))
  expect_identical(ccc_modules(listed, seed = 2, strength = TRUE), found)
  finer <- function(seed) ccc_modules(listed, resolution = 3, seed = seed)
  expect_identical(finer(5), finer(5))
  expect_false(identical(finer(5), finer(6)))
  expect_error(ccc_modules(ccc_pairs(x, top = 9, sort = "ccc")), "tested pairs")
})
