"""Any kind of input as named features of objects, which can be joined with others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Rows, as_array
from ._kinds import foreign_frame, foreign_series, is_anndata, is_on_gpu, is_pandas, is_sparse
from ._warnings import warn


@dataclass
class Table:
    data: Any  # as as_features takes it
    names: Any  # of the features: a pandas Index, a list or a range
    index: Any  # a pandas Index, or None where objects go by position
    objects: int
    library: Any = None  # of a data frame that is not pandas's

    @property
    def ids(self) -> Sequence[Any]:
        ids: Sequence[Any] = range(self.objects) if self.index is None else self.index
        return ids

    def take_objects(self, kept: NDArray[np.intp]) -> Table:
        if np.array_equal(kept, np.arange(self.objects)):
            return self
        if is_pandas(self.data, "DataFrame"):
            data = self.data.iloc[kept]
        elif self.library is not None:
            data = self.data[kept]
        else:
            data = self.data[:, kept.tolist() if is_on_gpu(self.data) else kept]
        return replace(self, data=data, index=None if self.index is None else self.index[kept], objects=len(kept))

    def take_features(self, kept: list[int]) -> Table:
        if is_pandas(self.data, "DataFrame"):
            data = self.data.iloc[:, kept]
        else:
            data = self.data[kept] if self.library is None else self.data[:, kept]
        names = self.names[kept] if is_pandas(self.names, "Index") else [self.names[place] for place in kept]
        return replace(self, data=data, names=names)

    def find(self, keyword: str, wanted: list[Any]) -> list[int]:
        """The places of the features with these names, in the order of the names."""
        names = list(self.names)
        if absent := [name for name in wanted if name not in names]:
            raise ValueError(f"{keyword} names {absent[0]!r}, but there are only {names[:25]}")
        return [place for name in dict.fromkeys(wanted) for place, own in enumerate(names) if own == name]

    def column(self, place: int) -> Any:
        if is_pandas(self.data, "DataFrame"):
            return as_array(self.data.iloc[:, place])
        if self.library is not None:
            return as_array(self.data.get_column(self.names[place]).to_native())
        if is_on_gpu(self.data):
            return np.array(self.data[place].tolist())
        return self.data[[place]].toarray()[0] if is_sparse(self.data) else self.data[place]


def as_table(keyword: str, given: Any, layer: str | None = None) -> Table:
    """Frames and AnnData have their features in columns, and arrays in rows."""
    if is_anndata(given):
        if layer is not None and layer not in given.layers:
            raise ValueError(f"layer is {layer!r}, but there are only {list(given.layers)}")
        values = given.X if layer is None else given.layers[layer]
        if not (is_sparse(values) or is_on_gpu(values) or isinstance(values, np.ndarray)):
            raise TypeError(f"the AnnData's matrix must be in memory, not {type(values).__name__}: see to_memory()")
        return Table(as_array(values).T, given.var_names, given.obs_names, given.n_obs)
    if layer is not None:
        raise ValueError("layer is for AnnData")
    if is_pandas(given, "DataFrame") or is_pandas(given, "Series"):
        own = given.to_frame() if is_pandas(given, "Series") else given
        return Table(own, own.columns, own.index, len(own))
    series = foreign_series(given)
    if (frame := foreign_frame(given) if series is None else series.to_frame()) is not None:
        return Table(frame, frame.columns, None, len(frame), frame.implementation)
    array = as_array(given)
    if array.ndim not in (1, 2):
        raise ValueError(f"{keyword} must have 1 or 2 dimensions, not {array.ndim}")
    if is_sparse(array):
        array = array.reshape(1, -1) if array.ndim == 1 else array
        array = array if array.format in ("csr", "csc") else array.tocsr()
    elif array.ndim == 1:
        array = array[None] if is_on_gpu(array) else Rows([array])
    return Table(array, range(array.shape[0]), None, array.shape[1])


def places_in(table: Table, other: Table, keyword: str) -> NDArray[np.intp]:
    """For each object its place in the other table, or -1: by index label if both have them, or else by position."""
    if table.index is None or other.index is None or table.index.equals(other.index):
        if table.objects != other.objects:
            raise ValueError(f"{keyword} has {other.objects} objects, and the data has {table.objects}")
        return np.arange(table.objects)
    for index in (table.index, other.index):
        if not index.is_unique:
            raise ValueError(
                f"the index label {index[index.duplicated()].tolist()[0]!r} is repeated, so the tables cannot be joined"
            )
    places: NDArray[np.intp] = other.index.get_indexer(table.index)
    if (shared := np.count_nonzero(places >= 0)) < 3:
        raise ValueError(
            f"too few objects: {shared} index labels are shared, of {table.objects} and {other.objects}. "
            f"They begin {list(table.index[:3])} and {list(other.index[:3])}"
        )
    return places


def join(table: Table, other: Table) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places in either table of the objects that they share."""
    places = places_in(table, other, "against")
    shared = np.flatnonzero(places >= 0)
    if len(shared) < max(table.objects, other.objects):
        warn(
            f"only {len(shared)} index labels are shared, of {table.objects} and {other.objects}; the rest are left out"
        )
    return shared, places[shared]
