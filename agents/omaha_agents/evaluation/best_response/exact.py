"""The true best response in a heads-up river spot, from the agent's answer for every hand at every decision."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.asking import Choices, consult
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.evaluation.best_response.findings.scale import always_folding
from omaha_agents.evaluation.results import RESULT_FORMAT
from omaha_agents.evaluation.results.statistics import position_names
from omaha_agents.river.showdowns import Showdowns
from omaha_agents.river.tree import Tree, check_size, menu_orders, outcomes_of, river_of
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.game.cards import names_in
from omaha_env.game.dealer import Dealer
from omaha_env.game.wording import game_title

_ROWS_AT_ONCE = 4096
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
    root, showdowns = river_of(rules), Showdowns(rules, merge=False)
    menu, nodes = _responses(agent, root)
    walks = 3 if rules.rake else 2
    walk = _Walk(agent, menu, showdowns, walks, lambda done: progress and progress(done, max(done, walks * nodes)))
    wins = [showdowns.weights[seat] @ walk.values(root, seat, showdowns.weights[1 - seat]) for seat in range(2)]
    paid = walk.rake(root, showdowns.weights) / 2 if rules.rake else 0.0
    other, button, rake = (100 * float(chips) / showdowns.deals / rules.big_blind for chips in (*wins, paid))
    positions = dict(zip(position_names(rules), (button, other), strict=True))
    return ExactResult(agent.name, rules, positions, root.pot, menu, agent.generation, rake=rake)


def _responses(agent: Agent, root: Hand) -> tuple[ActionMenu, int]:
    """The menu to respond with, and its decisions. A bot that thinks in moves faces every amount if those are few."""
    if isinstance(agent, MoveAgent):
        with contextlib.suppress(ValueError):
            if (every := ActionMenu(root.rules, exact=True)).size <= _MOST_AMOUNTS:
                return every, len(Tree(root, partial(menu_orders, every), _MOST_NODES_OF_AMOUNTS).nodes)
    return agent.menu, len(Tree(root, partial(menu_orders, agent.menu)).nodes)  # which refuses a tree too large


class _Walk:
    """It follows only the moves that the agent makes, so those may be of any amount."""

    def __init__(
        self, agent: Agent, menu: ActionMenu, showdowns: Showdowns, walks: int, progress: Callable[[int], object]
    ) -> None:
        self._agent, self._menu, self._showdowns = agent, menu, showdowns
        self._walks, self._progress, self._nodes = walks, progress, 0

    def values(self, hand: Hand, seat: int, reach: np.ndarray) -> np.ndarray:
        """The most that each of the seat's hands can win from here, summed over the agent's `reach`."""
        if hand.is_over:
            return self._showdowns.values(seat, reach[None], outcomes_of(hand)[seat][None])[0]
        self._count_node()
        if hand.actor == seat:
            orders = menu_orders(self._menu, hand)
            return np.max([self.values(hand.copy()._play_orders([order]), seat, reach) for order in orders], axis=0)
        branches = self._branches(hand, reach).items()
        return np.sum([self.values(hand.copy()._play_orders([order]), seat, own) for order, own in branches], axis=0)

    def rake(self, hand: Hand, reaches: Sequence[np.ndarray]) -> float:
        """What the house takes from here if the agent has both seats, summed over their `reaches`."""
        if (seat := hand.actor) is None:
            return hand.rake * float(reaches[0] @ self._showdowns.met(0, reaches[1]))
        self._count_node()
        return sum(
            self.rake(hand.copy()._play_orders([order]), (reaches[0], own) if seat else (own, reaches[1]))
            for order, own in self._branches(hand, reaches[seat]).items()
        )

    def _count_node(self) -> None:
        self._nodes += 1
        check_size(self._nodes // self._walks)
        self._progress(self._nodes)

    def _branches(self, hand: Hand, reach: np.ndarray) -> dict[int, np.ndarray]:
        branches: dict[int, np.ndarray] = {}
        for members, (orders, chances, _) in self._answers(hand, np.flatnonzero(reach)):
            for order in np.unique(orders[chances > 0]).tolist():
                own = branches.setdefault(order, np.zeros_like(reach))
                own[members] = reach[members] * (chances * (orders == order)).sum(axis=1)
        return {order: own for order, own in branches.items() if own.any()}

    def _answers(self, hand: Hand, members: np.ndarray) -> Iterator[tuple[np.ndarray, Choices]]:
        holdings = self._showdowns.hands[hand.actor or 0].holdings
        sample = holdings[np.resize(members[:: len(members) // _ASKED_TWICE + 1], _ASKED_TWICE)]
        first, second = self._ask(hand, sample), self._ask(hand, sample)
        if (
            not np.array_equal(first.orders, second.orders)
            or np.abs(first.probabilities - second.probabilities).max() > _ROUNDING
        ):
            raise AgentError(
                f"agent {self._agent.name!r} answers one decision in different ways, so its strategy cannot be read "
                "exactly: have it return probabilities instead of drawing a move"
            )
        for start in range(0, len(members), _ROWS_AT_ONCE):
            yield (
                members[start : start + _ROWS_AT_ONCE],
                self._ask(hand, holdings[members[start : start + _ROWS_AT_ONCE]]),
            )

    def _ask(self, hand: Hand, holdings: np.ndarray) -> Choices:
        dealer, rows = Dealer.of(hand).copy(np.zeros(len(holdings), np.int64)), np.arange(len(holdings))
        dealer.records["seats"]["hole"][:, hand.actor] = holdings
        try:
            return consult(self._agent, dealer, rows)
        except AgentError as error:
            hole, line = "".join(names_in(int(holdings[error.row or 0]))), ", ".join(map(str, hand.actions))
            raise AgentError(f"{error}, when asked how it would play {hole} after {line}") from error.__cause__
