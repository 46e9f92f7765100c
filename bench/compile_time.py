#!/usr/bin/env python3
"""The median seconds to compile Kokkos alone and some uses of the library, in a configured build folder."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

FILES = ("kokkos_only", "one_p_value", "scratch_tag", "quickstart_compiled", "quickstart", "whole_api")


def seconds_to_rebuild(build: Path, name: str) -> float:
    """Through the build tool, since compile_commands.json leaves out the launcher by which Kokkos calls nvcc."""
    target = f"ccc_compile_{name}"
    folder = build / f"bench/CMakeFiles/{target}.dir"
    for stale in folder.rglob("*.o"):
        stale.unlink()
    start = time.perf_counter()
    subprocess.run(
        ["cmake", "--build", build, "--target", target],
        stdout=subprocess.DEVNULL,
        check=True,
        env=os.environ | {"CCACHE_DISABLE": "1"},
    )
    seconds = time.perf_counter() - start
    if not any(folder.rglob("*.o")):
        raise SystemExit(f"no object file appeared in {folder}, so nothing was timed")
    return seconds


def compile_seconds(build: Path, repeats: int = 3, files: Sequence[str] = FILES) -> dict[str, float]:
    """The files take turns, so that a busy moment hits all alike."""
    rounds = [{name: seconds_to_rebuild(build, name) for name in files} for _ in range(repeats)]
    return {name: round(statistics.median(seconds[name] for seconds in rounds), 1) for name in files}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with CCC_BUILD_BENCHMARKS=ON")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=FILES, default=FILES)
    arguments = parser.parse_args()
    print(compile_seconds(arguments.build, arguments.repeats, arguments.only))
