ccc <- function(x, y = NULL, k = NULL, progress = interactive()) {
  are_vectors <- length(dim(x)) < 2 && length(dim(y)) < 2
  if (are_vectors && is.null(y)) stop("supply both 'x' and 'y', or a matrix-like 'x'")
  x <- as_table(x)
  if (!is.null(y)) y <- as_table(y)
  columns <- if (is.null(y)) x else y
  if (object_count(x) != object_count(columns)) {
    stop("x has ", object_count(x), " objects, and y has ", object_count(y))
  }
  values <- run(function(show) .Call(engine_matrix, make_job(x, y, k), show), progress)
  if (are_vectors) {
    return(values)
  }
  dim(values) <- c(length(columns$labels), length(x$labels))
  if (!is.null(c(given_names(x), given_names(columns)))) dimnames(values) <- list(given_names(columns), given_names(x))
  if (is.null(y)) values else t(values)
}

ccc_test <- function(x, y, permutations = "auto", seed = NULL, exceedances = 15, max_permutations = 1e6, k = NULL) {
  data_name <- paste(deparse1(substitute(x)), "and", deparse1(substitute(y)))
  if (length(dim(x)) > 1 || length(dim(y)) > 1 || length(x) != length(y)) stop("x and y must be vectors of one length")
  if (is.null(permutations)) stop('permutations must be a number or "auto"')
  job <- c(
    make_job(as_table(x), as_table(y), k), drawing(permutations, seed, exceedances, max_permutations),
    list(min_objects = 3, min_nonzero = "0")
  )
  pair <- run(function(show) .Call(engine_rows, job, show), interactive())
  structure(
    list(
      estimate = c(ccc = pair$ccc),
      parameter = c(n = pair$n, draws = if (job$is_sequential) pair$draws else permutations),
      p.value = pair$p,
      null.value = c(ccc = 0),
      alternative = "greater",
      method = "Permutation test of the Clustermatch Correlation Coefficient",
      data.name = data_name
    ),
    class = "htest"
  )
}

# Their places from 0, in ascending order.
self_pairs <- function(study) {
  if (is.null(study$y)) stop("skip_self needs against or against_features", call. = FALSE)
  x <- as.character(feature_names(study$x))
  y <- as.character(feature_names(study$y))
  places <- if (identical(x, y)) as.list(seq_along(x)) else split(seq_along(y), y)[x]
  as.vector(rbind(rep(seq_along(x), lengths(places)), unlist(places))) - 1L
}

ccc_pairs <- function(x, against = NULL, features = c("columns", "rows"), assay = 1,
                      top = NULL, min = NULL, max = NULL, neighbors = NULL,
                      min_pearson = NULL, max_pearson = NULL, min_spearman = NULL, max_spearman = NULL,
                      against_features = NULL, skip_self = FALSE, min_objects = NULL, min_nonzero = NULL,
                      fdr = NULL, permutations = NULL, seed = NULL, exceedances = 15, max_permutations = 1e6,
                      by = NULL, by_total = FALSE, bins = 10, combine = c("mean", "min", "range"),
                      where = NULL, annotations = NULL, correlations = NULL, ranks = FALSE,
                      k = NULL, missing = c("pairwise", "error"), progress = interactive()) {
  study <- prepare_study(x, against, match.arg(features) == "rows", assay, annotations, by, where)
  other <- if (is.null(study$y)) study$x else study$y
  if (!is.null(against_features)) {
    other <- study$y <- take_features(other, find_features(other, against_features, "against_features"))
  }
  if (!all(correlations %in% c("pearson", "spearman"))) stop('correlations takes "pearson" and "spearman"')
  shares <- mget(c("min", "max", "fdr", "min_pearson", "max_pearson", "min_spearman", "max_spearman"))
  job <- c(
    make_job(study$x, study$y, k),
    Map(number, shares, names(shares), 0, 1, whole = FALSE),
    if (!is.null(c(fdr, permutations))) drawing(permutations, seed, exceedances, max_permutations),
    list(
      top = number(top, "top", 1, 2^53), neighbors = number(neighbors, "neighbors", 1, 2^53),
      min_objects = number(min_objects, "min_objects", 3, 2^30),
      min_nonzero = if (!is.null(min_nonzero)) format(min_nonzero, scientific = FALSE),
      self_pairs = if (isTRUE(skip_self)) self_pairs(study), rejects_missing = match.arg(missing) == "error",
      by = study$by, by_total = isTRUE(by_total), bins = number(bins, "bins", 2, 1e6), combine = match.arg(combine),
      with_pearson = "pearson" %in% correlations, with_spearman = "spearman" %in% correlations, ranks = isTRUE(ranks)
    )
  )
  columns <- run(function(show) .Call(engine_rows, job, show), progress)
  columns$x <- feature_names(study$x)[columns$x]
  columns$y <- feature_names(other)[columns$y]
  list2DF(columns)
}

ccc_info <- function() unlist(.Call(engine_info))
