#!/usr/bin/env python3
"""The test of differences on groups that do not differ in dependence, on planted pairs, and beside a grouped job."""

from __future__ import annotations

import argparse
import re
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

import ccc_kokkos
import workloads as w

Case = Callable[[np.random.Generator], tuple[Any, dict[str, Any]]]  # to data with features in rows, and options


def halves(random: np.random.Generator, objects: int) -> Any:
    return random.permutation(objects) % 2


def shifted_numbers(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
    group = halves(random, 400)
    values = (
        random.normal(size=(300, 400))
        + random.normal(size=(300, 1)) * random.normal(size=(10, 400))[np.arange(300) % 10]
    )
    return values + random.normal(size=(300, 1)) * group, {"by": group}


def shifted_counts(level: float, objects: int) -> Case:
    def make(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
        group = halves(random, objects)
        means = level * random.lognormal(0, 1.5, (500, 1)) * random.lognormal(0, 0.7, (500, 2))[:, group]
        return random.poisson(means * random.lognormal(0.3 * group, 0.4) * random.gamma(3, 1 / 3, means.shape)), {
            "by": group
        }

    return make


def one_group_thinned(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
    counts = w.cells(1500, 2000, int(random.integers(1 << 30)), signal=1)
    group = halves(random, 2000)
    counts.data = random.binomial(counts.data.astype(int), np.where(group[counts.indices], 0.3, 1)).astype(np.float32)
    return counts, {"by": group, "min_nonzero": "5%"}


def one_group_with_gaps(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
    values, options = shifted_numbers(random)
    values[random.random(values.shape) < np.where(options["by"], 0.5, 0.05)] = np.nan
    return values, options


def varying_slopes(has_units: bool) -> Case:
    def make(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
        donor = np.arange(1200) % 12
        values = random.normal(size=(300, 1200))
        values[1::2] += random.normal(0.3, 0.4, (150, 12))[:, donor] * values[::2]
        return values, {"by": donor % 2, "units": donor if has_units else None}

    return make


def random_splits(path: Path) -> Case:
    """Of up to 1,500 of a file's features that a twentieth of the objects have."""
    if path.suffix == ".h5ad":
        import anndata

        values = sparse.csr_array(anndata.read_h5ad(path).X.T)
    else:
        values = pd.read_csv(path, sep="," if ".csv" in path.name else "\t", index_col=0).to_numpy()
    common = np.flatnonzero((values != 0).mean(axis=1) >= 0.05)

    def make(random: np.random.Generator) -> tuple[Any, dict[str, Any]]:
        return values, {"by": halves(random, values.shape[1]), "only_features": random.permutation(common)[:1500]}

    return make


def null_cases(files: list[Path]) -> Iterator[tuple[str, Case]]:
    yield "Shifted means, dependent numbers", shifted_numbers
    yield "Shifted means and depth, bulk counts", shifted_counts(100, 200)
    yield "Shifted means and depth, cells", shifted_counts(0.2, 2000)
    yield "Dependent cells, one group at 30% of the depth", one_group_thinned
    yield "Dependent numbers, one group with half of them missing", one_group_with_gaps
    yield "Slopes that vary between 12 donors", varying_slopes(False)
    yield "The same, with units", varying_slopes(True)
    yield from ((f"Random splits of {path.name}", random_splits(path)) for path in files)


def print_nulls(files: list[Path], only: str, seeds: int) -> None:
    print("| Data | Data sets with a discovery | Mean discoveries |\n|---|---|---|")
    for name, make in null_cases(files):
        if not re.search(only, name):
            continue
        found = []
        for seed in range(seeds):
            data, options = make(np.random.default_rng(seed))
            found.append(len(ccc_kokkos.pairs(data, combine="range", fdr=0.05, seed=seed, **options)))
        print(f"| {name} | {np.count_nonzero(found)} of {seeds} | {np.mean(found):.2f} |", flush=True)


def print_power(seeds: int, bend: float) -> None:
    """Ten pairs of each shape among 300 features in two groups of 200. A slope has r = 0.6, and a parabola `bend`."""
    print(f"| Method | Slope in one | Parabola in one, {bend} | Slope that turns | False |\n" + "|---" * 5 + "|")
    group, above = np.arange(400) % 2, np.triu_indices(300, 1)
    shape_of = np.where((above[0] % 2 == 0) & (above[1] == above[0] + 1) & (above[0] < 60), above[0] // 20, 3)
    totals = np.zeros((2, 4))
    for seed in range(seeds):
        values = np.random.default_rng(seed).normal(size=(300, 400))
        for i in range(30):
            x = values[2 * i]
            pull, shape = ((0.6 * group, x), (bend * group, (x**2 - 1) / 2**0.5), (1.2 * group - 0.6, x))[i // 10]
            values[2 * i + 1] = pull * shape + np.sqrt(1 - pull**2) * values[2 * i + 1]
        ours = ccc_kokkos.pairs(values, by=group, combine="range", correlations="p", seed=seed)["q"]
        first, second = (np.arctanh(np.corrcoef(values[:, group == own])[above]) for own in (0, 1))
        fisher = stats.false_discovery_control(2 * stats.norm.sf(np.abs(first - second) / np.sqrt(2 / 197)))
        totals += [np.bincount(shape_of[q <= 0.05], minlength=4) for q in (ours, fisher)]
    for name, row in zip(("CCC", "Fisher's z of Pearson's r"), totals / seeds, strict=True):
        print(f"| {name} | " + " | ".join(f"{mean:.1f}" for mean in row) + " |")


def print_cost(features: int) -> None:
    print("| Data | Test, s | Grouped job, s | Test over 21 grouped jobs |\n|---|---|---|---|")
    makers = {"counts": lambda: w.counts(features, 800), "cells": lambda: w.cells(features, 4000)}
    for name, make in {"numbers": lambda: np.random.default_rng(0).normal(size=(features, 800)), **makers}.items():
        data, seconds = make(), []
        for selection in ({"top": 1000}, {"top": 1000}, {"fdr": 0.05}):
            start = time.perf_counter()
            ccc_kokkos.pairs(data, by=np.arange(data.shape[1]) % 2, combine="range", **selection)
            seconds.append(time.perf_counter() - start)
        print(
            f"| {name} | {seconds[2]:.2f} | {min(seconds[:2]):.2f} | {seconds[2] / 21 / min(seconds[:2]):.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["nulls", "power", "cost"])
    parser.add_argument("files", nargs="*", type=Path, help="real data to split at random")
    parser.add_argument("--only", default="", metavar="REGEX", help="null data whose name has this")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--features", type=int, default=2000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.what == "nulls":
        return print_nulls(arguments.files, arguments.only, arguments.seeds)
    if arguments.what == "cost":
        return print_cost(arguments.features)
    for bend in (0.9, 0.6):
        print_power(arguments.seeds, bend)


if __name__ == "__main__":
    main()
