"""Several questions to one study, so that all answers are of the same objects, features and adjustment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._options import as_given
from ._scatter import Variable

SELECTIONS = (
    "top",
    "min",
    "max",
    "neighbors",
    "fdr",
    "min_pearson",
    "max_pearson",
    "min_spearman",
    "max_spearman",
    "shape",
)
Rows: TypeAlias = dict[str, NDArray[Any]]  # by column, with x and y as places among the study's features


def as_text(codes: NDArray[np.float64], labels: list[str]) -> NDArray[Any]:
    return np.array([*labels, None], object)[np.where(np.isnan(codes), -1, codes).astype(np.intp)]


def rows_of(study: _core.Study) -> Rows:
    x, y, numbers = study.rows()
    return {"x": x, "y": y} | {
        name: as_text(values, labels) if labels else values for name, _, values, labels in numbers
    }


def rows_at(rows: Rows, places: Any) -> Rows:
    return {name: values[places] for name, values in rows.items()}


@dataclass
class Picture:
    """A pair as its coefficient saw it."""

    x: Variable
    y: Variable
    row: dict[str, Any]


def _cuts(values: NDArray[np.float64], k: float) -> list[float]:
    return [] if np.isnan(k) else _core.explain(values.tolist(), values.tolist(), [], [int(k)])[3]


class Inquiry:
    """It lives within the work that a job runs."""

    def __init__(self, job: Job, study: _core.Study) -> None:
        self.study = study
        self.given = job.given
        self.names = [[str(name) for name in job.names(study, of_y)] for of_y in (False, True)]

    def ask(self, options: Mapping[str, Any], among: Rows | None = None) -> Rows:
        """With these options in place of the job's selection, and by default with p-values."""
        self._revise(options, among)
        return rows_of(self.study)

    def pictures(self, rows: Rows) -> Sequence[Picture]:
        if len(rows["x"]) == 0:
            return []
        self._revise({"correlations": "pearson"}, rows)
        categories = [self.study.categories(of_y) for of_y in (False, True)]
        pictures = []
        for i, (has_residuals, *values) in enumerate(self.study.values(rows["x"].tolist(), rows["y"].tolist())):
            row = {name: column[i] for name, column in rows.items()}
            both = np.array(values)
            both[:, np.isnan(both).any(axis=0)] = np.nan
            sides = []
            for side, name in enumerate("xy"):
                place = int(row[name])
                own = Variable(self.names[side][place], both[side], categories[side].get(place))
                if own.categories is None:
                    own.cuts = _cuts(own.values, row[f"k_{name}"])
                    own.name += ", residual" if has_residuals else ""
                sides.append(own)
            pictures.append(Picture(sides[0], sides[1], row))
        return pictures

    def first_categories(self) -> Variable | None:
        """Of the covariates."""
        if (found := self.study.first_categories()) is None:
            return None
        name, values, categories = found
        if categories:
            return Variable(name, values, categories)
        levels, codes = np.unique(values, return_inverse=True)
        return Variable(name, codes.astype(np.float64), [f"{level:g}" for level in levels])

    def _revise(self, options: Mapping[str, Any], among: Rows | None) -> None:
        dropped = {"ranks", "sort", "with", *SELECTIONS}
        given = {name: words for name, words in self.given.items() if name not in dropped}
        x, y = ([], []) if among is None else (among["x"].tolist(), among["y"].tolist())
        given |= as_given({"correlations": "p", **options})
        if "p" not in given.get("with", []):
            given.pop("units", None), given.pop("test", None)
        self.study.revise(given, x, y)
