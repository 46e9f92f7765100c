#!/usr/bin/env python3
"""Seeded matrices shaped like the data that users have, with features in rows. They are simulated.

    workloads.py tissue|counts|cells|proteins FEATURES OBJECTS OUT.npy|OUT.npz

Each has real dependence, from modules of features that follow hidden factors. `signal=0` removes that and
leaves only the differences in depth between objects; `depth=0` removes those too.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

MODULES = 40


def _blocks(rng: np.random.Generator, features: int, objects: int, signal: float) -> Iterator[tuple[int, NDArray[Any]]]:
    """Yields (rows, log fold changes). Half of the features belong to a module."""
    factors = rng.standard_normal((MODULES, objects), dtype=np.float32)
    step = max(1, 4_000_000 // objects)
    for first in range(0, features, step):
        rows = min(step, features - first)
        loading = signal * rng.standard_normal((rows, 1)) * (rng.random((rows, 1)) < 0.5)
        yield rows, loading * factors[rng.integers(MODULES, size=rows)] - loading**2 / 2


def _counts(
    rng: np.random.Generator,
    features: int,
    objects: int,
    log10_mean: float,
    log10_spread: float,
    shape: float,
    signal: float,
    depths: NDArray[Any],
) -> Iterator[NDArray[Any]]:
    for rows, change in _blocks(rng, features, objects, signal):
        mean = 10 ** np.minimum(rng.normal(log10_mean, log10_spread, (rows, 1)), 6)
        yield rng.poisson(mean * depths * np.exp(change) * rng.gamma(shape, 1 / shape, change.shape))


def counts(
    features: int = 56_200, objects: int = 755, seed: int = 1, signal: float = 0.5, depth: float = 0.3
) -> NDArray[Any]:
    """Bulk RNA-seq read counts: a third of the genes have no zero, and the rest every share of them."""
    rng = np.random.default_rng(seed)
    depths = rng.lognormal(0, depth, objects)
    return np.vstack([c.astype(np.float64) for c in _counts(rng, features, objects, 0.4, 1.9, 5, signal, depths)])


def tissue(
    features: int = 56_200, objects: int = 755, seed: int = 1, signal: float = 0.5, depth: float = 0.3
) -> NDArray[Any]:
    """The same per million reads, so that little but the zeros tie."""
    x = counts(features, objects, seed, signal, depth)
    return x * (1e6 / x.sum(axis=0))


def cells(features: int = 20_000, objects: int = 10_000, seed: int = 1, signal: float = 0.5, depth: float = 0.4) -> Any:
    """Droplet single-cell UMI counts as CSR: about 91% zeros, and three genes in four in under a tenth of the cells."""
    rng = np.random.default_rng(seed)
    depths = rng.lognormal(0, depth, objects)
    blocks = _counts(rng, features, objects, -1.8, 1.05, 2, signal, depths)
    return sparse.vstack([sparse.csr_array(c.astype(np.float32)) for c in blocks], format="csr")


def log_normalised(x: Any) -> Any:
    """Of `cells`: log1p of the counts per 10,000 in each cell."""
    x = x.copy()
    x.data = np.log1p(x.data * (1e4 / np.asarray(x.sum(axis=0)).ravel()[x.indices])).astype(np.float32)
    return x


def study(
    features: int = 2_000, objects: int = 500, seed: int = 1, signal: float = 0.5, level: float = 100.0
) -> tuple[NDArray[Any], dict[str, NDArray[Any]]]:
    """Bulk counts around `level`, and the covariates that they follow. Batch 3 is also noisier than the others."""
    rng = np.random.default_rng(seed)
    batch, smooth = rng.integers(4, size=objects), rng.standard_normal((3, objects))
    design = np.vstack([np.eye(4)[batch].T, smooth])
    effects = 0.3 * rng.standard_normal((features, 7)) * (rng.random((features, 7)) < 0.5) @ design
    change = np.vstack([change for _, change in _blocks(rng, features, objects, signal)])
    noise = rng.normal(0, np.where(batch == 3, 0.8, 0.35), change.shape)
    mean = (
        level * rng.lognormal(0, 1, (features, 1)) * rng.lognormal(0, 0.4, objects) * np.exp(effects + change + noise)
    )
    return rng.poisson(mean).astype(np.float64), {
        "batch": batch,
        "age": 50 + 12 * smooth[0],
        "u": smooth[1],
        "v": smooth[2],
    }


def donors(
    features: int = 2_000, objects: int = 8_000, seed: int = 1, signal: float = 0.5, count: int = 20
) -> tuple[Any, NDArray[Any]]:
    """Single-cell counts as CSR, and each cell's donor. Donors differ in depth, and in the mean of every gene."""
    rng = np.random.default_rng(seed)
    donor = rng.integers(count, size=objects)
    depths = rng.lognormal(0, 0.45, objects) * rng.lognormal(0, 0.3, count)[donor]
    blocks = []
    for rows, change in _blocks(rng, features, objects, signal):
        mean = 10 ** rng.normal(-1.3, 0.9, (rows, 1)) * rng.lognormal(0, 0.5, (rows, count))[:, donor] * depths
        blocks.append(
            sparse.csr_array(rng.poisson(mean * np.exp(change) * rng.gamma(2, 0.5, change.shape)).astype(np.float32))
        )
    return sparse.vstack(blocks, format="csr"), donor


def proteins(features: int = 8_000, objects: int = 300, seed: int = 1, signal: float = 0.5) -> NDArray[Any]:
    """Log intensities with about 20% missing, mostly among the faint values."""
    rng = np.random.default_rng(seed)
    x = np.vstack([change for _, change in _blocks(rng, features, objects, signal)])
    x += rng.normal(0, 0.5, x.shape) + rng.normal(0, 2, (features, 1))
    x[rng.random(x.shape) < 0.9 / (1 + np.exp(1.6 * (x + 1.9)))] = np.nan
    return x


if __name__ == "__main__":
    name, features, objects, out = sys.argv[1:]
    made = {f.__name__: f for f in (tissue, counts, cells, proteins)}[name](int(features), int(objects))
    sparse.save_npz(out, made) if sparse.issparse(made) else np.save(out, made)
