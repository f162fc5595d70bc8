"""What would break on a supported Python that the tests seldom run on."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5 that matches wrongly. Write `(?>(?:...)+)` for `(?:...)++`."""
    sources = [path for package in ("omaha_env", "agents") for path in (ROOT / package).rglob("*.py")]
    assert sources
    assert not [path for path in sources if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))]
