# What the engine is asked. src/binding.cpp reads these lists by name.

engine_table <- function(table) {
  sparse <- is_sparse(table$values)
  list(
    values = if (sparse) table$values@x else table$values,
    offsets = if (sparse) table$values@p,
    indices = if (sparse) table$values@i,
    in_rows = table$in_rows,
    features = length(table$labels),
    objects = object_count(table),
    categorical = which(!vapply(table$labels, is.null, TRUE)) - 1L
  )
}

is_within <- function(value, least, most) is.numeric(value) && !anyNA(value) && all(value >= least & value <= most)

number <- function(value, name, least, most, whole = TRUE) {
  if (is.null(value)) {
    return(NULL)
  }
  if (length(value) != 1 || !is_within(value, least, most) || (whole && value != round(value))) {
    stop(name, " must be one ", if (whole) "whole ", "number from ", least, " to ", most, call. = FALSE)
  }
  as.double(value)
}

make_job <- function(x, y, k) {
  if (!is.null(k) && (!is_within(k, 2, 1e9) || any(k != round(k)))) {
    stop("k must be whole numbers from 2", call. = FALSE)
  }
  is_list <- length(k) > 1 || inherits(k, "AsIs")
  list(
    x = engine_table(x),
    y = if (!is.null(y)) engine_table(y),
    k = if (is_list) as.integer(k),
    largest_k = if (!is_list && !is.null(k)) as.integer(k)
  )
}

drawing <- function(permutations, seed, exceedances, max_permutations) {
  is_sequential <- identical(permutations, "auto")
  list(
    is_sequential = is_sequential,
    permutations = if (!is_sequential) number(permutations, 'permutations, unless "auto",', 1, 1e9),
    seed = number(if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed, "seed", 0, 2^53),
    exceedances = number(exceedances, "exceedances", 1, 1e6),
    max_permutations = number(max_permutations, "max_permutations", 1, 1e9)
  )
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
