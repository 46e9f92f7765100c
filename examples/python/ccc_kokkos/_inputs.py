"""From lists, arrays and frames to matrices that the library can read in place."""

from __future__ import annotations

import contextlib
import numbers
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class Column:
    """One feature. Categories are codes, and NaN is missing."""

    values: NDArray[Any]
    categories: Sequence[Any] | None = None
    ranked: Sequence[Any] | None = None  # the distinct numbers, where their ranks stand in for them


class _ExactNumbers(np.ndarray[Any, Any]):
    """Python's own numbers, where no dtype holds them all. Unlike other objects, they are no categories."""


class _Rows:
    """A table from a list of rows, each of which keeps its own dtype and mask."""

    ndim = 2

    def __init__(self, rows: list[Any]) -> None:
        if len(sizes := sorted({len(row) for row in rows})) > 1:
            raise ValueError(f"the rows must have the same size, not {sizes[0]} and {sizes[-1]}")
        self._rows = rows
        self.shape = (len(rows), sizes[0])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)


@dataclass
class FeatureSet:
    matrices: list[tuple[NDArray[Any], bool]]  # each with whether it is categorical
    places: list[int]  # where their rows belong, if not in turn
    size: int
    objects: int

    def is_categorical(self) -> NDArray[np.bool_]:
        kinds = np.concatenate([np.full(len(values), is_categorical) for values, is_categorical in self.matrices])
        return kinds[np.argsort(self.places)] if self.places else kinds

    def first_gap(self) -> tuple[int, int] | None:
        """The feature and object of the first missing value."""
        gaps, start = [], 0
        for values, _ in self.matrices:
            if values.dtype.kind == "f" and len(found := np.argwhere(np.isnan(values))):
                row = start + int(found[0, 0])
                gaps.append((self.places[row] if self.places else row, int(found[0, 1])))
            start += len(values)
        return min(gaps, default=None)


def is_pandas(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def _is_missing(values: Any) -> NDArray[np.bool_]:
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.getmaskarray(values) | _is_missing(values.data)
    if (pandas := sys.modules.get("pandas")) is not None:
        return np.asarray(pandas.isna(values), dtype=bool)
    return np.array([value is None or value != value for value in values], dtype=bool)


def _are_numbers(values: NDArray[Any]) -> bool:
    return all(isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool) for value in values)


def _codes(present: NDArray[Any], missing: NDArray[np.bool_]) -> tuple[NDArray[np.float64], list[Any]]:
    """Codes that ascend with the values, where those can be ordered."""
    codes = np.full(len(missing), np.nan)
    if present.dtype != object:
        distinct, codes[~missing] = np.unique(present, return_inverse=True)
        return codes, list(distinct)
    # By hashing, since sorting does not bring equal objects together where only some can be compared, as with sets.
    objects = list(dict.fromkeys(present))
    with contextlib.suppress(TypeError):
        objects = sorted(objects)
    code_of = {value: code for code, value in enumerate(objects)}
    codes[~missing] = [code_of[value] for value in present]
    return codes, objects


def _is_native(values: Any) -> bool:
    """Whether the library can rank this dtype as it is."""
    plain = isinstance(values, np.ndarray) and not isinstance(values, np.ma.MaskedArray)
    return plain and values.dtype.kind in "fiu" and values.dtype.itemsize <= 8


def _readable(values: NDArray[Any]) -> NDArray[Any]:
    """The array itself, unless its byte order, alignment, direction or half precision calls for a copy."""
    dtype = values.dtype
    if dtype.kind == "f" and dtype.itemsize == 2:
        return values.astype(np.float32)
    if (
        dtype.isnative
        and values.flags.aligned
        and all(step >= 0 and step % dtype.itemsize == 0 for step in values.strides)
    ):
        return values
    return values.astype(dtype.newbyteorder("="), order="C")


def _may_be_rounded(array: NDArray[Any]) -> bool:
    """Whether making floats of integers could have changed any."""
    return array.dtype.kind == "f" and bool(np.any(np.isfinite(array) & (np.abs(array) >= np.float64(2**53))))


def _from_cells(cells: Sequence[Any]) -> Any:
    """NumPy alone makes objects of numbers beside None, a word of NaN among words, and floats of large integers."""
    has_masks = any(cell is np.ma.masked for cell in cells)
    if not has_masks and (array := np.asarray(cells)).dtype.kind not in "OU" and not _may_be_rounded(array):
        return array
    array = np.array([None if cell is np.ma.masked else cell for cell in cells], dtype=object)
    if array.ndim != 1:
        return array
    missing = _is_missing(array)
    if not _are_numbers(array[~missing]):
        return array
    present = np.array(array[~missing].tolist())
    if present.dtype == object or _may_be_rounded(present):
        # NumPy's integers would become floats in a comparison with one.
        exact = [cell.item() if isinstance(cell, np.generic) else cell for cell in array]
        return np.array(exact, dtype=object).view(_ExactNumbers)
    filled = np.zeros(len(array), present.dtype)
    filled[~missing] = present
    return np.ma.array(filled, mask=missing)


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def as_array(values: Any) -> Any:
    """A NumPy or pandas array, a DataFrame, or rows of such arrays."""
    if isinstance(values, np.ma.MaskedArray) or is_pandas(values, "DataFrame") or is_pandas(values, "Categorical"):
        return values
    if isinstance(values, np.ndarray):
        return np.asarray(values)
    if is_pandas(values, "Series") or is_pandas(values, "Index"):
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if hasattr(values, "isna"):
        return values
    if isinstance(values, list | tuple):
        if len(values) == 0 or not all(map(_is_row, values)):
            return _from_cells(values)
        rows = [as_array(row) for row in values]
        if all(row.ndim == 1 for row in rows):
            return _Rows(rows)
    array = np.asarray(values)
    if array.ndim == 0:
        raise TypeError(f"expected an array, a list or a DataFrame, not {type(values).__name__}")
    return array


def as_column(values: Any) -> Column:
    """`values` is one-dimensional, and comes from as_array."""
    if _is_native(values):
        return Column(_readable(values))
    if values.dtype.kind in "cV":
        raise TypeError(f"values of dtype {values.dtype} have no order, and are no categories")
    missing = _is_missing(values)
    present = np.asarray(values[~missing])
    if values.dtype.kind not in "fiu" and not isinstance(values, _ExactNumbers):
        if values.dtype == object and len(present) > 0 and _are_numbers(present):
            warnings.warn(
                "numbers of dtype object are read as categories; convert them with astype(float)", stacklevel=2
            )
        return Column(*_codes(present, missing))
    is_wide = present.dtype == object or present.dtype.itemsize > 8
    if is_wide or (present.dtype.kind != "f" and _may_be_rounded(present.astype(float))):
        ranks, distinct = _codes(present, missing)
        return Column(ranks, ranked=distinct)
    filled = np.full(len(missing), np.nan)
    filled[~missing] = present
    return Column(filled)


def from_columns(columns: list[Column], objects: int) -> FeatureSet:
    if len(columns) == 1:
        return FeatureSet([(columns[0].values[np.newaxis], columns[0].categories is not None)], [], 1, objects)
    groups: dict[tuple[np.dtype[Any], bool], list[int]] = {}
    for place, column in enumerate(columns):
        groups.setdefault((column.values.dtype, column.categories is not None), []).append(place)
    matrices = [(np.stack([columns[place].values for place in group]), key[1]) for key, group in groups.items()]
    places = [place for group in groups.values() for place in group]
    return FeatureSet(matrices or [(np.empty((0, objects)), False)], places, len(columns), objects)


def as_features(table: Any) -> FeatureSet:
    """A 2-D array has its features in rows, and a DataFrame has them in columns."""
    if is_pandas(table, "DataFrame"):
        dtypes = set(table.dtypes)
        if len(dtypes) != 1 or not all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes):
            return from_columns([as_column(as_array(column)) for _, column in table.items()], len(table))
        table = table.to_numpy().T
    if _is_native(table):
        return FeatureSet([(_readable(table), False)], [], *table.shape)
    return from_columns([as_column(row) for row in table], table.shape[1])
