features_of <- function(links) {
  features <- attr(links, "features")
  if (is.null(attr(links, "provenance"))) features <- unique(c(rbind(links$x, links$y)))
  if (is.null(features)) stop("modules are within one set of features", call. = FALSE)
  if (anyDuplicated(features)) stop("the features' names must differ: see make.unique", call. = FALSE)
  features
}

# As the engine calls it, with features counted from 0.
leiden_for <- function(features, resolution) {
  function(ends, weights) {
    graph <- igraph::make_graph(ends + 1, features, directed = FALSE)
    arguments <- list(graph, objective_function = "modularity", weights = weights, n_iterations = 4)
    # In older igraph it has a longer name.
    name <- intersect(c("resolution", "resolution_parameter"), names(formals(igraph::cluster_leiden)))[1]
    arguments[[name]] <- resolution
    if (length(ends) == 0) seq_len(features) else as.integer(do.call(igraph::cluster_leiden, arguments)$membership)
  }
}

# Leaves R's generator as it was.
under_seed <- function(seed, work) {
  if (!is.null(seed)) {
    before <- get0(".Random.seed", globalenv())
    on.exit(if (!is.null(before)) assign(".Random.seed", before, globalenv()))
    set.seed(seed)
  }
  work
}

ccc_modules <- function(x, ..., neighbors = 10, fdr = 0.05, resolution = 1, min_size = 4, seed = NULL,
                        strength = FALSE) {
  if (!requireNamespace("igraph", quietly = TRUE)) stop("ccc_modules needs the package igraph", call. = FALSE)
  is_result <- identical(names(x)[1:4], c("x", "y", "ccc", "n"))
  if (is_result && ...length() > 0) stop("a list of pairs is taken as it is: give its options to ccc_pairs")
  # With more neighbours than are used, since the strongest may all be opposed.
  links <- if (is_result) x else ccc_pairs(x, ..., neighbors = 5 * neighbors, fdr = fdr, seed = seed)
  features <- features_of(links)
  if (is.null(links$q)) stop("modules need tested pairs: give ccc_pairs an fdr", call. = FALSE)
  links <- links[which(links$q <= fdr), ]
  network <- list(
    features = length(features), ends = match(rbind(links$x, links$y), features) - 1L,
    evidence = if (is.null(links$evidence)) -log10(links$p) else links$evidence, shapes = as.character(links$shape),
    neighbors = neighbors, resolution = resolution, min_size = min_size
  )
  found <- under_seed(seed, .Call(engine_modules, network, leiden_for(length(features), resolution)))
  found <- lapply(found, replace, found$numbers == 0, NA)
  if (strength) {
    return(data.frame(module = found$numbers, strength = found$strengths, row.names = features))
  }
  structure(found$numbers, names = features)
}
