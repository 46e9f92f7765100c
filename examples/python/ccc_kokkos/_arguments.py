"""Checks of the arguments that the public functions share."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core

K: TypeAlias = int | Iterable[int] | None
Missing: TypeAlias = Literal["pairwise", "error"]
Permutations: TypeAlias = int | Literal["auto"] | None
Combine: TypeAlias = Literal["mean", "min", "range"]

_LARGEST_K = 10**6


def whole_number(name: str, value: Any, least: int, most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def _cluster_count(name: str, k: Any) -> int:
    return whole_number(name, int(k) if isinstance(k, float | np.floating) and k.is_integer() else k, 2, 2**31 - 1)


def cluster_counts(k: K) -> int | list[int] | None:
    if isinstance(k, range) and k:
        if max(k[0], k[-1]) >= 2**31:
            raise ValueError(f"k = {k} is far past any number of objects: give the largest k, such as k=10")
        k = (k if k.step > 0 else k[::-1])[: _LARGEST_K + 1]  # the rest are past the objects, or these past the limit
    if isinstance(k, Iterable):
        return [_cluster_count("each k", count) for count in k]
    return None if k is None else _cluster_count("k", k)


def permutation_count(permutations: Permutations) -> int:
    if isinstance(permutations, str) and permutations == "auto":
        return _core.AUTO_PERMUTATIONS
    return (
        0
        if permutations is None
        else whole_number('unless it is "auto", the number of permutations', permutations, 1, 10**9)
    )


def as_list(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
