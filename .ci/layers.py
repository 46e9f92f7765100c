"""Fails on an include that runs upwards through the library's layers, or on internals in a public header."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["types", "runtime", "math", "features", "counting", "significance", "selection", "pipeline"]


def height(path: Path) -> int:
    """The public headers stand above every folder."""
    return LAYERS.index(path.parts[0]) if len(path.parts) > 1 else len(LAYERS)


def faults(root: Path) -> Iterator[str]:
    for file in sorted(path.relative_to(root) for path in root.rglob("*.*")):
        text = (root / file).read_text()
        for included in re.findall(r'#\s*include\s*[<"](.+)[>"]', text):
            if included.startswith("ccc/"):
                if height(Path(included).relative_to("ccc")) > height(file):
                    yield f"{file} includes {included}, which is in a higher layer"
            elif (root / file.parent / included).is_file():
                yield f"{file} includes {included} by a relative path"
            elif height(file) == 0 and included.startswith("Kokkos"):
                yield f"{file} includes Kokkos"
        if height(file) == len(LAYERS) and re.search(r"^namespace (ccc::)?detail", text, re.MULTILINE):
            yield f"{file} is public, and holds internals"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
