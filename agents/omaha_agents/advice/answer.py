"""An agent's answer to one decision."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from omaha_agents.agent import Agent
from omaha_agents.belief.pots import pots_after_call
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.play import asking
from omaha_env import ActionMenu, Hand, Move, equity
from omaha_env.game.dealer import Dealer
from omaha_env.game.display.wording import position
from omaha_env.game.options import rake_on
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

ADVICE_FORMAT = 1


class Choice(NamedTuple):
    """A legal action of the agent's menu. A bot that thinks in moves has the numbers of an exact menu."""

    action: int
    size: str
    """The menu's name for it, such as "0.5 pot"."""
    move: Move
    probability: float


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
    """The share of the pot at a showdown against that many random hands."""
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

    @property
    def likeliest(self) -> Choice:
        return max(self.choices, key=lambda choice: choice.probability)

    def to_dict(self) -> dict[str, Any]:
        """As `omaha advise --json` prints it."""
        choices = [
            {"action": action, "size": size, "text": str(move), "probability": probability}
            | {"kind": move.kind, "amount": move.amount, "all_in": move.all_in}
            for action, size, move, probability in self.choices
        ]
        cards = {"hole": list(self.hole), "board": list(self.board)}
        return {"format": ADVICE_FORMAT, **vars(self), **cards, "choices": choices}

    def __str__(self) -> str:
        odds = f", pot odds {self.pot_odds:.1%}" if self.to_call else ""
        if self.break_even < self.pot_odds:
            odds = f" against {self.opponents} hands, where a call needs {self.break_even:.1%} if all stay in"
        heading = f"{self.agent} with {' '.join(self.hole)} on {' '.join(self.board) or 'no board'}"
        lines = [f"{choice.probability:7.1%}  {choice.move}" for choice in self.choices]
        return "\n".join([f"{heading}: equity {self.equity:.1%}{odds}", *lines])


def advice_for(agent: Agent, hand: Hand, samples: int, seed: int | None) -> Advice:
    """The advice for the actor of a hand in play. No card that the actor cannot see has any part in it."""
    seat, opponents = hand.actor or 0, len(hand.live) - 1
    showdowns = equity([hand.holes[seat], *[None] * opponents], hand.board, hand.rules.hi_lo, samples, seed)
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
        opponents=opponents,
        equity=showdowns.shares[0],
        equity_standard_error=showdowns.standard_error[0],
        pot_odds=_pot_odds(hand),
        choices=_choices(agent, hand),
        generation=agent.generation,
        break_even=_pot_odds(hand, everyone_calls=True),
    )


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
