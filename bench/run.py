#!/usr/bin/env python3
"""Builds the benchmarks, runs them, and writes NAME.json and one more row of summary.tsv."""

from __future__ import annotations

import argparse
import json
import platform
import shutil
import subprocess
from pathlib import Path
from typing import Any

from compile_time import compile_seconds

ROOT = Path(__file__).resolve().parents[1]
SUMMARY = ["date", "commit", "back_end", "device", "driver", "compiler", "kokkos", "counting", "headline_ns_per_pair"]


def output_of(*command: str) -> str:
    if shutil.which(command[0]) is None:
        return ""
    return subprocess.run(command, capture_output=True, text=True, check=False, cwd=ROOT).stdout.strip()


def device_and_driver(back_end: str) -> list[str]:
    if back_end == "Cuda":
        return output_of("nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader").split(", ")
    if back_end == "HIP":
        return [
            output_of("rocm-smi", f"--show{what}", "--csv").rpartition(",")[2]
            for what in ("productname", "driverversion")
        ]
    names = [
        line.partition(":")[2].strip() for line in output_of("lscpu").splitlines() if line.startswith("Model name")
    ]
    return [names[0] if names else platform.machine(), "none"]


def run_benchmarks(program: Path, flags: list[str]) -> dict[str, Any]:
    """The program checks known answers first, and fails rather than time a wrong build."""
    command = [program.absolute(), "--benchmark_format=json", *flags]  # a Path drops the dot of ./ccc_bench
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    results: dict[str, Any] = json.loads(finished.stdout)
    for case in results["benchmarks"]:
        if case.get("error_occurred"):
            raise SystemExit(f"{case['name']}: {case['error_message']}")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the benchmark program.")
    parser.add_argument("--preset", default="bench", help="bench, cuda or hip")
    parser.add_argument("--program", type=Path, help="run this ccc_bench, and build nothing")
    parser.add_argument("--commit", default=output_of("git", "describe", "--always", "--dirty") or "unknown")
    parser.add_argument("--output", type=Path, default=ROOT / "build/results/run.json", metavar="NAME.json")
    arguments, flags = parser.parse_known_args()
    build = ROOT / "build" / arguments.preset
    compile_times = None
    if arguments.program is None:
        subprocess.run(["cmake", "--preset", arguments.preset, "-DCCC_BUILD_BENCHMARKS=ON"], cwd=ROOT, check=True)
        subprocess.run(["cmake", "--build", build, "--target", "ccc_bench"], check=True)
        compile_times = compile_seconds(build)

    results = run_benchmarks(arguments.program or build / "bin/ccc_bench", flags)
    context = results["context"]
    context["device"], context["driver"] = device_and_driver(context["back_end"])
    context["commit"] = arguments.commit
    context["compile_seconds"] = compile_times
    headline = [case for case in results["benchmarks"] if case["name"].startswith("headline/")]
    context["headline_ns_per_pair"] = f"{headline[0]['ns_per_item']:.3g}" if headline else "NA"

    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    arguments.output.write_text(json.dumps(results, indent=1))
    summary = arguments.output.with_name("summary.tsv")
    row = "\t".join(context[key] for key in SUMMARY)
    summary.write_text((summary.read_text() if summary.exists() else "\t".join(SUMMARY) + "\n") + row + "\n")
    print(row, f"hardware counters: {context['hardware_counters']}", sep="\n")


if __name__ == "__main__":
    main()
