# Any kind of input as a table: a numeric or sparse matrix, with the labels of its categorical features.

is_sparse <- function(x) isS4(x) && methods::is(x, "sparseMatrix")

is_categorical <- function(values) is.factor(values) || is.character(values) || is.logical(values)

is_plain_vector <- function(values) is.atomic(values) && length(dim(values)) < 2 && !is.complex(values)

from_columns <- function(columns, ids) {
  objects <- if (length(columns) > 0) length(columns[[1]]) else length(ids)
  values <- matrix(NA_real_, objects, length(columns), dimnames = list(ids, names(columns)))
  labels <- vector("list", length(columns))
  for (i in seq_along(columns)) {
    column <- columns[[i]]
    if (!is_plain_vector(column) || length(column) != objects) {
      stop("feature ", i, " is no vector of numbers or categories", call. = FALSE)
    }
    if (is_categorical(column)) {
      column <- factor(column)
      labels[[i]] <- enc2utf8(levels(column))
    }
    values[, i] <- as.double(column)
  }
  list(values = values, in_rows = FALSE, labels = labels)
}

from_matrix <- function(x, in_rows) {
  if (is_sparse(x)) {
    x <- methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix")
    methods::validObject(x)
    labels <- if (methods::is(x, "dMatrix")) list(NULL) else list(c("FALSE", "TRUE"))
    return(list(values = methods::as(x, "dMatrix"), in_rows = in_rows, labels = rep(labels, dim(x)[2 - in_rows])))
  }
  x <- as.matrix(x)
  if (!is.numeric(x)) {
    x <- if (in_rows) t(x) else x
    return(from_columns(structure(lapply(seq_len(ncol(x)), function(i) x[, i]), names = colnames(x)), rownames(x)))
  }
  storage.mode(x) <- "double"
  list(values = x, in_rows = in_rows, labels = vector("list", dim(x)[2 - in_rows]))
}

as_table <- function(x, in_rows = FALSE) {
  if (is.null(dim(x)) || length(dim(x)) == 1) {
    return(from_columns(list(x), names(x)))
  }
  if (length(dim(x)) != 2) stop("the data must have 1 or 2 dimensions, not ", length(dim(x)), call. = FALSE)
  if (methods::is(x, "DataFrame")) x <- data.frame(as.list(x), row.names = rownames(x), check.names = FALSE)
  if (is.data.frame(x)) from_frame(x, in_rows) else from_matrix(x, in_rows)
}

from_frame <- function(x, in_rows) {
  if (!in_rows) {
    return(from_columns(as.list(x), if (.row_names_info(x) > 0) rownames(x)))
  }
  if (!all(vapply(x, is.numeric, TRUE))) {
    stop("with features in rows, every column must be numeric: make the names row names", call. = FALSE)
  }
  from_matrix(x, TRUE)
}

object_count <- function(table) dim(table$values)[1 + table$in_rows]

object_ids <- function(table) dimnames(table$values)[[1 + table$in_rows]]

given_names <- function(table) dimnames(table$values)[[2 - table$in_rows]]

feature_names <- function(table) if (is.null(given_names(table))) seq_along(table$labels) else given_names(table)

take_objects <- function(table, kept) {
  if (!identical(kept, seq_len(object_count(table)))) {
    table$values <- if (table$in_rows) table$values[, kept, drop = FALSE] else table$values[kept, , drop = FALSE]
  }
  table
}

take_features <- function(table, kept) {
  names <- feature_names(table)[kept]
  table$values <- if (table$in_rows) table$values[kept, , drop = FALSE] else table$values[, kept, drop = FALSE]
  table$labels <- table$labels[kept]
  if (table$in_rows) rownames(table$values) <- names else colnames(table$values) <- names
  table
}

find_features <- function(table, wanted, argument) {
  names <- feature_names(table)
  if (!all(wanted %in% names)) {
    stop(argument, " names '", setdiff(wanted, names)[1], "', but there are only ", toString(names, 300), call. = FALSE)
  }
  unlist(lapply(unique(wanted), function(name) which(names == name)))
}

# For each object its place in the other table, or NA: by name if both have names, or else by position.
places_in <- function(table, other, argument) {
  ids <- list(object_ids(table), object_ids(other))
  if (is.null(ids[[1]]) || is.null(ids[[2]]) || identical(ids[[1]], ids[[2]])) {
    if (object_count(table) != object_count(other)) {
      stop(argument, " has ", object_count(other), " objects, and the data has ", object_count(table), call. = FALSE)
    }
    return(seq_len(object_count(table)))
  }
  if (anyDuplicated(ids[[1]]) || anyDuplicated(ids[[2]])) {
    stop("an object's name is repeated, so ", argument, " cannot be joined", call. = FALSE)
  }
  places <- match(ids[[1]], ids[[2]])
  if (sum(!is.na(places)) < 3) stop(argument, " shares fewer than 3 object names with the data", call. = FALSE)
  places
}
