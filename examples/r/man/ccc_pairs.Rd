\name{ccc_pairs}
\alias{ccc_pairs}
\title{Select Pairs of Features}
\description{
Lists every pair, or selects some without ever holding their matrix. The bounds, \code{min}, \code{neighbors},
\code{top} and \code{fdr} apply in that order, and the pair with the most evidence then comes first. \code{NULL} stands
for the default of the \command{ccc} command's option of the same name.
}
\usage{
ccc_pairs(x, against = NULL, features = c("columns", "rows"), assay = 1,
          top = NULL, min = NULL, max = NULL, neighbors = NULL,
          min_pearson = NULL, max_pearson = NULL,
          min_spearman = NULL, max_spearman = NULL,
          against_features = NULL, skip_self = NULL,
          min_objects = NULL, min_nonzero = NULL,
          fdr = NULL, permutations = NULL, seed = NULL,
          exceedances = NULL, max_permutations = NULL,
          by = NULL, by_total = NULL, bins = NULL,
          combine = NULL,
          where = NULL, annotations = NULL, correlations = NULL, ranks = NULL,
          k = NULL, missing = NULL, progress = interactive(),
          sort = NULL, only_features = NULL, against_annotations = NULL,
          namesakes = NULL, pairs = NULL, objects = NULL, most_variable = NULL,
          label = NULL, memory = NULL, units = NULL,
          test = NULL, shape = NULL, each_class = NULL, feature_type = NULL)
}
\arguments{
\item{x}{A matrix, data frame, sparse matrix or \code{SummarizedExperiment}. Sparse data stays sparse.}
\item{against}{A second set of features, or names of columns of the annotations. It is joined on the objects' names if
both have them, and otherwise by position. A matrix lies as \code{x} does, and a data frame has features in columns.}
\item{features}{Where \code{x} has its features. Those of a \code{SummarizedExperiment} are its rows.}
\item{assay}{Of each \code{SummarizedExperiment} or \code{SingleCellExperiment}, by name or number.}
\item{top}{Keeps so many of the strongest pairs.}
\item{min, max}{Bounds on the coefficient.}
\item{neighbors}{Keeps so many of each feature's strongest pairs.}
\item{min_pearson, max_pearson, min_spearman, max_spearman}{Bounds on the absolute value of that correlation.}
\item{against_features}{Pairs each feature only with these, of \code{against} or else of \code{x}.}
\item{skip_self}{Against a second set, leaves out the pairs of one name.}
\item{min_objects}{A pair with fewer complete objects is \code{NA}.}
\item{min_nonzero}{A count, or a share such as \code{"10\%"}. A numeric feature with fewer nonzero values counts as constant.}
\item{fdr}{Keeps pairs with a q-value of at most this. The p-values are in closed form, or drawn within groups.}
\item{permutations, seed, exceedances, max_permutations}{As for \code{\link{ccc_test}}.}
\item{by}{Adjusts for covariates: a vector, a data frame, or names of columns of the annotations.}
\item{by_total}{Adjusts for each object's depth. By default counts are adjusted for it, wherever evidence is used.}
\item{bins}{Makes groups of the numbers and of depth too, with so many bins for each.}
\item{combine}{Makes groups of the categories, adjusts for the rest within them, and says how their coefficients become
one: \code{"mean"}, \code{"min"} or \code{"range"}. With \code{fdr}, a range is tested for a difference between the groups.}
\item{units}{Objects that share these, such as a donor, are not independent: a vector, or the name of an annotation. By
default they are found where the annotations show donors, and \code{"none"} turns that off.}
\item{test}{What gives the evidence: \code{"joint"}, \code{"ccc"} or \code{"shapes"}.}
\item{shape}{Keeps pairs of these shapes, such as \code{"rising"} or \code{"y dips"}.}
\item{each_class}{Pairs each feature with each class of a categorical, against the rest.}
\item{feature_type}{Uses the features of these types, by \code{rowData(x)}. By default those are the genes.}
\item{where}{A named list of annotations and their values. Only such objects are used.}
\item{annotations}{A data frame. By default \code{colData(x)}, or else \code{x} itself.}
\item{correlations}{Any of \code{"p"}, \code{"pearson"} and \code{"spearman"}, to add as columns.}
\item{ranks}{With \code{neighbors}, adds each pair's rank for either feature, or \code{NA} past the neighbours.}
\item{k, progress}{As for \code{\link{ccc}}.}
\item{missing}{\code{"pairwise"} uses each pair's complete objects, and \code{"error"} stops at a missing value.}
\item{sort}{What makes a pair strong: \code{"evidence"} or \code{"ccc"}.}
\item{only_features}{Of \code{x}, uses only these. A name may also be one from a column of \code{rowData(x)}.}
\item{against_annotations}{Pairs each feature with these columns of the annotations.}
\item{namesakes}{Pairs each feature only with the one of the same name in \code{against}.}
\item{pairs}{A matrix or data frame whose first two columns name the pairs to compute.}
\item{objects}{Names, or patterns such as \code{"S*"}. Only these objects are used.}
\item{most_variable}{Of the numeric features of \code{x}, uses so many of the highest variance. That of counts
is taken for their mean, given depth.}
\item{label}{A column of \code{rowData(x)} that names the features in the result.}
\item{memory}{A size to stay within, such as \code{"16G"}.}
}
\value{
A data frame with the columns \code{x}, \code{y}, \code{ccc}, \code{n} (the complete objects), \code{k_x} and \code{k_y}
(the winning numbers of clusters), and those that the arguments add, such as \code{trend} and \code{shape}.
Its attribute \code{"provenance"} has the version, the
options, the shapes of the inputs and what was adjusted. Within one set, \code{"features"} names all that were used.
}
\examples{
ccc_pairs(mtcars, top = 5, correlations = "pearson")
ccc_pairs(iris, by = "Species", fdr = 0.05)
}
