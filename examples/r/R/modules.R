ccc_modules <- function(x, ..., neighbors = 10, fdr = 0.05, resolution = 1, min_size = 4) {
  if (!requireNamespace("igraph", quietly = TRUE)) stop("ccc_modules needs the package igraph", call. = FALSE)
  links <- ccc_pairs(x, ..., neighbors = neighbors, fdr = fdr)
  features <- attr(links, "features")
  if (is.null(features)) stop("modules are within one set of features", call. = FALSE)
  if (anyDuplicated(features)) stop("the features' names must differ: see make.unique", call. = FALSE)
  links <- links[links$ccc > 0, ]
  ends <- rbind(match(links$x, features), match(links$y, features))
  graph <- igraph::make_graph(as.vector(ends), length(features), directed = FALSE)
  # The resolution goes by position, since its name has changed.
  found <- igraph::cluster_leiden(graph, "modularity", links$ccc, resolution, n_iterations = 4)$membership
  # One link in twenty may be false, so a member needs two that hold it in its module.
  found[igraph::coreness(igraph::delete_edges(graph, which(found[ends[1, ]] != found[ends[2, ]]))) < 2] <- NA
  sizes <- tabulate(found, length(features))
  structure(match(found, order(-sizes)[seq_len(sum(sizes >= min_size))]), names = features)
}
