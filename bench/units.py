#!/usr/bin/env python3
"""Studies whose objects share donors: false discoveries, and power beside a pseudobulk t-test and Wilcoxon's test."""

from __future__ import annotations

import argparse
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
from scipy import ndimage, sparse, stats

import ccc_kokkos
import workloads as w

Case = Callable[[int], tuple[Any, dict[str, Any]]]  # from a seed to data, and the options of `pairs`
PLANTED = 50


def cells_of_donors(count: int, seed: int, factor: float = 1) -> anndata.AnnData:
    """Half of the donors are ill. In those, some of the common genes fall by a factor."""
    counts, donor = w.donors(1500, 150 * count, seed, 0, count)
    random = np.random.default_rng(seed)
    is_ill = (random.permutation(count) % 2)[donor] == 1
    counts = counts.toarray().astype(int)
    planted = np.argsort(-counts.sum(axis=1))[: 4 * PLANTED : 4]
    counts[planted] = random.binomial(counts[planted], np.where(is_ill, 1 / factor, 1))
    obs = pd.DataFrame({"donor": donor.astype(str), "disease": np.where(is_ill, "ill", "well")}).rename(index=str)
    return anndata.AnnData(sparse.csr_array(counts.T), obs, uns={"planted": planted})


def twice_sampled(seed: int) -> anndata.AnnData:
    """Independent genes of 60 patients, each of which has its own level of every gene."""
    random = np.random.default_rng(seed)
    patient = np.arange(120) // 2
    means = 100 * random.lognormal(0, 1, 700) * random.lognormal(0, 0.6, (60, 700))[patient]
    counts = random.poisson(means * random.lognormal(0, 0.3, (120, 1)) * random.gamma(8, 1 / 8, means.shape))
    obs = {"patient": patient.astype(str), "visit": np.where(np.arange(120) % 2, "on", "pre")}
    return anndata.AnnData(counts, pd.DataFrame(obs).rename(index=str))


def smooth_genes(seed: int, tile: int | None) -> tuple[Any, dict[str, Any]]:
    """On 64 x 64 spots, each with its own pattern, a few spots wide."""
    random = np.random.default_rng(seed)
    fields = ndimage.gaussian_filter(random.normal(size=(200, 64, 64)), (0, 2, 2)).reshape(200, -1)
    row, column = np.indices((64, 64)).reshape(2, -1) // (tile or 1)
    return fields / fields.std() + random.normal(size=fields.shape), {"units": 64 * row + column if tile else None}


def real_cases(folder: Path) -> Iterator[tuple[str, Case]]:
    counts = pd.read_csv(folder / "melanoma_counts.csv.gz", index_col=0).T
    samples = pd.read_csv(folder / "melanoma_samples.tsv", sep="\t", index_col=0)

    def melanoma(seed: int) -> tuple[Any, dict[str, Any]]:
        patients, codes = np.unique(samples["patient"], return_inverse=True)
        labels = np.random.default_rng(seed).permutation(len(patients))[codes] % 2 == 0
        return counts, {"annotations": samples.assign(label=labels), "against": "label"}

    blood = anndata.read_h5ad(folder / "pbmc_facs.h5ad")
    own = blood[blood.obs["celltype"] == "CD19+ B"].copy()

    def halves(seed: int, is_thinned: bool) -> tuple[Any, dict[str, Any]]:
        random, cells = np.random.default_rng(seed), own.copy()
        totals = np.asarray(cells.X.sum(axis=1)).ravel()
        if not is_thinned:  # each cell keeps its total, and draws its counts from the shares of all
            cells.X = sparse.csr_array(random.poisson(np.outer(totals, np.asarray(cells.X.sum(axis=0)) / totals.sum())))
            cells.obs["half"] = totals * random.lognormal(0, 0.1, own.n_obs) > np.median(totals)
            return cells, {"against": "half"}
        cells.obs["half"] = is_shallow = random.permutation(own.n_obs) % 2 == 0
        values = sparse.coo_array(cells.X)
        values.data = random.binomial(values.data.astype(int), np.where(is_shallow[values.row], 0.5, 1))
        cells.X = values.tocsr()
        return cells, {"against": "half"}

    yield "Random labels of the melanoma patients", melanoma
    yield "Halves of the B cells, one at half the depth", lambda seed: halves(seed, True)
    yield "The larger and smaller B cells, redrawn", lambda seed: halves(seed, False)


def print_nulls(folder: Path | None, only: str, seeds: int) -> None:
    cases: dict[str, Case] = {
        f"A trait of {count} donors": lambda seed, count=count: (cells_of_donors(count, seed), {"against": "disease"})
        for count in (8, 16, 40)
    }
    for option in ("by", "units"):
        for name, against in (("All pairs", None), ("The visit", "visit")):
            cases[f"{name}, of patients sampled twice, {option}"] = (
                lambda seed, own={option: "patient", "against": against}: (twice_sampled(seed), own)
            )
    for tile in (None, 8, 16):
        cases[f"Smooth genes in space, tiles of {tile}"] = lambda seed, tile=tile: smooth_genes(seed, tile)
    print("| Data | Data sets with a discovery | Mean discoveries |\n|---|---|---|")
    for name, make in (cases | dict(real_cases(folder) if folder else ())).items():
        if re.search(only, name):
            found = [len(ccc_kokkos.pairs(data, fdr=0.05, **options)) for data, options in map(make, range(seeds))]
            print(f"| {name} | {np.count_nonzero(found)} of {seeds} | {np.mean(found):.2f} |", flush=True)


def print_power(seeds: int) -> None:
    print(
        f"| Donors | ccc: found of {PLANTED}; false | Pseudobulk t-test | Wilcoxon's, on cells |\n" + "|---" * 4 + "|"
    )
    for count in (8, 16, 40):
        totals = np.zeros((3, 2))
        for seed in range(seeds):
            cells = cells_of_donors(count, seed, factor=3)
            counts, is_ill = cells.X.toarray(), (cells.obs["disease"] == "ill").to_numpy()
            sums = pd.DataFrame(counts).groupby([is_ill, cells.obs["donor"].to_numpy()]).sum()
            logs = np.log((sums + 0.5).div(sums.sum(axis=1), axis=0))
            shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            tests = (
                stats.ttest_ind(logs.loc[True], logs.loc[False]),
                stats.mannwhitneyu(shares[is_ill], shares[~is_ill]),
            )
            found = [ccc_kokkos.pairs(cells, "disease", fdr=0.05)["x"].astype(int)]
            found += [
                np.flatnonzero(stats.false_discovery_control(np.nan_to_num(own.pvalue, nan=1)) <= 0.05) for own in tests
            ]
            totals += [np.bincount(~np.isin(own, cells.uns["planted"]), minlength=2) for own in found]
        print(
            f"| {count} | " + " | ".join(f"{true:.1f}; {false:.1f}" for true, false in totals / seeds) + " |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["nulls", "power"])
    parser.add_argument(
        "--data", type=Path, help="a folder with melanoma_counts.csv.gz, its samples, and pbmc_facs.h5ad"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="null data whose name has this")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.what == "nulls":
        return print_nulls(arguments.data, arguments.only, arguments.seeds)
    print_power(arguments.seeds)


if __name__ == "__main__":
    main()
