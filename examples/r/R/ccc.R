ccc <- function(x, y = NULL, k = NULL, progress = interactive()) {
  are_vectors <- length(dim(x)) < 2 && length(dim(y)) < 2
  if (are_vectors && is.null(y)) stop("supply both 'x' and 'y', or a matrix-like 'x'")
  x <- as_table(x)
  if (!is.null(y)) y <- as_table(y)
  columns <- if (is.null(y)) x else y
  job <- list(x = engine_table(x, "x"), against = engine_table(y, "y"), given = as_given(list(k = k)))
  values <- run(function(show) .Call(engine_matrix, c(job, is_like_reference = TRUE), show), progress)
  if (are_vectors) {
    return(values)
  }
  dim(values) <- c(length(columns$labels), length(x$labels))
  if (!is.null(c(given_names(x), given_names(columns)))) dimnames(values) <- list(given_names(columns), given_names(x))
  if (is.null(y)) values else t(values)
}

ccc_test <- function(x, y, permutations = NULL, seed = NULL, exceedances = NULL, max_permutations = NULL, k = NULL) {
  data_name <- paste(deparse1(substitute(x)), "and", deparse1(substitute(y)))
  if (length(dim(x)) > 1 || length(dim(y)) > 1 || length(x) != length(y)) stop("x and y must be vectors of one length")
  given <- as_given(with_seed(c(mget(c("permutations", "seed", "exceedances", "max_permutations", "k")), with = "p")))
  job <- list(
    x = engine_table(as_table(x), "x"), against = engine_table(as_table(y), "y"), given = given,
    is_like_reference = TRUE
  )
  pair <- run(function(show) .Call(engine_rows, job, show), interactive())$columns
  draws <- if (is.numeric(permutations)) permutations else pair$draws
  structure(
    list(
      estimate = c(ccc = pair$ccc),
      parameter = c(n = pair$n, draws = draws),
      p.value = pair$p,
      null.value = c(ccc = 0),
      alternative = "greater",
      method = paste(if (is.null(draws)) "Closed-form" else "Permutation", "test of the Clustermatch coefficient"),
      data.name = data_name
    ),
    class = "htest"
  )
}

ccc_pairs <- function(x, against = NULL, features = c("columns", "rows"), assay = 1,
                      top = NULL, min = NULL, max = NULL, neighbors = NULL,
                      min_pearson = NULL, max_pearson = NULL, min_spearman = NULL, max_spearman = NULL,
                      against_features = NULL, skip_self = NULL, min_objects = NULL, min_nonzero = NULL,
                      fdr = NULL, permutations = NULL, seed = NULL, exceedances = NULL, max_permutations = NULL,
                      by = NULL, by_total = NULL, bins = NULL, combine = NULL,
                      where = NULL, annotations = NULL, correlations = NULL, ranks = NULL,
                      k = NULL, missing = NULL, progress = interactive(),
                      sort = NULL, only_features = NULL, against_annotations = NULL, namesakes = NULL, pairs = NULL,
                      objects = NULL, most_variable = NULL, label = NULL, memory = NULL, units = NULL,
                      test = NULL, shape = NULL, each_class = NULL, feature_type = NULL) {
  options <- c(mget(setdiff(.Call(engine_options), "with")), list(with = correlations))
  if (is.null(annotations)) annotations <- own_annotations(x)
  job <- make_job(x, against, match.arg(features) == "rows" || is_experiment(x), assay, annotations, options)
  result <- run(function(show) .Call(engine_rows, job, show), progress)
  names_in <- function(table, names) if (table$is_numbered) as.integer(names) else names
  source <- if (is.null(job$given$against_annotations)) job[["against"]] else job$annotations
  columns <- result$columns
  columns$x <- names_in(job$x, result$x)[columns$x]
  y_names <- if (isTRUE(each_class)) result$y else names_in(if (is.null(source)) job$x else source, result$y)
  columns$y <- y_names[columns$y]
  is_one_set <- is.null(source) && is.null(job$given$against_features) && !isTRUE(each_class)
  structure(list2DF(columns), provenance = result$provenance, features = if (is_one_set) names_in(job$x, result$x))
}

ccc_info <- function() unlist(.Call(engine_info))
