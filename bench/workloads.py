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


def atlas(
    features: int = 5_000, objects: int = 6_000, seed: int = 1, level: float = 0.05, types: int = 8, count: int = 1
) -> tuple[Any, NDArray[Any], NDArray[Any]]:
    """Independent counts, and each object's type and donor. A fifth of the genes mark types, and all effects multiply.

    `level=0.05` gives droplet cells, and `level=100` bulk samples of several tissues.
    """
    rng = np.random.default_rng(seed)
    shares = 0.7 ** np.arange(types)
    kind, donor = rng.choice(types, objects, p=shares / shares.sum()), rng.integers(count, size=objects)
    depths = rng.lognormal(0, 0.4, objects) * rng.lognormal(0, 0.4, types)[kind] * rng.lognormal(0, 0.2, count)[donor]
    blocks = []
    for rows, _ in _blocks(rng, features, objects, 0):
        spread = np.where(rng.random((rows, 1)) < 0.2, 2.0, 0.3)
        by_type = (
            level
            * 10 ** rng.normal(0, 0.9, (rows, 1))
            * np.exp(spread * rng.normal(size=(rows, types)) - spread**2 / 2)
        )
        mean = by_type[:, kind] * rng.lognormal(0, 0.3, (rows, count))[:, donor] * depths
        blocks.append(sparse.csr_array(rng.poisson(mean * rng.gamma(8, 1 / 8, mean.shape)).astype(np.float32)))
    return sparse.vstack(blocks, format="csr"), kind, donor


def shapes(pairs: int = 1_000, objects: int = 300, seed: int = 1) -> Iterator[tuple[str, NDArray[Any], NDArray[Any]]]:
    """Yields (name, xs, ys). The first eight are Simon and Tibshirani's. The noise gives the best of nine usual tests a
    power of about 85% at p = 0.001, on 300 objects."""
    rng = np.random.default_rng(seed)
    size = (pairs, objects)
    u, e = rng.random(size), rng.standard_normal((3, *size))
    sign, other = rng.choice([-1.0, 1.0], size), rng.random(size)
    curves = {
        "linear": (u, 1.15),
        "parabola": (4 * (u - 0.5) ** 2, 0.802),
        "cubic": (128 * (u - 1 / 3) ** 3 - 48 * (u - 1 / 3) ** 2 - 12 * (u - 1 / 3), 5.96),
        "slow sine": (np.sin(4 * np.pi * u), 1.6),
        "fast sine": (np.sin(16 * np.pi * u), 1.12),
        "fourth root": (u**0.25, 0.6),
        "circle": (sign * np.sqrt(1 - (2 * u - 1) ** 2), 0.427),
        "step": (u > 0.5, 1.77),
        "two lines": (sign * (2 * u - 1), 0.521),
        "bump": (np.exp(-0.5 * ((u - 0.75) / 0.05) ** 2), 0.582),
        "funnel": (0, 0.558 + u),
    }
    for name, (curve, noise) in curves.items():
        yield name, u, curve + noise * e[0]
    yield "V", e[0], abs(e[0]) + 1.48 * e[1]
    few = other < 0.15
    yield "in 15%", np.where(few, 1.5, 1) * e[0], np.where(few, 1.5 * (e[0] + 0.34 * e[1]) / np.hypot(1, 0.34), e[1])
    level = rng.gamma(4, 0.25, size)
    yield "exclusion", level * (u < 0.3) + 0.349 * e[0], level * (u > 0.7) + 0.349 * e[1]
    raised = np.arange(objects) < round(0.03 * objects)
    yield "raised in 3%", raised + 0.3 * e[0], raised + 0.3 * e[1]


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
