"""From an observation back to its hand, so that an agent of any kind can play from any layout's vector.

The plain fields keep a player's first and last raise of a round. Any between are guessed, unless the turns give them.
"""

from typing import Any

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
        _RebuiltRound(hand, seen, street, places).play()
    actor = None if hand.actor is None else places[hand.actor]
    if (hand.street, actor, sorted(places[seat] for seat in hand.live)) != (
        seen["street"],
        seen["actor"],
        seen["live"],
    ):
        raise ValueError(
            f"this observation tells no hand of {rules.name} with blinds of {rules.blinds[0]}/{rules.blinds[1]}: "
            "it has other forced bets, too many chips to read back, or more raises than its layout keeps"
        )
    return hand, observer


class _RebuiltRound:
    def __init__(self, hand: Hand, seen: Seen, street: int, places: list[int]) -> None:
        self._hand, self._seen, self._street, self._places = hand, seen, street, places
        self._turns = [0] * len(places)
        self._raises: list[list[int | None]] = []
        """Those still to be made, by place. None is of an unknown amount."""
        kept = (seen[name][street] for name in ("raises", "first_raise", "last_raise"))
        for count, first, last in zip(*kept, strict=True):
            self._raises.append([first, *[None] * (min(count, MAX_MOVES) - 2), last][: max(count, 0)])

    def play(self) -> None:
        hand, name = self._hand, STREETS[self._street]
        while hand.actor is not None and hand.street == name and len(hand._log) < MAX_MOVES:
            place = self._places[hand.actor]
            if (name, place) == (self._seen["street"], self._seen["actor"]) and not any(self._raises):
                return
            hand._replay([self._raise(place) or self._passive(hand.actor, place)])
            self._turns[place] += 1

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

    def _passive(self, seat: int, place: int) -> int:
        hand, seen = self._hand, self._seen
        stays = (
            seen["paid"][self._street][place] > hand.bets[seat]
            if hand.to_call
            else seen["checked"][self._street][place]
        )
        return CALL_ORDER if stays else FOLD_ORDER
