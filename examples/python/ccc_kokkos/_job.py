"""What the engine is asked. src/module.cpp reads these fields by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._arguments import K, Missing, Permutations, cluster_counts, permutation_count, whole_number
from ._features import FeatureSet


@dataclass
class Job:
    x: FeatureSet
    y: FeatureSet | None
    k: int | list[int] | None
    self_pairs: list[tuple[int, int]] = field(default_factory=list)
    rejects_missing: bool = False
    min_objects: int | None = None
    min_nonzero: str | None = None
    by: list[tuple[list[float], list[str]]] = field(default_factory=list)  # values, and categories if they are codes
    by_total: bool = False
    bins: int = 10
    combine: str = "mean"
    permutations: int = 0
    seed: int = 0
    exceedances: int = 15
    max_permutations: int = 10**6
    top: int | None = None
    neighbors: int | None = None
    bounds: dict[str, float] = field(default_factory=dict)
    with_pearson: bool = False
    with_spearman: bool = False
    with_ranks: bool = False

    def draw(self, permutations: Permutations, seed: int, exceedances: int, max_permutations: int) -> None:
        self.permutations = permutation_count(permutations)
        self.seed = whole_number("seed", seed, 0, 2**64 - 1)
        self.exceedances = whole_number("exceedances", exceedances, 1, 10**6)
        self.max_permutations = whole_number("max_permutations", max_permutations, 1, 10**9)

    def check_missing(self, missing: Missing, features: FeatureSet, names: Sequence[Any], ids: Sequence[Any]) -> None:
        """The library finds the gaps that cannot be named here, in sparse and GPU arrays."""
        if missing not in ("pairwise", "error"):
            raise ValueError(f"missing must be 'pairwise' or 'error', not {missing!r}")
        self.rejects_missing = missing == "error"
        if self.rejects_missing and (gap := features.first_gap()) is not None:
            raise ValueError(f"feature {list(names)[gap[0]]!r} has a missing value at object {list(ids)[gap[1]]!r}")

    def check_values_are_kept(self) -> None:
        by_value = (
            self.with_pearson or self.by_total or self.min_nonzero or any("pearson" in name for name in self.bounds)
        )
        if by_value and any(features is not None and features.has_ranks for features in (self.x, self.y)):
            raise ValueError("Pearson's r, by_total and min_nonzero need numbers that fit a float64: convert them")


def make_job(x: FeatureSet, y: FeatureSet | None, k: K) -> Job:
    counts = cluster_counts(k)
    _core.cluster_counts(counts, x.objects)
    return Job(x, y, counts)
