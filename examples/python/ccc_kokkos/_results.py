"""A result of `pairs`, taken back as input."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._inquiry import Rows
from ._kinds import foreign_frame, is_pandas


def as_result(given: Any) -> dict[str, Any] | None:
    """Its columns, if it is one."""
    frame = given if is_pandas(given, "DataFrame") else foreign_frame(given)
    if frame is None or list(frame.columns[:4]) != ["x", "y", "ccc", "n"]:
        return None
    return {name: frame[name].to_list() for name in frame.columns}


def names_in(result: dict[str, Any], sides: str) -> list[Any]:
    return list(dict.fromkeys(name for pair in zip(*(result[side] for side in sides), strict=True) for name in pair))


def as_rows(result: dict[str, Any], names: list[list[Any]]) -> Rows:
    """`names` has those of x and of y."""
    rows: Rows = {}
    for side, own in zip("xy", names, strict=True):
        places = {str(name): place for place, name in enumerate(own)}
        if absent := [name for name in result[side] if str(name) not in places]:
            raise ValueError(f"the list has the feature {absent[0]!r}, and its source does not")
        rows[side] = np.array([places[str(name)] for name in result[side]], np.intp)
    for name, values in list(result.items())[2:]:
        kind = str if name == "shape" else (int, float)
        rows[name] = np.array(
            [own if isinstance(own, kind) else None for own in values], object if kind is str else float
        )
    return rows


def has_two_sets(provenance: dict[str, Any]) -> bool:
    second = ("against_features", "against_annotations", "each_class")
    return "against" in provenance or any(provenance.get("options", {}).get(name) for name in second)
