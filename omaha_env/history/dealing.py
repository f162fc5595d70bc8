"""The cards that a record names, and the `Hand` that starts with them."""

from typing import NamedTuple

from omaha_env.engine import single
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.game.cards import HIDDEN, card_set, parse_cards
from omaha_env.game.hand import Hand
from omaha_env.game.house import fixed_stacks
from omaha_env.game.rules import empty_tables
from omaha_env.history.errors import HandError
from omaha_env.history.record import DEAL_BOARD, DEAL_HOLE, SHOW, Action, Record


class KnownCards(NamedTuple):
    holes: tuple[tuple[str, ...], ...]
    """By seat, whether dealt face up or shown later, with ?? for the others."""
    board: tuple[str, ...]
    """As far as it was dealt."""
    further: tuple[str, ...]
    """The board cards that came after the fifth, in a hand that was run more than once."""


def known_cards(record: Record) -> KnownCards:
    size = record.rules.hole_cards
    holes: dict[int, list[str]] = {seat: [] for seat in record.seats}
    board: list[str] = []
    seen: set[str] = set()
    for action in record.actions:
        if action.verb not in (DEAL_HOLE, DEAL_BOARD, SHOW):
            continue
        place = board if action.verb == DEAL_BOARD else holes[record.seats[action.player]]
        cards = list(action.cards)
        if action.verb == SHOW:
            place[:] = [card for card in place if card != HIDDEN]
            cards = [card for card in cards if card not in (HIDDEN, *place)]
        if place is not board and len(place) + len(cards) > size:
            raise HandError(_too_many(action, size, place), action.source)
        if repeated := seen.intersection(cards):
            raise HandError(f"the card {min(repeated)} has already been dealt", action.source)
        place += cards
        seen.update(card for card in cards if card != HIDDEN)
    by_seat = ((*holes[seat], *[HIDDEN] * size)[:size] if seat in holes else () for seat in range(len(record.stacks)))
    return KnownCards(tuple(by_seat), tuple(board[:BOARD_CARDS]), tuple(board[BOARD_CARDS:]))


def _too_many(action: Action, size: int, held: list[str]) -> str:
    if action.verb == SHOW and len(action.cards) <= size:
        return f"p{action.player + 1} shows other cards than were dealt ({''.join(held)})"
    return f"p{action.player + 1} has more than the {size} hole cards of this variant"


def deal(record: Record, cards: KnownCards) -> Hand:
    """The hand before its first move, with random stand-ins for unknown cards. Unlike `Hand`, it leaves seats empty."""
    table = empty_tables(record.rules)
    single.seed(table, 0, 0)
    single.deal(table, fixed_stacks(record.rules, record.stacks), record.seats[-1])
    hand = Hand._at(record.rules, table)
    hand._fix_cards(cards.holes, cards.board, None, card_set(parse_cards(cards.further, allow_unknown=True)))
    return hand
