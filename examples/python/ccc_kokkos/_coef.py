"""The interface of ccc-coef and cccgpu."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._arguments import K, Missing, check_missing, make_job
from ._inputs import FeatureSet, as_array, as_column, as_features, from_columns, is_pandas


def _feature_sets(x: Any, y: Any, missing: Missing) -> list[FeatureSet]:
    x, y = as_array(x), None if y is None else as_array(y)
    if y is None and x.ndim == 2:
        features = as_features(x)
        names, objects = (x.columns, x.index) if is_pandas(x, "DataFrame") else (range(len(x)), range(x.shape[1]))
        check_missing(missing, features, names, objects)
        return [features]
    if y is None or x.ndim != 1 or y.ndim != 1:
        raise ValueError("Wrong combination of parameters x and y: give two vectors, or one matrix alone")
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same size, not {len(x)} and {len(y)}")
    sets = [from_columns([as_column(values)], len(x)) for values in (x, y)]
    for name, features in zip("xy", sets, strict=True):
        check_missing(missing, features, name, range(len(x)))
    return sets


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
    pvalue_n_perms: int | None = None,
    partitioning_executor: str = "thread",
    *,
    seed: int = 0,
    missing: Missing = "pairwise",
    progress: _runner.Progress = False,
) -> Any:
    """Compute the coefficient of two vectors, or of all pairs of a table's features in condensed order.

    An array has its features in rows, and a DataFrame has them in columns. `internal_n_clusters` is the largest k,
    or a list of them. With `pvalue_n_perms` the coefficients become a tuple `(coefficients, p_values)`. With
    `return_parts` the result is `(that, winning indices, parts)`, where `parts` holds labels by feature, k and
    object: -1 for a categorical's unused rows and for missing values, and -2 for a constant feature. One pair gives
    scalars. `n_chunks_threads_ratio`, `n_jobs` and `partitioning_executor` have no effect: set OMP_NUM_THREADS.
    """
    sets = _feature_sets(x, y, missing)
    job = make_job(sets[0], sets[1] if len(sets) == 2 else None, internal_n_clusters, pvalue_n_perms or None, seed)
    features, objects = sum(features.size for features in sets), sets[0].objects
    values = np.empty(features * (features - 1) // 2)
    p_values = np.empty_like(values) if pvalue_n_perms else None
    counts = _core.cluster_counts(job[2], objects) if return_parts else []
    details = np.empty((len(values), 3), np.int32) if return_parts else None
    labels = np.empty((len(counts), features, objects), np.int16) if return_parts else None
    _runner.run(lambda control: _core.dense(control, job, values, p_values, None, details, None, labels), progress)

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
    values = as_column(array).values
    if values.dtype.kind == "f":
        if np.isnan(values).any():
            raise ValueError(f"a labeling has a missing label at object {np.isnan(values).argmax()}")
        values = np.unique(values, return_inverse=True)[1]
    return np.ascontiguousarray(values, dtype=np.int64)
