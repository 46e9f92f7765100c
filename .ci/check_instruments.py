"""Checks what the trace tool, the sampler and the benchmark runner wrote into a folder."""

import json
import sys
from collections import Counter
from pathlib import Path

folder = Path(sys.argv[1])
events = json.loads((folder / "trace.json").read_text())
phases = Counter(event["ph"] for event in events)
assert phases["B"] == phases["E"] > 0, phases
assert {"kernel", "phase", "allocation"} <= {event["cat"] for event in events if event["name"].startswith("ccc::")}
held = [event["args"]["bytes"] for event in events if event["ph"] == "C"]
assert max(held) > 2000 * 1000 * 8 > held[-1], (max(held), held[-1])

samples = [line.split(",") for line in (folder / "memory.csv").read_text().splitlines()[1:]]
assert max(int(size) for _, size in samples) > 0

run = json.loads((folder / "run.json").read_text())
status = run["context"]["hardware_counters"]
assert "without PAPI" not in status
assert status.startswith("none") != any(
    key.endswith("_per_item") and key != "ns_per_item" for key in run["benchmarks"][0]
)
