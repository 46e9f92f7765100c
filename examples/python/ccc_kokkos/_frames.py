"""Labelled results from DataFrames, whose features are in columns."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _runner
from ._arguments import K, Missing, check_missing, make_job, whole_number
from ._inputs import FeatureSet, as_features, is_pandas

if TYPE_CHECKING:
    import pandas as pd

_SELECTED = np.dtype(
    [
        (name, float if name in ("ccc", "p", "q") else np.int64)
        for name in ("x", "y", "ccc", "p", "q", "n", "k_x", "k_y")
    ]
)


def _as_frame(name: str, table: Any) -> pd.DataFrame:
    if not is_pandas(table, "DataFrame") and not is_pandas(table, "Series"):
        raise TypeError(f"{name} must be a pandas DataFrame or Series, not {type(table).__name__}; ccc() takes arrays")
    frame: pd.DataFrame = table.to_frame() if is_pandas(table, "Series") else table
    return frame


def join_on_index(frame: Any, other: Any) -> list[Any]:
    if frame.index.equals(other.index):
        return [frame, other]
    for index in (frame.index, other.index):
        if not index.is_unique:
            raise ValueError(
                f"the index label {index[index.duplicated()].tolist()[0]!r} is repeated, so the tables cannot be joined"
            )
    shared = frame.index[frame.index.isin(other.index)]
    report = f"{len(shared)} index labels are shared, of {len(frame)} and {len(other)}"
    if len(shared) < 3:
        raise ValueError(f"too few objects: {report}. They begin {list(frame.index[:3])} and {list(other.index[:3])}")
    if len(shared) < max(len(frame), len(other)):
        warnings.warn(f"only {report}; the rest are left out", stacklevel=4)
    return [frame.loc[shared], other.loc[shared]]


def _prepare(
    frame: Any, against: Any, missing: Missing
) -> tuple[FeatureSet, FeatureSet | None, pd.Index[Any], pd.Index[Any]]:
    frames = [_as_frame("frame", frame)]
    if against is not None:
        frames = join_on_index(frames[0], _as_frame("against", against))
    sets = [as_features(table) for table in frames]
    for table, features in zip(frames, sets, strict=True):
        check_missing(missing, features, list(table.columns), list(table.index))
    return sets[0], None if against is None else sets[1], frames[0].columns, frames[-1].columns


def matrix(
    frame: pd.DataFrame,
    against: pd.DataFrame | pd.Series[Any] | None = None,
    *,
    k: K = None,
    missing: Missing = "pairwise",
    progress: _runner.Progress = False,
) -> pd.DataFrame:
    """Return the labelled matrix of coefficients, as DataFrame.corr does. `against` is joined on the index."""
    x, y, rows, columns = _prepare(frame, against, missing)
    import pandas as pd

    job = make_job(x, y, k, None, 0)
    result = np.empty((len(rows), len(columns)))
    if y is not None:
        _runner.run(lambda control: _core.dense(control, job, result, None, None, None, None, None), progress)
    else:
        condensed, diagonal = np.empty(x.size * (x.size - 1) // 2), np.empty(x.size)
        _runner.run(lambda control: _core.dense(control, job, condensed, None, None, None, diagonal, None), progress)
        np.fill_diagonal(result, diagonal)
        for row, values in enumerate(np.split(condensed, np.cumsum(np.arange(x.size - 1, 1, -1)))[: x.size - 1]):
            result[row, row + 1 :] = result[row + 1 :, row] = values
    return pd.DataFrame(result, index=rows, columns=columns, copy=False)


def pairs(
    frame: pd.DataFrame,
    against: pd.DataFrame | pd.Series[Any] | None = None,
    *,
    top: int | None = None,
    min: float | None = None,
    neighbors: int | None = None,
    permutations: int | None = None,
    fdr: float | None = None,
    seed: int = 0,
    k: K = None,
    missing: Missing = "pairwise",
    progress: _runner.Progress = False,
) -> pd.DataFrame:
    """Return a row for each pair: x, y, ccc, n, k_x, k_y, and with `permutations` also p and q.

    `min`, `fdr`, `neighbors` and `top` select in that order, without ever holding the matrix, and the strongest pair
    then comes first. Without them every pair is listed. `against` is joined on the index.
    """
    x, y, x_names, y_names = _prepare(frame, against, missing)
    import pandas as pd

    job = make_job(x, y, k, permutations, seed)
    table: Any
    if any(criterion is not None for criterion in (top, min, neighbors, fdr)):
        criteria = (
            None if min is None else float(min),
            None if fdr is None else float(fdr),
            None if neighbors is None else whole_number("neighbors", neighbors, 1),
            None if top is None else whole_number("top", top, 1),
        )
        table = np.frombuffer(_runner.run(lambda control: _core.select(control, job, *criteria), progress), _SELECTED)
    else:
        first, second = np.triu_indices(x.size, 1) if y is None else np.indices((x.size, y.size)).reshape(2, -1)
        values, details = np.empty(len(first)), np.empty((len(first), 3), np.int32)
        p, q = (None, None) if permutations is None else np.empty((2, len(first)))
        _runner.run(lambda control: _core.dense(control, job, values, p, q, details, None, None), progress)
        n, k_x, k_y = details.T.astype(np.int64)
        table = {"x": first, "y": second, "ccc": values, "n": n, "k_x": k_x, "k_y": k_y, "p": p, "q": q}
    numbers = ["ccc", "n", "k_x", "k_y"] + ([] if permutations is None else ["p", "q"])
    names = {"x": x_names.to_flat_index()[table["x"]], "y": y_names.to_flat_index()[table["y"]]}
    return pd.DataFrame(names | {name: table[name] for name in numbers})
