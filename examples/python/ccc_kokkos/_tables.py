"""Any kind of input as named features of named objects."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._columns import Reading, Rows, as_array
from ._features import FeatureSet, as_features
from ._kinds import foreign_frame, foreign_series, is_anndata, is_on_gpu, is_pandas, is_sparse
from ._options import as_word

_MOST_NAMED = 4096  # categories of a feature, for the names of its shapes


@dataclass
class EngineTable:
    """src/module.cpp reads these fields by name."""

    title: str
    features: FeatureSet
    names: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    categories: dict[int, list[str]] = field(default_factory=dict)


@dataclass
class Table:
    title: str
    data: Any  # as as_features takes it
    names: Any  # of the features: a pandas Index, a list or a range
    index: Any  # a pandas Index, or None where objects go by position
    objects: int
    library: Any = None  # of a data frame that is not pandas's
    var: Any = None  # a pandas DataFrame that describes the features

    def for_engine(self, reading: Reading, labelled: set[str], has_ids: bool, has_aliases: bool = False) -> EngineTable:
        """Ids, categories and aliases are text, which is slow to make, so they go along only where they are used."""
        names = [] if isinstance(self.names, range) else [as_word(name) for name in self.names]
        labels = {place for place, name in enumerate(names) if name in labelled}
        table = EngineTable(self.title, as_features(self.data, reading, labels), names)
        if has_ids:
            table.ids = [] if self.index is None else [as_word(label) for label in self.index]
        table.categories = {
            place: list(map(as_word, own))
            for place, own in table.features.labels.items()
            if has_ids or len(own) <= _MOST_NAMED
        }
        if self.var is not None:
            table.aliases = {
                str(title): [name if isinstance(name, str) else "" for name in column]
                for title, column in self.var.items()
                if column.dtype.kind in "OU" and (has_aliases or str(title).startswith("feature_type"))
            }
        return table


def layers_of(adata: Any) -> list[str]:
    return [*getattr(adata, "layers", {}), *(["raw"] if getattr(adata, "raw", None) is not None else [])]


def _from_anndata(title: str, adata: Any, layer: str | None) -> Table:
    """A backed matrix is read into memory."""
    if layer in getattr(adata, "layers", {}):
        values = adata.layers[layer]
    elif layer in layers_of(adata):
        return _from_anndata(title, adata.raw, None)
    elif layer not in (None, "X"):
        raise ValueError(f"layer is {layer!r}, but there are only {layers_of(adata)}")
    elif (values := adata.X) is None:
        raise ValueError(f"the AnnData has no X: give one of {layers_of(adata)} as layer")
    values = as_array(values.to_memory() if hasattr(values, "to_memory") else values)
    return Table(title, values.T, adata.var_names, adata.obs_names, adata.n_obs, var=adata.var)


def as_table(title: str, given: Any, layer: str | None = None) -> Table:
    """Frames and AnnData have their features in columns, and arrays in rows."""
    if is_anndata(given):
        return _from_anndata(title, given, layer)
    if layer is not None:
        raise ValueError("layer is for AnnData")
    if is_pandas(given, "DataFrame") or is_pandas(given, "Series"):
        own = given.to_frame() if is_pandas(given, "Series") else given
        return Table(title, own, own.columns, own.index, len(own))
    series = foreign_series(given)
    if (frame := foreign_frame(given) if series is None else series.to_frame()) is not None:
        return Table(title, frame, frame.columns, None, len(frame), frame.implementation)
    array = as_array(given)
    if array.ndim not in (1, 2):
        raise ValueError(f"{title} must have 1 or 2 dimensions, not {array.ndim}")
    if array.ndim == 1:
        array = array.reshape(1, -1) if is_sparse(array) else array[None] if is_on_gpu(array) else Rows([array])
    return Table(title, array, range(array.shape[0]), None, array.shape[1])


def names_at(names: Any, places: Any) -> Any:
    return names[places] if is_pandas(names, "Index") else np.asarray(names)[places]
