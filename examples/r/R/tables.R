# Any kind of input as a table: a numeric or sparse matrix, with the labels of its categorical features.

# An object from readRDS may come before its package is loaded.
is_a <- function(x, class) {
  package <- attr(class(x), "package")
  if (isS4(x) && !is.null(package)) requireNamespace(package, quietly = TRUE)
  isS4(x) && methods::is(x, class)
}

is_sparse <- function(x) is_a(x, "sparseMatrix")

is_experiment <- function(x) is_a(x, "SummarizedExperiment")

is_frame <- function(x) is_a(x, "DataFrame") || is.data.frame(x)

is_categorical <- function(values) is.factor(values) || is.character(values) || is.logical(values)

is_plain_vector <- function(values) is.atomic(values) && length(dim(values)) < 2 && !is.complex(values)

plain_columns <- function(frame) frame[, vapply(as.list(frame), is_plain_vector, TRUE), drop = FALSE]

# Dates among the `labelled` columns are categories, so that they can be asked for.
from_columns <- function(columns, ids, labelled = NULL) {
  objects <- if (length(columns) > 0) length(columns[[1]]) else length(ids)
  values <- matrix(NA_real_, objects, length(columns), dimnames = list(ids, names(columns)))
  labels <- vector("list", length(columns))
  for (i in seq_along(columns)) {
    column <- columns[[i]]
    if (!is_plain_vector(column) || length(column) != objects) {
      stop("feature ", i, " is no vector of numbers or categories", call. = FALSE)
    }
    if (is_categorical(column) || (is.object(column) && isTRUE(names(columns)[i] %in% labelled))) {
      column <- factor(column)
      labels[[i]] <- enc2utf8(levels(column))
    }
    values[, i] <- as.double(column) - is.factor(column) # the engine counts categories from 0
  }
  list(values = values, in_rows = FALSE, labels = labels)
}

from_matrix <- function(x, in_rows) {
  if (is_a(x, "DelayedArray") && DelayedArray::is_sparse(x)) x <- methods::as(x, "sparseMatrix")
  if (is_sparse(x)) {
    x <- methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
    methods::validObject(x)
    return(list(values = x, in_rows = in_rows, labels = vector("list", dim(x)[2 - in_rows])))
  }
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    x <- if (in_rows) t(x) else x
    return(from_columns(structure(lapply(seq_len(ncol(x)), function(i) x[, i]), names = colnames(x)), rownames(x)))
  }
  storage.mode(x) <- "double"
  list(values = x, in_rows = in_rows, labels = vector("list", dim(x)[2 - in_rows]))
}

from_experiment <- function(x, assay) {
  table <- from_matrix(SummarizedExperiment::assay(x, assay), TRUE)
  described <- as.list(SummarizedExperiment::rowData(x))
  table$aliases <- Filter(function(column) is.character(column) || is.factor(column), described)
  table
}

as_table <- function(x, in_rows = FALSE, assay = 1, labelled = NULL) {
  if (is_experiment(x)) {
    return(from_experiment(x, assay))
  }
  if (length(dim(x)) < 2) {
    return(from_columns(list(x), names(x)))
  }
  if (length(dim(x)) != 2) stop("the data must have 1 or 2 dimensions, not ", length(dim(x)), call. = FALSE)
  if (is_frame(x)) from_frame(x, in_rows, labelled) else from_matrix(x, in_rows)
}

from_frame <- function(x, in_rows, labelled) {
  columns <- as.list(x)
  if (!in_rows && (length(columns) < 2 || !all(vapply(columns, is.logical, TRUE)))) {
    return(from_columns(columns, if (isS4(x) || .row_names_info(x) > 0) rownames(x), labelled))
  }
  if (!all(vapply(columns, function(column) is.numeric(column) || is.logical(column), TRUE))) {
    stop("with features in rows, every column must be numeric: make the names row names", call. = FALSE)
  }
  from_matrix(x, in_rows)
}

object_count <- function(table) dim(table$values)[1 + table$in_rows]

object_ids <- function(table) dimnames(table$values)[[1 + table$in_rows]]

given_names <- function(table) dimnames(table$values)[[2 - table$in_rows]]

feature_names <- function(table) if (is.null(given_names(table))) seq_along(table$labels) else given_names(table)
