"""The engine's way through Numba gives what Numba's own gives. The functions are closures, so none is cached."""

import gc

import numba
import numpy as np
import pytest
from numba.core import compiler
from numba.core.errors import TypingError

from omaha_env.engine.compiling import pipeline
from omaha_env.engine.compiling.jit import compiled, entry, inlined, threaded_entry, unsigned

BOX = np.dtype([("flag", np.bool_), ("grid", np.int16, (2, 3))], align=True)


@pytest.fixture
def translations(monkeypatch):
    """The name of each function that is translated, and whether it took Numba's long way."""
    seen, translate = [], compiler.compile_extra

    def noting(typing, target, function, *rest, **named):
        if function.__module__ == __name__ and not named:
            seen.append((function.__name__, rest[-1] is not pipeline.ShortCompiler))
        return translate(typing, target, function, *rest, **named)

    monkeypatch.setattr(compiler, "compile_extra", noting)
    return seen


@pytest.mark.parametrize("arrange", [np.copy, np.asfortranarray])
def test_arrays_are_read_and_written_as_in_python(arrange, translations):
    half = 0.5

    def shuffle(boxes, cube, marks, back):
        box = boxes[back]
        box.grid[back, unsigned(1)] = cube[1, back, 2] * half
        box.grid[0][back] += cube[back, 0][1]
        marks[back] = cube[0, 1, back]
        cube[back, unsigned(2), 1] = max(box.grid[1, 1], back, 3) + min(half, np.nan) + marks[2]

    results = []
    for function in (shuffle, entry(shuffle)):
        boxes, cube = np.zeros(3, BOX).view(np.recarray), arrange(np.arange(24.0).reshape(2, 3, 4))
        marks = np.zeros(3, bool)
        function(boxes, cube, marks, np.int8(-1))
        results.append((boxes.grid.tolist(), marks.tolist(), cube.tolist()))
    assert results[0] == results[1]
    assert translations == [("shuffle", False)]


def test_a_function_is_translated_once_whoever_calls_it(translations):
    @compiled
    def plus(number, more=1):
        return number + more

    @inlined
    def twice(number):
        return plus(plus(number))

    def outer(number):
        return plus(number) + twice(number) + plus(7)

    assert entry(outer)(1) == threaded_entry(outer)(1) == 13
    assert [name for name, _ in translations] == ["outer", "plus", "twice", "outer"]
    assert gc.isenabled()


def test_rarer_code_takes_the_long_way_and_wrong_code_is_explained(translations, capsys):
    @compiled
    def checked(number):
        def is_negative():
            return number < 0

        print("checking", number)
        if is_negative():
            raise ValueError("negative")
        return number

    @compiled
    def wrong(number):
        return number.nowhere

    check = entry(lambda number: checked(number=number))
    assert (check(2), capsys.readouterr().out) == (2, "checking 2\n")
    assert ("checked", True) in translations
    with pytest.raises(ValueError, match="negative"):
        check(-1)
    with pytest.raises(TypingError, match="nowhere"):
        entry(lambda number: wrong(number))(1)


def test_other_numba_code_calls_ours_and_keeps_its_own_ways(translations):
    @compiled
    def inner(number):
        return 1 / number

    @inlined
    def outer(number):
        return inner(number)

    @numba.njit
    def theirs(first, second):
        return [outer(first), 1 / second]

    assert theirs(0, 2) == [np.inf, 0.5]
    with pytest.raises(ZeroDivisionError):
        theirs(1, 0)
    assert [name for name, _ in translations] == ["outer", "inner"]
