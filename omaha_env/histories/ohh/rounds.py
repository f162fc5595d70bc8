"""A hand's rounds: their posts, cards and moves."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Any

from omaha_env.checks import shown
from omaha_env.game.moves import STREETS, board_sizes
from omaha_env.histories.ohh.money import StatedMove
from omaha_env.histories.ohh.objects import Object, in_order, items, money, player, value
from omaha_env.histories.ohh.posts import EXTRA_BLIND, LATE_DEAD
from omaha_env.histories.sites.hand import (
    ANTE,
    BIG_BLIND,
    DEAD,
    SMALL_BLIND,
    STRADDLE,
    Post,
    SiteHand,
    SiteMove,
    face_up,
)

_MOVES = {"fold": "fold", "check": "check", "call": "call", "bet": "raise", "raise": "raise"}
_POSTS = {"postante": ANTE, "postsb": SMALL_BLIND, "postbb": BIG_BLIND, "straddle": STRADDLE}
_POSTS |= {"postdead": LATE_DEAD, "postextrablind": EXTRA_BLIND}
_CARD_ACTIONS = ("dealtcards", "showscards", "muckscards")
_OTHER_WORDS = {"dealtcard": "dealtcards", "showshand": "showscards", "muckshand": "muckscards"}
_ADD_TO_POT = ("addtopot", "addedtopot")
_KNOWN = {*_MOVES, *_POSTS, *_CARD_ACTIONS, *_ADD_TO_POT}
_ASIDE = ("addedchips", "addtostack", "sitsdown", "standsup")  # chips that are added play from the next hand


class Rounds:
    """Goes through the rounds. Cards and posts go into the hand as stated, and moves wait until they are understood."""

    def __init__(self, hand: SiteHand, names: dict[int, str], rounds: list[Object]) -> None:
        self._hand, self._names, self._street, self._count = hand, names, 0, 0
        self._deals: list[list[tuple[str, ...]]] = [[] for _ in STREETS]
        self.moves, self.hole_cards = list[StatedMove](), 0
        for each in rounds:
            self._round(each)

    @property
    def is_courchevel(self) -> bool:
        return bool(self._deals[0])

    def has_double_board(self) -> bool:
        return any(len(deals) > 1 for deals in self._deals[: 1 + self.moves[-1].move.street]) if self.moves else False

    def boards(self) -> list[tuple[str, ...]]:
        """A street that is dealt once is shared. A round has its new cards, or with some writers all so far."""
        boards, sizes = [], board_sizes(self.is_courchevel)
        runs = max(map(len, self._deals))
        for run in range(runs):
            board: tuple[str, ...] = ()
            for street, size, deals in zip(STREETS, sizes, self._deals, strict=True):
                if len(deals) not in (0, 1, runs):
                    raise ValueError(f"the {street} is dealt {len(deals)} times for {runs} boards")
                if deals:
                    cards = deals[run % len(deals)]
                    board = cards if cards[: len(board)] == board else board + cards
                    if len(board) != size:
                        raise ValueError(f"the board has {len(board)} cards on the {street}, not {size}")
            boards.append(board)
        return boards

    def _round(self, source: Object) -> None:
        street = normalised(told := value(source, "street", str))
        if street in STREETS:
            self._street = STREETS.index(street)
            cards, deals = _cards(source), self._deals[self._street]
            # Before the flop one card is Courchevel's, and more are some writers' copy of the hero's.
            if cards and (self._street or len(cards) == 1) and (self._street == len(STREETS) - 1 or cards not in deals):
                deals.append(cards)
        elif street != "showdown":
            raise ValueError(f"{shown(told)} is not a street of Omaha")
        for action in in_order(items(source, "actions"), "action_number"):
            self._count += 1
            try:
                self._action(action)
            except ValueError as error:
                raise ValueError(f"action {self._count} ({street}): {error}") from None

    def _action(self, source: Object) -> None:
        hand, kind = self._hand, normalised(told := value(source, "action", str))
        kind = _OTHER_WORDS.get(kind, kind)
        if kind in _ASIDE:
            return
        if kind == "playeradjustment":  # outside the pots, like a bonus
            hand.fields.setdefault("adjustments", []).append((player(source, self._names), source.get("amount")))
            return
        if kind in _ADD_TO_POT and value(source, "player_id", int, -1) not in self._names:
            hand.cash_drop += money(source, "amount", required=True)
            return
        if kind not in _KNOWN:
            if not money(source, "amount"):
                return  # it moves no chips, and the referee would miss a fold or a check
            raise ValueError(f"{shown(told)} is not an action of the specification")
        name = player(source, self._names)
        if source.get("cards"):
            hand.holes.setdefault(name, set()).update(_cards(source))
            self.hole_cards = max(self.hole_cards, len(_listed_cards(source)))
        if kind == "muckscards":
            hand.mucked.add(name)
        elif kind == "showscards":
            hand.mucked.discard(name)
        elif kind not in _CARD_ACTIONS:
            chips = Decimal(0) if kind in ("fold", "check") else money(source, "amount", required=True)
            if kind in _MOVES:
                text = f"{name}: {told} {chips:f}" if chips else f"{name}: {told}"
                move = SiteMove((self._count, text), self._street, name, _MOVES[kind], chips)
                self.moves.append(StatedMove(move, source.get("is_allin") is True))
            elif chips:
                if self.moves and self._street:
                    raise ValueError("chips are posted after the first round")
                hand.posts.append(Post(name, _POSTS.get(kind, DEAD), chips))


def _cards(source: Object) -> tuple[str, ...]:
    """Those that are face up."""
    cards = face_up([card if isinstance(card, str) else shown(card) for card in _listed_cards(source)])
    if len({*cards}) < len(cards):
        raise ValueError(f"a card is there twice in {shown(' '.join(cards))}")
    return cards


def _listed_cards(source: Object) -> list[Any]:
    told = source.get("cards")
    return re.findall(r"10\w|[^\s,]{1,2}", told) if isinstance(told, str) else value(source, "cards", list, [])


@lru_cache(256)
def normalised(word: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", word).lower())
