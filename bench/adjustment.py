#!/usr/bin/env python3
"""The default analysis on data without dependence, and on planted pairs beside a partial Pearson's r and Normalisr."""

from __future__ import annotations

import argparse
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

import ccc_kokkos
import workloads as w

Null = Callable[[int], tuple[Any, Any]]  # from a seed to data and its covariates
EXAMPLES = Path(__file__).parents[1] / "examples/data"


def shuffled_within_lineages(seed: int) -> tuple[Any, Any]:
    values = pd.read_csv(EXAMPLES / "all_top400.tsv", sep="\t", index_col=0).to_numpy()
    lineage = pd.read_csv(EXAMPLES / "all_samples.tsv", sep="\t")["BT"].str[0].to_numpy()
    random = np.random.default_rng(seed)
    for own in "BT":
        values[:, lineage == own] = random.permuted(values[:, lineage == own], axis=1)
    return values, lineage


def redrawn(path: Path, label: str | None) -> Null:
    """Poisson counts with the totals of a real file's cells, and the means of its genes in each type of cell."""
    import anndata

    data = anndata.read_h5ad(path)
    counts = sparse.csc_array(data.X.T)
    kinds = data.obs[label].to_numpy() if label else np.zeros(data.n_obs)
    means = np.empty(counts.shape, np.float32)
    for kind in set(kinds):
        own = counts[:, kinds == kind]
        means[:, kinds == kind] = np.outer(own.sum(axis=1), own.sum(axis=0) / own.sum())
    return lambda seed: (sparse.csr_array(np.random.default_rng(seed).poisson(means)), kinds if label else None)


def with_fractions(counts: NDArray[Any], seed: int) -> NDArray[Any]:
    """As tools that share reads out between transcripts write them."""
    return np.round(counts * np.random.default_rng(seed).uniform(0.9, 1.1, counts.shape), 3)


def cells_as(form: str, seed: int) -> Any:
    counts = w.cells(1200, 3000, seed, 0)
    logs = w.log_normalised(counts).toarray()
    if form == "scaled":
        return np.minimum((logs - logs.mean(axis=1, keepdims=True)) / (logs.std(axis=1, keepdims=True) + 1e-12), 10)
    return sparse.csr_array(logs / np.log(2) if form == "log2" else np.round(logs, 2))


def shares(seed: int) -> NDArray[Any]:
    """Relative abundances, where a few taxa bloom and take their share from all others."""
    random = np.random.default_rng(seed)
    amounts = random.lognormal(0, 1, (300, 1)) * random.lognormal(0, 0.7, (300, 200))
    return amounts / (amounts.sum(axis=0) + random.lognormal(6, 1.2, 200))


def beside_a_programme(seed: int) -> NDArray[Any]:
    """A fifth of the genes rise together. They come last, and are not judged."""
    random = np.random.default_rng(seed)
    change = (np.arange(1500) >= 1200)[:, None] * random.normal(size=300)
    means = 100 * random.lognormal(0, 1, (1500, 1)) * random.lognormal(0, 0.4, 300) * np.exp(change)
    return random.poisson(means * random.gamma(8, 1 / 8, means.shape))


def atlas_of(seed: int, objects: int, **options: Any) -> tuple[Any, Any]:
    counts, kind, donor = w.atlas(1200, objects, seed, **options)
    return counts, {"type": kind.astype(str), "donor": donor.astype(str)}


def bulk(features: int, objects: int, seed: int, shape: float = 8) -> NDArray[Any]:
    random = np.random.default_rng(seed)
    means = 100 * random.lognormal(0, 1.2, (features, 1)) * random.lognormal(0, 0.4, objects)
    return random.poisson(means * random.gamma(shape, 1 / shape, means.shape))


NULLS: dict[str, Null] = {
    "cells(1200, 1000)": lambda seed: (w.cells(1200, 1000, seed, 0), None),
    "cells(1200, 10_000), log-normalised": lambda seed: (w.log_normalised(w.cells(1200, 10_000, seed, 0)), None),
    **{
        f"cells(1200, 3000), {form}": lambda seed, form=form: (cells_as(form, seed), None)
        for form in ("log2", "rounded", "scaled")
    },
    "cells(300, 100_000)": lambda seed: (w.cells(300, 100_000, seed, 0), None),
    "counts(200, 755)": lambda seed: (w.counts(200, 755, seed, 0), None),
    "counts(1200, 755)": lambda seed: (w.counts(1200, 755, seed, 0), None),
    "counts(1200, 755), with fractions": lambda seed: (with_fractions(w.counts(1200, 755, seed, 0), seed), None),
    "counts(1200, 755), log2": lambda seed: (np.log2(1 + w.counts(1200, 755, seed, 0)), None),
    "tissue(1200, 755)": lambda seed: (w.tissue(1200, 755, seed, 0), None),
    "300 relative abundances": lambda seed: (shares(seed), None),
    "bulk, beside a programme": lambda seed: (beside_a_programme(seed), None),
    **{
        f"bulk, {features} genes of {objects} samples": lambda seed, size=(features, objects): (bulk(*size, seed), None)
        for features, objects in ((1200, 8), (1200, 14), (40, 300), (99, 300), (99, 10))
    },
    **{
        f"bulk with next to no noise, {objects} samples": lambda seed, own=objects: (bulk(300, own, seed, 1e4), None)
        for objects in (10, 40, 300)
    },
    "donors(1000, 8000)": lambda seed: w.donors(1000, 8000, seed, 0),
    "atlas(1200, 6000)": lambda seed: atlas_of(seed, 6000),
    "atlas(1200, 6000, count=8)": lambda seed: atlas_of(seed, 6000, count=8),
    "atlas(1200, 800, level=100)": lambda seed: atlas_of(seed, 800, level=100),
    "study(600, 500, level=1)": lambda seed: w.study(600, 500, seed, 0, 1),
    "study(600, 500, level=100)": lambda seed: w.study(600, 500, seed, 0, 100),
    "ALL's 400 probes, shuffled within lineages": shuffled_within_lineages,
}
LARGE_NULLS: dict[str, Null] = {
    "cells(20_000, 3000)": lambda seed: (w.cells(20_000, 3000, seed, 0), None),
    "cells(300, 1_000_000)": lambda seed: (w.cells(300, 1_000_000, seed, 0), None),
    "counts(20_000, 755)": lambda seed: (w.counts(20_000, 755, seed, 0), None),
}


def tests_of(data: Any, covariates: Any, **options: Any) -> pd.DataFrame:
    by = None if covariates is None else pd.DataFrame(covariates)
    return ccc_kokkos.pairs(data, by=by, correlations="p", **options).dropna(subset="p")


def judge(data: Any, covariates: Any, most: int | None, **options: Any) -> tuple[bool, float, str]:
    """Whether there is a discovery, the share with p ≤ 0.001 over its due, and the method.

    It judges the first 1,200 features, or else the `most` abundant.
    """
    totals = np.asarray(abs(data).sum(axis=1))
    judged = np.argsort(-totals)[:most] if most else np.flatnonzero(totals[: 1200 if len(totals) <= 1500 else None])
    due = len(judged) * (len(judged) - 1) / 2 * 0.001
    by = None if covariates is None else pd.DataFrame(covariates)
    options |= {"only_features": judged.tolist()} if len(judged) < (totals > 0).sum() else {}
    top = ccc_kokkos.pairs(data, by=by, top=int(20 * due) + 20, correlations="p", **options)
    return (top["q"] <= 0.05).any(), (top["p"] <= 0.001).sum() / due, top.attrs["ccc"]["adjustment"]["method"]


def print_nulls(nulls: dict[str, Null], only: str, seeds: int, most: int | None, **options: Any) -> None:
    print("| Data | Method | Data sets with a discovery | p ≤ 0.001, over its due |\n" + "|---" * 4 + "|")
    for name, make in nulls.items():
        if re.search(only, name):
            hits, rates, ways = zip(*(judge(*make(seed), most, **options) for seed in range(seeds)), strict=True)
            print(f"| {name} | {', '.join(set(ways))} | {sum(hits)} of {seeds} | {np.mean(rates):.2f} |", flush=True)


def partial_pearson(counts: NDArray[Any]) -> NDArray[np.float64]:
    """The p-values of log counts, less a cubic in depth."""
    logs = np.log1p(counts)
    basis = np.linalg.qr(np.vander(stats.zscore(logs.sum(axis=0)), 4))[0]
    r = np.corrcoef(logs - logs @ basis @ basis.T)[np.triu_indices(len(counts), 1)]
    freedom = counts.shape[1] - 5
    return np.nan_to_num(2 * stats.t.sf(np.abs(r) * np.sqrt(freedom / (1 - r**2)), freedom), nan=1)


def by_normalisr(counts: NDArray[Any]) -> NDArray[np.float64]:
    """Its p-values for co-expression."""
    from normalisr import normalisr

    logs, _, _, covariates = normalisr.lcpm(counts, nth=1)
    covariates = normalisr.normcov(covariates)
    weights = normalisr.compute_var(logs, covariates)
    evened = normalisr.normvar(logs, covariates, weights, normalisr.scaling_factor(counts))
    return np.asarray(normalisr.coex(*evened, nth=1)[0][np.triu_indices(len(counts), 1)])


def by_ccc(counts: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(ccc_kokkos.pairs(sparse.csr_array(counts), correlations="p")["p"].fillna(1))


def planted_counts(level: float, objects: int, seed: int) -> NDArray[np.int64]:
    """Feature 2i + 1 follows the factor of feature 2i: in a line for 50 pairs, and in a V for the next 50."""
    random = np.random.default_rng(seed)
    change = random.normal(size=(1000, objects))
    for i in range(100):
        shape = change[2 * i] if i < 50 else stats.zscore(np.abs(change[2 * i]))
        pull = random.uniform(0.3, 0.9)
        change[2 * i + 1] = pull * shape + np.sqrt(1 - pull**2) * change[2 * i + 1]
    means = level * random.lognormal(0, 1.2, (1000, 1)) * random.lognormal(0, 0.4, objects)
    return random.poisson(means * np.exp(0.7 * change))


def print_power(seeds: int) -> None:
    print("| Data | Method | Linear, of 50 | V-shaped, of 50 | False |\n" + "|---" * 5 + "|")
    x, y = np.triu_indices(1000, 1)
    shape_of = np.where((x % 2 == 0) & (y == x + 1) & (x < 200), x // 100, 2)
    for name, level, objects in (("Cells", 0.3, 5000), ("Bulk", 100, 300)):
        for method, test in (("CCC", by_ccc), ("Pearson's r", partial_pearson), ("Normalisr", by_normalisr)):
            passing = (
                stats.false_discovery_control(test(planted_counts(level, objects, s))) <= 0.05 for s in range(seeds)
            )
            found = np.mean([np.bincount(shape_of[own], minlength=3) for own in passing], axis=0)
            print(f"| {name} | {method} | " + " | ".join(f"{mean:.1f}" for mean in found) + " |", flush=True)


def plot_quantiles(path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 4), layout="constrained")
    ax = figure.subplots()
    for name in ("cells(1200, 10_000), log-normalised", "study(600, 500, level=100)"):
        data, covariates = NULLS[name](0)
        for label, tests in (("plain", tests_of(data, None, by_total=False)), ("adjusted", tests_of(data, covariates))):
            ranks = np.unique(np.geomspace(1, len(tests), 150).astype(int))
            p_values = np.sort(tests["p"])[ranks - 1] + 1e-300
            ax.plot(-np.log10((ranks - 0.5) / len(tests)), -np.log10(p_values), label=f"{name.split('(')[0]}, {label}")
    ax.axline((0, 0), slope=1, color="0.6", linewidth=1)
    ax.set(xlabel="evidence expected by chance", ylabel="evidence seen", ylim=(0, 12), title="Independent genes")
    ax.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["nulls", "large_nulls", "power", "plot"])
    parser.add_argument("files", nargs="*", type=Path, help="h5ad files of real counts to redraw")
    parser.add_argument("--by", help="their annotation with the types of cell")
    parser.add_argument("--most", type=int, help="judge only so many of the most abundant features")
    parser.add_argument("--option", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="for `pairs`")
    parser.add_argument("--only", default="", metavar="REGEX", help="null data whose name has this")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--output", type=Path, default=Path("null_quantiles.png"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.what.endswith("nulls"):
        real = {f"{path.name}, redrawn": redrawn(path, arguments.by) for path in arguments.files}
        nulls = (NULLS if arguments.what == "nulls" else LARGE_NULLS) | real
        return print_nulls(nulls, arguments.only, arguments.seeds, arguments.most, **dict(arguments.option))
    print_power(arguments.seeds) if arguments.what == "power" else plot_quantiles(arguments.output)


if __name__ == "__main__":
    main()
