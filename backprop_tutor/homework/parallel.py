"""A map over every processor core, where that is cheap to start."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
WORTH_IT = 32  # items
inherited: list[Callable[[Any], Any]] = []  # a fork inherits the function, which could not be pickled


def begin(function: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    inherited.append(function)


def call(item: Any) -> Any:
    return inherited[0](item)


def on_every_core(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if sys.platform != "linux" or len(items) < WORTH_IT:
        return list(map(function, items))
    from multiprocessing import get_context

    with get_context("fork").Pool(min(len(os.sched_getaffinity(0)), 8), begin, [function]) as pool:
        return pool.map(call, items, chunksize=8)
