library(testthat)
library(ccckokkos)

test_check("ccckokkos")
