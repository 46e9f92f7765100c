#!/usr/bin/env python3
"""Closed-form p-values against drawn ones, for a ladder of pairs between two patterns of ties."""

from __future__ import annotations

import argparse
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import ccc_kokkos

RANDOM = np.random.default_rng(1)
LEAST_EXCEEDANCES = 15


def patterns() -> dict[str, tuple[NDArray[Any], NDArray[Any]]]:
    def sparse(objects: int, nonzeros: int) -> NDArray[Any]:
        return np.r_[np.zeros(objects - nonzeros), 1 + RANDOM.poisson(0.7, nonzeros)]

    def kinds(objects: int, count: int) -> NDArray[Any]:
        return np.sort(RANDOM.integers(count, size=objects)).astype(str)

    plain, counts = RANDOM.random, RANDOM.poisson
    return {
        "tie-free, 20": (plain(20), plain(20)),
        "tie-free, 128": (plain(128), plain(128)),
        "tie-free, 755": (plain(755), plain(755)),
        "gapped, 150": (np.where(plain(150) < 0.3, np.nan, plain(150)), plain(150)),
        "counts, 60": (counts(2, 60), counts(5, 60)),
        "counts, 300": (counts(1, 300), counts(20, 300)),
        "30% nonzero, tie-free, 200": (sparse(200, 60), plain(200)),
        "both 10% nonzero, 500": (sparse(500, 50), sparse(500, 50)),
        "both 2% nonzero, 2,000": (sparse(2000, 40), sparse(2000, 40)),
        "8 nonzeros, counts, 300": (sparse(300, 8), counts(1, 300)),
        "2 categories, tie-free, 128": (kinds(128, 2), plain(128)),
        "6 categories, counts, 200": (kinds(200, 6), counts(3, 200)),
    }


def ladder(x: NDArray[Any], y: NDArray[Any], draws: int) -> pd.DataFrame:
    """Rearranges y to follow x more or less closely, and draws for about two such pairs in each power of ten."""
    places = pd.Series(x).rank(pct=True).fillna(0.5).to_numpy()
    places = (places - places.mean()) / places.std()
    pulls = np.exp(RANDOM.uniform(-3, 1, (4000, 1)))
    ys = np.sort(y)[(pulls * places + RANDOM.normal(size=(len(pulls), len(y)))).argsort().argsort()]
    closed = ccc_kokkos.pairs(ys, x, correlations="p", by_total=False)["p"].to_numpy()
    depths = np.arange(2, np.log10(draws / LEAST_EXCEEDANCES), 0.5)
    chosen = np.unique([np.abs(np.log10(closed + 1e-300) + depth).argmin() for depth in depths])
    drawn = ccc_kokkos.pairs(ys[chosen], x, permutations=draws)["p"].to_numpy()
    return pd.DataFrame({"drawn": drawn, "closed": closed[chosen]})[drawn * draws >= LEAST_EXCEEDANCES]


def plot(points: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    ax = figure.subplots()
    ends = np.array([points["drawn"].min() / 2, 0.05])
    ax.fill_between(ends, ends / 2, ends * 2, color="0.9", label="within a factor of 2")
    for (name, own), marker in zip(points.groupby("pattern", sort=False), "osv^<>DPX*hd", strict=True):
        ax.loglog(own["drawn"], own["closed"], marker, markersize=4, label=name)
    ax.set(xlabel="drawn p-value", ylabel="closed-form p-value")
    figure.legend(loc="outside right center", fontsize=8, title="patterns, objects")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=10**6)
    parser.add_argument("--points", type=Path, required=True, help="a TSV file, which is read if it exists")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if not arguments.points.exists():
        for place, (name, (x, y)) in enumerate(patterns().items()):
            own = ladder(x, y, arguments.draws).assign(pattern=name)
            own.to_csv(arguments.points, sep="\t", index=False, mode="a", header=place == 0)
    points = pd.read_csv(arguments.points, sep="\t")
    ratios = points["closed"] / points["drawn"]
    print(ratios.groupby(points["pattern"], sort=False).agg(["size", "min", "median", "max"]).round(2))
    print(f"{len(ratios)} points down to {points['drawn'].min():.1e}:", ratios.quantile([0, 0.5, 1]).round(2).tolist())
    if arguments.plot:
        plot(points, arguments.plot)


if __name__ == "__main__":
    main()
