\name{ccc_test}
\alias{ccc_test}
\title{Test Two Features for Dependence}
\description{Tests the coefficient of \code{\link{ccc}} against shuffling, in closed form or by drawing permutations.}
\usage{
ccc_test(x, y, permutations = NULL, seed = NULL, exceedances = NULL,
         max_permutations = NULL, k = NULL)
}
\arguments{
\item{x, y}{Vectors of one length.}
\item{permutations}{Their number, or \code{"auto"} to draw until the p-value is settled. By default none
are drawn, unless \code{exceedances} or \code{max_permutations} is given.}
\item{seed}{Of the permutations. By default it is drawn from R's generator, so \code{\link{set.seed}} decides it.}
\item{exceedances}{With \code{"auto"}, drawing ends once so many draws have reached the coefficient: by default 15.}
\item{max_permutations}{With \code{"auto"}, it ends here at the latest: by default after a million.}
\item{k}{As for \code{\link{ccc}}.}
}
\value{An object of class \code{"htest"}.}
\examples{
ccc_test(mtcars$wt, mtcars$qsec)
}
