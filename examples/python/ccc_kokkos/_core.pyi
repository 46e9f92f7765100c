from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

ClusterCounts: TypeAlias = int | list[int] | None
FeatureSet: TypeAlias = tuple[list[tuple[NDArray[Any], bool]], list[int]]
Job: TypeAlias = tuple[FeatureSet, FeatureSet | None, ClusterCounts, int | None, int]

class Control:
    def fraction(self) -> float: ...
    def cancel(self) -> None: ...

def start() -> None: ...
def stop() -> None: ...
def info() -> dict[str, str]: ...
def cluster_counts(k: ClusterCounts, objects: int) -> list[int]: ...
def dense(
    control: Control,
    job: Job,
    values: NDArray[np.float64],
    p_values: NDArray[np.float64] | None,
    q_values: NDArray[np.float64] | None,
    details: NDArray[np.int32] | None,
    diagonal: NDArray[np.float64] | None,
    labels: NDArray[np.int16] | None,
) -> None: ...
def select(
    control: Control, job: Job, min: float | None, fdr: float | None, neighbors: int | None, top: int | None
) -> bytes: ...
def explain(
    x: list[float], y: list[float], categorical: list[int], k: ClusterCounts
) -> tuple[float, int, int, list[float], list[float]]: ...
def adjusted_rand_index(a: NDArray[np.int64], b: NDArray[np.int64], /) -> float: ...
