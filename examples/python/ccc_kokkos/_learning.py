"""Results in the forms that scikit-learn, SciPy and scverse tools take."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._arguments import K, Permutations
from ._columns import Column, as_array, as_column
from ._features import as_features, from_columns
from ._frames import select
from ._job import make_job
from ._kinds import foreign_frame, is_anndata, is_pandas, is_sparse
from ._progress import Progress
from ._study import StudyOptions, prepare
from ._tables import as_table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def score(
    X: Any, y: Any, *, k: K = None, permutations: Permutations = "auto", max_permutations: int = 10**5, seed: int = 0
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return each column's coefficient with the target, and its p-value: a `score_func` for SelectKBest.

    A floating-point target is numeric, and any other is classes. A constant column has NaN for both.
    """
    is_by_column = is_pandas(X, "DataFrame") or is_anndata(X) or foreign_frame(X) is not None
    features = as_features(as_table("X", X if is_by_column else (X if is_sparse(X) else np.asanyarray(X)).T).data)
    if (target := as_array(y)).ndim != 1 or len(target) != features.objects:
        raise ValueError(
            f"y must have one value for each of the {features.objects} rows of X, not shape {target.shape}"
        )
    column = as_column(target)
    if column.categories is None and target.dtype.kind in "iu":
        column = Column(column.values, categories=[])
    job = make_job(features, from_columns([column], features.objects), k)
    job.draw(permutations, seed, job.exceedances, max_permutations)
    scores, p_values = np.full((2, features.size), np.nan)
    _runner.run(lambda control: _core.dense(control, job, scores, p_values if permutations else None, None, None))
    return scores, p_values


def distance(x: Any, *, progress: Progress = False, **options: Unpack[StudyOptions]) -> NDArray[np.float64]:
    """Return 1 - CCC for all pairs of features in condensed order, for SciPy's `linkage`. An undefined pair has 1."""
    job = prepare(x, None, options).job
    if job.y is not None:
        raise ValueError("distances are within one set, so against_features does not apply")
    values = np.empty(job.x.size * (job.x.size - 1) // 2)
    _runner.run(lambda control: _core.dense(control, job, values, None, None, None), progress)
    return np.subtract(1, np.nan_to_num(values, copy=False), out=values)


def neighbors(
    data: Any,
    n_neighbors: int = 10,
    *,
    min: float | None = None,
    fdr: float | None = None,
    seed: int = 0,
    key_added: str = "ccc",
    progress: Progress = False,
    **options: Unpack[StudyOptions],
) -> Any:
    """Return the network of each feature's strongest pairs, as a symmetric sparse matrix of their coefficients.

    For AnnData it goes to `varp[key_added + "_connectivities"]` instead, with its settings in `uns[key_added]`.
    """
    from scipy import sparse

    study = prepare(data, None, options)
    job = study.job
    if job.y is not None:
        raise ValueError("a network is within one set, so against_features does not apply")
    job.draw(None, seed, job.exceedances, job.max_permutations)
    select(study, None, n_neighbors, min=min, fdr=fdr)
    x, y, columns = _runner.run(lambda control: _core.rows(control, job), progress)
    network = sparse.csr_matrix((np.tile(columns[0][2], 2), (np.r_[x, y], np.r_[y, x])), shape=(job.x.size,) * 2)
    network.eliminate_zeros()
    if not is_anndata(data):
        return network
    given = {"n_neighbors": n_neighbors, "min": min, "fdr": fdr, "seed": seed, **options, "k": job.k}
    settings = {  # those that an h5ad file can hold
        name: value for name, value in given.items() if isinstance(value, str | int | float | dict | list | np.number)
    }
    data.varp[f"{key_added}_connectivities"] = network
    data.uns[key_added] = {"connectivities_key": f"{key_added}_connectivities", "params": settings}
    return None
