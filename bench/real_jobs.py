#!/usr/bin/env python3
"""Whole Python calls on data shaped like users': as ratios on one CPU thread, or in seconds on a GPU.

Each side counts its best of some rounds, which alternate so that a busy moment hits both alike.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

if "gpu" not in sys.argv:
    os.environ.update(OMP_NUM_THREADS="1", OMP_PROC_BIND="false", OPENBLAS_NUM_THREADS="1")

import numpy as np
import pandas as pd
from scipy import sparse

import ccc_kokkos
import workloads

Work = Callable[[], object]
Case = tuple[str, Callable[[], list[Work]]]  # its sides are made only if it is chosen

tissue, counts, cells, proteins = map(cache, (workloads.tissue, workloads.counts, workloads.cells, workloads.proteins))
FOLDER = tempfile.TemporaryDirectory()
EVIDENCE = {"sort": "evidence"}
FDR = {"fdr": 0.05, **EVIDENCE}


@cache
def atlas(features: int, objects: int) -> tuple[Any, Any]:
    data, kind, donor = workloads.atlas(features, objects, count=10)
    return data, {"type": kind.astype(str), "donor": donor.astype(str)}


def top(data: Any, count: int | None = 1000, **options: Any) -> Work:
    return partial(ccc_kokkos.pairs, data, top=count, **{"by_total": False, "sort": "ccc"} | options)


def adjusted(made: tuple[Any, Any], count: int | None = None, **options: Any) -> Work:
    data, covariates = made
    return top(
        data, count, by=None if covariates is None else pd.DataFrame(covariates), by_total=None, **FDR, **options
    )


def scattered(objects: int) -> Any:
    """A million nonzeros among 5,000 features."""
    random = np.random.default_rng(1)
    places = random.integers(5000, size=10**6), random.integers(objects, size=10**6)
    return sparse.csr_array((1.0 + random.poisson(1, 10**6), places), shape=(5000, objects))


@cache
def million_cells() -> Any:
    return sparse.hstack([cells(20_000, 100_000)] * 10, format="csr")


def corrcoef(data: Any) -> Work:
    return partial(np.corrcoef, data.toarray().astype(np.float64) if sparse.issparse(data) else data)


def beside(peer: Callable[[Any], Work], data: Callable[[], Any], **options: Any) -> Callable[[], list[Work]]:
    return lambda: [top(data(), **options), peer(data())]


def frame_corr(data: Any) -> Work:
    return pd.DataFrame(data.T).corr


def with_empty_sample() -> list[Work]:
    values = tissue(1000, 200)
    return [top(np.c_[values, np.full(len(values), np.nan)]), top(values)]


def by_groups() -> list[Work]:
    values, labels = tissue(4000, 755), np.arange(755) % 5
    parts = [top(np.ascontiguousarray(values[:, labels == group])) for group in range(5)]
    return [top(values, by=labels, combine="mean"), lambda: [part() for part in parts]]


def read(table: Path) -> Any:
    return pd.read_csv(table, sep="\t", index_col=0).to_numpy()


def reading_h5ad(compression: str | None) -> list[Work]:
    """The whole command for one pair, which reads all of the file. That is by gene, so that picking two is free."""
    import anndata

    path = Path(FOLDER.name) / "cells.h5ad"
    anndata.AnnData(cells(20_000, 100_000).T.astype(np.float32)).write_h5ad(path, compression=compression)
    command = ["ccc", "pairs", path, "--only-features", "0,1", "--quiet"]
    return [partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True), lambda: anndata.read_h5ad(path)]


def cpu_cases(tables: list[Path]) -> Iterator[Case]:
    yield "cells(4000, 10_000) / corrcoef", beside(corrcoef, lambda: cells(4000, 10_000))
    yield "proteins(1500, 300) / DataFrame.corr", beside(frame_corr, lambda: proteins(1500, 300))
    yield "tissue(4000, 755) / corrcoef", beside(corrcoef, lambda: tissue(4000, 755))
    yield "one empty sample / none", with_empty_sample
    yield "ten times the cells / once", lambda: [top(cells(2000, 100_000)), top(cells(2000, 10_000))]
    yield "five groups / their five jobs", by_groups
    for name, data in {
        "tissue(4000, 755)": partial(tissue, 4000, 755),
        "counts(2000, 755, depth=0)": partial(counts, 2000, 755, depth=0),
        "cells(2000, 10_000)": partial(cells, 2000, 10_000),
        "proteins(1500, 300)": partial(proteins, 1500, 300),
    }.items():
        yield f"by evidence / by coefficient, {name}", beside(top, data, **EVIDENCE)
        yield f"FDR / by coefficient, {name}", beside(top, data, count=None, **FDR)
    yield (
        "skip_self / none",
        lambda: [top(tissue(4000, 755), against_features=range(1000), skip_self=skips) for skips in (True, False)],
    )
    yield (
        "most_variable, 500,000 cells / 50,000",
        lambda: [top(scattered(count), most_variable=100) for count in (500_000, 50_000)],
    )
    yield (
        "adjusted, cells(4000, 10_000) / corrcoef",
        lambda: [adjusted((cells(4000, 10_000), None)), corrcoef(cells(4000, 10_000))],
    )
    yield (
        "adjusted, study(4000, 755) / by coefficient",
        lambda: [adjusted(made := workloads.study(4000, 755)), top(made[0])],
    )
    yield (
        "adjusted, atlas(3000, 20_000) / corrcoef",
        lambda: [adjusted(atlas(3000, 20_000)), corrcoef(atlas(3000, 20_000)[0])],
    )
    yield (
        "shapes alone, tissue(4000, 755) / corrcoef",
        beside(corrcoef, lambda: tissue(4000, 755), test="shapes", **EVIDENCE),
    )
    yield "B = 2000 / B = 500", lambda: [top(tissue(1000, 755), permutations=count) for count in (2000, 500)]
    for compression in (None, "gzip"):
        yield f"reading h5ad, compression {compression} / anndata", partial(reading_h5ad, compression)
    for table in tables:
        data, plain = cache(partial(read, table)), partial(top, count=100)
        yield f"FDR, {table.name} / corrcoef", beside(corrcoef, data, count=None, **FDR)
        yield f"upper bounds, {table.name} / none", beside(plain, data, count=100, max_pearson=0.2, max_spearman=0.2)
        yield f"lower bound, {table.name} / none", beside(plain, data, count=100, min_pearson=0.8, max=0.1)


def gpu_cases(tables: list[Path]) -> Iterator[Case]:
    def cublas() -> list[Work]:
        import cupy

        return [lambda: cupy.corrcoef(cupy.asarray(tissue())).sum().item()]

    yield "tissue()", lambda: [top(tissue())]
    yield "tissue(), upper bounds", lambda: [top(tissue(), max_pearson=0.2, max_spearman=0.2)]
    yield "proteins()", lambda: [top(proteins())]
    yield "cells()", lambda: [top(cells())]
    yield "cells(20_000, 100_000)", lambda: [top(cells(20_000, 100_000))]
    yield "a million cells", lambda: [top(million_cells())]
    yield "adjusted, a million cells", lambda: [adjusted((million_cells(), None), neighbors=20)]
    yield "adjusted, study(56_200, 755)", lambda: [adjusted(workloads.study(56_200, 755), 100_000)]
    yield "adjusted, counts()", lambda: [adjusted((counts(), None), 100_000)]
    yield "adjusted, atlas(20_000, 100_000)", lambda: [adjusted(atlas(20_000, 100_000), neighbors=20)]
    yield "adjusted, cells()", lambda: [adjusted((cells(), None))]
    yield (
        "adjusted, donors(20_000, 100_000)",
        lambda: [adjusted(workloads.donors(20_000, 100_000, count=100), neighbors=20)],
    )
    level = partial(counts, depth=0)
    for name, data in {"proteins()": proteins, "cells()": cells, "tissue()": tissue, "counts(depth=0)": level}.items():
        yield f"by evidence, {name}", partial(lambda data: [top(data(), **EVIDENCE)], data)
        yield f"FDR, {name}", partial(lambda data: [top(data(), None, **FDR)], data)
    for table in tables:
        yield f"FDR, {table.name}", partial(lambda table: [top(read(table), None, **FDR)], table)
    yield "tissue(), Pearson by cuBLAS", cublas  # last, since CuPy keeps the device's memory


def best_seconds(sides: list[Work], rounds: int, patience: float) -> list[float]:
    times: list[list[float]] = []
    while len(times) < rounds and np.sum(times) < patience:
        times.append([])
        for side in sides:
            start = time.perf_counter()
            side()
            times[-1].append(time.perf_counter() - start)
    return list(np.min(times, axis=0))


def print_memory() -> None:
    """In a process of its own, whose peak owes nothing to making the data."""
    program = """
import re, sys, ccc_kokkos, pandas, scipy.sparse
size = lambda name: 1024 * int(re.search(name + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
data = scipy.sparse.load_npz(sys.argv[1])
open("/proc/self/clear_refs", "w").write("5")
before = size("VmRSS")
ccc_kokkos.pairs(data, top=1000, sort="ccc")
print(f"| memory beyond cells(2000, 200_000), of {data.nnz:,} nonzeros | {(size('VmHWM') - before) / 1e6:.0f} MB |")
"""
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        sparse.save_npz(file.name, workloads.cells(2000, 200_000), compressed=False)
        subprocess.run([sys.executable, "-c", program, file.name], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("where", choices=["cpu", "gpu", "memory"])
    parser.add_argument("--only", default="", metavar="REGEX", help="cases whose name has this")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--patience", type=float, default=30, metavar="SECONDS", help="after which a case gets no more")
    parser.add_argument("--tables", type=Path, nargs="*", default=[], help="real TSV files with features in rows")
    arguments = parser.parse_args()
    if arguments.where == "memory":
        return print_memory()
    warnings.simplefilter("ignore")
    print(ccc_kokkos.info())
    for name, make_sides in (gpu_cases if arguments.where == "gpu" else cpu_cases)(arguments.tables):
        if re.search(arguments.only, name):
            first, *peer = best_seconds(make_sides(), arguments.rounds, arguments.patience)
            print(f"| {name} | {first / peer[0]:.3g} |" if peer else f"| {name} | {first:.3g} s |", flush=True)


if __name__ == "__main__":
    main()
