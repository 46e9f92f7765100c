#!/usr/bin/env python3
"""The joint test: its power on fifteen shapes beside three usual tests, and its p-values against shuffles."""

from __future__ import annotations

import argparse
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

import ccc_kokkos
import workloads as w

LEVEL = 0.001
Pairs = NDArray[np.float64]  # by pair and object


def by_ccc(test: str) -> Callable[[Pairs, Pairs], NDArray[Any]]:
    def p_values(xs: Pairs, ys: Pairs) -> NDArray[Any]:
        found = ccc_kokkos.pairs(xs, ys, namesakes=True, correlations="p", by_total=False, test=test)
        return np.asarray(found["p"])

    return p_values


def by_pearson(xs: Pairs, ys: Pairs) -> NDArray[Any]:
    return np.asarray(stats.pearsonr(xs, ys, axis=1).pvalue)


def by_spearman(xs: Pairs, ys: Pairs) -> NDArray[Any]:
    return by_pearson(stats.rankdata(xs, axis=1), stats.rankdata(ys, axis=1))


def by_distance_correlation(xs: Pairs, ys: Pairs) -> NDArray[Any]:
    """The null is that of every x against 300 shuffled y."""

    def centred(values: Pairs) -> NDArray[np.float32]:
        apart = np.abs(values[:, :, None] - values[:, None, :], dtype=np.float32)
        apart -= apart.mean(axis=1, keepdims=True)
        flat = (apart - apart.mean(axis=2, keepdims=True)).reshape(len(values), -1)
        return np.asarray(flat / np.linalg.norm(flat, axis=1, keepdims=True))

    shuffled = np.random.default_rng(0).permuted(ys[:300], axis=1)
    of_x = centred(xs)
    null = np.sort((of_x @ centred(shuffled).T).ravel())
    return np.asarray(1 - np.searchsorted(null, np.einsum("ij,ij->i", of_x, centred(ys))) / len(null))


def print_power(pairs: int) -> None:
    tests = {
        "Joint": by_ccc("joint"),
        "Shapes alone": by_ccc("shapes"),
        "Coefficient alone": by_ccc("ccc"),
        "Pearson": by_pearson,
        "Spearman": by_spearman,
        "Distance correlation": by_distance_correlation,
    }
    print("| Shape | " + " | ".join(tests) + " |\n" + "|---" * (1 + len(tests)) + "|")
    powers = []
    for name, xs, ys in w.shapes(pairs):
        powers.append([100 * np.mean(test(xs, ys) <= LEVEL) for test in tests.values()])
        print(f"| {name} | " + " | ".join(f"{power:.0f}" for power in powers[-1]) + " |", flush=True)
    print("| Mean | " + " | ".join(f"{power:.1f}" for power in np.mean(powers, axis=0)) + " |")


def with_ties(*sizes: int, untied: int = 0) -> NDArray[np.float32]:
    return np.repeat(np.arange(len(sizes) + untied, dtype=np.float32), [*sizes, *[1] * untied])


PATTERNS = {
    "tie-free, 300 objects": (with_ties(untied=300),) * 2,
    "tie-free, 60": (with_ties(untied=60),) * 2,
    "short, 10": (with_ties(untied=10),) * 2,
    "short, 14": (with_ties(untied=14),) * 2,
    "short, 25": (with_ties(untied=25),) * 2,
    "five levels, 100": (with_ties(10, 25, 30, 25, 10),) * 2,
    "genotypes, 200": (with_ties(90, 85, 25),) * 2,
    "a third zeros and tie-free, 150": (with_ties(50, untied=100), with_ties(untied=150)),
    "counts, 900": (with_ties(700, 150, 35, 10, 3, 1, 1),) * 2,
    "rare counts, 900": (with_ties(885, 12, 2, 1),) * 2,
    "rare amounts, 300": (with_ties(294, untied=6),) * 2,
    "rare and common counts, 900": (with_ties(892, 7, 1), with_ties(500, 250, 100, 35, 10, 5)),
    "five of 128 and tie-free": (with_ties(123, 5), with_ties(untied=128)),
}


def print_nulls(only: str, features: int) -> None:
    """Shuffles of one pattern against shuffles of another. Each figure is a count of p-values over its due."""
    levels = [10.0**-power for power in range(3, 9) if features**2 * 10.0**-power >= 100]
    levels = [level for level in levels if features**2 * level <= 2e5]
    print(
        "| Patterns | " + " | ".join(f"p ≤ {level:.0e}" for level in levels) + " |\n" + "|---" * (1 + len(levels)) + "|"
    )
    random = np.random.default_rng(0)
    for name, patterns in PATTERNS.items():
        if re.search(only, name):
            xs, ys = (random.permuted(np.tile(own, (features, 1)), axis=1) for own in patterns)
            top = ccc_kokkos.pairs(xs, ys, top=int(4 * features**2 * levels[0]), by_total=False)
            ratios = ((top["evidence"] >= -np.log10(level)).sum() / (features**2 * level) for level in levels)
            print(f"| {name} | " + " | ".join(f"{ratio:.2f}" for ratio in ratios) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["power", "nulls"])
    parser.add_argument("--pairs", type=int, default=1000, help="of each shape")
    parser.add_argument("--features", type=int, default=3200, help="shuffles of each pattern; 32,000 reach 1e-7")
    parser.add_argument("--only", default="", metavar="REGEX", help="patterns whose name has this")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print_power(arguments.pairs) if arguments.what == "power" else print_nulls(arguments.only, arguments.features)


if __name__ == "__main__":
    main()
