"""A report's findings as HTML."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

import numpy as np

from ._findings import Findings, Modules
from ._inquiry import Picture
from ._methods import methods, sources_of

_ROWS_SHOWN = 20
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dependence between features</title><style>{style}</style></head>
<body>
{body}
</body></html>
"""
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
        if value is None or isinstance(value, str):
            return f"<td>{escape(value or '')}</td>"
        return f'<td class="number">{_number(value)}</td>'

    lines = ["".join(f"<th>{escape(name)}</th>" for name in header), *("".join(map(cell, row)) for row in rows)]
    return f'<div class="scroll"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _figure(svg: str, caption: str) -> str:
    return f"<figure>{svg}<figcaption>{escape(caption)}</figcaption></figure>"


def _gallery(pictures: Sequence[Picture], found: Findings) -> str:
    from ._figures import pair

    def caption(row: dict[str, Any]) -> str:
        shown = [name for name in row if name in ("ccc", "trend", "q") or name.startswith("ccc:")][:6]
        values = ", ".join(f"{name} {_number(row[name])}" for name in shown if not np.isnan(row[name]))
        shape = f"{row['shape']}; " if row.get("shape") else ""
        return f"{found.names[0][int(row['x'])]} and {found.names[1][int(row['y'])]}: {shape}{values}"

    return f'<div class="gallery">{"".join(_figure(pair(own, found.hue), caption(own.row)) for own in pictures)}</div>'


def _headline(found: Findings) -> str:
    options, tests, level = found.options, found.provenance["used"]["pairs"], found.level
    passing = int((found.rows["q"] <= level).sum())
    is_capped = passing == options.get("top") and passing < tests
    verb = "differ between the groups" if "shuffles" in found.provenance["adjustment"] else "are dependent"
    count = f"{'At least ' * is_capped}{passing:,} of {tests:,} pairs"
    return f"{count} {verb}, at a false discovery rate of {100 * level:g}%."


def _checks(found: Findings) -> Iterator[str]:
    from ._figures import against_trend, quantiles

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
    if found.points and not np.isnan(found.points["trend"]).all():
        yield (
            "<section><h2>CCC against the trend</h2>"
            + _figure(
                against_trend(found.points),
                f"{len(found.points['x']):,} of the pairs that pass: the strongest, an even sample, and the "
                "strongest with no trend. The trend is the correlation of two features' ranks, and a pair is "
                "non-linear if that has p > 0.01.",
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
        "communities in the network of each feature's 10 strongest pairs that pass, with opposed programmes apart."
    )
    table = _table(("Module", "Size", "Features"), members)
    return f'<div class="grid">{_figure(heat_map(modules), caption)}{table}</div>'


def _pairs(found: Findings) -> Iterator[str]:
    if found.top:
        yield "<h2>The top pairs</h2>"
        yield '<p class="aside">Dashed lines are the winning cuts. Tied values are spread a little.</p>'
        yield _gallery(found.top, found)
    else:
        yield '<p class="aside">For pictures of the pairs, give the report their data as <code>source</code>.</p>'
    if found.top and found.points:
        yield "<h2>The top non-linear pairs</h2>"
        yield _gallery(found.non_linear, found) if found.non_linear else "<p>Every pair that passes has a trend.</p>"
    if found.shapes:
        yield "<h2>Shapes</h2>"
    for shape, (count, pictures) in found.shapes.items():
        yield f"<h3>{escape(shape.capitalize())}: {count:,} pair{'s' * (count > 1)}</h3>{_gallery(pictures, found)}"


def _sections(found: Findings, messages: Sequence[str]) -> Iterator[str]:
    is_drawn = "draws" in found.rows
    yield f"<h1>Dependence between features</h1><p>{escape(_headline(found))}</p>"
    yield f"<h2>Methods</h2><p>{escape(text := methods(found.provenance, is_drawn))}</p>"
    yield "".join(f'<p class="aside">{escape(source)}</p>' for source in sources_of(text))
    if messages:
        yield f'<ul class="aside">{"".join(f"<li>Note: {escape(line)}</li>" for line in messages)}</ul>'
    yield f'<div class="grid">{"".join(_checks(found))}</div>'
    if len(found.rows["x"]) == 0:
        return
    yield from _pairs(found)
    if found.modules:
        yield "<h2>Modules</h2>"
        yield f"<p>{found.modules}</p>" if isinstance(found.modules, str) else _modules(found.modules, found.names[0])
    columns = {name: values[:_ROWS_SHOWN] for name, values in found.rows.items()}
    named = [[names[i] for i in columns.pop(side)] for names, side in zip(found.names, "xy", strict=True)]
    yield "<h2>The head of the list</h2>" + _table(["x", "y", *columns], zip(*named, *columns.values(), strict=True))


def page(found: Findings, messages: Sequence[str]) -> str:
    return _PAGE.format(style=_STYLE, body="\n".join(_sections(found, messages)))
