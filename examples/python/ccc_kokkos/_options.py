"""Keywords as the engine's words. The engine has their defaults, limits and help, and this file their types."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

import numpy as np

from . import _core
from ._kinds import foreign_frame, is_pandas

K: TypeAlias = int | Iterable[int] | None
Missing: TypeAlias = Literal["pairwise", "error"]
Permutations: TypeAlias = int | Literal["auto"] | None
Function = TypeVar("Function", bound=Callable[..., Any])


class StudyOptions(TypedDict, total=False):
    """The keywords that `pairs`, `matrix`, `distance` and `neighbors` share."""

    layer: str | None
    annotations: Any
    k: K
    missing: Missing
    label: str | None
    feature_type: str | Iterable[str] | None
    memory: int | str | None
    objects: Any
    where: Mapping[Any, Any] | None
    only_features: Any
    against_features: Any
    against_annotations: Any
    most_variable: int | None
    min_objects: int | None
    min_nonzero: int | str | None
    by: Any
    by_total: bool | None
    bins: int
    combine: Literal["mean", "min", "range"]
    seed: int


class PairOptions(StudyOptions, total=False):
    pairs: Any
    namesakes: bool
    each_class: bool
    skip_self: bool
    min: float | None
    max: float | None
    min_pearson: float | None
    max_pearson: float | None
    min_spearman: float | None
    max_spearman: float | None
    shape: str | Iterable[str] | None
    neighbors: int | None
    top: int | None
    sort: Literal["evidence", "ccc"]
    fdr: float | None
    test: Literal["joint", "ccc", "shapes"] | None
    permutations: Permutations
    units: Any
    exceedances: int
    max_permutations: int
    correlations: str | Iterable[str]
    ranks: bool


_OPTIONS = {"correlations" if option[0] == "with" else option[0]: option for option in _core.options()}
_LARGEST_K = 10**6


def as_word(value: Any) -> str:
    """Equal numbers give equal words."""
    return str(int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else value)


def as_list(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)


def _whole(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None


def cluster_counts(k: K) -> int | list[int] | None:
    if isinstance(k, range) and k:
        if max(k[0], k[-1]) >= 2**31:
            raise ValueError(f"k = {k} is far past any number of objects: give the largest k, such as k=10")
        k = (k if k.step > 0 else k[::-1])[: _LARGEST_K + 1]  # the rest are past the objects, or these past the limit
    if k is None:
        return None
    counts = [_whole("k", int(n) if isinstance(n, float | np.floating) and n.is_integer() else n) for n in as_list(k)]
    if wrong := [count for count in counts if not 2 <= count < 2**31]:
        raise ValueError(f"k must be from 2 to {2**31 - 1}, not {wrong[0]}")
    return counts if isinstance(k, Iterable) else counts[0]


def _pair_words(pairs: Any) -> list[str]:
    if (frame := foreign_frame(pairs)) is not None:
        pairs = frame[:, :2].rows()
    rows = [as_list(pair) for pair in (pairs.iloc[:, :2].to_numpy() if is_pandas(pairs, "DataFrame") else pairs)]
    if any(len(row) != 2 for row in rows):
        raise ValueError("pairs takes two names for each pair, or a data frame with them in its first two columns")
    return [as_word(name) for row in rows for name in row]


def _words(name: str, kind: str, value: Any) -> list[str]:
    if name == "k":
        counts = cluster_counts(value)
        return ["".join(f"{count}," for count in counts) if isinstance(counts, list) else str(counts)]
    if name == "where":
        if empty := [column for column, wanted in value.items() if not as_list(wanted)]:
            raise ValueError(f"where has no value for {empty[0]!r}")
        return [f"{as_word(column)}\t{as_word(item)}" for column, wanted in value.items() for item in as_list(wanted)]
    if name == "pairs":
        return _pair_words(value)
    if kind == "flag":
        return ["true" if value else "false"]
    if kind == "whole" or (name == "permutations" and not isinstance(value, str)):
        return [str(_whole(name, value))]
    if kind == "real":
        return [repr(float(value))]
    return [as_word(item) for item in (as_list(value) if kind == "words" else [value])]


def as_given(options: Mapping[str, Any]) -> dict[str, list[str]]:
    given = {
        _OPTIONS[name][0]: _words(name, _OPTIONS[name][1], value)
        for name, value in options.items()
        if value is not None
    }
    return {name: words for name, words in given.items() if words or name not in ("where", "with")}


def check_keywords(options: Mapping[str, Any], known: Any) -> None:
    if unknown := set(options) - set(known.__annotations__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")


def takes(keywords: Any) -> Callable[[Function], Function]:
    """Spells out a function's `**options` in its signature and its help."""

    def describe(function: Function) -> Function:
        own = inspect.signature(function)
        parameters = [parameter for parameter in own.parameters.values() if parameter.name != "options"]
        lines = [inspect.getdoc(function) or "", ""]
        for name, annotation in keywords.__annotations__.items():
            if name in own.parameters:
                continue
            _, _, usual, help_text, _ = _OPTIONS.get(name, (name, "", "", "", False))
            default = int(usual) if usual.isdigit() else usual or None
            parameters.append(
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation.__forward_arg__
                )
            )
            lines += [f"{name}: {help_text}."] if help_text else []
        vars(function)["__signature__"] = own.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines)
        return function

    return describe
