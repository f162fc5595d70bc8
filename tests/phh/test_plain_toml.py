"""The quick way through plain TOML gives what the library does, or leaves the text to it."""

import random
import tomllib
from decimal import Decimal

from omaha_env.phh.plain_toml import parse_plain
from tests.phh.support import hand_text

PLAIN = (
    "[1]\n" + hand_text(_omaha_env=b'{ format = 2, rake = 0.05, odd_chips = "a = 1, b" }') + "\n",
    "variant = 'PO'\nflag = true\nnone = []\nactions = [\n  'p1 f',\n  'é, ]',\n]\nx = [-0, 1.50, -2]",
)


def test_mutated_texts_are_read_as_the_library_reads_them():
    rng, quick = random.Random(0), 0
    pieces = [*"\"'\\#[]{},=. \n\t\r0-_e\x7f\u2028", "", "true", "x = 1\n", "format = 1, ", '""', "variant"]
    assert all(map(parse_plain, PLAIN))
    for _ in range(6000):
        text = rng.choice(PLAIN)
        for _ in range(rng.randrange(3)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(pieces) + text[place + rng.randrange(3) :]
        if (fields := parse_plain(text)) is not None:
            assert repr(fields) == repr(tomllib.loads(text, parse_float=Decimal)), text
            quick += 1
    assert 2500 < quick < 5000
