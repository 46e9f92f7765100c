"""Tells other libraries' objects apart, without importing any library that the caller has not."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import narwhals as nw

_DLPACK_GPUS = (2, 10, 13)  # CUDA, ROCm, and CUDA's managed memory


def is_pandas(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def is_anndata(value: object) -> bool:
    anndata = sys.modules.get("anndata")
    return anndata is not None and isinstance(value, anndata.AnnData | anndata.Raw)


def check_writable(adata: Any) -> None:
    """Before the work, whose result goes into it."""
    if adata.isbacked and adata.is_view:
        raise ValueError("a view of a backed AnnData cannot hold results: give view.to_memory()")


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def is_on_gpu(value: Any) -> bool:
    is_array = hasattr(type(value), "__dlpack_device__") and hasattr(value, "ndim")
    return is_array and value.__dlpack_device__()[0] in _DLPACK_GPUS


def _through_narwhals(value: Any) -> Any:
    if isinstance(value, np.ndarray | list | tuple | range | str) or type(value).__module__.startswith("pandas"):
        return None
    import narwhals as nw

    if (arrow := sys.modules.get("pyarrow")) is not None and isinstance(value, arrow.RecordBatch):
        value = arrow.Table.from_batches([value])
    return nw.from_native(value, pass_through=True, allow_series=True)


def foreign_frame(value: Any) -> nw.DataFrame[Any] | None:
    """A data frame of any library but pandas. A lazy one is collected."""
    if (wrapped := _through_narwhals(value)) is None:
        return None
    import narwhals as nw

    return (
        wrapped.collect()
        if isinstance(wrapped, nw.LazyFrame)
        else wrapped
        if isinstance(wrapped, nw.DataFrame)
        else None
    )


def foreign_series(value: Any) -> nw.Series[Any] | None:
    if (wrapped := _through_narwhals(value)) is None:
        return None
    import narwhals as nw

    return wrapped if isinstance(wrapped, nw.Series) else None
