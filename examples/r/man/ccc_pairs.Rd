\name{ccc_pairs}
\alias{ccc_pairs}
\title{Select Pairs of Features}
\description{
Lists every pair, or selects some without ever holding their matrix. The bounds, \code{fdr}, \code{min},
\code{neighbors} and \code{top} apply in that order, and the strongest pair then comes first.
}
\usage{
ccc_pairs(x, against = NULL, features = c("columns", "rows"), assay = 1,
          top = NULL, min = NULL, max = NULL, neighbors = NULL,
          min_pearson = NULL, max_pearson = NULL,
          min_spearman = NULL, max_spearman = NULL,
          against_features = NULL, skip_self = FALSE,
          min_objects = NULL, min_nonzero = NULL,
          fdr = NULL, permutations = NULL, seed = NULL,
          exceedances = 15, max_permutations = 1e6,
          by = NULL, by_total = FALSE, bins = 10,
          combine = c("mean", "min", "range"),
          where = NULL, annotations = NULL, correlations = NULL, ranks = FALSE,
          k = NULL, missing = c("pairwise", "error"), progress = interactive())
}
\arguments{
\item{x}{A matrix, data frame, sparse matrix or \code{SummarizedExperiment}. Sparse data stays sparse.}
\item{against}{A second set of features, or names of columns of the annotations. It is joined on the objects' names if
both have them, and otherwise by position. A matrix lies as \code{x} does, and a data frame has features in columns.}
\item{features}{Where \code{x} has its features. Those of a \code{SummarizedExperiment} are its rows.}
\item{assay}{Of a \code{SummarizedExperiment}, by name or number.}
\item{top}{Keeps so many of the strongest pairs.}
\item{min, max}{Bounds on the coefficient.}
\item{neighbors}{Keeps so many of each feature's strongest pairs.}
\item{min_pearson, max_pearson, min_spearman, max_spearman}{Bounds on the absolute value of that correlation.}
\item{against_features}{Pairs each feature only with these, of \code{against} or else of \code{x}.}
\item{skip_self}{Against a second set, leaves out the pairs of one name.}
\item{min_objects}{A pair with fewer complete objects is \code{NA}.}
\item{min_nonzero}{A count, or a share such as \code{"10\%"}. A numeric feature with fewer nonzero values counts as constant.}
\item{fdr}{Keeps pairs with a q-value of at most this. Alone it implies \code{permutations = "auto"}.}
\item{permutations, seed, exceedances, max_permutations}{As for \code{\link{ccc_test}}.}
\item{by}{Takes each coefficient within groups: a vector, a data frame, or names of columns of the annotations.}
\item{by_total}{Also within bins of each object's total, such as its sequencing depth.}
\item{bins}{For a numeric column to group by.}
\item{combine}{How the groups' coefficients become one. P-values are for the weighted mean alone.}
\item{where}{A named list of annotations and their values. Only such objects are used.}
\item{annotations}{A data frame. By default \code{colData(x)}, or else \code{x} itself.}
\item{correlations}{\code{"pearson"}, \code{"spearman"} or both, to add as columns.}
\item{ranks}{With \code{neighbors}, adds each pair's rank for either feature, or \code{NA} past the neighbours.}
\item{k, progress}{As for \code{\link{ccc}}.}
\item{missing}{Whether to use each pair's complete objects, or to stop at a missing value.}
}
\value{
A data frame with the columns \code{x}, \code{y}, \code{ccc}, \code{n} (the complete objects), \code{k_x} and \code{k_y}
(the winning numbers of clusters), and those that the arguments add.
}
\examples{
ccc_pairs(mtcars, top = 5, correlations = "pearson")
set.seed(1)
ccc_pairs(iris, by = "Species", fdr = 0.05)
}
