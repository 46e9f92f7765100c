"""A scatter plot of one pair, with the cuts behind its coefficient."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._columns import Column, as_array, as_column
from ._kinds import is_anndata, is_on_gpu, is_pandas, is_sparse
from ._options import K, as_word, cluster_counts
from ._tables import matrix_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _coordinates(column: Column) -> NDArray[np.float64]:
    values = column.values.astype(np.float64)
    if column.ranked is not None:
        present = ~np.isnan(values)
        values[present] = np.array(column.ranked, dtype=np.float64)[values[present].astype(np.intp)]
    if len(np.unique(values)) < len(np.unique(column.values)):
        raise ValueError("some values are too close to be told apart in a plot: subtract an offset from them")
    return values


def _line_at(cut: float, values: NDArray[np.float64]) -> float:
    """Halfway to the next value, or at whichever of the two is finite."""
    ends = [end for end in (cut, values[values > cut].min()) if np.isfinite(end)]
    return float(sum(end / len(ends) for end in ends))


def _in_order_of(index: Any, keyword: str, value: Any) -> Any:
    if not is_pandas(value, "Series"):
        return value
    if len(absent := index[~index.isin(value.index)]) > 0:
        raise ValueError(f"the Series for {keyword} lacks the index label {absent.tolist()[0]!r}")
    return value.reindex(index)


def _as_series(given: Any) -> Any:
    if not is_anndata(given):
        return given
    if given.n_vars != 1:
        raise ValueError(f"an AnnData to plot must have 1 variable, as adata[:, name] has, not {given.n_vars}")
    import pandas as pd

    return pd.Series(_as_vector(matrix_of(given, None)).ravel(), given.obs_names, name=given.var_names[0])


def _as_vector(values: Any) -> Any:
    if is_sparse(values) and (values.ndim == 1 or 1 in values.shape):
        return values.toarray().ravel()
    return np.array(values.tolist()) if is_on_gpu(values) else as_array(values)


def _scatter_by_hue(ax: Axes, points: list[NDArray[np.float64]], hue: Any, scatter: dict[str, Any]) -> None:
    """Text, and numbers with few values, are groups with a legend. Other numbers get a colour bar."""
    values = _as_vector(hue)
    if values.ndim != 1 or len(values) != len(points[0]):
        raise ValueError(f"hue must have one value for each of the {len(points[0])} objects")
    column, title = as_column(values), str(getattr(hue, "name", None) or "")
    present = column.values[~np.isnan(column.values)]
    if column.categories is None and len(np.unique(present)) > 10:
        ax.figure.colorbar(ax.scatter(points[0], points[1], c=_coordinates(column), **scatter), ax=ax).set_label(
            title, parse_math=False
        )
        return
    groups = [
        (str(code if column.categories is None else column.categories[int(code)]), column.values == code)
        for code in np.unique(present)
    ]
    if len(present) < len(values):
        groups.append(("missing", np.isnan(column.values)))
    drawn = [ax.scatter(np.where(members, points[0], np.nan), points[1], **scatter) for _, members in groups]
    legend = ax.legend(drawn, [""] * len(groups), title=title)
    for text, label in zip(
        [legend.get_title(), *legend.get_texts()], [title, *(label for label, _ in groups)], strict=True
    ):
        text.set(text=label, parse_math=False)  # afterwards, since a legend drops labels that begin with an underscore


def plot_pair(x: Any, y: Any, *, hue: Any = None, k: K = None, ax: Axes | None = None, **scatter: Any) -> Axes:
    """Draw x against y with the winning cut lines, coloured by `hue`. Two Series are joined on their index.

    Further keywords go to Axes.scatter. A Series among them, or for `hue`, follows the index too.
    """
    x, y = _as_series(x), _as_series(y)
    if is_pandas(x, "Series") and is_pandas(y, "Series") and not x.index.equals(y.index):
        ids = [[as_word(label) for label in side.index] for side in (x, y)]
        in_x, in_y = _runner.run(lambda control: _core.join(control, ids[0], ids[1]))
        x, y = x.iloc[in_x], y.iloc[in_y]
    if is_pandas(x, "Series"):
        scatter = {keyword: _in_order_of(x.index, keyword, value) for keyword, value in scatter.items()}
        hue = _in_order_of(x.index, "hue", hue)
    arrays = [_as_vector(x), _as_vector(y)]
    if any(array.ndim != 1 for array in arrays):
        raise ValueError("x and y must each have 1 dimension")
    columns = [as_column(array) for array in arrays]
    values = [_coordinates(column) for column in columns]
    categorical = [axis for axis, column in enumerate(columns) if column.categories is not None]
    counts = cluster_counts(k)
    coefficient, k_x, k_y, *cuts = _runner.run(
        lambda _: _core.explain(values[0].tolist(), values[1].tolist(), categorical, counts)
    )

    if ax is None:
        try:
            import matplotlib.pyplot as plt
        except ImportError as error:
            raise ImportError("plot_pair needs matplotlib: pip install matplotlib") from error
        ax = plt.gca()
    complete = ~(np.isnan(values[0]) | np.isnan(values[1]))
    shown = [np.where(complete, side, np.nan) for side in values]  # gaps stay, to line up with colours and sizes
    jitter = np.random.default_rng(0)
    for side, (axis, draw_line) in enumerate(((ax.xaxis, ax.axvline), (ax.yaxis, ax.axhline))):
        if (categories := columns[side].categories) is not None:
            axis.set_ticks(range(len(categories)), [str(category) for category in categories], parse_math=False)
            shown[side] += jitter.uniform(-0.25, 0.25, len(shown[side]))
        for cut in cuts[side]:
            draw_line(_line_at(cut, shown[side]), color="tab:red", linewidth=1, linestyle="--")
        name = getattr((x, y)[side], "name", None)
        axis.set_label_text("xy"[side] if name is None else str(name), parse_math=False)
    scatter = {"s": 16, "alpha": 0.7, **scatter}
    if hue is None:
        ax.scatter(shown[0], shown[1], **scatter)
    else:
        _scatter_by_hue(ax, shown, hue, scatter)
    ax.set_title("CCC is undefined" if np.isnan(coefficient) else f"CCC = {coefficient:.3f} at k = {k_x} and {k_y}")
    return ax
