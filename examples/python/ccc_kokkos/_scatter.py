"""Draws one pair's objects, so that they stay legible when they are many and tied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = 40
_CROWD = 20  # objects with one value, from which on they are spread out
_MOST_IN_A_LEGEND = 20


@dataclass
class Variable:
    name: str
    values: NDArray[np.float64]  # NaN is missing
    categories: Sequence[Any] | None = None  # if the values are codes
    cuts: Sequence[float] = ()  # the greatest value of each cluster but the last


def shortened(name: Any, most: int = 40) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _line_at(cut: float, values: NDArray[np.float64]) -> float:
    """Halfway to the next value, or at whichever of the two is finite."""
    ends = [end for end in (cut, values[values > cut].min()) if np.isfinite(end)]
    return float(sum(end / len(ends) for end in ends))


def _spread(variable: Variable, random: np.random.Generator) -> NDArray[np.float64]:
    """A crowded value takes up to a third of the way to its nearer neighbour."""
    shown = variable.values.copy()
    finite = np.isfinite(shown)
    levels, places, counts = np.unique(shown[finite], return_inverse=True, return_counts=True)
    if variable.categories is not None:
        shown += random.uniform(-0.25, 0.25, len(shown))
    elif len(levels) > 1:
        gaps = np.diff(levels)
        reach = np.minimum(np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]]) / 3 * (counts >= _CROWD)
        shown[finite] += reach[places] * random.uniform(-1, 1, len(places))
    return shown


def _label_axis(ax: Axes, side: int, variable: Variable) -> None:
    from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, ScalarFormatter

    axis = (ax.xaxis, ax.yaxis)[side]
    axis.set_label_text(shortened(variable.name), parse_math=False)
    values = variable.values[np.isfinite(variable.values)]
    if variable.categories is not None:
        step = -(-len(variable.categories) // 15)
        labels = [shortened(category, 18) for category in variable.categories][::step]
        is_tight = side == 0 and len(labels) * max(map(len, labels), default=0) > 24
        axis.set_ticks(range(0, len(variable.categories), step), labels, parse_math=False, rotation=90 * is_tight)
    elif len(values) >= _CROWD and values.min() >= 0 and (values == np.floor(values)).all():
        axis.set_major_locator(MaxNLocator(5, integer=True))
        if 20 * max(1, np.median(values)) < values.max() < 1e6:  # a few high counts would crush the rest
            (ax.set_xscale, ax.set_yscale)[side]("asinh")
            ticks = [0, 1, 3, 10, 30, 100] if values.max() < 300 else [0, *10 ** np.arange(1, 6)]
            axis.set_major_locator(FixedLocator(ticks))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(ScalarFormatter())


def _scatter_by_hue(ax: Axes, points: list[NDArray[np.float64]], hue: Variable, scatter: dict[str, Any]) -> None:
    """Text, and numbers with few values, are groups with a legend. Other numbers get a colour bar."""
    codes = np.unique(hue.values[~np.isnan(hue.values)])
    if hue.categories is None and len(codes) > 10:
        drawn = ax.scatter(points[0], points[1], c=hue.values, **scatter)
        ax.figure.colorbar(drawn, ax=ax).set_label(shortened(hue.name), parse_math=False)
        return
    groups = [
        (f"{code:g}" if hue.categories is None else hue.categories[int(code)], hue.values == code) for code in codes
    ]
    if np.isnan(hue.values).any():
        groups.append(("missing", np.isnan(hue.values)))
    handles = [ax.scatter(np.where(members, points[0], np.nan), points[1], **scatter) for _, members in groups]
    if len(groups) > _MOST_IN_A_LEGEND:
        return
    legend = ax.legend(
        handles,
        [""] * len(groups),
        title=" ",
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        frameon=False,
        fontsize="small",
        ncols=1 + len(groups) // 11,
        handletextpad=0,
    )
    # Afterwards, since a legend drops labels that begin with an underscore.
    for text, label in zip(
        [legend.get_title(), *legend.get_texts()], [hue.name, *(name for name, _ in groups)], strict=True
    ):
        text.set(text=shortened(label, 20), parse_math=False)
    for marker in legend.findobj(type(handles[0])):
        marker.set(alpha=1, sizes=[20])


def _crowding(ax: Axes, points: list[NDArray[np.float64]]) -> NDArray[np.int64]:
    """How many points share each one's square of a grid over the plot."""
    squares = np.zeros(len(points[0]), np.int64)
    for axis, values in zip((ax.xaxis, ax.yaxis), points, strict=True):
        shown = axis.get_transform().transform(np.where(np.isfinite(values), values, np.nan))
        ends = np.nanmin(shown, initial=np.inf), np.nanmax(shown, initial=-np.inf)
        edges = np.linspace(*ends, _GRID if ends[0] < ends[1] else 0)
        squares = squares * (_GRID + 1) + np.searchsorted(edges, shown)
    return np.bincount(squares)[squares]


def draw_pair(ax: Axes, x: Variable, y: Variable, hue: Variable | None, scatter: dict[str, Any]) -> None:
    complete = ~(np.isnan(x.values) | np.isnan(y.values))
    random = np.random.default_rng(0)
    points = []
    for side, (variable, draw_line) in enumerate(((x, ax.axvline), (y, ax.axhline))):
        points.append(np.where(complete, _spread(variable, random), np.nan))  # gaps stay, to line up with colours
        _label_axis(ax, side, variable)
        for cut in variable.cuts:
            draw_line(_line_at(cut, variable.values[complete]), color="tab:red", linewidth=1, linestyle="--")
    # Points shrink where they crowd, so that the few cells in which two rare genes meet still show.
    usual = {"s": np.clip(32 / _crowding(ax, points) ** 0.5, 0.5, 14), "alpha": 0.6, "linewidths": 0}
    scatter = {**usual, "rasterized": complete.sum() > 300, **scatter}
    if hue is None:
        ax.scatter(points[0], points[1], **scatter)
    else:
        _scatter_by_hue(ax, points, hue, scatter)
