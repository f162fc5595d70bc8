"""Timing one call, and rivals in turns, so that a noisy machine slows them alike."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

Result = TypeVar("Result")

Work: TypeAlias = Callable[[], int]
"""Does a few hundredths of a second of work, and says how many decisions or showdowns that was."""


def timed(function: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[Result, float]:
    """What the call returns, and the seconds of processor time that it takes."""
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def rate(work: Work, seconds: float) -> float:
    done, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed


def rates_in_turns(works: dict[str, Work], rounds: Iterable[int], seconds: float) -> dict[str, list[float]]:
    for work in works.values():  # compile, and fill the caches
        work()
    rates: dict[str, list[float]] = {name: [] for name in works}
    for _ in rounds:
        for name, work in works.items():
            rates[name].append(rate(work, seconds))
    return rates


def median_ratio(ours: list[float], theirs: list[float]) -> float:
    return statistics.median(mine / other for mine, other in zip(ours, theirs, strict=True))
