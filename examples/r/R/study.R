# The tables of ccc_pairs, on the objects that its joins, conditions and groups leave.

# A character vector as long as the objects holds their values, unless it names distinct columns.
are_names <- function(given, table, source) {
  is.character(given) && is.null(dim(given)) &&
    (length(given) != object_count(table) || (!anyDuplicated(given) && all(given %in% feature_names(source))))
}

aligned_columns <- function(table, source, argument) {
  places <- places_in(table, source, argument)
  lapply(seq_along(source$labels), function(i) {
    values <- as.vector(take_features(source, i)$values)
    list(values = values[places], categories = as.character(source$labels[[i]]))
  })
}

named_columns <- function(table, source, names, argument) {
  aligned_columns(table, take_features(source, find_features(source, names, argument)), "annotations")
}

meets_conditions <- function(table, source, where) {
  if (length(where) > 0 && is.null(names(where))) stop("where must be a named list", call. = FALSE)
  meets <- rep(TRUE, object_count(table))
  for (name in names(where)) {
    column <- named_columns(table, source, name, "where")[[1]]
    values <- if (length(column$categories) > 0) column$categories[column$values] else column$values
    if (!all(where[[name]] %in% values)) {
      stop("where: no object has '", setdiff(where[[name]], values)[1], "' for '", name, "'", call. = FALSE)
    }
    meets <- meets & values %in% where[[name]]
  }
  meets
}

grouping_columns <- function(table, source, by) {
  if (is.null(by)) {
    list()
  } else if (are_names(by, table, source)) {
    named_columns(table, source, by, "by")
  } else {
    aligned_columns(table, as_table(by), "by")
  }
}

second_table <- function(table, source, against, in_rows) {
  if (is.null(against)) {
    NULL
  } else if (are_names(against, table, source)) {
    take_features(source, find_features(source, against, "against"))
  } else if (methods::is(against, "SummarizedExperiment")) {
    as_table(SummarizedExperiment::assay(against), TRUE)
  } else {
    as_table(against, in_rows && !is.data.frame(against) && !methods::is(against, "DataFrame"))
  }
}

keep_objects <- function(study, stays) {
  has_group <- Reduce(`&`, lapply(study$by, function(column) !is.na(column$values)), stays)
  lost <- sum(stays != has_group)
  if (lost > 0) warning(lost, " objects have no group, and are left out", call. = FALSE)
  if (!is.null(study$y)) {
    places <- places_in(study$x, study$y, "against")
    if (sum(!is.na(places)) < max(length(places), object_count(study$y))) {
      warning("only ", sum(!is.na(places)), " objects are shared; the rest are left out", call. = FALSE)
    }
    has_group <- has_group & !is.na(places)
    study$y <- take_objects(study$y, places[has_group])
  }
  study$x <- take_objects(study$x, which(has_group))
  study$by <- lapply(study$by, function(column) {
    column$values <- column$values[has_group] - (length(column$categories) > 0)
    column
  })
  study
}

prepare_study <- function(x, against, in_rows, assay, annotations, by, where) {
  if (methods::is(x, "SummarizedExperiment")) {
    if (is.null(annotations)) {
      annotations <- SummarizedExperiment::colData(x)
      annotations <- annotations[, vapply(as.list(annotations), is_plain_vector, TRUE), drop = FALSE]
    }
    x <- SummarizedExperiment::assay(x, assay)
    in_rows <- TRUE
  }
  x <- as_table(x, in_rows)
  source <- if (is.null(annotations)) x else as_table(annotations)
  study <- list(x = x, y = second_table(x, source, against, in_rows), by = grouping_columns(x, source, by))
  used <- c(names(where), if (are_names(by, x, source)) by)
  if (is.null(annotations) && length(used) > 0) study$x <- take_features(x, which(!feature_names(x) %in% used))
  keep_objects(study, meets_conditions(x, source, where))
}
