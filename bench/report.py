#!/usr/bin/env python3
"""Turns the JSON of run.py into Markdown tables and a plot, or compares two runs.

A GPU's times are absolute. A CPU's are relative to its run's first headline case, since only ratios carry over.
"""

from __future__ import annotations

import argparse
import json
import statistics
from pathlib import Path

SWEEPS = {"objects": "objects", "k": "largest k", "categories": "categories"}


class Run:
    def __init__(self, path: Path) -> None:
        results = json.loads(path.read_text())
        self.context = results["context"]
        samples: dict[str, list[float]] = {}
        for case in results["benchmarks"]:
            if case["run_type"] == "iteration":
                samples.setdefault(case["run_name"].removesuffix("/real_time"), []).append(case["ns_per_item"])
        self.times = {name: statistics.median(values) for name, values in samples.items()}
        is_gpu = self.context["back_end"] in ("Cuda", "HIP")
        self.title = f"{self.context['device']}, {'ns' if is_gpu else 'relative'}"
        if not is_gpu:
            unit = next((time for name, time in self.times.items() if name.startswith("headline/")), None)
            if unit is None:
                raise SystemExit(f"{path} has no headline case for its times to be relative to")
            self.times = {name: time / unit for name, time in self.times.items()}

    def sweep(self, group: str) -> dict[int, float]:
        """By the swept number, which ends the data's shape for objects, and follows a colon otherwise."""
        points = {}
        for name, time in self.times.items():
            if name.startswith(group + "/"):
                swept = name.split("/")[1].split("x")[1] if group == "objects" else name.split(":")[1].split("/")[0]
                points[int(swept)] = time
        return dict(sorted(points.items()))


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_table(rows: list[list[str]]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(row) + " |")
    print()


def print_tables(runs: list[Run]) -> None:
    for group, label in SWEEPS.items():
        swept = sorted({value for run in runs for value in run.sweep(group)})
        rows = [[run.title, *(figure(run.sweep(group).get(value)) for value in swept)] for run in runs]
        print_table([[label, *(f"{value:,}" for value in swept)], *rows])
    for run in runs:
        rest = [[name, figure(time)] for name, time in run.times.items() if name.split("/")[0] not in SWEEPS]
        print_table([["case", run.title], *rest])


def print_comparison(before: Run, after: Run) -> None:
    rows = [
        [name, figure(time), figure(after.times[name]), f"{after.times[name] / time:.2f}"]
        for name, time in before.times.items()
        if name in after.times
    ]
    print_table([["case", before.context["commit"], after.context["commit"], "after / before"], *rows])


def plot(runs: list[Run], path: Path) -> None:
    import matplotlib.pyplot as plt

    canvas, axes = plt.subplots(
        len(runs), len(SWEEPS), figsize=(10, 2.7 * len(runs)), squeeze=False, layout="constrained"
    )
    for row, run in zip(axes, runs, strict=True):
        row[0].set_ylabel(f"time per pair\n{run.title}", fontsize=9)
        for ax, (group, label) in zip(row, SWEEPS.items(), strict=True):
            ax.plot(list(run.sweep(group)), list(run.sweep(group).values()), marker="o", markersize=4)
            ax.set(xlabel=label, xscale="linear" if group == "k" else "log", yscale="log")
            ax.grid(alpha=0.3)
    canvas.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--plot", type=Path, metavar="PNG")
    parser.add_argument("--compare", action="store_true", help="the second run against the first")
    arguments = parser.parse_args()
    runs = [Run(path) for path in arguments.runs]
    if not arguments.compare:
        print_tables(runs)
    elif len(runs) == 2:
        print_comparison(*runs)
    else:
        parser.error("--compare takes two runs")
    if arguments.plot:
        plot(runs, arguments.plot)


if __name__ == "__main__":
    main()
