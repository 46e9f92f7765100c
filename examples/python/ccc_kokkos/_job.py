"""A call's tables and keywords, as the engine takes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from . import _core, _runner
from ._columns import Reading
from ._kinds import is_anndata, is_sparse
from ._options import StudyOptions, as_given, check_keywords
from ._progress import Progress
from ._tables import Table, as_table, layers_of, names_at
from ._warnings import warn

T = TypeVar("T")


def _better_layer(data: Any, options: Mapping[str, Any]) -> str | None:
    if not is_anndata(data) or not (layers := layers_of(data)) or data.X is None:
        return None
    first = data.X[:8]
    values = (first.data if is_sparse(first) else np.ravel(first))[:65536].tolist()
    given = as_given({name: value for name, value in options.items() if name not in ("by", "units", "pairs")})
    control = _core.Control()
    layer = _core.better_layer(control, given, layers, values)
    for message in control.warnings:
        warn(message)
    return layer or None


def _are_names(given: Any, objects: int, known: Any) -> bool:
    """A list as long as the objects holds their values, unless it names distinct columns."""
    if not isinstance(given, list | tuple) or not all(isinstance(name, str) for name in given):
        return isinstance(given, str)
    return len(given) != objects or (len(set(given)) == len(given) and set(given) <= set(known))


def provenance_of(study: _core.Study) -> dict[str, dict[str, Any]]:
    return {heading: dict(facts) for heading, facts in study.provenance}


def _by_object(given: Any, objects: int) -> Any:
    """An array of covariates may have its objects in rows, as those of `obsm` do."""
    is_turned = isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[1] != objects == given.shape[0]
    return given.T if is_turned else given


def _own_annotations(adata: Any, named: set[str]) -> Any:
    """Those that are named, with any that may be units. All of `obs` if a name is unknown, for the error to list."""
    obs, stems = adata.obs, {name.split(":")[0] for word in named for name in word.split(",")}
    if named <= set(obs):
        return obs.loc[:, [title in named or _core.names_units(str(title)) for title in obs]]
    matrices = {title: np.asarray(adata.obsm[title]).T for title in stems & set(adata.obsm)}
    return obs.assign(**{f"{title} ({i + 1})": own for title in matrices for i, own in enumerate(matrices[title])})


class Job:
    def __init__(self, data: Any, against: Any, options: Mapping[str, Any], names_all: bool = False) -> None:
        """With `names_all`, the engine learns the names of all categories, and not only of those that it looks up."""
        self.names_all = names_all
        self.messages: list[str] = []
        options = dict(options)
        layer, annotations = options.pop("layer", None), options.pop("annotations", None)
        layer = layer or _better_layer(data, options)
        self.x = as_table("the data", data, layer)
        self.tables = {"x": self.x}
        obs = getattr(data, "obs", None) if is_anndata(data) and annotations is None else None
        source = self.x if annotations is None else as_table("annotations", annotations)
        known = source.names if obs is None else obs.columns
        if _are_names(against, self.x.objects, known):
            options["against_annotations"] = against
        elif against is not None:
            self.tables["against"] = as_table("against", against, layer if is_anndata(against) else None)
        for role in ("by", "units"):
            if options.get(role) is not None and not _are_names(options[role], self.x.objects, known):
                self.tables[role] = as_table(role, _by_object(options.pop(role), self.x.objects))
        self.given = as_given(options)
        conditions = (word.split("\t")[0] for word in self.given.get("where", []))
        self.labelled = {*self.given.get("by", []), *self.given.get("units", []), *conditions}
        named = self.labelled | set(self.given.get("against_annotations", []))
        may_have_units = "against" in self.tables or "combine" in self.given
        if obs is not None and (named or may_have_units) and (own := _own_annotations(data, named)).shape[1] > 0:
            source = as_table("annotations", own)
        if (named or may_have_units) and source is not self.x:
            self.tables["annotations"] = source
        self.y: Table = self.tables.get("against", source if "against_annotations" in self.given else self.x)

    def run(self, work: Callable[[_core.Study], T], progress: Progress) -> T:
        given = self.given
        is_joined = len(self.tables) > 1 or bool(self.labelled) or "objects" in given
        has_ids = is_joined or self.names_all or given.get("missing") == ["error"]
        has_aliases = not given.keys().isdisjoint(
            ("label", "only_features", "against_features", "namesakes", "pairs", "by")
        )
        tables = {
            role: table.for_engine(
                Reading.LABELS if role in ("by", "units") else Reading.USUAL, self.labelled, has_ids, has_aliases
            )
            for role, table in self.tables.items()
        }

        def study(control: _core.Control) -> T:
            result = work(_core.Study(control, tables, given, False))
            self.messages = control.warnings
            return result

        return _runner.run(study, progress)

    def names(self, study: _core.Study, of_y: bool) -> Any:
        """Of the features that the study has kept, with the types that they were given in."""
        if "label" in self.given or (of_y and self.given.get("each_class") == ["true"]):
            return study.labels(of_y)
        names = (self.y if of_y else self.x).names
        return names_at(names, origins) if (origins := study.origins(of_y)) else names


def job_within(data: Any, options: StudyOptions, **selection: Any) -> Job:
    check_keywords(options, StudyOptions)
    job = Job(data, None, {**options, **selection})
    if second := job.given.keys() & {"against_features", "against_annotations"}:
        raise ValueError(f"distances and networks are within one set, so {second.pop()} does not apply")
    return job
