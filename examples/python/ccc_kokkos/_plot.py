"""A scatter plot of one pair, with the cuts behind its coefficient."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._columns import Column, as_array, as_column
from ._features import from_columns
from ._inquiry import Inquiry, Picture, rows_of
from ._job import Job, provenance_of
from ._kinds import is_anndata, is_on_gpu, is_pandas, is_sparse
from ._options import K, StudyOptions, as_given, as_word, cluster_counts
from ._scatter import Variable, draw_pair, shortened
from ._tables import EngineTable, as_table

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

    return pd.Series(_as_vector(as_table("the data", given).data).ravel(), given.obs_names, name=given.var_names[0])


def _as_vector(values: Any) -> Any:
    if is_sparse(values) and (values.ndim == 1 or 1 in values.shape):
        return values.toarray().ravel()
    return np.array(values.tolist()) if is_on_gpu(values) else as_array(values)


def _variable(given: Any, usual_name: str) -> Variable:
    if (array := _as_vector(given)).ndim != 1:
        raise ValueError(f"{usual_name or 'hue'} must have 1 dimension")
    name = getattr(given, "name", None)
    column = as_column(array)
    return Variable(usual_name if name is None else str(name), _coordinates(column), column.categories)


def _plain_picture(x: Any, y: Any, k: K) -> Picture:
    sides = [_variable(x, "x"), _variable(y, "y")]
    categorical = [axis for axis, side in enumerate(sides) if side.categories is not None]
    counts = cluster_counts(k)
    coefficient, k_x, k_y, sides[0].cuts, sides[1].cuts = _runner.run(
        lambda _: _core.explain(sides[0].values.tolist(), sides[1].values.tolist(), categorical, counts)
    )
    columns = from_columns([Column(side.values, side.categories) for side in sides], len(sides[0].values))
    names = {place: list(map(as_word, own)) for place, own in columns.labels.items()}
    tables, given = {"x": EngineTable("the pair", columns, categories=names)}, as_given({"k": k, "correlations": "p"})
    rows = _runner.run(lambda control: rows_of(_core.Study(control, tables, given, False)))
    row = {name: values[0] for name, values in rows.items()}
    return Picture(sides[0], sides[1], row | {"ccc": coefficient, "k_x": k_x, "k_y": k_y})


def _picture_in(data: Any, x: Any, y: Any, options: dict[str, Any]) -> tuple[Picture, Variable | None, list[int], str]:
    """With the first categorical covariate, the objects that are used, and what was adjusted for."""
    job = Job(data, None, {**options, "pairs": [(x, y)], "top": 1}, names_all=True)

    def work(study: _core.Study) -> tuple[Picture, Variable | None, list[int], str]:
        inquiry = Inquiry(job, study)
        has_shapes = job.given.keys().isdisjoint(("combine", "bins"))
        rows, provenance = inquiry.ask({} if has_shapes else {"correlations": None}), provenance_of(study)
        if len(rows["x"]) != 1:
            raise ValueError(f"{x!r} and {y!r} must name one pair, not {len(rows['x'])}")
        how = provenance["adjustment"]
        phrases = {"grouped_by": f"{options.get('combine') or 'mean'} by", "covariates": "adjusted for"}
        said = [
            f"{phrase} {', '.join(own.split(' (')[0] for own in how[key])}"
            for key, phrase in phrases.items()
            if key in how
        ]
        return (
            inquiry.pictures(rows)[0],
            inquiry.first_categories(),
            study.objects(),
            ", ".join(said),
        )

    return job.run(work, False)


def _as_frame(x: Any, y: Any) -> Any:
    import pandas as pd

    names = [str(getattr(side, "name", None) or usual) for side, usual in ((x, "x"), (y, "y"))]
    columns = [side.array if is_pandas(side, "Series") else _as_vector(side) for side in (x, y)]
    labels = [names[0], names[1] + " " * (names[0] == names[1])]
    return pd.DataFrame(dict(zip(labels, columns, strict=True)), x.index if is_pandas(x, "Series") else None)


def _title(row: dict[str, Any], adjustment: str) -> str:
    if np.isnan(row["ccc"]):
        return "CCC is undefined"
    title = f"CCC = {row['ccc']:.3f}" + (
        "" if np.isnan(row["k_x"]) else f" at k = {row['k_x']:.0f} and {row['k_y']:.0f}"
    )
    shape = f"{shortened(row['shape'], 18)}, trend {row['trend']:.2f}, p = {row['p']:.2g}" if row.get("shape") else ""
    return "\n".join(filter(None, (title, shape, shortened(adjustment))))


def _own_axes() -> Axes:
    try:
        import matplotlib.pyplot as plt
    except ImportError as error:
        raise ImportError("plot_pair needs matplotlib: pip install matplotlib") from error
    return plt.gca()


def plot_pair(
    x: Any,
    y: Any,
    *,
    data: Any = None,
    by: Any = None,
    hue: Any = None,
    k: K = None,
    ax: Axes | None = None,
    **keywords: Any,
) -> Axes:
    """Draw x against y with the winning cut lines, coloured by `hue`, under the shape and trend.

    With `by`, the coefficient is adjusted as in `pairs`, and the first categorical covariate is the hue by default.
    With `data`, x and y name two of its features, keywords such as `layer` and `where` apply, and the coefficient is
    that of a list from `pairs`: counts are adjusted for depth. By the method of ranks, the residuals are drawn.

    Further keywords go to Axes.scatter. Series, among those too, are joined on their index.
    """
    if data is None and (isinstance(x, str) or isinstance(y, str)):
        raise TypeError("to plot features by name, give their table as data=")
    annotations = getattr(x if data is None else data, "obs", None)
    options = {"by": by, "k": k, "annotations": annotations if data is None else None}
    if data is not None or by is not None:
        options |= {
            name: keywords.pop(name) for name in StudyOptions.__annotations__ if name in keywords and name != "label"
        }
    if isinstance(hue, str):
        hue = next(own for own in (options["annotations"], annotations, data) if own is not None)[hue]
    x, y = _as_series(x), _as_series(y)
    if is_pandas(x, "Series") and is_pandas(y, "Series") and not x.index.equals(y.index):
        ids = [[as_word(label) for label in side.index] for side in (x, y)]
        in_x, in_y = _runner.run(lambda control: _core.join(control, ids[0], ids[1]))
        x, y = x.iloc[in_x], y.iloc[in_y]
    if data is None and by is not None:
        x, y = (data := _as_frame(x, y)).columns
    indexed = x if data is None else data.obs if is_anndata(data) else data
    if is_pandas(indexed, "Series") or is_pandas(indexed, "DataFrame"):
        keywords = {keyword: _in_order_of(indexed.index, keyword, value) for keyword, value in keywords.items()}
        hue = _in_order_of(indexed.index, "hue", hue)
    colours = None if hue is None else _variable(hue, "")
    if data is None:
        picture, adjustment = _plain_picture(x, y, k), ""
    else:
        picture, covariate, objects, adjustment = _picture_in(data, x, y, options)
        if colours is not None and len(colours.values) > objects[-1]:
            colours.values = colours.values[objects]
        colours = colours or (None if keywords.keys() & {"c", "color"} else covariate)
    if colours is not None and len(colours.values) != len(picture.x.values):
        raise ValueError(f"hue must have one value for each of the {len(picture.x.values)} objects")

    ax = ax or _own_axes()
    draw_pair(ax, picture.x, picture.y, colours, keywords)
    ax.set_title(_title(picture.row, adjustment), fontsize="medium", parse_math=False)
    if (figure := ax.get_figure()) is not None and len(figure.axes) == 1 and figure.figure.get_layout_engine() is None:
        figure.figure.set_layout_engine("constrained")  # which makes room for the labels and the legend
    return ax
