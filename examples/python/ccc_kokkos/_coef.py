"""The interface of ccc-coef and cccgpu."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._columns import Reading, as_array, as_column
from ._kinds import foreign_frame, is_anndata, is_pandas, is_sparse
from ._options import K, Missing, Permutations, as_given, cluster_counts
from ._progress import Progress
from ._tables import Table, as_table


def _is_table(x: Any) -> bool:
    return is_anndata(x) or foreign_frame(x) is not None


def _is_vector(array: Any) -> bool:
    return bool(array.ndim == 1 or (is_sparse(array) and array.shape[0] == 1))


def _as_given(x: Any) -> Any:
    return x if _is_table(x) or is_pandas(x, "Series") else as_array(x)


def _tables_of(x: Any, y: Any) -> dict[str, Table]:
    x, y = _as_given(x), None if y is None else _as_given(y)
    if y is None and (_is_table(x) or x.ndim == 2):
        return {"x": as_table("x", x)}
    if any(given is None or _is_table(given) or not _is_vector(given) for given in (x, y)):
        raise ValueError("Wrong combination of parameters x and y: give two vectors, or one matrix alone")
    first, second = as_table("x", x), as_table("y", y)
    if first.objects != second.objects:
        raise ValueError(f"x and y must have the same size, not {first.objects} and {second.objects}")
    return {"x": first, "against": second}


def _winning_indices(
    details: NDArray[np.int32], counts: list[int], is_categorical: NDArray[np.bool_]
) -> NDArray[np.uint64]:
    indices = np.searchsorted(counts, details[:, 1:]).astype(np.uint64)
    if is_categorical.any():
        indices[is_categorical[np.transpose(np.triu_indices(len(is_categorical), 1))]] = 0
    return indices


def _mark_parts(labels: NDArray[np.int16], is_categorical: NDArray[np.bool_]) -> NDArray[np.int16]:
    parts = np.ascontiguousarray(labels.transpose(1, 0, 2))
    first = parts[:, 0]
    is_constant = ((first == first.max(axis=1, keepdims=True)) | (first < 0)).all(axis=1)
    parts[is_constant & ~is_categorical] = -2
    parts[is_categorical, 1:] = -1
    return parts


def ccc(
    x: Any,
    y: Any = None,
    internal_n_clusters: K = None,
    return_parts: bool = False,
    n_chunks_threads_ratio: int = 1,
    n_jobs: int | None = 1,
    pvalue_n_perms: Permutations = None,
    partitioning_executor: str = "thread",
    *,
    seed: int | None = None,
    missing: Missing | None = None,
    exceedances: int | None = None,
    max_permutations: int | None = None,
    progress: Progress = False,
) -> Any:
    """Compute the coefficient of two vectors, or of all pairs of a table's features in condensed order.

    An array has its features in rows, and a data frame has them in columns. `internal_n_clusters` is the largest k,
    or a list of them. With `pvalue_n_perms`, a number or "auto", the result is `(coefficients, p_values)`. With
    `return_parts` the result is `(that, winning indices, parts)`, where `parts` holds labels by feature, k and
    object: -1 for a categorical's unused rows and for missing values, and -2 for a constant feature. One pair gives
    scalars. `n_chunks_threads_ratio`, `n_jobs` and `partitioning_executor` have no effect: set OMP_NUM_THREADS.
    """
    k = cluster_counts(internal_n_clusters)
    drawing = {"permutations": pvalue_n_perms or None, "exceedances": exceedances, "max_permutations": max_permutations}
    given = as_given({"k": k, "missing": missing, "seed": seed, **drawing})
    has_ids = missing == "error" or (is_pandas(x, "Series") and is_pandas(y, "Series") and not x.index.equals(y.index))
    tables = {role: table.for_engine(Reading.REFERENCE, set(), has_ids) for role, table in _tables_of(x, y).items()}
    sets = [table.features for table in tables.values()]
    features, objects = sum(features.size for features in sets), sets[0].objects
    values = np.empty(features * (features - 1) // 2)
    p_values = np.empty_like(values) if pvalue_n_perms else None
    counts = _core.cluster_counts(k, objects)
    details = np.empty((len(values), 3), np.int32) if return_parts else None
    labels = np.empty((len(counts), features, objects), np.int16) if return_parts else None
    _runner.run(
        lambda control: _core.Study(control, tables, given, True).dense(values, p_values, details, labels), progress
    )

    pick: int | slice = 0 if len(values) == 1 else slice(None)
    result = values[pick] if p_values is None else (values[pick], p_values[pick])
    if details is None or labels is None:
        return result
    is_categorical = np.concatenate([features.is_categorical() for features in sets])
    return result, _winning_indices(details, counts, is_categorical)[pick], _mark_parts(labels, is_categorical)


def adjusted_rand_index(part0: Any, part1: Any) -> float:
    """Compute the adjusted Rand index of two labelings, whose labels may be of any kind."""
    a, b = _integer_labels(part0), _integer_labels(part1)
    if len(a) != len(b):
        raise ValueError(f"the labelings must have the same size, not {len(a)} and {len(b)}")
    return _runner.run(lambda _: _core.adjusted_rand_index(a, b))


def _integer_labels(labeling: Any) -> NDArray[np.int64]:
    array = as_array(labeling)
    if array.ndim != 1:
        raise ValueError(f"a labeling must have 1 dimension, not {array.ndim}")
    values = as_column(array, Reading.LABELS).values
    if values.dtype.kind == "f":
        if np.isnan(values).any():
            raise ValueError(f"a labeling has a missing label at object {np.isnan(values).argmax()}")
        values = np.unique(values, return_inverse=True)[1]
    return np.ascontiguousarray(values, dtype=np.int64)
