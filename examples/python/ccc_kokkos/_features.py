"""From columns, arrays and sparse matrices to sets of features that the library can read in place."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column, Reading, Rows, as_array, as_column, is_native, readable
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
    labels: dict[int, Sequence[Any]] = field(default_factory=dict)  # by feature, of its codes or ranks

    @property
    def size(self) -> int:
        return sum(matrix.features for matrix in self.matrices)

    def is_categorical(self) -> NDArray[np.bool_]:
        kinds = np.concatenate([np.full(matrix.features, matrix.is_categorical) for matrix in self.matrices])
        return kinds[np.argsort(self.places)] if self.places else kinds


def from_columns(columns: list[Column], objects: int) -> FeatureSet:
    has_ranks = any(column.ranked is not None for column in columns)
    labels = {place: own for place, column in enumerate(columns) if (own := column.categories or column.ranked)}
    if len(columns) == 1:
        matrix = Matrix(columns[0].values[np.newaxis], 1, columns[0].categories is not None)
        return FeatureSet([matrix], objects, has_ranks=has_ranks, labels=labels)
    groups: dict[tuple[np.dtype[Any], bool], list[int]] = {}
    for place, column in enumerate(columns):
        groups.setdefault((column.values.dtype, column.categories is not None), []).append(place)
    matrices = [
        Matrix(np.stack([columns[place].values for place in group]), len(group), key[1])
        for key, group in groups.items()
    ]
    places = [place for group in groups.values() for place in group]
    return FeatureSet(matrices or [Matrix(np.empty((0, objects)), 0)], objects, places, has_ranks, labels)


def _from_sparse(table: Any, reading: Reading) -> FeatureSet:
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
        is_categorical=values.dtype.kind == "b" and reading is Reading.REFERENCE,
        offsets=np.ascontiguousarray(table.indptr, np.int64),
        indices=np.ascontiguousarray(table.indices, np.int32 if table.indices.dtype == np.int32 else np.int64),
        is_by_object=is_by_object,
    )
    return FeatureSet([matrix], table.shape[1])


def _from_vectors(vectors: list[Any], objects: int, reading: Reading, labels: Collection[int]) -> FeatureSet:
    """A boolean among other features is a category, and a whole table of them is a matrix of 0 and 1."""
    columns = [as_column(own, Reading.LABELS if place in labels else reading) for place, own in enumerate(vectors)]
    features = {place: column.categories for place, column in enumerate(columns) if place not in labels}
    are_booleans = all(own and all(isinstance(kind, bool | np.bool_) for kind in own) for own in features.values())
    if are_booleans and len(features) > 1 and reading is Reading.USUAL:
        for place, kinds in features.items():
            columns[place] = Column(columns[place].values + bool(kinds and kinds[0]))
    return from_columns(columns, objects)


def as_features(table: Any, reading: Reading = Reading.USUAL, labels: Collection[int] = ()) -> FeatureSet:
    """A data frame has its features in columns, and an array in rows. Those at the places `labels` name groups."""
    if not isinstance(table, Rows) and (frame := foreign_frame(table)) is not None:
        return _from_vectors([as_array(own.to_native()) for own in frame.iter_columns()], len(frame), reading, labels)
    if is_pandas(table, "DataFrame"):
        dtypes = set(table.dtypes)
        is_plain = all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes)
        if len(dtypes) != 1 or not is_plain or (labels and dtypes.pop().kind != "f") or reading is Reading.LABELS:
            return _from_vectors([as_array(column) for _, column in table.items()], len(table), reading, labels)
        table = table.to_numpy().T
    if is_sparse(table):
        return _from_sparse(table, reading)
    if is_on_gpu(table):
        features, objects = table.shape
        return FeatureSet([Matrix(table.detach() if hasattr(table, "detach") else table, features)], objects)
    if type(table) is np.ndarray and table.dtype == bool and reading is Reading.USUAL:
        table = table.view(np.uint8)
    if is_native(table) and reading is not Reading.LABELS:
        return FeatureSet([Matrix(readable(table), len(table))], table.shape[1])
    return _from_vectors(list(table), table.shape[1], reading, labels)
