"""What a report shows, gathered from one study."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inquiry import SELECTIONS, Inquiry, Picture, Rows, rows_at
from ._modules import SPARE_NEIGHBORS, find_modules
from ._results import has_two_sets
from ._scatter import Variable

_PICTURES = 6
_POINTS = 3000
_TESTS_SAMPLED = 100_000
_DRAWN_TESTS_SAMPLED = 5000
_LEAST_TREND = NormalDist().inv_cdf(1 - 0.01 / 2)  # in standard errors
_MODULES_SHOWN = 12
_MEMBERS_SHOWN = 12


@dataclass
class Modules:
    count: int
    members: list[NDArray[np.intp]]  # of the largest, with the best linked first
    shown: list[int]  # the features of each in the matrix
    matrix: NDArray[np.float64]


@dataclass
class Findings:
    provenance: dict[str, dict[str, Any]]
    names: list[list[str]]
    rows: Rows
    sampled_p: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    hue: Variable | None = None
    top: Sequence[Picture] = ()
    points: Rows = field(default_factory=dict)  # pairs that pass, with `trend` and `is_non_linear`
    non_linear: Sequence[Picture] = ()
    shapes: dict[str, tuple[int, Sequence[Picture]]] = field(default_factory=dict)
    modules: Modules | str = ""  # or why there are none to show

    @property
    def options(self) -> dict[str, Any]:
        return self.provenance["options"]

    @property
    def level(self) -> float:
        return float(self.options.get("fdr", 0.05))


def _sample_of_tests(inquiry: Inquiry, most: int) -> NDArray[np.float64]:
    among, given = None, inquiry.given
    if inquiry.study.pair_count() > most and given.keys().isdisjoint(("pairs", "namesakes")):
        random = np.random.default_rng(0)
        x, y = (random.integers(len(names), size=most) for names in inquiry.names)
        among = rows_at({"x": x, "y": y}, np.array(inquiry.names[0])[x] != np.array(inquiry.names[1])[y])
    p_values = inquiry.ask({}, among)["p"]
    return np.sort(p_values[~np.isnan(p_values)])


def _with_trends(rows: Rows, inquiry: Inquiry | None) -> Rows:
    """The strongest pairs, an even sample, and the strongest with no trend. Without shapes, Spearman's is the trend."""

    def has_none(own: Rows) -> NDArray[np.bool_]:
        return np.asarray(np.abs(own["trend"]) * np.sqrt(own["n"] - 1) < _LEAST_TREND)

    listed = len(rows["x"])
    flat = np.flatnonzero(has_none(rows))[: _POINTS // 10] if "trend" in rows else np.arange(0)
    spread = np.linspace(0, listed - 1, min(listed, _POINTS))
    points = rows_at(rows, np.unique(np.r_[spread, flat, : min(listed, _POINTS // 10)].astype(int)))
    if "trend" not in rows:
        if inquiry is None:
            return {}
        points["trend"] = inquiry.ask({"correlations": "spearman"}, points)["spearman"]
    return points | {"is_non_linear": has_none(points)}


def _galleries(passing: Rows) -> dict[str, tuple[int, Rows]]:
    """By shape, from the most frequent: how many pairs pass, and the best. A class's highs are one shape."""
    kinds = np.array(
        [re.sub(r"^(high|low) in .*", r"\1 in a class", own or "", flags=re.S) for own in passing["shape"]]
    )
    return {
        str(kind): (count, rows_at(passing, np.flatnonzero(kinds == kind)[: _PICTURES // 2]))
        for kind, count in Counter(kinds).most_common()
        if kind
    }


def _modules(found: Findings, inquiry: Inquiry | None, is_complete: bool) -> Modules | str:
    if find_spec("igraph") is None:
        return "Modules need the package igraph, which is not installed."
    network = (
        found.rows
        if is_complete or inquiry is None
        else inquiry.ask({"neighbors": 10 * SPARE_NEIGHBORS, "fdr": found.level})
    )
    numbers, strengths = find_modules(network, len(found.names[0]), found.level, seed=int(found.options["seed"]))
    if numbers.max() == 0:
        return "No features form a module."
    order = np.argsort(-strengths, kind="stable")
    members = [order[numbers[order] == number] for number in range(1, 1 + min(numbers.max(), _MODULES_SHOWN))]
    shown = np.concatenate([own[:_MEMBERS_SHOWN] for own in members])
    above = np.triu_indices(len(shown), 1)
    known = (
        network
        if inquiry is None
        else inquiry.ask({"correlations": None}, {"x": shown[above[0]], "y": shown[above[1]]})
    )
    places = np.full(len(numbers), len(shown))  # all other features share a last row, which is cut off
    places[shown] = np.arange(len(shown))
    matrix = np.full((len(shown) + 1,) * 2, np.nan)
    matrix[places[known["x"]], places[known["y"]]] = matrix[places[known["y"]], places[known["x"]]] = known["ccc"]
    return Modules(int(numbers.max()), members, [len(own[:_MEMBERS_SHOWN]) for own in members], matrix[:-1, :-1])


def complete(found: Findings, inquiry: Inquiry | None, is_given: bool) -> Findings:
    """Without the data there are no pictures of pairs. A list that is given is not computed again."""
    rows, options = found.rows, found.options
    passing = rows_at(rows, rows["q"] <= found.level)
    pictures = (lambda _: ()) if inquiry is None else inquiry.pictures
    if inquiry is not None:
        is_drawn = "draws" in rows or options.get("permutations", "auto") != "auto"
        found.sampled_p = _sample_of_tests(inquiry, _DRAWN_TESTS_SAMPLED if is_drawn else _TESTS_SAMPLED)
        found.hue = inquiry.first_categories()
    if len(rows["x"]) == 0:
        return found
    found.top = pictures(rows_at(rows, slice(_PICTURES)))
    if options.get("combine") == "range":
        return found
    if len(passing["x"]) > 0 and (points := _with_trends(passing, inquiry)):
        found.points = points
        found.non_linear = pictures(rows_at(points, np.flatnonzero(points["is_non_linear"])[:_PICTURES]))
    if "shape" in rows:
        found.shapes = {kind: (count, pictures(best)) for kind, (count, best) in _galleries(passing).items()}
    if not has_two_sets(found.provenance) and "pairs" not in options:
        is_whole = (options.keys() & SELECTIONS) <= {"fdr", "top"} and len(passing["x"]) != options.get("top")
        found.modules = _modules(found, inquiry, is_given or is_whole)
    return found
