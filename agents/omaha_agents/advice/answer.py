"""An agent's answer to one decision."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from omaha_agents.advice.budget import is_built_in
from omaha_agents.advice.deals import Sampled
from omaha_agents.advice.weighing import Figures, weigh
from omaha_agents.agent import Agent
from omaha_agents.belief.pots import pots_after_call
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.play import asking
from omaha_env import ActionMenu, Hand, Move
from omaha_env.game.dealer import Dealer
from omaha_env.game.display.wording import position
from omaha_env.game.options import rake_on
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

ADVICE_FORMAT = 2
MOST_VALUED = 20
"""Of an agent's moves, the likeliest so many get a value."""


class Choice(NamedTuple):
    """A legal action of the agent's menu. A bot that thinks in moves has the numbers of an exact menu."""

    action: int
    size: str
    """The menu's name for it, such as "0.5 pot"."""
    move: Move
    probability: float
    value: float | None = None
    """The chips that the actor wins from here on, if the agent then plays every seat. A fold is 0."""
    value_standard_error: float | None = None


@dataclass(frozen=True)
class Advice:
    """What an agent would do in a spot, beside the numbers that a player would weigh. Amounts are chips."""

    agent: str
    game: str
    seat: int
    position: str
    street: str
    hole: tuple[str, ...]
    board: tuple[str, ...]
    stack: int
    pot: int
    to_call: int
    opponents: int
    """Those who have not folded."""
    equity: float
    """The share of the pot at a showdown against their ranges, or if `ranges_of` is None against random hands."""
    equity_standard_error: float
    pot_odds: float
    """The equity at which a call breaks even after any rake, if no more is bet. 0 with nothing to call."""
    choices: tuple[Choice, ...]
    chip_value: float = 1.0
    """What one chip stands for in a hand history. Less than 1 if that has fractional amounts."""
    generation: str | None = None
    """Of a shipped policy: which it is, such as "pretrained-v1"."""
    break_even: float = 0.0
    """Like `pot_odds`, but if all those opponents call too. This is the figure to set `equity` against."""
    equity_against_random: float = 0.0
    """Against one random hand for each opponent."""
    ranges_of: str | None = None
    """The agent whose play in the other seats gave the ranges, if it could be asked."""
    notes: tuple[str, ...] = ()
    """Sentences on which moves of the line the agent hardly makes, and on why any figure is missing."""

    @property
    def rivals(self) -> str:
        """What `equity` is against, in words."""
        if self.ranges_of is None:
            return "a random hand" if self.opponents == 1 else f"{self.opponents} random hands"
        if self.opponents == 1:
            return f"the range that {self.ranges_of} would have in the other seat"
        return f"the ranges that {self.ranges_of} would have in the {self.opponents} other seats"

    @property
    def likeliest(self) -> Choice:
        return max(self.choices, key=lambda choice: choice.probability)

    def to_dict(self) -> dict[str, Any]:
        """As `omaha advise --json` prints it."""
        choices = [
            {"action": action, "size": size, "text": str(move), "probability": probability}
            | {"kind": move.kind, "amount": move.amount, "all_in": move.all_in}
            | {"value": value, "value_standard_error": error}
            for action, size, move, probability, value, error in self.choices
        ]
        lists = {"hole": list(self.hole), "board": list(self.board), "notes": list(self.notes)}
        return {"format": ADVICE_FORMAT, **vars(self), **lists, "choices": choices}

    def __str__(self) -> str:
        odds = f", pot odds {self.pot_odds:.1%}" if self.to_call else ""
        if self.break_even < self.pot_odds:
            odds = f", where a call needs {self.break_even:.1%} if all stay in"
        heading = f"{self.agent} with {' '.join(self.hole)} on {' '.join(self.board) or 'no board'}"
        lines = [
            f"{probability:7.1%}  {move}" + ("" if value is None else f", worth {value:+,.1f} ± {error:,.1f}")
            for _, _, move, probability, value, error in self.choices
        ]
        return "\n".join([f"{heading}: equity {self.equity:.1%} against {self.rivals}{odds}", *lines, *self.notes])


def advice_for(agent: Agent, hand: Hand, samples: int, seconds: float, seed: int | None, values: bool = True) -> Advice:
    """The advice for the actor of a hand in play. No card that the actor cannot see has any part in it."""
    seat, start, choices = hand.actor or 0, time.perf_counter(), _choices(agent, hand)
    if time.perf_counter() - start > seconds and not is_built_in(agent):
        seconds = 0
    orders = [_order(choice.move) for choice in most_likely(choices)] if values else []
    figures = weigh(agent, hand, [order for order in orders if order != FOLD_ORDER], samples, seconds, seed)
    worths = figures.values and figures.values | {FOLD_ORDER: Sampled(0.0, 0.0)}
    return Advice(
        agent=agent.name,
        game=hand.rules.name,
        seat=seat,
        position=position(hand, seat),
        street=hand.street,
        hole=hand.holes[seat],
        board=hand.board,
        stack=hand.stacks[seat],
        pot=hand.pot,
        to_call=hand.to_call,
        opponents=len(hand.live) - 1,
        equity=figures.equity.mean,
        equity_standard_error=figures.equity.standard_error,
        pot_odds=_pot_odds(hand),
        choices=tuple(Choice(*each[:4], *worths.get(_order(each.move), (None, None))) for each in choices),
        generation=agent.generation,
        break_even=_pot_odds(hand, everyone_calls=True),
        equity_against_random=figures.against_random.mean,
        ranges_of=agent.name if figures.has_ranges else None,
        notes=tuple(_notes(agent, hand, figures)),
    )


def most_likely(choices: Sequence[Choice]) -> list[Choice]:
    """Up to MOST_VALUED of them, in their own order. The fold and the call are always among them."""
    return sorted(sorted(choices, key=lambda each: (each.action > ActionMenu.CALL, -each.probability))[:MOST_VALUED])


def _order(move: Move) -> int:
    return {"fold": FOLD_ORDER, "check": CALL_ORDER, "call": CALL_ORDER}.get(move.kind, move.amount)


def _notes(agent: Agent, hand: Hand, figures: Figures) -> Iterator[str]:
    if figures.rare_moves:
        moves = "; ".join(f"{position(hand, move.seat)}, {move.street}: {move}" for move in figures.rare_moves[:3])
        more = f"; and {len(figures.rare_moves) - 3} more" * (len(figures.rare_moves) > 3)
        yield f"{agent.name} hardly ever plays this line ({moves}{more}), so the ranges and its play here are guesses."
    if figures.gap:
        yield f"There are no {'values' if figures.has_ranges else 'ranges and no values'}: {figures.gap}."


def _choices(agent: Agent, hand: Hand) -> tuple[Choice, ...]:
    """It is asked just as a match would ask it."""
    (orders,), (chances,), _ = asking.consult(agent, Dealer.of(hand), asking.ONLY_TABLE)
    moves, sizes = agent.menu.legal_moves(hand), agent.menu.names
    if not isinstance(agent, MoveAgent):
        return tuple(Choice(each, sizes[each], move, float(chances[each])) for each, move in moves.items())
    # Its own moves, beside the fold and the call, numbered as in an exact menu.
    choices = {action: Choice(action, "", move, 0.0) for action, move in moves.items() if action <= ActionMenu.CALL}
    for order, chance in zip(orders.tolist(), chances.tolist(), strict=True):
        action = {FOLD_ORDER: ActionMenu.FOLD, CALL_ORDER: ActionMenu.CALL}.get(order, order + ActionMenu.EXACT_OFFSET)
        choices[action] = Choice(action, "", hand.move_of(order), chance)
    return tuple(sorted(choices.values()))


def _pot_odds(hand: Hand, everyone_calls: bool = False) -> float:
    pots = pots_after_call(Dealer.of(hand), asking.ONLY_TABLE, everyone_calls)
    return hand.to_call / (pots - rake_on(hand.rules, pots)).item()
