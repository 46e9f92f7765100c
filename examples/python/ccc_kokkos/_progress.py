"""What `progress=` shows while a call runs."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[float], object]
Display: TypeAlias = Callable[[float, str], object]  # takes the fraction done, and a remark


def _plain_line() -> Display:
    started = time.monotonic()

    def show(fraction: float, remark: str) -> None:
        left = f", {(time.monotonic() - started) * (1 - fraction) / fraction:.0f} s left" if 0 < fraction < 1 else ""
        line = f"\rccc: {fraction:4.0%}{left}{remark and ', '}{remark}"
        print(f"{line:<70}", end="\n" if fraction == 1 else "", file=sys.stderr, flush=True)

    return show


@contextmanager
def display(progress: Progress) -> Iterator[Display]:
    if callable(progress):
        yield lambda fraction, _: progress(fraction)
    elif not progress:
        yield lambda *_: None
    elif progress is not True:
        raise TypeError(f"progress must be a bool or a callable, not {type(progress).__name__}")
    elif find_spec("tqdm") is None:
        yield _plain_line()
    else:
        from tqdm.auto import tqdm

        with tqdm(total=1.0, desc="ccc", smoothing=0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:

            def show(fraction: float, remark: str) -> None:
                bar.n = fraction
                bar.set_postfix_str(remark)

            yield show
