"""Modules: sets of features that depend on each other, from the tested network of neighbours."""

from __future__ import annotations

import operator
import random
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inquiry import Rows, rows_at, rows_of
from ._job import job_within, provenance_of
from ._kinds import check_writable, is_anndata, is_sparse
from ._options import StudyOptions, takes
from ._progress import Progress
from ._results import as_result, as_rows, has_two_sets, names_in

if TYPE_CHECKING:
    from typing_extensions import Unpack

NO_MODULE = 0
SPARE_NEIGHBORS = 5  # for each that is used, since the strongest may all be opposed


def import_igraph() -> Any:
    try:
        import igraph
    except ImportError as error:
        raise ImportError("modules need igraph: pip install igraph") from error
    return igraph


def find_modules(
    rows: Rows, features: int, fdr: float, neighbors: int = 10, resolution: float = 1, min_size: int = 4, seed: int = 0
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each feature's module, numbered from 1 by falling size, and its strength there."""
    igraph = import_igraph()

    def leiden(ends: list[int], weights: list[float]) -> list[int]:
        graph = igraph.Graph(features, list(zip(ends[::2], ends[1::2], strict=True)))
        return list(graph.community_leiden("modularity", weights or None, resolution, n_iterations=4).membership)

    if "q" not in rows:
        raise ValueError("modules need tested pairs: give pairs() an fdr")
    rows = rows_at(rows, rows["q"] <= fdr)
    evidence = rows["evidence"] if "evidence" in rows else -np.log10(np.maximum(rows["p"], 1e-300))
    links = np.c_[rows["x"], rows["y"]].ravel().tolist(), evidence.tolist(), list(map(str, rows.get("shape", ())))
    igraph.set_random_number_generator(random.Random(operator.index(seed)))
    try:
        numbers, strengths = _core.modules(features, *links, neighbors, resolution, min_size, leiden)
    finally:
        igraph.set_random_number_generator(random)
    return np.array(numbers, np.int64), np.array(strengths)


def _first_component(values: Any) -> NDArray[np.float64]:
    """Of the standardised columns, with the sign that most of them have. Sparse values stay sparse."""
    if not is_sparse(values):
        values = np.where(np.isfinite(values), values, np.ma.masked_invalid(values).mean(axis=0))
    means = np.asarray(values.mean(axis=0)).ravel()
    products = values.T @ values / values.shape[0]
    covariance = (products.toarray() if is_sparse(products) else products) - np.outer(means, means)
    scales = 1 / np.sqrt(np.maximum(np.diag(covariance), 1e-300))
    variances, loadings = np.linalg.eigh(covariance * np.outer(scales, scales))
    weights = loadings[:, -1] * scales * np.copysign(variances[-1] ** -0.5, loadings[:, -1].sum())
    return np.asarray(values @ weights - means @ weights, np.float64)


def _scores(values: Any, numbers: NDArray[np.int64], are_raw_counts: bool) -> dict[str, NDArray[np.float64]]:
    """`values` has features in columns."""
    from scipy import sparse

    totals = np.asarray(values.sum(axis=1) if is_sparse(values) else np.nansum(values, axis=1), np.float64).ravel()
    values = sparse.csc_array(values) if is_sparse(values) else np.asarray(values)
    scores = {}
    for number in range(1, 1 + numbers.max()):
        own = values[:, numbers == number].astype(np.float64)
        if are_raw_counts:
            own = sparse.diags(np.median(totals) / np.maximum(totals, 1e-300)) @ own
            own = own.log1p() if is_sparse(own) else np.log1p(own)
        scores[f"module_{number}"] = _first_component(own)
    return scores


@takes(StudyOptions)
def modules(
    data: Any,
    n_neighbors: int = 10,
    *,
    fdr: float = 0.05,
    resolution: float = 1.0,
    min_size: int = 4,
    strength: bool = False,
    key_added: str = "ccc",
    progress: Progress = False,
    **options: Unpack[StudyOptions],
) -> Any:
    """Return a Series with each feature's module, numbered from 1 by falling size, or a missing value.

    They are Leiden's communities among the neighbours that pass `fdr`, with opposed programmes apart. A higher
    `resolution` gives smaller ones. `data` may be a result of `pairs`. With `strength`, return a frame that also has
    each member's evidence within its module, over that of the best member. For AnnData both also go to `var`, as
    `key_added + "_module"` and `"_strength"`, and each object's scores to `obsm[key_added + "_modules"]`.
    """
    import pandas as pd

    import_igraph()
    is_filled = is_anndata(data) and hasattr(data, "obs")
    if (result := as_result(data)) is not None:
        provenance, names = getattr(data, "attrs", {}).get("ccc", {}), names_in(result, "xy")
        if unused := options.keys() - {"seed"}:
            raise TypeError(f"a list of pairs is taken as it is: give {unused.pop()} to pairs()")
        if has_two_sets(provenance):
            raise ValueError("modules are within one set of features, and this list pairs two")
        rows = as_rows(result, [names, names])
    else:
        if is_filled:
            check_writable(data)
        job = job_within(data, options, neighbors=SPARE_NEIGHBORS * n_neighbors, fdr=fdr)
        rows, names, origins, provenance, has_counts = job.run(
            lambda own: (rows_of(own), job.names(own, False), own.origins(False), provenance_of(own), own.has_counts()),
            progress,
        )
    numbers, strengths = find_modules(
        rows, len(names), fdr, n_neighbors, resolution, min_size, options.get("seed") or 0
    )
    if is_anndata(data):
        spread = np.zeros((2, data.n_vars))
        spread[:, origins or slice(None)] = numbers, strengths
        numbers, strengths, names = spread[0].astype(np.int64), spread[1], data.var_names
    found = pd.DataFrame({"module": pd.array(numbers, "Int64"), "strength": strengths}, names)
    found.loc[numbers == NO_MODULE] = np.nan
    found.attrs["ccc"] = provenance
    if is_filled:
        data.obsm[f"{key_added}_modules"] = pd.DataFrame(_scores(job.x.data.T, numbers, has_counts), data.obs_names)
        for name, column in found.items():
            data.var[f"{key_added}_{name}"] = column.array
    return found if strength else found["module"]
