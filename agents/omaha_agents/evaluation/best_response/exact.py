"""The true best response in a heads-up river spot, from the agent's answer for every hand at every decision."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.belief.readers import MoveChances, reader_for
from omaha_agents.belief.responses import AgainstAgent
from omaha_agents.belief.showdowns import spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree, check_size
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.evaluation.best_response.findings.scale import always_folding
from omaha_agents.evaluation.results import RESULT_FORMAT
from omaha_agents.evaluation.results.statistics import position_names
from omaha_agents.river.spots import river_of
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.game.wording import game_title

_ASKED_TWICE = 64
_MOST_AMOUNTS, _MOST_NODES_OF_AMOUNTS = 500, 2000
_ROUNDING = 1e-3  # a network's sums differ a little from batch to batch


@dataclasses.dataclass(frozen=True, repr=False)
class ExactResult:
    agent: str
    rules: Rules
    positions: dict[str, float]
    """What a best response wins on the button and in the other seat, in bb/100, counting all the chips of the hand."""
    pot: int
    """In chips, at the spot's start."""
    menu: ActionMenu
    """The best response's."""
    generation: str | None = None
    ci95: float = 0.0
    rake: float = 0.0
    """What a seat pays the house when the agent plays itself, in bb/100."""

    @property
    def bb_per_100(self) -> float:
        """What it gains over the agent's own play: the mean of the two, plus `rake`. It is 0 for an equilibrium."""
        return sum(self.positions.values()) / 2 + self.rake

    @property
    def percent_of_pot(self) -> float:
        return self.bb_per_100 * self.rules.big_blind / self.pot

    @property
    def always_folding(self) -> float:
        """The scale: what never playing loses in this spot, in bb/100."""
        return always_folding(self.rules)

    @property
    def sizes(self) -> str:
        """The bets and raises that the best response chose from, in words."""
        return "every amount" if self.menu.exact else ", ".join(self.menu.names[ActionMenu.LEAST :])

    def to_dict(self) -> dict[str, Any]:
        """As `omaha exploit --exact --json` prints it."""
        names = ("agent", "generation", "bb_per_100", "ci95", "percent_of_pot", "positions", "pot", "always_folding")
        raked = {"rake": self.rake} if self.rules.rake else {}
        settings = {"game": self.rules.name, "rules": self.rules.to_dict(), "sizes": self.sizes}
        return {
            "format": RESULT_FORMAT,
            "kind": "exact",
            **{name: getattr(self, name) for name in names},
            **raked,
            "settings": settings,
        }

    def __repr__(self) -> str:
        return f"<Exact best response to {self.agent}, {game_title(self.rules)}: {self.bb_per_100:z,.2f} bb/100>"


def exact_exploit(agent: Agent, rules: Rules, progress: Callable[[float, float | None], None] | None) -> ExactResult:
    root, showdowns = river_of(rules), spot_showdowns(rules)
    (menu, nodes), walks, counter = _responses(agent, root), 3 if rules.rake else 2, count(1)

    def count_node() -> None:
        check_size((done := next(counter)) // walks)
        if progress:
            progress(done, max(done, walks * nodes))

    against = AgainstAgent(partial(_steady_moves, agent), showdowns, count_node)
    state, weights = PublicStates.of(root), showdowns.weights
    wins = [weights[seat] @ against.best_response(state, weights, seat, menu) for seat in range(2)]
    paid = -against.self_play(state, weights).mean() + 0.0 if rules.rake else 0.0
    other, button, rake = (100 * float(chips) / showdowns.deals / rules.big_blind for chips in (*wins, paid))
    positions = dict(zip(position_names(rules), (button, other), strict=True))
    return ExactResult(agent.name, rules, positions, root.pot, menu, agent.generation, rake=rake)


def _responses(agent: Agent, root: Hand) -> tuple[ActionMenu, int]:
    """The menu to respond with, and its decisions. A bot that thinks in moves faces every amount if those are few."""
    if isinstance(agent, MoveAgent):
        with contextlib.suppress(ValueError):
            if (every := ActionMenu(root.rules, exact=True)).size <= _MOST_AMOUNTS:
                return every, len(BettingTree.of_menu(root, every, _MOST_NODES_OF_AMOUNTS).nodes)
    return agent.menu, len(BettingTree.of_menu(root, agent.menu).nodes)  # which refuses a tree too large


def _steady_moves(agent: Agent, states: PublicStates, holdings: Sequence[np.ndarray]) -> Iterator[MoveChances]:
    """Its `moves`, after asking about some of the hands twice."""
    reader = reader_for(agent)
    samples = [np.resize(held[:: len(held) // _ASKED_TWICE + 1], _ASKED_TWICE) for held in holdings]
    answers = reader.moves(states, holdings)
    for first, second in zip(reader.moves(states, samples), reader.moves(states, samples), strict=True):
        if first.keys() != second.keys() or any(np.abs(first[key] - second[key]).max() > _ROUNDING for key in first):
            raise AgentError(
                f"agent {agent.name!r} answers one decision in different ways, so its strategy cannot be read "
                "exactly: have it return probabilities instead of drawing a move"
            )
        yield next(answers)
