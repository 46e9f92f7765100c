"""One self-contained page about a job, for a scientist to read and pass on."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._findings import Findings, Modules, gather
from ._inquiry import SELECTIONS, Picture
from ._job import Job
from ._methods import CITATION, methods
from ._options import PairOptions, as_list, check_keywords, takes
from ._progress import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_LISTED = 100_000
_ROWS_SHOWN = 20
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2733; max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.7rem; margin-bottom: 0 } h2 { font-size: 1.2rem; margin-top: 2rem; border-bottom: 1px solid #d5dbe1 }
p, figcaption, li, td { overflow-wrap: anywhere } figcaption, .aside { color: #55626f; font-size: .9rem }
.grid { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)) }
.gallery { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr)) }
figure { margin: 0 } svg { width: 100%; max-width: 32rem; height: auto } .scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: left; vertical-align: top } tr:nth-child(even) { background: #f2f5f7 }
th, td.number { white-space: nowrap }
"""


def _number(value: float) -> str:
    return "" if np.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    def cell(value: Any) -> str:
        return f"<td>{escape(value)}</td>" if isinstance(value, str) else f'<td class="number">{_number(value)}</td>'

    lines = ["".join(f"<th>{escape(name)}</th>" for name in header), *("".join(map(cell, row)) for row in rows)]
    return f'<div class="scroll"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _figure(svg: str, caption: str) -> str:
    return f"<figure>{svg}<figcaption>{escape(caption)}</figcaption></figure>"


def _gallery(pictures: Sequence[Picture], found: Findings) -> str:
    from ._figures import pair

    def caption(row: dict[str, float]) -> str:
        shown = [name for name in row if name in ("ccc", "spearman", "q") or name.startswith("ccc:")][:6]
        values = ", ".join(f"{name} {_number(row[name])}" for name in shown if not np.isnan(row[name]))
        return f"{found.names[0][int(row['x'])]} and {found.names[1][int(row['y'])]}: {values}"

    return f'<div class="gallery">{"".join(_figure(pair(own, found.hue), caption(own.row)) for own in pictures)}</div>'


def _headline(found: Findings) -> str:
    options, tests = found.provenance["options"], found.provenance["used"]["pairs"]
    level = options.get("fdr", 0.05)
    passing = int((found.rows["q"] <= level).sum())
    is_capped = passing == options.get("top") and passing < tests
    verb = "differ between the groups" if "shuffles" in found.provenance["adjustment"] else "are dependent"
    count = f"{'At least ' * is_capped}{passing:,} of {tests:,} pairs"
    return f"{count} {verb}, at a false discovery rate of {100 * level:g}%."


def _checks(found: Findings) -> Iterator[str]:
    from ._figures import against_spearman, quantiles

    if len(found.sampled_p) > 0:
        yield (
            "<section><h2>Is something confounding?</h2>"
            + _figure(
                quantiles(found.sampled_p),
                f"A Q-Q plot of {len(found.sampled_p):,} pairs, taken without regard to their values, of which "
                f"{(found.sampled_p <= 0.05).mean():.1%} have p ≤ 0.05. Chance gives up to 5%. Real findings bend "
                "the curve up at the right. If it lies above the line from the start, most features share something, "
                "such as a batch or a cell type: adjust for it, unless it is what you study. "
                "Rare features lie under the line.",
            )
            + "</section>"
        )
    if found.points and not np.isnan(found.points["spearman"]).all():
        yield (
            "<section><h2>CCC against Spearman's correlation</h2>"
            + _figure(
                against_spearman(found.points),
                f"{len(found.points['x']):,} of the listed pairs: the strongest, an even sample, and the strongest "
                "with a weak correlation. A pair is marked if it passes, while the normal test of its Spearman's "
                "correlation would not at the same threshold. "
                "Pairs that only a correlation finds are not in this list.",
            )
            + "</section>"
        )


def _modules(modules: Modules, names: list[str]) -> str:
    from ._figures import heat_map

    members = [
        (number, len(own), ", ".join(names[i] for i in own[:shown]) + ", …" * (len(own) > shown))
        for number, (own, shown) in enumerate(zip(modules.members, modules.shown, strict=True), 1)
    ]
    caption = (
        f"The best linked features of the largest {len(members)} of {modules.count} modules. Those are Leiden's "
        "communities in the network of each feature's 10 strongest pairs that pass."
    )
    table = _table(("Module", "Size", "Features"), members)
    return f'<div class="grid">{_figure(heat_map(modules), caption)}{table}</div>'


def _sections(found: Findings, job: Job) -> Iterator[str]:
    yield f"<h1>Dependence between features</h1><p>{escape(_headline(found))}</p>"
    yield f"<h2>Methods</h2><p>{escape(methods(found.provenance, job.given, 'draws' in found.rows))}</p>"
    yield f'<p class="aside">{escape(CITATION)}</p>'
    if job.messages:
        yield f'<ul class="aside">{"".join(f"<li>Note: {escape(line)}</li>" for line in job.messages)}</ul>'
    yield f'<div class="grid">{"".join(_checks(found))}</div>'
    if not found.top:
        return
    yield "<h2>The top pairs</h2>"
    yield '<p class="aside">Dashed lines are the winning cuts. Tied values are spread a little.</p>'
    yield _gallery(found.top, found)
    if found.points:
        yield "<h2>The top non-linear pairs</h2>"
        yield _gallery(found.non_linear, found) if found.non_linear else "<p>No listed pair is found by CCC alone.</p>"
    if found.modules:
        yield "<h2>Modules</h2>"
        yield f"<p>{found.modules}</p>" if isinstance(found.modules, str) else _modules(found.modules, found.names[0])
    columns = {name: values[:_ROWS_SHOWN] for name, values in found.rows.items()}
    named = [[names[i] for i in columns.pop(side)] for names, side in zip(found.names, "xy", strict=True)]
    yield "<h2>The head of the list</h2>" + _table(["x", "y", *columns], zip(*named, *columns.values(), strict=True))


@takes(PairOptions)
def report(
    data: Any,
    path: str | os.PathLike[str],
    against: Any = None,
    *,
    progress: Progress = False,
    **options: Unpack[PairOptions],
) -> None:
    """Write an HTML page with the methods, checks, top pairs and modules of a job. The keywords are those of `pairs`.

    Without a selection it has `fdr=0.05`. Without `top` or `neighbors` it lists up to 100,000 pairs.
    """
    check_keywords(options, PairOptions)
    if find_spec("matplotlib") is None:
        raise ImportError("a report needs matplotlib: pip install matplotlib")
    if not (path := Path(path)).parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent} to write the report in")
    asked: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if asked.keys().isdisjoint(SELECTIONS):
        asked["fdr"] = 0.05
    if "neighbors" not in asked:
        asked.setdefault("top", _MOST_LISTED)
    job = Job(data, against, asked | {"correlations": ["p", *as_list(asked.get("correlations", []))]}, names_all=True)
    body = "\n".join(_sections(job.run(lambda study: gather(job, study), progress), job))
    path.write_text(
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Dependence between features</title><style>{_STYLE}</style></head>\n<body>\n{body}\n</body></html>\n",
        encoding="utf-8",
        errors="replace",
    )
