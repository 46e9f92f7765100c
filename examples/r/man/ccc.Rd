\name{ccc}
\alias{ccc}
\title{The Clustermatch Correlation Coefficient}
\description{
Measures linear and non-linear dependence, from 0 to 1, and is called as \code{\link[stats]{cor}} is.
Factors, characters and logicals are categorical. Each pair uses the objects that both of its features have.
}
\usage{
ccc(x, y = NULL, k = NULL, progress = interactive())
}
\arguments{
\item{x}{A vector, or a matrix, sparse matrix or data frame with features in columns.}
\item{y}{Another, on the same objects in the same order.}
\item{k}{The largest number of clusters, or a vector of the numbers to try. \code{I(5)} is 5 alone. By default up to 10.}
\item{progress}{Whether a long call shows a bar, or a function of the fraction done.}
}
\value{
A number for two vectors, and otherwise a named matrix. A pair with a constant numeric feature, or with fewer than three
complete objects, is \code{NA}.
}
\examples{
x <- seq(-1, 1, length.out = 100)
c(cor(x, x^2), ccc(x, x^2))
ccc(iris)
}
