"""Turning the cards that a user fixes into the engine's record of them."""

from collections.abc import Sequence

import numpy as np

from omaha_env.checks import shown
from omaha_env.engine.bits import CARDS
from omaha_env.engine.dealing import FIXED_CARDS
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.game.cards import UNKNOWN, Cards, card_set, check_distinct, parse_cards
from omaha_env.game.rules import Rules

Holes = Sequence[Cards | None]


def fixed_cards(rules: Rules, holes: Holes | None, board: Cards | None) -> np.ndarray:
    """A FIXED_CARDS record. Seats and board places left out, `None` and `??` are dealt at random."""
    if holes is not None and (not isinstance(holes, Sequence) or isinstance(holes, str) or len(holes) > rules.players):
        raise ValueError(
            f"holes must be a list with an entry for each of the {rules.players} seats, not {shown(holes)}"
        )
    hole_cards = [parse_cards(hole, allow_unknown=True) for hole in holes or ()]
    for seat, hole in enumerate(hole_cards):
        if len(hole) not in (0, rules.hole_cards):
            raise ValueError(f"seat {seat} needs {rules.hole_cards} hole cards, not {len(hole)}; ?? is a random one")
    board_cards = parse_cards(board, allow_unknown=True)
    if len(board_cards) > BOARD_CARDS:
        raise ValueError(f"a board has at most {BOARD_CARDS} cards, not {len(board_cards)}")
    check_distinct(*hole_cards, board_cards)
    return _record(hole_cards, board_cards)


def stacked_deck(rules: Rules, deck: Cards, button: int) -> np.ndarray:
    """The FIXED_CARDS that a dealer takes from `deck`, top card first. Past its end the cards are random."""
    cards = iter(parse_cards(deck, allow_unknown=True))
    burns = rules.players * rules.hole_cards + BOARD_CARDS + 4 <= CARDS
    burnt: list[int] = []

    def burn_and_deal(count: int) -> list[int]:
        if burns:
            burnt.append(next(cards, UNKNOWN))
        return [next(cards, UNKNOWN) for _ in range(count)]

    dealt = burn_and_deal(rules.players * rules.hole_cards)
    holes = [dealt[(seat - button - 1) % rules.players :: rules.players] for seat in range(rules.players)]
    record = _record(holes, burn_and_deal(3) + burn_and_deal(1) + burn_and_deal(1))
    record["burnt"] = card_set(burnt)
    return record


def _record(holes: list[list[int]], board: list[int]) -> np.ndarray:
    record = np.zeros(1, FIXED_CARDS)
    record["holes"][0, : len(holes)] = [card_set(hole) for hole in holes]
    record["board"][0, : len(board)] = [card_set([card]) for card in board]
    return record
