\name{ccc_modules}
\alias{ccc_modules}
\title{Find Modules of Features}
\description{
Finds Leiden's communities, with \pkg{igraph}, in the network of each feature's strongest pairs that pass a false
discovery rate. Opposed programmes stay apart, and one coherent module is not split. A member needs two links within its
module.
}
\usage{
ccc_modules(x, ..., neighbors = 10, fdr = 0.05, resolution = 1, min_size = 4,
            seed = NULL, strength = FALSE)
}
\arguments{
\item{x}{Data, or a result of \code{\link{ccc_pairs}} with q-values.}
\item{neighbors, fdr, ...}{As for \code{\link{ccc_pairs}}.}
\item{seed}{By default Leiden's method follows R's generator.}
\item{strength}{Whether to give each member's strength too.}
\item{resolution}{A higher one gives smaller modules.}
\item{min_size}{The fewest features of a module.}
}
\value{
A named integer vector with each feature's module, numbered from 1 by falling size, or \code{NA}. With
\code{strength}, a data frame that also has its evidence within the module, over that of the best member.
}
\examples{
if (requireNamespace("igraph")) ccc_modules(mtcars)
}
