"""Results in the forms that scikit-learn, SciPy and scverse tools take."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._columns import Column, as_array, as_column
from ._features import as_features, from_columns
from ._job import job_within, provenance_of
from ._kinds import check_writable, foreign_frame, is_anndata, is_pandas, is_sparse
from ._options import K, Permutations, StudyOptions, as_given, takes
from ._progress import Progress
from ._tables import EngineTable, as_table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def score(
    X: Any,
    y: Any,
    *,
    k: K = None,
    permutations: Permutations = None,
    max_permutations: int | None = None,
    seed: int | None = None,
    by_total: bool | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return each column's coefficient with the target, and its p-value: a `score_func` for SelectKBest.

    A target of numbers is numeric, unless they are a few integers that repeat. A constant column has NaN for both.
    Counts are adjusted for each row's depth, unless `by_total` is False.
    """
    is_by_column = is_pandas(X, "DataFrame") or is_anndata(X) or foreign_frame(X) is not None
    features = as_features(as_table("X", X if is_by_column else (X if is_sparse(X) else np.asanyarray(X)).T).data)
    objects = features.objects
    if (target := as_array(y)).ndim != 1 or len(target) != objects:
        raise ValueError(f"y must have one value for each of the {objects} rows of X, not shape {target.shape}")
    column = as_column(target)
    most_classes = min(objects / 2, max(10, objects**0.5))
    if column.categories is None and target.dtype.kind in "iu" and len(np.unique(column.values)) <= most_classes:
        column = Column(column.values, categories=[])
    tables = {"x": EngineTable("X", features), "against": EngineTable("y", from_columns([column], objects))}
    given = as_given(
        {
            "k": k,
            "permutations": permutations,
            "max_permutations": max_permutations,
            "seed": seed,
            "correlations": "p",
            "by_total": by_total,
        }
    )
    scores, p_values = np.empty((2, features.size))
    _runner.run(lambda control: _core.Study(control, tables, given, False).dense(scores, p_values, None, None))
    return scores, p_values


@takes(StudyOptions)
def distance(x: Any, *, progress: Progress = False, **options: Unpack[StudyOptions]) -> NDArray[np.float64]:
    """Return 1 - CCC for all pairs of features in condensed order, for SciPy's `linkage`. An undefined pair has 1."""

    def work(study: _core.Study) -> NDArray[np.float64]:
        study.dense(values := np.empty(study.pair_count()), None, None, None)
        return np.subtract(1, np.nan_to_num(values, copy=False), out=values)

    return job_within(x, options).run(work, progress)


@takes(StudyOptions)
def neighbors(
    data: Any,
    n_neighbors: int = 10,
    *,
    min: float | None = None,
    fdr: float | None = None,
    sort: str | None = None,
    key_added: str = "ccc",
    progress: Progress = False,
    **options: Unpack[StudyOptions],
) -> Any:
    """Return the network of each feature's strongest pairs, as a symmetric sparse matrix of their coefficients.

    For AnnData it goes to `varp[key_added + "_connectivities"]` instead, beside `_distances` with 1 - CCC, and the
    settings go to `uns[key_added]`. Its `raw` has no place for them, and gets the matrix.
    """
    from scipy import sparse

    if is_filled := is_anndata(data) and hasattr(data, "varp"):
        check_writable(data)
    job = job_within(data, options, neighbors=n_neighbors, min=min, fdr=fdr, sort=sort)
    (x, y, columns), origins, provenance = job.run(
        lambda study: (study.rows(), np.array(study.origins(False)), provenance_of(study)), progress
    )
    # A column that names groups is no feature, but AnnData's network has a row for each of its variables.
    is_whole = is_anndata(data) and len(origins) > 0
    size = len(job.x.names) if is_whole else provenance["used"]["features"]
    x, y = (origins[x], origins[y]) if is_whole else (x, y)
    network = sparse.csr_matrix((np.tile(columns[0][2], 2), (np.r_[x, y], np.r_[y, x])), shape=(size, size))
    network.eliminate_zeros()
    if not is_filled:
        return network
    distances = network.copy()
    distances.data = 1 - distances.data
    keys = {f"{kind}_key": f"{key_added}_{kind}" for kind in ("connectivities", "distances")}
    data.varp.update(zip(keys.values(), (network, distances), strict=True))
    params = {"n_neighbors": n_neighbors, **provenance.pop("options")}
    if options.get("layer") is not None:
        params["layer"] = options["layer"]
    data.uns[key_added] = {**keys, "params": params, **provenance}
    return None
