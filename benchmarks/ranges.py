"""The speed of equity between ranges: `python -m benchmarks.ranges`."""

from collections.abc import Iterator
from itertools import cycle

from benchmarks.script import print_row, run
from benchmarks.timing import median_ratio, rates_in_turns
from omaha_env import equity
from omaha_env.game.cards import CARD_NAMES

SAMPLES = 98_000  # just too few to enumerate six known hands
KNOWN = ["AsAhKsQh7c6d", "KdQdJcTc8s4h", "9s8h7s6h", "5c5d4c3d", "JhTh9d8d", "AcKcQs2s"]
QUESTIONS = [
    (["AA", "KdQdJcTc"], 4),
    (["15%", "30%"], 4),
    (["AA@50,KK$ds,$0g@25", "5%-40%"], 4),
    (["AA", "AA"], 4),
    (["10%", "20%", "30%"], 4),
    (["25%"] * 4, 4),
    (["25%"] * 6, 4),
    (["15%", "30%"], 5),
    (["AA", "KdQdJcTc8s4h"], 6),
    (["15%", "30%"], 6),
]


def _ratios(hands: list[str], hole_cards: int) -> Iterator[float]:
    """For a question that is asked again, and for one with other dead cards each time, which needs a new plan."""
    known = [hand[: 2 * hole_cards] for hand in KNOWN[: len(hands)]]
    spare = [card for card in CARD_NAMES if card not in "".join(known) and card[0] != "A"]
    dead = cycle([one + other for one in spare for other in spare if one < other])
    for work in (
        lambda: equity(hands, samples=SAMPLES, hole_cards=hole_cards).samples,
        lambda: equity(hands, samples=SAMPLES, hole_cards=hole_cards, dead=next(dead)).samples,
    ):
        rates = rates_in_turns(
            {"ranges": work, "known": lambda: equity(known, samples=SAMPLES).samples}, range(11), 0.03
        )
        yield median_ratio(rates["ranges"], rates["known"])


def speed() -> None:
    """The speed of whole `equity` calls with ranges, over that with as many known hands."""
    print("| Hands | Cards | Asked again | With new dead cards |\n|---|--:|--:|--:|")
    for hands, hole_cards in QUESTIONS:
        name = f"{len(hands)} times `{hands[0]}`" if len(hands) > 3 else f"`{'` v `'.join(hands)}`"
        print_row(name, hole_cards, *(f"{ratio:.2f}" for ratio in _ratios(hands, hole_cards)))


if __name__ == "__main__":
    run(speed)
