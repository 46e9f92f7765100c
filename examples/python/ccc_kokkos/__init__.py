"""The Clustermatch Correlation Coefficient: exact, and fast on CPUs and GPUs."""

from . import _core, _runner
from ._coef import adjusted_rand_index, ccc
from ._frames import matrix, pairs
from ._learning import distance, neighbors, score
from ._modules import modules
from ._plot import plot_pair
from ._report import report

__all__ = [
    "adjusted_rand_index",
    "ccc",
    "distance",
    "info",
    "matrix",
    "modules",
    "neighbors",
    "pairs",
    "plot_pair",
    "report",
    "score",
]


def info() -> dict[str, str]:
    """Return the version, the Kokkos back end, the device and the counting path."""
    return _runner.run(lambda _: _core.info())
