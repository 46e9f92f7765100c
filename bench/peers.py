#!/usr/bin/env python3
"""CPU speed as ratios within one run: against ccc-coef, NumPy and pandas, and between the library's own paths.

Each side counts its best of some rounds, which alternate so that a busy moment hits both alike.
"""

from __future__ import annotations

import argparse
import gzip
import os
import subprocess
import tempfile
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OMP_PROC_BIND="false", NUMBA_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np
import pandas as pd
from ccc.coef import ccc as reference

import ccc_kokkos
from run import run_benchmarks

Measure = Callable[[], float]
RANDOM = np.random.default_rng(0)


def timed(work: Callable[[], object], items: float = 1, calls: int = 1) -> Measure:
    return lambda: 1e9 * timeit.timeit(work, number=calls) / calls / items


def library(program: Path, case: str, threads: int = 1, flags: tuple[str, ...] = ()) -> Measure:
    def measure() -> float:
        os.environ["OMP_NUM_THREADS"] = str(threads)
        cases = run_benchmarks(program, [f"--benchmark_filter=^{case}/real_time", *flags])["benchmarks"]
        os.environ["OMP_NUM_THREADS"] = "1"
        return float(np.mean([case["ns_per_item"] for case in cases if case["run_type"] == "iteration"]))

    return measure


def command_and_library(build: Path, table: Path, folder: Path) -> tuple[Measure, Measure]:
    """For the top 1,000 pairs. The command reads the table as it is, and the library's time leaves reading out."""
    plain = folder / "plain.tsv"
    plain.write_bytes(gzip.decompress(table.read_bytes()) if table.suffix == ".gz" else table.read_bytes())
    features = len(plain.read_bytes().splitlines()) - 1
    command = [str(build / "bin/ccc"), "pairs", str(table), "--top", "1000", "--threads", "2", "--quiet"]
    return (
        timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), features * (features - 1) / 2),
        library(build / "bin/ccc_bench", "table/top_1000", 2, (f"--table={plain}",)),
    )


def comparisons(build: Path, folder: Path) -> dict[str, tuple[Measure, Measure]]:
    """By name: the first's time is divided by the second's."""
    program = build / "bin/ccc_bench"
    listed = subprocess.run([program, "--benchmark_list_tests"], capture_output=True, text=True, check=True).stdout
    paths = [path for path in ("avx512", "avx2", "simd128", "portable") if f"uniform/{path}" in listed]
    headline = {path: library(program, f"headline/2000x1000/uniform/{path}") for path in paths}
    values, many = RANDOM.random((2000, 1000)), RANDOM.random((4000, 1000))
    per_pair = timed(lambda: reference(values[:100]), 4950)
    per_permutation = timed(lambda: reference(values[0], values[1], pvalue_n_perms=1000), 1000)
    long_pair = RANDOM.random((2, 10**7))
    long_reference = {n: timed(lambda n=n: reference(*long_pair[:, :n])) for n in (10**6, 10**7)}  # type: ignore[misc]
    long_library = {n: library(program, f"pair/{n}") for n in long_reference}
    table = folder / "table.tsv"
    pd.DataFrame(10 * RANDOM.random((12_000, 1000))).rename(index="g{}".format).to_csv(
        table, sep="\t", float_format="%.5f"
    )
    command = [str(build / "bin/ccc"), "pairs", str(table), "--objects", "0,1,2", "--most-variable", "2", "--quiet"]
    reading = timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    top = library(program, "job/top_1000/50000x128/uniform", 2)
    # A tenth of the pairs runs ten times, since the best of some short runs would beat a long one by luck alone.
    tenth = {
        job: library(program, f"job/{job}/15811x128/uniform", 2, ("--benchmark_repetitions=10",))
        for job in ("top_1000", "dense")
    }

    result = {f"ccc-coef / {path}, per pair": (per_pair, measure) for path, measure in headline.items()}
    result |= {
        f"zero-heavy / uniform, {path}": (library(program, f"headline/2000x1000/zeros/{path}"), headline[path])
        for path in paths
    }
    result |= {f"ccc-coef / ours, one pair of {n}": (long_reference[n], long_library[n]) for n in long_reference}
    return result | {
        "one thread / two": (headline[paths[0]], library(program, f"headline/2000x1000/uniform/{paths[0]}", 2)),
        "one pair of 10^7 / 10^6, ours": (long_library[10**7], long_library[10**6]),
        "one pair of 10^7 / 10^6, ccc-coef": (long_reference[10**7], long_reference[10**6]),
        "ccc-coef / one null, per permutation": (per_permutation, library(program, "one_null/2x1000/uniform/B:100000")),
        "ccc-coef / distinct nulls, per permutation": (
            per_permutation,
            library(program, "distinct_nulls/200x1000/distinct/B:100"),
        ),
        "10,000 permutations / none": (
            library(program, "shared_null/5000x1000/uniform/B:10000", 2),
            library(program, "shared_null/5000x1000/uniform/B:0", 2),
        ),
        "top 1,000 of 50,000 / dense, per pair": (top, tenth["dense"]),
        "top 1,000, ten times the pairs / once, per pair": (top, tenth["top_1000"]),
        "ccc-coef / Python, per pair": (per_pair, timed(lambda: ccc_kokkos.ccc(values), 2000 * 1999 / 2)),
        "Python / numpy.corrcoef": (timed(lambda: ccc_kokkos.ccc(many)), timed(lambda: np.corrcoef(many))),
        "ccc-coef / Python, one pair": (
            timed(lambda: reference(values[0], values[1]), calls=200),
            timed(lambda: ccc_kokkos.ccc(values[0], values[1]), calls=2000),
        ),
        "pandas.read_csv / reading": (timed(lambda: pd.read_csv(table, sep="\t", index_col=0)), reading),
        "reading, in MB/s": (lambda: 1e3 * table.stat().st_size, reading),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build/bench"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", metavar="TEXT", help="comparisons whose name has this")
    parser.add_argument("--skip", nargs="*", default=[], metavar="TEXT")
    parser.add_argument("--table", type=Path, help="a TSV with features in rows, on which to time the command")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)
    reference(RANDOM.random((3, 100)), pvalue_n_perms=1)  # compiles it
    with tempfile.TemporaryDirectory() as folder:
        every = comparisons(arguments.build, Path(folder))
        if arguments.table:
            every["the command / the library"] = command_and_library(arguments.build, arguments.table, Path(folder))
        chosen = {
            name: sides
            for name, sides in every.items()
            if arguments.only in name and not any(text in name for text in arguments.skip)
        }
        measures = list(dict.fromkeys(measure for sides in chosen.values() for measure in sides))
        rounds = [[measure() for measure in measures] for _ in range(arguments.rounds)]
    best = dict(zip(measures, np.min(rounds, axis=0), strict=True))
    for name, (first, second) in chosen.items():
        print(f"| {name} | {best[first] / best[second]:,.2f} |")


if __name__ == "__main__":
    main()
