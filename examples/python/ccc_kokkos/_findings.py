"""What a report shows, gathered from one study."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inquiry import Inquiry, Picture, Rows, rows_at, rows_of
from ._job import Job, provenance_of
from ._modules import communities
from ._scatter import Variable

_PICTURES = 6
_POINTS = 3000
_TESTS_SAMPLED = 100_000
_DRAWN_TESTS_SAMPLED = 5000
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
    sampled_p: NDArray[np.float64]
    hue: Variable | None
    top: Sequence[Picture] = ()
    points: Rows = field(default_factory=dict)  # listed pairs with Spearman's correlation, and `is_only_ccc`
    non_linear: Sequence[Picture] = ()
    modules: Modules | str = ""  # or why there are none to show


def _sample_of_tests(inquiry: Inquiry, most: int) -> NDArray[np.float64]:
    among, given = None, inquiry.given
    if inquiry.study.pair_count() > most and given.keys().isdisjoint(("pairs", "namesakes")):
        random = np.random.default_rng(0)
        x, y = (random.integers(len(names), size=most) for names in inquiry.names)
        among = rows_at({"x": x, "y": y}, np.array(inquiry.names[0])[x] != np.array(inquiry.names[1])[y])
    p_values = inquiry.ask({}, among)["p"]
    return np.sort(p_values[~np.isnan(p_values)])


def _compare_with_spearman(inquiry: Inquiry, found: Findings) -> None:
    """Only CCC finds a pair whose Spearman's correlation would not pass at the list's own threshold."""
    rows, used = found.rows, found.provenance["used"]
    level = found.provenance["options"].get("fdr", 0.05)
    passing = int((rows["q"] <= level).sum())
    least_z = -NormalDist().inv_cdf(level * max(passing, 1) / used["pairs"] / 2)
    bound = min(least_z / np.sqrt(used["objects"] - 1), found.provenance["options"].get("max_spearman", 1))
    weak = inquiry.ask({"top": _POINTS // 10, "max_spearman": bound}, keeps_selection=True)
    listed = {pair: place for place, pair in enumerate(zip(rows["x"].tolist(), rows["y"].tolist(), strict=True))}
    of_weak = [listed[pair] for pair in zip(weak["x"].tolist(), weak["y"].tolist(), strict=True) if pair in listed]
    spread = np.linspace(0, len(listed) - 1, min(len(listed), _POINTS)).astype(int)
    points = rows_at(rows, np.unique(np.r_[spread, of_weak, : min(len(listed), _POINTS // 10)].astype(int)))
    points["spearman"] = inquiry.ask({"correlations": ["p", "spearman"]}, points)["spearman"]
    points["is_only_ccc"] = (np.abs(points["spearman"]) * np.sqrt(points["n"] - 1) < least_z) & (points["q"] <= level)
    found.points = points
    if points["is_only_ccc"].any():
        best = rows_at(points, np.flatnonzero(points["is_only_ccc"])[:_PICTURES])
        found.non_linear = inquiry.pictures(best)


def _find_modules(inquiry: Inquiry, options: dict[str, Any]) -> Modules | str:
    if find_spec("igraph") is None:
        return "Modules need the package igraph, which is not installed."
    network = inquiry.ask({"neighbors": 10, "fdr": options.get("fdr", 0.05)})
    features = len(inquiry.names[0])
    numbers = communities(network, features, seed=int(options["seed"]))
    if numbers.max() == 0:
        return "No features form a module."
    strength = np.bincount(np.r_[network["x"], network["y"]], np.tile(network["ccc"], 2), features)
    order = np.argsort(-strength, kind="stable")
    members = [order[numbers[order] == number] for number in range(1, 1 + min(numbers.max(), _MODULES_SHOWN))]
    shown = np.concatenate([own[:_MEMBERS_SHOWN] for own in members])
    above = np.triu_indices(len(shown), 1)
    matrix = np.full((len(shown), len(shown)), np.nan)
    matrix[above] = matrix.T[above] = inquiry.ask({}, {"x": shown[above[0]], "y": shown[above[1]]})["ccc"]
    return Modules(int(numbers.max()), members, [len(own[:_MEMBERS_SHOWN]) for own in members], matrix)


def gather(job: Job, study: _core.Study) -> Findings:
    rows = rows_of(study)
    provenance = provenance_of(study)
    inquiry = Inquiry(job, study)
    most = _DRAWN_TESTS_SAMPLED if "draws" in rows or "permutations" in job.given else _TESTS_SAMPLED
    found = Findings(provenance, inquiry.names, rows, _sample_of_tests(inquiry, most), inquiry.first_categories())
    if len(rows["x"]) == 0:
        return found
    found.top = inquiry.pictures(rows_at(rows, slice(_PICTURES)))
    if job.given.get("combine") == ["range"]:
        return found
    _compare_with_spearman(inquiry, found)
    if "against" not in job.tables and job.given.keys().isdisjoint(
        ("against_features", "against_annotations", "pairs")
    ):
        found.modules = _find_modules(inquiry, provenance["options"])
    return found
