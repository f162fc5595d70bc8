"""From an observation back to its hand, so that an agent of any kind can play from any layout's vector.

The plain fields keep a player's first and last raise of a round. Any between are guessed, unless the turns give them.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from omaha_env.engine import one_table
from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER
from omaha_env.engine.turns import TURNS_KEPT
from omaha_env.game.deals import fixed_cards
from omaha_env.game.hand import Hand, hand_at
from omaha_env.game.moves import STREETS
from omaha_env.game.options import fixed_stacks
from omaha_env.game.rules import Rules
from omaha_env.game.structure import empty_tables
from omaha_env.limits import MAX_CHIPS, MAX_MOVES

Seen = dict[str, Any]
"""What `Layout.decode` gives."""
Raises = list[list[int | None]]
"""Those of a round that are still to be made, by place. None is of an unknown amount."""
_MOST_TRIES = 5000  # moves, in the search for the order of a raising war


def rebuilt_hand(rules: Rules, seen: Seen) -> tuple[Hand, int]:
    """The hand with the button on the last seat, and the observer's seat. Cards that it did not see are random."""
    players = rules.players
    chips = [stack + invested for stack, invested in zip(seen["stacks"], seen["invested"], strict=True)]
    amounts = [*chips, *(amount for name in ("first_raise", "last_raise") for row in seen[name] for amount in row)]
    if (
        seen["button"] is None
        or not chips[seen["button"]]
        or not 0 <= min(amounts) <= max(amounts) <= 2 * MAX_CHIPS
        or chips.count(0) > players - 2
    ):
        raise ValueError("this is no observation of a hand: it needs a button, and two players with chips")
    observer = players - 1 - seen["button"]
    places = [(seat - observer) % players for seat in range(players)]
    hand = hand_at(rules, empty_tables(rules), [])
    one_table.deal(hand._table, fixed_stacks(rules, [chips[place] for place in places]), players - 1)
    holes, exposed = {0: seen["hole"], **seen.get("shown", {})}, seen.get("exposed", ())
    board = [*exposed, *(card for card in seen["flop"] if card not in exposed), *seen["turn"], *seen["river"]]
    one_table.fix_cards(hand._table, fixed_cards(rules, [holes.get(place) for place in places], board))

    for street in range(STREETS.index(seen["street"]) + 1):
        hand = _RebuiltRound(hand, seen, street, places).played()
    actor = None if hand.actor is None else places[hand.actor]
    live = sorted(places[seat] for seat in hand.live)
    if (hand.street, actor, live) != (seen["street"], seen["actor"], seen["live"]):
        raise ValueError(
            f"this observation tells no hand of {rules.name} with blinds of {rules.blinds[0]}/{rules.blinds[1]}: "
            "it has other forced bets, too many chips to read back, or more raises than its layout keeps"
        )
    return hand, observer


class _RebuiltRound:
    def __init__(self, hand: Hand, seen: Seen, street: int, places: list[int]) -> None:
        self._hand, self._seen, self._street, self._places = hand, seen, street, places
        self._turns = [0] * len(places)
        self._raises: Raises = []
        kept = (seen[name][street] for name in ("raises", "first_raise", "last_raise"))
        for count, first, last in zip(*kept, strict=True):
            self._raises.append([first, *[None] * (min(count, MAX_MOVES) - 2), last][: max(count, 0)])

    def played(self) -> Hand:
        """By the likeliest order. If raises of unknown amount make that one wrong, by any that fits."""
        hand = self._hand
        start = (hand.copy(), [*map(list, self._raises)]) if any(None in own for own in self._raises) else None
        while not self._has_ended(hand, self._raises):
            place = self._places[seat := hand.actor or 0]
            hand._replay([self._raise(place) or self._passive(hand, seat)])
            self._turns[place] += 1
        is_wrong = start and (any(self._raises) or self._overpaid(hand).any())
        return (self._searched(*start) if start and is_wrong else None) or hand

    def _overpaid(self, hand: Hand) -> np.ndarray:
        """By seat: the chips of this round, less those that were seen."""
        paid = hand._table["seats"]["paid"][0, : len(self._places), self._street] / hand._table["scale"][0]
        return np.rint(paid - np.take(self._seen["paid"][self._street], self._places))

    def _has_ended(self, hand: Hand, raises: Raises) -> bool:
        if hand.actor is None or hand.street != STREETS[self._street] or len(hand._log) >= MAX_MOVES:
            return True
        is_observed = (hand.street, self._places[hand.actor]) == (self._seen["street"], self._seen["actor"])
        return is_observed and not any(raises)

    def _searched(self, hand: Hand, raises: Raises) -> Hand | None:
        """Depth first, for an order in which every seat pays what it was seen to."""
        waiting = [(hand, raises)]
        for _ in range(_MOST_TRIES):
            if not waiting:
                break
            hand, raises = waiting.pop()
            overpaid, has_ended = self._overpaid(hand), self._has_ended(hand, raises)
            if has_ended and not any(raises) and not overpaid.any():
                return hand
            for order, left in () if has_ended or overpaid.max() > 0 else self._options(hand, raises):
                (after := hand.copy())._replay([order])
                waiting.append((after, left))
        return None

    def _options(self, hand: Hand, raises: Raises) -> Iterator[tuple[int, Raises]]:
        """Each with the raises left. Unknown amounts go in even steps up to a known raise or call."""
        place, price = self._places[seat := hand.actor or 0], hand._field("price")
        if (passive := self._passive(hand, seat)) == CALL_ORDER or not raises[place]:
            yield passive, raises
        if raises[place] and (span := hand.raise_range):
            left = [each[1:] if at == place else each for at, each in enumerate(raises)]
            ceiling = min((amount for each in left for amount in each if amount), default=MAX_CHIPS + 1)
            goals = sorted({ceiling, *self._seen["paid"][self._street]}, reverse=True)
            parts = range(1 + sum(each.count(None) for each in raises), 0, -1)
            steps = [price + (goal - price) // part for goal in goals if price < goal <= ceiling for part in parts]
            amounts = [known] if (known := raises[place][0]) else dict.fromkeys([span[1], span[0], *steps])
            yield from ((amount, left) for amount in amounts if span[0] <= amount <= min(span[1], ceiling - 1))

    def _raise(self, place: int) -> int | None:
        hand, own, turn = self._hand, self._raises[place], self._turns[place]
        if not own:
            return None
        price = hand._field("price")
        if "turn_raises" in self._seen and turn < TURNS_KEPT - 1:
            if not (share := self._seen["turn_raises"][self._street][turn][place]):
                return None
            return own.pop(0) or price + round(hand.pot_after_call * share / (1 - share))
        # Raises only go up, so the smallest that is left comes next.
        smallest = min((amount for raises in self._raises for amount in raises if amount), default=0)
        if own[0] is not None:
            return own.pop(0) if own[0] == smallest else None
        if not (span := hand.raise_range) or span[0] >= smallest:
            return None
        # The unknown ones that lead their lists can all come before it.
        steps = 1 + sum(raises.count(None) for raises in self._raises if raises and raises[0] is None)
        own.pop(0)
        return min(max(round(price * (smallest / price) ** (1 / steps)), span[0]), smallest - 1)

    def _passive(self, hand: Hand, seat: int) -> int:
        seen, place = self._seen, self._places[seat]
        stays = (
            seen["paid"][self._street][place] > hand.bets[seat]
            if hand.to_call
            else seen["checked"][self._street][place]
        )
        return CALL_ORDER if stays else FOLD_ORDER
