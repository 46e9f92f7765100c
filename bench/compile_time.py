#!/usr/bin/env python3
"""The median seconds to compile Kokkos alone, the quickstart and the whole API, in a configured build folder."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path


def compile_seconds(build: Path, repeats: int = 3) -> dict[str, float]:
    def seconds(entry: dict[str, str]) -> float:
        start = time.perf_counter()
        subprocess.run(entry["command"], shell=True, cwd=entry["directory"], check=True)
        return time.perf_counter() - start

    entries = json.loads((build / "compile_commands.json").read_text())
    return {
        Path(entry["file"]).stem: round(statistics.median(seconds(entry) for _ in range(repeats)), 1)
        for entry in entries
        if "ccc_compile_cost.dir" in entry["command"]
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(compile_seconds(arguments.build, arguments.repeats))
