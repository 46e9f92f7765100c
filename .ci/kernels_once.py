"""Fails if a kernel is in the PTX of two source files. The linker would keep either copy, whatever it was built for."""

import re
import sys
from collections import defaultdict
from pathlib import Path

# Small kernels of runtime/ that any folder launches, those for the caller's types, and Kokkos's own.
SHARED = re.compile(r"4Fill|MergeRuns|LoadKeys|LoadSparseKeys|WriteLabels|CountBins|ListBins|SumCopies")

files: dict[str, list[str]] = defaultdict(list)
for path in map(Path, sys.argv[1:]):
    for kernel in re.findall(r"\.entry (\w+)", path.read_text()):
        if "3ccc" in kernel and not SHARED.search(kernel):
            files[kernel].append(path.stem)

faults = [f"{kernel} is in {' and '.join(names)}" for kernel, names in files.items() if len(names) > 1]
if {name for kernel, names in files.items() if "count_in_groups" in kernel for name in names} != {"counting"}:
    faults.append("Hopper's kernel must be in counting.cpp alone, which is built for sm_90a")
print(len(files), "kernels")
sys.exit("\n".join(faults) or None)
