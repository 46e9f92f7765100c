"""scikit-build-core's build backend, with the C++ library copied into a source distribution.

Links to the library would do in a checkout, but zip archives and some versions of the backend break them.
"""

import shutil
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403

_LIBRARY = ("CMakeLists.txt", "LICENSE", "cmake", "include", "examples/cli", "examples/engine")


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:  # type: ignore[no-redef]
    copy = Path("ccc_source")
    if Path("PKG-INFO").exists():  # this is a source distribution already
        return build.build_sdist(sdist_directory, config_settings)
    shutil.rmtree(copy, ignore_errors=True)
    try:
        copy.mkdir()
        for part in _LIBRARY:
            source = Path("../..", part)
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, copy / part)
        return build.build_sdist(sdist_directory, config_settings)
    finally:
        shutil.rmtree(copy)
