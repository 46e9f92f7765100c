"""From lists, arrays and series to the numbers or category codes of one feature."""

from __future__ import annotations

import contextlib
import datetime
import enum
import numbers
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._kinds import foreign_series, is_on_gpu, is_pandas, is_sparse
from ._warnings import warn

if TYPE_CHECKING:
    import narwhals as nw

_TIMES = datetime.date | datetime.time | datetime.timedelta


class Reading(enum.Enum):
    USUAL = enum.auto()
    REFERENCE = enum.auto()  # as ccc-coef, where booleans and numbers of dtype object are categories
    LABELS = enum.auto()  # of groups, where each date is one


@dataclass
class Column:
    """One feature. Categories are codes, and NaN is missing."""

    values: NDArray[Any]
    categories: Sequence[Any] | None = None
    ranked: Sequence[Any] | None = None  # the distinct numbers, where their ranks stand in for them


class _ExactNumbers(np.ndarray[Any, Any]):
    """Python's own numbers, where no dtype holds them all. Unlike other objects, they are no categories."""


class Rows:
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


def is_native(values: Any) -> bool:
    """Whether the library can rank this dtype as it is."""
    plain = isinstance(values, np.ndarray) and not isinstance(values, np.ma.MaskedArray)
    return plain and values.dtype.kind in "fiu" and values.dtype.itemsize <= 8


def readable(values: NDArray[Any]) -> NDArray[Any]:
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


def _would_merge(values: Any) -> bool:
    """Whether these are ids that differ only in digits that a float lacks."""
    if values.dtype.kind not in "iu" or values.dtype.itemsize < 8:
        return False
    present = np.asarray(values[~_is_missing(values)])
    return _may_be_rounded(rounded := present.astype(float)) and len(np.unique(rounded)) < len(np.unique(present))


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


def _from_series(series: nw.Series[Any]) -> Any:
    import narwhals as nw

    if series.dtype == nw.Decimal or not series.dtype.is_numeric():
        return np.fromiter(series.to_list(), dtype=object, count=len(series))
    if series.null_count() == 0:
        return series.to_numpy()
    return np.ma.array(series.fill_null(0).to_numpy(), mask=series.is_null().to_numpy())


def as_array(values: Any) -> Any:
    """A NumPy, pandas, sparse or GPU array, a pandas DataFrame, or rows of such arrays."""
    if isinstance(values, np.ma.MaskedArray | _ExactNumbers | Rows) or is_pandas(values, "DataFrame"):
        return values
    if isinstance(values, np.ndarray):
        return np.asarray(values)
    if is_pandas(values, "Series") or is_pandas(values, "Index"):
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if (series := foreign_series(values)) is not None:
        return _from_series(series)
    if hasattr(values, "isna") or is_sparse(values) or is_on_gpu(values):
        return values
    if isinstance(values, list | tuple):
        if len(values) == 0 or not all(map(_is_row, values)):
            return _from_cells(values)
        rows = [as_array(row) for row in values]
        if all(row.ndim == 1 for row in rows):
            return Rows(rows)
    array = np.asarray(values)
    if array.ndim == 0:
        raise TypeError(f"expected an array, a list or a DataFrame, not {type(values).__name__}")
    return array


def _from_ordered(present: NDArray[Any], missing: NDArray[np.bool_]) -> Column:
    """Python's numbers, or dates as days from the first. Ranks stand in where floats would not keep them apart."""
    ranks, distinct = _codes(present, missing)
    with contextlib.suppress(TypeError, OverflowError):
        day = np.timedelta64(1, "D") if present.dtype.kind in "mM" else datetime.timedelta(days=1)
        is_time = present.dtype.kind in "mM" or isinstance(distinct[0], _TIMES)
        floats = np.array([(value - distinct[0]) / day if is_time else float(value) for value in distinct], float)
        if len(np.unique(floats)) == len(floats):
            ranks[~missing] = floats[ranks[~missing].astype(np.intp)]
            return Column(ranks)
    return Column(ranks, ranked=distinct)


def as_column(values: Any, reading: Reading = Reading.USUAL) -> Column:
    """`values` is one-dimensional, and comes from as_array."""
    if reading is Reading.LABELS and _would_merge(values):
        return Column(*_codes(np.asarray(values[~(missing := _is_missing(values))]), missing))
    if is_native(values):
        return Column(readable(values))
    if values.dtype.kind in "cV":
        raise TypeError(f"values of dtype {values.dtype} have no order, and are no categories")
    missing = _is_missing(values)
    present = np.asarray(values[~missing])
    if values.dtype.kind not in "fiu" and not isinstance(values, _ExactNumbers):
        if len(present) == 0 or reading is Reading.LABELS or values.dtype.name == "category":
            return Column(*_codes(present, missing))
        are_numbers = present.dtype == object and _are_numbers(present)
        if are_numbers and reading is Reading.REFERENCE and not isinstance(present[0], Decimal):
            warn("numbers of dtype object are read as categories; to rank them, convert them with astype(float)")
        elif are_numbers or present.dtype.kind in "mM" or all(isinstance(value, _TIMES) for value in present):
            return _from_ordered(present, missing)
        return Column(*_codes(present, missing))
    is_wide = present.dtype == object or present.dtype.itemsize > 8
    if is_wide or (present.dtype.kind != "f" and _may_be_rounded(present.astype(float))):
        ranks, distinct = _codes(present, missing)
        return Column(ranks, ranked=distinct)
    filled = np.full(len(missing), np.nan)
    filled[~missing] = present
    return Column(filled)
