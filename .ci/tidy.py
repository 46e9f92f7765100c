"""Runs clang-tidy on all C++ code, with the flags of the test preset and its benchmarks."""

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
for entry in json.loads(Path("build/test/compile_commands.json").read_text()):
    # The library's headers are checked through the programs that use them without ccc::compiled.
    if not any(folder in entry["command"] for folder in ("/ccc_headers", "/ccc_compiled")):
        words = shlex.split(entry["command"])
        flags[entry["file"]] = [word for word in words[1 : words.index("-o")] if not word.startswith("--param")]

# The step `tests` joined these into one.
parts = [source for source in flags if "/ccc_tests.dir/Unity/" in source]
suite = str(work / "Unity/suite.cpp")
flags = {suite: flags[parts[0]]} | {source: words for source, words in flags.items() if source not in parts}

# These belong to projects of their own.
nanobind = next(work.glob("venv/lib/*/site-packages/nanobind/include"))
find_r = "cat(R.home('include'), system.file('include', package = 'cpp11'), sep = '\\n')"
r_folders = subprocess.check_output(["Rscript", "-e", find_r], text=True).splitlines()
flags["test/consumer/consumer.cpp"] = flags[str(Path("examples/quickstart.cpp").resolve())]
flags["test/cli/fuzz_reader.cpp"] = next(words for source, words in flags.items() if "/ccc_reader.dir/" in source)
for source, folders in {
    "examples/python/src/module.cpp": [nanobind, sysconfig.get_path("include")],
    "examples/r/src/binding.cpp": r_folders,
}.items():
    flags[source] = ["-std=c++20", "-Iinclude", "-Iexamples", *(f"-isystem{folder}" for folder in folders)]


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
