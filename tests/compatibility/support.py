"""Comparing a result with one that a release stored."""

import pytest


def assert_holds(now, then, place="result"):
    """Every key and figure of `then` is still there. Keys may have been added."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert now == (pytest.approx(then, abs=2e-3) if isinstance(then, float) else then), place
