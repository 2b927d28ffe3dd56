"""Turns the library's progress and messages into tqdm bars, log records and warnings."""

import logging
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from . import _core
from ._errors import IsogradWarning

# Without being asked, a bar appears only for work that lasts this long.
QUIET_SECONDS = 2.0


class Progress(NamedTuple):
    """How far long work has come."""

    task: str
    fraction: float
    detail: str


ProgressOption = bool | Callable[[Progress], object] | None


def warn(text: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, IsogradWarning, stacklevel=level)


class Observer:
    """What `_core` calls during one piece of work."""

    def __init__(self, option: ProgressOption = False) -> None:
        self._option = option
        self._start = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def progress(self, task: str, fraction: float, detail: str) -> None:
        if callable(self._option):
            self._option(Progress(task, fraction, detail))
        elif self._option or (self._option is None and time.monotonic() - self._start > QUIET_SECONDS):
            self._draw(task, fraction, detail)

    def message(self, level: _core.MessageLevel, text: str) -> None:
        if level == _core.MessageLevel.warning:
            warn(text)
        else:
            logging.getLogger("isograd").info(text)

    def _draw(self, task: str, fraction: float, detail: str) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            self._bar = tqdm(
                total=1.0,
                initial=fraction,
                desc=task,
                leave=False,
                disable=False if self._option else None,
                bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
            )
        self._bar.set_description(task, refresh=False)
        self._bar.set_postfix_str(detail, refresh=False)
        self._bar.update(fraction - self._bar.n)
