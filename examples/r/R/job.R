# What the engine is asked. src/binding.cpp reads these lists by name.

engine_table <- function(table, title) {
  if (is.null(table)) {
    return(NULL)
  }
  sparse <- is_sparse(table$values)
  list(
    title = title, values = if (sparse) table$values@x else table$values,
    offsets = if (sparse) table$values@p, indices = if (sparse) table$values@i,
    in_rows = table$in_rows, objects = object_count(table), labels = table$labels,
    is_numbered = is.null(given_names(table)), names = as_words(feature_names(table)),
    ids = as_words(object_ids(table)), aliases = lapply(table$aliases, as_words)
  )
}

# Equal numbers give equal words, with all their digits.
as_words <- function(values) {
  if (is.null(values)) {
    return(NULL)
  }
  if (!is.double(values) || is.object(values)) {
    return(enc2utf8(replace(as.character(values), is.na(values), "")))
  }
  short <- as.character(values)
  ifelse(is.finite(values) & values == round(values), sprintf("%.0f", values),
    ifelse(is.na(values) | as.double(short) == values, short, sprintf("%.17g", values))
  )
}

condition_words <- function(where) {
  if (is.null(names(where)) || any(lengths(where) == 0)) stop("where must be a named list of values", call. = FALSE)
  unlist(Map(function(name, values) paste(name, as_words(values), sep = "\t"), names(where), where), use.names = FALSE)
}

option_words <- function(name, value) {
  switch(name,
    k = paste0(as_words(unclass(value)), if (length(value) > 1 || inherits(value, "AsIs")) ",", collapse = ""),
    where = condition_words(value),
    pairs = as.vector(rbind(as_words(value[, 1, drop = TRUE]), as_words(value[, 2, drop = TRUE]))),
    if (is.logical(value)) tolower(value) else as_words(value)
  )
}

# Draws follow R's generator, unless they are given a seed.
with_seed <- function(options) {
  is_grouped <- !is.null(c(options$combine, options$bins))
  draws <- !is.null(c(options$permutations, options$exceedances, options$max_permutations)) ||
    (is_grouped && (!is.null(options$fdr) || "p" %in% options$with))
  if (draws && is.null(options$seed)) options$seed <- sample.int(.Machine$integer.max, 1)
  options
}

as_given <- function(options) {
  options <- options[lengths(options) > 0 | (!vapply(options, is.null, TRUE) & !names(options) %in% c("where", "with"))]
  Map(option_words, names(options), options)
}

# A character vector as long as the objects holds their values, unless it names distinct columns.
are_names <- function(given, table, source) {
  is.character(given) && is.null(dim(given)) &&
    (length(given) != object_count(table) || (!anyDuplicated(given) && all(given %in% given_names(source))))
}

own_annotations <- function(x) if (is_experiment(x)) plain_columns(SummarizedExperiment::colData(x))

# The tables and options of ccc_pairs.
make_job <- function(x, against, in_rows, assay, annotations, options) {
  tables <- list(x = as_table(x, in_rows, assay, names(options$where)))
  source <- if (is.null(annotations)) tables$x else as_table(annotations, labelled = names(options$where))
  if (are_names(against, tables$x, source)) {
    options$against_annotations <- against
  } else if (!is.null(against)) {
    tables$against <- as_table(against, in_rows && !is_frame(against), assay)
  }
  options <- with_seed(options)
  for (role in c("by", "units")) {
    if (is.null(options[[role]]) || are_names(options[[role]], tables$x, source)) next
    tables[[role]] <- as_table(options[[role]])
    options[[role]] <- NULL
  }
  given <- as_given(options)
  # Beside a second table they may show its units.
  are_used <- any(c("by", "units", "where", "against_annotations") %in% names(given), !is.null(tables$against))
  if (are_used && !is.null(annotations)) tables$annotations <- source
  c(Map(engine_table, tables, sub("^x$", "the data", names(tables))), list(given = given))
}

# `work` takes the function that shows progress. A bar appears once a call has taken a second.
run <- function(work, progress) {
  started <- Sys.time()
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  show <- function(fraction) {
    if (is.null(bar) && difftime(Sys.time(), started, units = "secs") > 1) {
      bar <<- utils::txtProgressBar(style = 3, file = stderr())
    }
    if (!is.null(bar)) utils::setTxtProgressBar(bar, fraction)
  }
  outcome <- work(if (is.function(progress)) progress else if (isTRUE(progress)) show else invisible)
  for (line in outcome$notes) message(line)
  for (line in outcome$warnings) warning(line, call. = FALSE)
  outcome$result
}

.onLoad <- function(libname, pkgname) {
  reg.finalizer(asNamespace(pkgname), function(namespace) .Call(engine_stop), onexit = TRUE)
}
