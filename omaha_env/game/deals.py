"""The cards that a user fixes: hole cards and a board, a stacked deck, or the boards of a hand that is run twice."""

from collections.abc import Sequence

import numpy as np

from omaha_env.cards import CARD_NAMES, UNKNOWN, Cards, card_set, check_distinct, parse_cards
from omaha_env.checks import as_list, shown, whole_number
from omaha_env.engine.bits import CARDS
from omaha_env.engine.dealing import FIXED_CARDS
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.game.moves import STREETS, board_sizes
from omaha_env.game.payout import Board
from omaha_env.game.state import HandState
from omaha_env.game.structure import Structure

Holes = Sequence[Cards | None]


def fixed_cards(rules: Structure, holes: Holes | None, board: Cards | None) -> np.ndarray:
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


def stacked_deck(rules: Structure, deck: Cards, button: int) -> np.ndarray:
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


def shared_cards(hand: HandState) -> int:
    """How many board cards were face up when the betting ended."""
    return board_sizes(hand.rules.courchevel)[STREETS.index(hand.street)]


def further_boards(hand: HandState, times: int, fixed: Sequence[Cards | None]) -> tuple[Board, ...]:
    """The boards after the first, for `Hand.run_out`."""
    shared = shared_cards(hand)
    if not hand.showdown_order or not (missing := BOARD_CARDS - shared):
        raise ValueError("a hand is run more than once only at a showdown, after betting that ended before the river")
    dealt = [card for cards in (*hand.holes, hand.board) for card in parse_cards(cards)]
    can_come = {*(parse_cards(start.to_come) if (start := hand.rules.start) and start.to_come else range(CARDS))}
    times = whole_number("with the cards left, times", times, 1, 1 + len(can_come.difference(dealt)) // missing)
    if (listed := as_list(fixed)) is None or len(listed) >= times:
        raise ValueError(f"boards must be a list of at most {times - 1}, for those after the first, not {shown(fixed)}")
    wanted = [parse_cards(cards, allow_unknown=True) for cards in [*listed, *[None] * (times - 1 - len(listed))]]
    if any(len(cards) > missing for cards in wanted):
        raise ValueError(f"the boards share their first {shared} cards, so give only the other {missing} of each")
    check_distinct(dealt, *wanted)
    for card in {card for cards in wanted for card in cards} - can_come - {UNKNOWN}:
        raise ValueError(f"these cards do not fit the spot, whose to_come lacks {CARD_NAMES[card]}")
    rng = np.random.default_rng([hand._field("key"), hand._field("hand_number"), times])
    deck = iter(rng.permutation(sorted(can_come.difference(dealt, *wanted))))
    places = ([*cards, *[UNKNOWN] * missing][:missing] for cards in wanted)
    return tuple(
        (*hand.board[:shared], *(CARD_NAMES[next(deck) if card == UNKNOWN else card] for card in cards))
        for cards in places
    )


def _record(holes: list[list[int]], board: list[int]) -> np.ndarray:
    record = np.zeros(1, FIXED_CARDS)
    record["holes"][0, : len(holes)] = [card_set(hole) for hole in holes]
    record["board"][0, : len(board)] = [card_set([card]) for card in board]
    return record
