"""Labelled results, in the kind of data frame that was given, or else in pandas's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runner
from ._arguments import Permutations, as_list, whole_number
from ._kinds import is_pandas
from ._progress import Progress
from ._study import Study, StudyOptions, prepare
from ._tables import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def matrix(frame: Any, against: Any = None, *, progress: Progress = False, **options: Unpack[StudyOptions]) -> Any:
    """Return the labelled matrix of coefficients, as DataFrame.corr does. The keywords are those of `pairs`."""
    study = prepare(frame, against, options)
    result = np.empty((len(study.x.names), len(study.y.names)))
    _runner.run(lambda control: _core.matrix(control, study.job, result), progress)
    if study.x.library is not None:
        import narwhals as nw

        return nw.from_numpy(result, [str(name) for name in study.y.names], backend=study.x.library).to_native()
    import pandas as pd

    return pd.DataFrame(result, index=study.x.names, columns=study.y.names, copy=False)


def _self_pairs(study: Study) -> list[tuple[int, int]]:
    x, y = list(study.x.names), list(study.y.names)
    if study.job.y is None:
        raise ValueError("skip_self needs against or against_features: no feature meets itself without them")
    if x == y:
        return [(place, place) for place in range(len(x))]
    places: dict[Any, list[int]] = {}
    for place, name in enumerate(y):
        places.setdefault(name, []).append(place)
    return [(place, other) for place, name in enumerate(x) for other in places.get(name, [])]


def _names_at(table: Table, places: NDArray[np.int32]) -> Any:
    return table.names.to_flat_index()[places] if is_pandas(table.names, "Index") else np.asarray(table.names)[places]


def _as_frame(library: Any, columns: dict[str, Any], whole: list[str]) -> Any:
    """Whole numbers are int64, and nullable if any is missing."""
    gapped = [name for name in whole if np.isnan(columns[name]).any()]
    columns |= {name: columns[name].astype(np.int64) for name in whole if name not in gapped}
    if library is not None:
        import narwhals as nw

        frame = nw.from_dict({name: np.asarray(values) for name, values in columns.items()}, backend=library)
        return frame.with_columns(nw.col(name).fill_nan(None).cast(nw.Int64) for name in gapped).to_native()
    import pandas as pd

    return pd.DataFrame(columns | {name: pd.array(columns[name], dtype="Int64") for name in gapped}, copy=False)


def select(study: Study, top: int | None, neighbors: int | None, **bounds: float | None) -> None:
    study.job.top = None if top is None else whole_number("top", top, 1)
    study.job.neighbors = None if neighbors is None else whole_number("neighbors", neighbors, 1)
    study.job.bounds = {name: float(bound) for name, bound in bounds.items() if bound is not None}
    study.job.check_values_are_kept()


def pairs(
    frame: Any,
    against: Any = None,
    *,
    top: int | None = None,
    min: float | None = None,
    max: float | None = None,
    neighbors: int | None = None,
    min_pearson: float | None = None,
    max_pearson: float | None = None,
    min_spearman: float | None = None,
    max_spearman: float | None = None,
    skip_self: bool = False,
    fdr: float | None = None,
    permutations: Permutations = None,
    seed: int = 0,
    exceedances: int = 15,
    max_permutations: int = 10**6,
    correlations: str | Iterable[str] = (),
    ranks: bool = False,
    progress: Progress = False,
    **options: Unpack[StudyOptions],
) -> Any:
    """Return a row for each pair: x, y, ccc, n, k_x, k_y, and the columns that the keywords add.

    Data frames and AnnData have their features in columns. Arrays, sparse or not, have them in rows, numbered from 0.
    `against` is a second set, joined on the index, or names columns of the annotations. The bounds, `fdr`, `min`,
    `neighbors` and `top` select in that order, without ever holding the matrix, and the strongest pair then comes
    first. Without them every pair is listed. `fdr` alone draws as many permutations as it takes.

    Further keywords: `k`, `missing`, `layer`, `against_features`, `min_objects`, `min_nonzero` (a count, or "10%"),
    `by` (a Series, array or frame, or names of columns), `by_total`, `bins`, `combine`, `where` (a dict of names and
    values), and `annotations`, the table that names refer to: by default AnnData's `obs`, or the frame itself.
    """
    study = prepare(frame, against, options)
    job, kinds = study.job, set(as_list(correlations))
    if unknown := kinds - {"pearson", "spearman"}:
        raise ValueError(f"correlations takes 'pearson' and 'spearman', not {unknown.pop()!r}")
    job.with_pearson, job.with_spearman, job.with_ranks = "pearson" in kinds, "spearman" in kinds, bool(ranks)
    job.self_pairs = _self_pairs(study) if skip_self else []
    job.draw(permutations, seed, exceedances, max_permutations)
    linear = {
        "min_pearson": min_pearson,
        "max_pearson": max_pearson,
        "min_spearman": min_spearman,
        "max_spearman": max_spearman,
    }
    select(study, top, neighbors, min=min, max=max, fdr=fdr, **linear)
    x, y, numbers = _runner.run(lambda control: _core.rows(control, job), progress)

    columns = {"x": _names_at(study.x, x), "y": _names_at(study.y, y)} | {name: values for name, _, values in numbers}
    if not (job.by or job.by_total):
        for name in ("k_x", "k_y"):
            np.nan_to_num(columns[name], copy=False)  # 0 beside an undefined coefficient
    return _as_frame(study.x.library, columns, [name for name, is_whole, _ in numbers if is_whole])
