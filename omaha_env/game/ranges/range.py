"""What the ranges that release 0.2 pickled call as they load."""

from omaha_env.ranges import weighted
from omaha_env.ranges.typed import from_notation


def Range(text: str, hole_cards: int, hi_lo: bool) -> weighted.Range:
    return weighted.Range(from_notation(1, text), hole_cards, hi_lo)
