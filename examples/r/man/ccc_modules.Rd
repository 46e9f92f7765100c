\name{ccc_modules}
\alias{ccc_modules}
\title{Find Modules of Features}
\description{
Finds Leiden's communities, with \pkg{igraph}, in the network of each feature's strongest pairs that pass a false
discovery rate. A member needs two links within its module. Call \code{set.seed} first to get the same modules again.
}
\usage{
ccc_modules(x, ..., neighbors = 10, fdr = 0.05, resolution = 1, min_size = 4)
}
\arguments{
\item{x, neighbors, fdr, ...}{As for \code{\link{ccc_pairs}}.}
\item{resolution}{A higher one gives smaller modules.}
\item{min_size}{The fewest features of a module.}
}
\value{
A named integer vector with each feature's module, numbered from 1 by falling size, or \code{NA}.
}
\examples{
if (requireNamespace("igraph")) ccc_modules(mtcars)
}
