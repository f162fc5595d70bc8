"""A decision, written so that it can be read, or given to `omaha advise`."""

from itertools import groupby
from typing import Any, NamedTuple, Self

from omaha_env import Hand, Move, Rules
from omaha_env.game.display.wording import position
from omaha_env.game.opening import opening_orders


class Example(NamedTuple):
    position: str
    hole: str
    board: str
    actions: str
    """In the move notation, from the blinds or from a spot's start."""
    pot: int
    to_call: int
    stacks: tuple[int, ...] | None = None
    """At the start of the hand, ending with the button's, if they are not the game's."""

    @classmethod
    def of(cls, hand: Hand, game: Rules) -> Self:
        seat, moves = hand.actor or 0, hand.actions[len(opening_orders(hand.rules)) :]
        rounds = (" ".join(map(_written, made)) for _, made in groupby(moves, lambda move: move.street))
        cards = "".join(hand.holes[seat]), "".join(hand.board)
        stacks = hand.starting_stacks[hand.button + 1 :] + hand.starting_stacks[: hand.button + 1]
        own_stacks = None if stacks == game.seat_stacks else stacks
        return cls(position(hand, seat), *cards, " / ".join(rounds), hand.pot, hand.to_call, own_stacks)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"stacks": self.stacks and list(self.stacks)}

    def __str__(self) -> str:
        seat = self.position if self.position.startswith("under") else f"the {self.position}"
        board, line = f" on {self.board}" * bool(self.board), f' after "{self.actions}"' * bool(self.actions)
        price = f"{self.to_call:,} to call" if self.to_call else "nothing to call"
        stacks = f', from stacks of "{" ".join(map(str, self.stacks))}"' if self.stacks else ""
        return f"{seat} with {self.hole}{board}{line}{stacks}: {price}, and {self.pot:,} in the pot"


def _written(move: Move) -> str:
    return {"fold": "f", "check": "x", "call": "c"}.get(move.kind) or f"{move.kind[0]}{move.amount}"
