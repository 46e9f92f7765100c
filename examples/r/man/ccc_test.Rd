\name{ccc_test}
\alias{ccc_test}
\title{Test Two Features for Dependence}
\description{A permutation test of the coefficient of \code{\link{ccc}}.}
\usage{
ccc_test(x, y, permutations = "auto", seed = NULL, exceedances = 15,
         max_permutations = 1e6, k = NULL)
}
\arguments{
\item{x, y}{Vectors of one length.}
\item{permutations}{Their number, or \code{"auto"} to draw until the p-value is settled.}
\item{seed}{Of the permutations. By default it is drawn from R's generator, so \code{\link{set.seed}} decides it.}
\item{exceedances}{With \code{"auto"}, drawing ends once so many draws have reached the coefficient.}
\item{max_permutations}{With \code{"auto"}, it ends here at the latest.}
\item{k}{As for \code{\link{ccc}}.}
}
\value{An object of class \code{"htest"}.}
\examples{
set.seed(1)
ccc_test(mtcars$wt, mtcars$qsec)
}
