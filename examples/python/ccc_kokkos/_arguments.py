"""Checks of the arguments that the public functions share."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _core
from ._inputs import FeatureSet

if TYPE_CHECKING:
    from ._core import ClusterCounts, Job

K: TypeAlias = int | Iterable[int] | None
Missing: TypeAlias = Literal["pairwise", "error"]


def whole_number(name: str, value: Any, least: int, most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def cluster_counts(k: K) -> ClusterCounts:
    if k is None:
        return None
    if isinstance(k, Iterable):
        return [whole_number("each k", count, 2, 2**31 - 1) for count in k]
    return whole_number("k", k, 2, 2**31 - 1)


def check_missing(missing: Missing, features: FeatureSet, names: Sequence[Any], objects: Sequence[Any]) -> None:
    if missing not in ("pairwise", "error"):
        raise ValueError(f"missing must be 'pairwise' or 'error', not {missing!r}")
    if missing == "error" and (gap := features.first_gap()) is not None:
        raise ValueError(f"feature {names[gap[0]]!r} has a missing value at object {objects[gap[1]]!r}")


def make_job(x: FeatureSet, y: FeatureSet | None, k: K, permutations: int | None, seed: int) -> Job:
    counts = cluster_counts(k)
    _core.cluster_counts(counts, x.objects)  # also for sets without numeric features
    if permutations is not None:
        permutations = whole_number("the number of permutations", permutations, 1, 10**9)
    other = None if y is None else (y.matrices, y.places)
    return (x.matrices, x.places), other, counts, permutations, whole_number("seed", seed, 0, 2**64 - 1)
