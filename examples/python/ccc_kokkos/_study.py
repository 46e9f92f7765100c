"""The tables of a call, on the objects that its joins, conditions and groups leave."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._arguments import Combine, K, Missing, as_list, whole_number
from ._columns import Column, as_column
from ._features import as_features
from ._job import Job, make_job
from ._kinds import is_anndata
from ._tables import Table, as_table, join, places_in
from ._warnings import warn


class StudyOptions(TypedDict, total=False):
    """The keywords that `pairs`, `matrix` and `neighbors` share."""

    k: K
    missing: Missing
    layer: str | None
    against_features: Any
    min_objects: int | None
    min_nonzero: int | str | None
    annotations: Any
    where: Mapping[Any, Any] | None
    by: Any
    by_total: bool
    bins: int
    combine: Combine


@dataclass
class Study:
    x: Table
    y: Table
    job: Job


def _are_names(given: Any, objects: int, known: Any) -> bool:
    """A list as long as the objects holds their values, unless it names distinct columns."""
    if not isinstance(given, list | tuple) or not all(isinstance(name, str) for name in given):
        return isinstance(given, str)
    return len(given) != objects or (len(set(given)) == len(given) and set(given) <= set(known))


def _aligned(x: Table, source: Table, places: list[int], keyword: str) -> list[Column]:
    rows = places_in(x, source, keyword)
    columns = [as_column(source.column(place)) for place in places]
    return [
        Column(np.where(rows >= 0, column.values[rows], np.nan), column.categories, column.ranked) for column in columns
    ]


def _meets(column: Column, name: Any, wanted: Any) -> NDArray[np.bool_]:
    labels = column.ranked if column.categories is None else column.categories
    meets = np.zeros(len(column.values), bool)
    for value in as_list(wanted):
        found = column.values == (value if labels is None else list(labels).index(value) if value in labels else -1)
        if not np.any(found):
            raise ValueError(f"where: no object has {value!r} for {name!r}")
        meets |= found
    return meets


def _without(table: Table, names: list[Any]) -> Table:
    kept = [place for place, name in enumerate(table.names) if name not in names] if names else []
    return table.take_features(kept) if names else table


def _annotate(x: Table, source: Table, options: StudyOptions) -> tuple[NDArray[np.bool_], list[Column], list[Any]]:
    """Which objects stay, the columns to group by, and the names that were looked up."""
    where, by = options.get("where") or {}, options.get("by")
    stays, names = np.ones(x.objects, bool), list(where)
    for name, wanted in where.items():
        stays &= _meets(_aligned(x, source, source.find("where", [name]), "annotations")[0], name, wanted)
    if by is None:
        return stays, [], names
    if _are_names(by, x.objects, source.names):
        columns = _aligned(x, source, source.find("by", as_list(by)), "annotations")
        names += as_list(by)
    else:
        table = as_table("by", by)
        columns = _aligned(x, table, list(range(len(table.names))), "by")
    has_group = ~np.isnan([column.values for column in columns]).any(axis=0)
    if lost := np.count_nonzero(stays & ~has_group):
        warn(f"{lost} objects have no group, and are left out")
    return stays & has_group, columns, names


def prepare(data: Any, against: Any, options: StudyOptions) -> Study:
    if unknown := set(options) - set(StudyOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    x = as_table("the data", data, options.get("layer"))
    annotations = options.get("annotations")
    if annotations is None and is_anndata(data):
        annotations = data.obs
    source = x if annotations is None else as_table("annotations", annotations)
    y = None
    if against is not None:
        is_named = _are_names(against, x.objects, source.names)
        y = source.take_features(source.find("against", as_list(against))) if is_named else as_table("against", against)
    stays, by, names = _annotate(x, source, options)
    if annotations is None:
        x = _without(x, names)
    kept, y_kept = (np.arange(x.objects),) * 2 if y is None else join(x, y)
    kept, y_kept = kept[stays[kept]], y_kept[stays[kept]]
    x, y = x.take_objects(kept), None if y is None else y.take_objects(y_kept)
    if (wanted := options.get("against_features")) is not None:
        y = (y or x).take_features((y or x).find("against_features", as_list(wanted)))

    job = make_job(as_features(x.data), None if y is None else as_features(y.data), options.get("k"))
    for table, features in ((x, job.x), (y, job.y)):
        if table is not None and features is not None:
            job.check_missing(options.get("missing", "pairwise"), features, table.names, table.ids)
    job.by = [(column.values[kept].tolist(), [str(label) for label in column.categories or []]) for column in by]
    job.by_total, job.combine = bool(options.get("by_total")), str(options.get("combine", job.combine))
    job.bins = whole_number("bins", options.get("bins", job.bins), 2, 10**6)
    if (min_objects := options.get("min_objects")) is not None:
        job.min_objects = whole_number("min_objects", min_objects, 3)
    if (min_nonzero := options.get("min_nonzero")) is not None:
        job.min_nonzero = str(min_nonzero)
    job.check_values_are_kept()
    return Study(x, y or x, job)
