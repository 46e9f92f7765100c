\name{ccc_info}
\alias{ccc_info}
\title{What This Build Runs On}
\description{The environment variable \env{OMP_NUM_THREADS} sets the threads, if it is set before R starts.}
\usage{
ccc_info()
}
\value{A named character vector: the version, the Kokkos back end, the device and the counting path.}
\examples{
ccc_info()
}
