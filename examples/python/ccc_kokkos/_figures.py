"""A report's figures, as SVG to put into its page."""

from __future__ import annotations

import io
import warnings

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ._findings import Modules
from ._inquiry import Picture, Rows
from ._scatter import Variable, draw_pair


def _figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def _svg(figure: Figure) -> str:
    """Text stays text, and the browser finds a font for it."""
    out = io.StringIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "ccc", "svg.image_inline": True}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(out, format="svg", dpi=130, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return out.getvalue()[out.getvalue().index("<svg") :]


def quantiles(p_values: NDArray[np.float64]) -> str:
    """Of ascending p-values."""
    ax = (figure := _figure(4.6, 3.8)).subplots()
    ranks = np.unique(np.geomspace(1, len(p_values), 300).astype(int))
    expected, seen = -np.log10((ranks - 0.5) / len(p_values)), -np.log10(np.maximum(p_values[ranks - 1], 1e-300))
    top = 3 * expected[0]
    ax.plot([0, expected[0]], [0, expected[0]], color="0.55", linewidth=1, label="chance")
    ax.plot(expected[seen <= top], seen[seen <= top], ".", markersize=4, label="these pairs")
    if (seen > top).any():
        ax.plot(
            expected[seen > top], np.full((seen > top).sum(), top), "^", color="C0", markersize=4, label="higher still"
        )
    ax.set(xlabel="Evidence expected by chance, -log10 p", ylabel="Evidence seen")
    ax.legend(loc="upper left", frameon=False)
    return _svg(figure)


def against_trend(points: Rows) -> str:
    ax = (figure := _figure(4.6, 3.8)).subplots()
    marked = points["is_non_linear"]
    for own, colour, label in ((~marked, "0.6", "with a trend"), (marked, "tab:red", "non-linear")):
        ax.scatter(
            points["trend"][own],
            points["ccc"][own],
            9,
            colour,
            linewidths=0,
            alpha=0.7,
            label=label,
            rasterized=True,
        )
    ax.set(xlabel="Trend", ylabel="CCC", xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1], ylim=(0, None))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, handletextpad=0, markerscale=2)
    return _svg(figure)


def pair(picture: Picture, hue: Variable | None) -> str:
    ax = (figure := _figure(3.3 if hue is None else 4.4, 2.9)).subplots()
    draw_pair(ax, picture.x, picture.y, hue, {})
    return _svg(figure)


def heat_map(modules: Modules) -> str:
    ax = (figure := _figure(5.2, 4.3)).subplots()
    image = ax.imshow(
        modules.matrix, cmap="Blues", vmin=0, vmax=np.nanquantile(modules.matrix, 0.99), interpolation="none"
    )
    figure.colorbar(image, label="CCC", extend="max")
    ends = np.cumsum(modules.shown) - 0.5
    for axis, draw_line in ((ax.xaxis, ax.axvline), (ax.yaxis, ax.axhline)):
        axis.set_ticks(ends - np.array(modules.shown) / 2, [str(1 + i) for i in range(len(ends))], fontsize="small")
        axis.set_label_text("Module")
        for end in ends[:-1]:
            draw_line(end, color="0.7", linewidth=0.5)
    return _svg(figure)
