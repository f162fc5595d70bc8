"""Comparing a result with one that a release stored."""

import pytest


def assert_holds(now, then, place="result", slack=2e-3):
    """Every key and figure of `then` is still there. Keys may have been added."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{place}.{key}", slack)
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]", slack)
    else:
        assert now == (pytest.approx(then, abs=slack) if isinstance(then, float) else then), place


def assert_advice_holds(now, then):
    """Format 2 has the old equity under another name, and its error no longer."""
    assert now["format"] == 2
    assert_holds(now | {"format": 1, "equity": now["equity_against_random"]}, _without(then, "equity_standard_error"))


def _without(fields, name):
    return {key: value for key, value in fields.items() if key != name}


def assert_exploit_holds(now, then):
    """The hands are the same. The luck is only near, as rounding settled `tight`'s ties between starting hands."""
    assert_holds(now, then, slack=then["ci95"] / 50)
    for ours, stored in zip(now["agents"], then["agents"], strict=True):
        for part in ("counted", "statistics"):
            assert_holds(ours[part], stored[part], part)
