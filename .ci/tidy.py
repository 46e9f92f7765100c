"""Runs clang-tidy on all C++ code, with the flags of the test and bench presets."""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

work = Path(sys.argv[1])
flags: dict[str, list[str]] = {}
for preset in ("test", "bench"):
    for entry in json.loads(Path(f"build/{preset}/compile_commands.json").read_text()):
        # The library's headers are checked through the programs that use them without ccc::compiled.
        if not any(folder in entry["command"] for folder in ("/ccc_headers.dir/", "/ccc_compiled.dir/")):
            words = shlex.split(entry["command"])
            flags[entry["file"]] = words[1 : words.index("-o")]

# These belong to projects of their own.
nanobind = next(work.glob("venv/lib/*/site-packages/nanobind/include"))
library = flags[str(Path("examples/quickstart.cpp").resolve())]
for source in ("examples/python/src/engine.cpp", "test/consumer/consumer.cpp"):
    flags[source] = library
flags["test/cli/fuzz_reader.cpp"] = flags[str(Path("examples/cli/input/cells.cpp").resolve())]
flags["examples/python/src/module.cpp"] = [
    "-std=c++20",
    "-Iinclude",
    f"-isystem{nanobind}",
    f"-isystem{sysconfig.get_path('include')}",
]


def passes(source: str) -> bool:
    # A unity file only includes sources, which is its purpose.
    checks = ["--checks=-bugprone-suspicious-include"] if "/Unity/" in source else []
    result = subprocess.run(
        ["clang-tidy", "--quiet", *checks, source, "--", *flags[source]], capture_output=True, text=True
    )
    print(result.stdout + (result.stderr if result.returncode else ""), end="")
    return result.returncode == 0


with ThreadPoolExecutor(os.cpu_count()) as pool:
    sys.exit(0 if all(list(pool.map(passes, sorted(flags, key=lambda source: "/Unity/" not in source)))) else 1)
