"""Modules: sets of features that depend on each other, from the tested network of neighbours."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._inquiry import Rows, rows_of
from ._job import job_within, provenance_of
from ._kinds import is_anndata, is_sparse
from ._options import StudyOptions, takes
from ._progress import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack

NO_MODULE = 0


def import_igraph() -> Any:
    try:
        import igraph
    except ImportError as error:
        raise ImportError("modules need igraph: pip install igraph") from error
    return igraph


def communities(
    rows: Rows, features: int, resolution: float = 1, min_size: int = 4, seed: int = 0
) -> NDArray[np.int64]:
    """Each feature's module, numbered from 1 by falling size."""
    igraph = import_igraph()
    is_link = rows["ccc"] > 0
    graph = igraph.Graph(
        features, np.c_[rows["x"], rows["y"]][is_link].tolist(), edge_attrs={"ccc": rows["ccc"][is_link].tolist()}
    )
    igraph.set_random_number_generator(random.Random(seed))
    try:
        found = np.array(graph.community_leiden("modularity", "ccc", resolution, n_iterations=4).membership)
    finally:
        igraph.set_random_number_generator(random)
    # One link in twenty may be false, so a member needs two that hold it in its module.
    graph.delete_edges(np.flatnonzero(found[rows["x"][is_link]] != found[rows["y"][is_link]]).tolist())
    is_held = np.array(graph.coreness()) >= 2
    sizes = np.bincount(found[is_held], minlength=features)
    numbers = np.empty(features, np.int64)
    numbers[np.argsort(-sizes, kind="stable")] = 1 + np.arange(features)
    return np.where(is_held & (sizes[found] >= min_size), numbers[found], NO_MODULE)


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
    key_added: str = "ccc",
    progress: Progress = False,
    **options: Unpack[StudyOptions],
) -> Any:
    """Return a Series with each feature's module, numbered from 1 by falling size, or a missing value.

    They are Leiden's communities among the neighbours that pass `fdr`. A higher `resolution` gives smaller ones. For
    AnnData they also go to `var[key_added + "_module"]`, and each object's scores to `obsm[key_added + "_modules"]`.
    """
    import pandas as pd

    import_igraph()
    job = job_within(data, options, neighbors=n_neighbors, fdr=fdr)
    rows, names, origins, provenance = job.run(
        lambda study: (rows_of(study), job.names(study, False), study.origins(False), provenance_of(study)), progress
    )
    numbers = communities(rows, len(names), resolution, min_size, options.get("seed") or 0)
    if is_anndata(data):
        kept, numbers, names = numbers, np.full(data.n_vars, NO_MODULE), data.var_names
        numbers[origins or slice(None)] = kept
    found = pd.Series(numbers, names, "Int64", "module").mask(numbers == NO_MODULE)
    found.attrs["ccc"] = provenance
    if is_anndata(data) and hasattr(data, "obs"):
        adjustment = provenance["adjustment"]
        are_raw_counts = "depth" in adjustment.get("covariates", []) and not adjustment["recovered_counts"]
        scores = _scores(job.x.data.T, numbers, are_raw_counts and job.x.data.min() >= 0)
        data.var[f"{key_added}_module"] = found.array
        data.obsm[f"{key_added}_modules"] = pd.DataFrame(scores, data.obs_names)
    return found
