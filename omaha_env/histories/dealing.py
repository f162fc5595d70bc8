"""The cards that a record names, and the `Hand` that starts with them."""

from array import array
from typing import NamedTuple

import numpy as np

from omaha_env.cards import CARD_NAMES, HIDDEN
from omaha_env.engine import one_table
from omaha_env.engine.dealing import FIXED_CARDS
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS
from omaha_env.game.hand import Hand, hand_at
from omaha_env.game.options import fixed_stacks
from omaha_env.game.structure import empty_tables
from omaha_env.histories.errors import HandError
from omaha_env.histories.openings import amend
from omaha_env.histories.record import DEAL_BOARD, SHOW, Action, HandRecord

_BITS = {name: 1 << card for card, name in enumerate(CARD_NAMES)} | {HIDDEN: 0}


class KnownCards(NamedTuple):
    holes: tuple[tuple[str, ...], ...]
    """By seat, whether dealt face up or shown later, with ?? for the others."""
    board: tuple[str, ...]
    """As far as it was dealt."""
    further: tuple[str, ...]
    """The board cards that came after the fifth, in a hand that was run more than once."""


def known_cards(record: HandRecord) -> KnownCards:
    size, seats = record.rules.hole_cards, record.seats
    holes: list[tuple[str, ...]] = [()] * len(record.stacks)
    board: tuple[str, ...] = ()
    seen: set[str] = set()
    for action in record.actions:
        if not (cards := action.cards):
            continue
        if action.verb == DEAL_BOARD:
            board += cards
        elif (held := holes[seats[action.player]]) == cards and action.verb == SHOW:
            continue
        else:
            if action.verb == SHOW:
                held = tuple(card for card in held if card != HIDDEN)
                cards = tuple(card for card in cards if card not in (HIDDEN, *held))
            if len(held) + len(cards) > size:
                raise HandError(_too_many(action, size, held), action.source)
            holes[seats[action.player]] = held + cards
        if not seen.isdisjoint(cards):
            raise HandError(f"the card {min(seen.intersection(cards))} has already been dealt", action.source)
        seen.update(cards)
        seen.discard(HIDDEN)
    for seat in seats:
        holes[seat] += (HIDDEN,) * (size - len(holes[seat]))
    return KnownCards(tuple(holes), board[:BOARD_CARDS], board[BOARD_CARDS:])


def _too_many(action: Action, size: int, held: tuple[str, ...]) -> str:
    if action.verb == SHOW and len(action.cards) <= size:
        return f"p{action.player + 1} shows other cards than were dealt ({''.join(held)})"
    return f"p{action.player + 1} has more than the {size} hole cards of this variant"


def deal(record: HandRecord, cards: KnownCards) -> Hand:
    """The hand before its first move, with random stand-ins for unknown cards. Unlike `Hand`, it leaves seats empty."""
    table = empty_tables(record.rules)
    one_table.seed(table, 0, 0)
    button = record.seats[record.opening.first_blind - 1 if record.opening else -1]
    one_table.deal(table, fixed_stacks(record.rules, record.stacks), button)
    fixed = [sum(map(_BITS.__getitem__, hole)) for hole in cards.holes] + [0] * (MAX_SEATS - len(cards.holes))
    fixed += [_BITS[card] for card in cards.board] + [0] * (BOARD_CARDS - len(cards.board))
    fixed.append(sum(map(_BITS.__getitem__, cards.further)))
    one_table.fix_cards(table, np.frombuffer(array("q", fixed), FIXED_CARDS))
    hand = hand_at(record.rules, table, [])
    hand._extra_dead = record.extra_dead
    if record.opening:
        amend(hand, record.opening)
    return hand
