"""The compiled TOML parser gives what the standard library's does, and is kept from what would crash it."""

import random
import tomllib
from decimal import Decimal

import pytest

from omaha_env.files import parse_toml
from omaha_env.limits import MAX_NESTING
from tests.phh.support import hand_text

TEXTS = (
    "[1]\n" + hand_text(_omaha_env=b'{ format = 2, rake = 0.05, odd_chips = "a = 1, b" }') + "\n",
    "variant = 'PO'\nflag = true\nnone = []\nactions = [\n  'p1 f',\n  'é, ]',\n]\nx = [-0, 1.50, -2, inf]",
    "time = 12:30:05\nx = [0.12345678901234567890123, 1e-30, 123456789012345678901234567890]",
)


def outcome(parse, text):
    try:
        return repr(parse(text, parse_float=Decimal))
    except (ValueError, ArithmeticError):
        return None


def test_mutated_texts_are_read_as_the_standard_library_reads_them():
    rng, valid = random.Random(0), 0
    pieces = [*"\"'\\#[]{},=. \n\t0-_e\x7f\0\u2028", "", "true", "x = 1\n", "format = 1, ", '""', "variant"]
    for _ in range(4000):
        text = rng.choice(TEXTS)
        for _ in range(rng.randrange(3)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(pieces) + text[place + rng.randrange(3) :]
        expected = outcome(tomllib.loads, text)
        assert outcome(parse_toml, text) == expected, text
        valid += expected is not None
    assert 1500 < valid < 3500


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a = ", "}")])
def test_nesting_is_refused_past_its_limit(opening, closing):
    assert parse_toml(f"a = {opening * MAX_NESTING}1{closing * MAX_NESTING}")
    for depth in (MAX_NESTING + 1, 100, 100_000):
        with pytest.raises(ValueError, match="nested more than"):
            parse_toml(f"a = {opening * depth}1{closing * depth}")


@pytest.mark.parametrize("parts", [MAX_NESTING + 2, 2000, 200_000])
def test_so_is_a_long_dotted_key(parts):
    with pytest.raises(ValueError, match="nested more than"):
        parse_toml(".".join("a" * parts) + " = 1")
