"""From columns, arrays and sparse matrices to sets of features that the library can read in place."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column, as_array, as_column, is_native, readable
from ._kinds import foreign_frame, is_on_gpu, is_pandas, is_sparse


@dataclass
class Matrix:
    values: Any  # with features in rows, or a sparse matrix's entries
    features: int
    is_categorical: bool = False
    offsets: NDArray[np.int64] | None = None
    indices: NDArray[Any] | None = None
    is_by_object: bool = False


@dataclass
class FeatureSet:
    matrices: list[Matrix]
    objects: int
    places: list[int] = field(default_factory=list)  # where the matrices' rows belong, if not in turn
    has_ranks: bool = False  # in place of some feature's values

    @property
    def size(self) -> int:
        return sum(matrix.features for matrix in self.matrices)

    def is_categorical(self) -> NDArray[np.bool_]:
        kinds = np.concatenate([np.full(matrix.features, matrix.is_categorical) for matrix in self.matrices])
        return kinds[np.argsort(self.places)] if self.places else kinds

    def first_gap(self) -> tuple[int, int] | None:
        """The feature and object of the first missing value in a dense array."""
        gaps, start = [], 0
        for matrix in self.matrices:
            may_have_gaps = matrix.offsets is None and is_native(matrix.values) and matrix.values.dtype.kind == "f"
            if may_have_gaps and len(found := np.argwhere(np.isnan(matrix.values))):
                row = start + int(found[0, 0])
                gaps.append((self.places[row] if self.places else row, int(found[0, 1])))
            start += matrix.features
        return min(gaps, default=None)


def from_columns(columns: list[Column], objects: int) -> FeatureSet:
    has_ranks = any(column.ranked is not None for column in columns)
    if len(columns) == 1:
        matrix = Matrix(columns[0].values[np.newaxis], 1, columns[0].categories is not None)
        return FeatureSet([matrix], objects, has_ranks=has_ranks)
    groups: dict[tuple[np.dtype[Any], bool], list[int]] = {}
    for place, column in enumerate(columns):
        groups.setdefault((column.values.dtype, column.categories is not None), []).append(place)
    matrices = [
        Matrix(np.stack([columns[place].values for place in group]), len(group), key[1])
        for key, group in groups.items()
    ]
    places = [place for group in groups.values() for place in group]
    return FeatureSet(matrices or [Matrix(np.empty((0, objects)), 0)], objects, places, has_ranks)


def _from_sparse(table: Any) -> FeatureSet:
    table = table if table.format in ("csr", "csc") else table.tocsr()
    values, is_by_object = table.data, table.format == "csc"
    if values.dtype.kind not in "fiub" or values.dtype.itemsize > 8:
        raise TypeError(f"a sparse matrix of dtype {values.dtype} cannot be ranked: convert it with astype(float)")
    if len(table.indptr) != table.shape[is_by_object] + 1 or len(table.indices) != len(values):
        raise ValueError(
            f"a sparse matrix of shape {table.shape} cannot have {len(table.indptr)} offsets, "
            f"{len(table.indices)} indices and {len(values)} values"
        )
    if values.dtype == np.uint64 and values.max(initial=0) >= 2**63:
        raise ValueError("a sparse matrix cannot have values past 2**63: convert it with astype(float)")
    if values.dtype.kind == "b":  # whose repeated entries do not add up to 2
        table = table.copy()
        table.sum_duplicates()
        values = table.data
    width = max(4, values.dtype.itemsize * (2 if values.dtype == np.uint32 else 1))
    matrix = Matrix(
        np.ascontiguousarray(values, f"{'f' if values.dtype.kind == 'f' else 'i'}{width}"),
        table.shape[0],
        is_categorical=values.dtype.kind == "b",
        offsets=np.ascontiguousarray(table.indptr, np.int64),
        indices=np.ascontiguousarray(table.indices, np.int32 if table.indices.dtype == np.int32 else np.int64),
        is_by_object=is_by_object,
    )
    return FeatureSet([matrix], table.shape[1])


def as_features(table: Any) -> FeatureSet:
    """A data frame has its features in columns. An array has them in rows, or is one feature."""
    if (frame := foreign_frame(table)) is not None:
        return from_columns([as_column(as_array(column.to_native())) for column in frame.iter_columns()], len(frame))
    if is_pandas(table, "DataFrame"):
        dtypes = set(table.dtypes)
        if len(dtypes) != 1 or not all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes):
            return from_columns([as_column(as_array(column)) for _, column in table.items()], len(table))
        table = table.to_numpy().T
    if is_sparse(table):
        return _from_sparse(table.reshape(1, -1) if table.ndim == 1 else table)
    if is_on_gpu(table):
        table = table[None] if table.ndim == 1 else table
        features, objects = table.shape
        return FeatureSet([Matrix(table.detach() if hasattr(table, "detach") else table, features)], objects)
    if table.ndim == 1:
        return from_columns([as_column(table)], len(table))
    if is_native(table):
        return FeatureSet([Matrix(readable(table), len(table))], table.shape[1])
    return from_columns([as_column(row) for row in table], table.shape[1])
