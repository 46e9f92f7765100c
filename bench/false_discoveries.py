#!/usr/bin/env python3
"""The share of false discoveries at an FDR level, on independent features among which some pairs are planted."""

from __future__ import annotations

import argparse
import itertools
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import ccc_kokkos
import workloads

FEATURES, PLANTED = 300, 60
SELECTIONS: list[dict[str, Any]] = [{}, {"top": 20}, {"min": 0.05}, {"neighbors": 1}]


def independent(kind: str, seed: int) -> NDArray[Any]:
    if kind == "tied":
        return workloads.counts(FEATURES, 300, seed, signal=0, depth=0)
    if kind == "sparse":
        return np.asarray(workloads.cells(FEATURES, 2000, seed, signal=0, depth=0).toarray())
    return workloads.proteins(FEATURES, 300, seed, signal=0)


def discoveries(kind: str, seed: int, **selection: Any) -> tuple[int, int]:
    """How many pairs pass, and how many of them are false. Feature 2i + 1 is a partly shuffled copy of feature 2i."""
    values, random = independent(kind, seed), np.random.default_rng(seed)
    for first in range(0, 2 * PLANTED, 2):
        shuffled = np.flatnonzero(random.random(values.shape[1]) < random.uniform(0.5, 0.9))
        values[first + 1] = values[first]
        values[first + 1, shuffled] = random.permutation(values[first, shuffled])
    found = ccc_kokkos.pairs(sparse.csr_array(values) if kind == "sparse" else values, by_total=False, **selection)
    is_planted = (found["x"] % 2 == 0) & (found["y"] == found["x"] + 1) & (found["y"] < 2 * PLANTED)
    return len(found), int((~is_planted).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--level", type=float, default=0.05)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Data | Selection | False share | Its standard error | Found |")
    print("|---" * 5 + "|")
    for kind, selection in itertools.product(("tied", "sparse", "gapped"), SELECTIONS):
        runs = [discoveries(kind, seed, fdr=arguments.level, **selection) for seed in range(arguments.seeds)]
        found, false = np.transpose(runs)
        shares = false / np.maximum(found, 1)
        error = shares.std() / np.sqrt(len(shares))
        print(f"| {kind} | {selection or ''} | {shares.mean():.3f} | {error:.3f} | {found.mean():.1f} |", flush=True)


if __name__ == "__main__":
    main()
