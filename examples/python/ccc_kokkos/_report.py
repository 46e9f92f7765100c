"""One self-contained page about a job, for a scientist to read and pass on."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from . import _core
from ._findings import Findings, complete
from ._inquiry import SELECTIONS, Inquiry, rows_at, rows_of
from ._job import Job, provenance_of
from ._options import PairOptions, as_list, check_keywords, takes
from ._page import page
from ._progress import Progress
from ._results import as_result, as_rows, has_two_sets, names_in

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_LISTED = 100_000


def _of_data(data: Any, against: Any, options: dict[str, Any], progress: Progress) -> str:
    if options.keys().isdisjoint(SELECTIONS):
        options["fdr"] = 0.05
    if "neighbors" not in options:
        options.setdefault("top", _MOST_LISTED)
    options["correlations"] = ["p", *as_list(options.get("correlations", []))]
    job = Job(data, against, options, names_all=True)

    def work(study: _core.Study) -> Findings:
        rows, inquiry = rows_of(study), Inquiry(job, study)
        return complete(Findings(provenance_of(study), inquiry.names, rows), inquiry, False)

    return page(job.run(work, progress), job.messages)


def _of_result(result: dict[str, Any], provenance: Any, job: Job | None, progress: Progress) -> str:
    if provenance is None or "q" not in result:
        raise ValueError("a report needs the pandas frame that pairs() gives with an fdr, and its attrs")
    if job is None:
        sides = ("x", "y") if has_two_sets(provenance) else ("xy", "xy")
        names = [[str(name) for name in names_in(result, side)] for side in sides]
        return page(complete(Findings(provenance, names, as_rows(result, names)), None, True), ())

    def work(study: _core.Study) -> Findings:
        inquiry = Inquiry(job, study)
        inquiry.ask({}, rows_at(as_rows(result, inquiry.names), slice(1)))
        own = provenance_of(study)
        if own["used"]["objects"] != provenance["used"]["objects"] or own["adjustment"] != provenance["adjustment"]:
            raise ValueError("the list is not of this source: give the report the keywords that pairs() had")
        return complete(Findings(provenance, inquiry.names, as_rows(result, inquiry.names)), inquiry, True)

    return page(job.run(work, progress), job.messages)


@takes(PairOptions)
def report(
    data: Any,
    path: str | os.PathLike[str],
    against: Any = None,
    *,
    source: Any = None,
    progress: Progress = False,
    **options: Unpack[PairOptions],
) -> None:
    """Write an HTML page with the methods, checks, shapes and modules of a job. The keywords are those of `pairs`.

    Without a selection it has `fdr=0.05`. Without `top` or `neighbors` it lists up to 100,000 pairs. `data` may be a
    result of `pairs`, which is then not computed again. Its pictures need the data as `source`, with the same keywords.
    """
    check_keywords(options, PairOptions)
    if find_spec("matplotlib") is None:
        raise ImportError("a report needs matplotlib: pip install matplotlib")
    if not (path := Path(path).resolve()).parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent} to write the report in")
    asked: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if (result := as_result(data)) is None:
        if source is not None:
            raise TypeError("source is for a result of pairs(), and the first argument is none")
        html = _of_data(data, against, asked, progress)
    elif source is None and (asked or against is not None):
        raise TypeError("a list of pairs is taken as it is: keywords only say how to read its source")
    else:
        job = None if source is None else Job(source, against, asked | {"correlations": "p"}, names_all=True)
        html = _of_result(result, getattr(data, "attrs", {}).get("ccc"), job, progress)
    with TemporaryDirectory(dir=path.parent) as folder:  # so that a failed write leaves the old page
        (draft := Path(folder, path.name)).write_text(html, "utf-8", "replace")
        draft.replace(path)
