"""Runs every call on one thread, which owns Kokkos. The caller only waits, and so stays open to Ctrl-C."""

from __future__ import annotations

import atexit
import os
import queue
import threading
import traceback
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from . import _core
from ._progress import Progress, display
from ._warnings import warn

T = TypeVar("T")


class _Task(Generic[T]):
    result: T

    def __init__(self, work: Callable[[_core.Control], T]) -> None:
        self.work = work
        self.control = _core.Control()
        self.error: Exception | None = None
        self.pending = threading.Lock()
        self.pending.acquire()


class _Worker:
    def __init__(self) -> None:
        self.tasks: queue.SimpleQueue[_Task[Any] | None] = queue.SimpleQueue()
        self.current: _core.Control | None = None
        self.refusal: str | None = None
        self.thread = threading.Thread(target=self._serve, name="ccc_kokkos", daemon=True)
        self.thread.start()
        atexit.register(self._stop)

    def _serve(self) -> None:
        try:
            _core.start()
        except Exception as error:
            self.refusal = f"Kokkos could not start: {error}"
            return
        while (task := self.tasks.get()) is not None and self.refusal is None:
            self.current = task.control
            try:
                task.result = task.work(task.control)
            except Exception as error:
                traceback.clear_frames(error.__traceback__)  # a study must be freed while Kokkos runs
                task.error = error
            task.pending.release()
            del task  # or its arrays would live until the next call
        _core.stop()

    def _stop(self) -> None:
        self.refusal = "ccc_kokkos has shut down, since the interpreter is exiting"
        if self.current is not None:
            self.current.cancel()
        self.tasks.put(None)
        self.thread.join()


_worker: _Worker | None = None
_starting = threading.Lock()


def _after_fork() -> None:
    global _starting
    _starting = threading.Lock()
    if _worker is not None:
        _worker.refusal = (
            "ccc_kokkos was used before this process was forked, and threads and GPUs do not survive a fork. "
            'Use multiprocessing.get_context("spawn"), or threads.'
        )


os.register_at_fork(after_in_child=_after_fork)


def run(work: Callable[[_core.Control], T], progress: Progress = False) -> T:
    global _worker
    with _starting:
        worker = _worker = _worker or _Worker()
    task = _Task(work)
    with display(progress) as show:
        try:
            worker.tasks.put(task)
            while worker.refusal is None and not task.pending.acquire(timeout=0.1):
                draws, open_pairs = task.control.draws()
                if (fraction := task.control.fraction()) < 1:
                    show(fraction, f"{draws} draws, {open_pairs} pairs open" if draws else "")
        except BaseException:
            task.control.cancel()
            raise
        if worker.refusal is not None:
            raise RuntimeError(worker.refusal)
        if task.error is not None:
            raise task.error
        show(1.0, "")
    for message in task.control.warnings:
        warn(message)
    return task.result
