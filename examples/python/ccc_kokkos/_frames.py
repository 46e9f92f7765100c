"""Labelled results, in the kind of data frame that was given, or else in pandas's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._inquiry import as_text
from ._job import Job, provenance_of
from ._kinds import is_pandas
from ._options import PairOptions, StudyOptions, check_keywords, takes
from ._progress import Progress
from ._tables import names_at

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _foreign_frame(library: Any, columns: dict[str, Any], whole: list[str]) -> Any:
    """NaN would pass a test such as `> 0.5` there, so what is undefined is null."""
    import narwhals as nw

    arrays = {name: np.asarray(values) for name, values in columns.items()}
    frame = nw.from_dict(
        {name: own.tolist() if name == "shape" else own for name, own in arrays.items()}, backend=library
    )
    reals = [name for name, dtype in frame.schema.items() if dtype == nw.Float64]
    frame = frame.with_columns(nw.when(~nw.col(name).is_nan()).then(nw.col(name)).alias(name) for name in reals)
    return frame.with_columns(nw.col(name).cast(nw.Int64) for name in whole).to_native()


@takes(StudyOptions)
def matrix(frame: Any, against: Any = None, *, progress: Progress = False, **options: Unpack[StudyOptions]) -> Any:
    """Return the labelled matrix of coefficients, as DataFrame.corr does. The data are as for `pairs`."""
    check_keywords(options, StudyOptions)
    job = Job(frame, against, options)

    def work(study: _core.Study) -> Any:
        study.matrix(values := np.empty((study.size(False), study.size(True))))
        return values, job.names(study, False), job.names(study, True), provenance_of(study)

    values, x, y, provenance = job.run(work, progress)
    if job.x.library is not None:
        return _foreign_frame(job.x.library, dict(zip(map(str, y), values.T, strict=True)), [])
    import pandas as pd

    result = pd.DataFrame(values, index=x, columns=y, copy=False)
    result.attrs["ccc"] = provenance
    return result


@takes(PairOptions)
def pairs(frame: Any, against: Any = None, *, progress: Progress = False, **options: Unpack[PairOptions]) -> Any:
    """Return a row for each pair: x, y, ccc, n, k_x, k_y, and the columns that the keywords add.

    Data frames and AnnData have their features in columns. Arrays, sparse or not, have them in rows, numbered from 0.
    `against` is a second set, joined on the index, or names columns of the annotations. A selection never holds the
    matrix, and lists the pair with the most evidence first. Without one every pair is listed.

    `layer` is that of each AnnData. `annotations` is the table that names refer to: by default AnnData's `obs`, or the
    frame itself. `where` is a dict of names and values, and `by` and `units` may also be a Series, an array or a frame.
    """
    check_keywords(options, PairOptions)
    job = Job(frame, against, options)
    (x, y, numbers), names, provenance = job.run(
        lambda study: (study.rows(), [job.names(study, False), job.names(study, True)], provenance_of(study)), progress
    )
    flat = [own.to_flat_index() if is_pandas(own, "Index") else own for own in names]
    columns: dict[str, Any] = {"x": names_at(flat[0], x), "y": names_at(flat[1], y)}
    columns |= {name: as_text(values, labels) if labels else values for name, _, values, labels in numbers}
    whole = [name for name, is_whole, _, _ in numbers if is_whole]
    if job.x.library is not None:
        return _foreign_frame(job.x.library, columns, whole)
    import pandas as pd

    for name in whole:
        has_gaps = np.isnan(columns[name]).any()
        columns[name] = pd.array(columns[name], dtype="Int64") if has_gaps else columns[name].astype(np.int64)
    result = pd.DataFrame(columns, copy=False)
    result.attrs["ccc"] = provenance
    return result
