"""Information states: all that one seat knows of a batch of heads-up hands against an agent, and nothing more."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.belief.pots import HeadsUpPot
from omaha_agents.belief.readers import Prepared, StrategyReader
from omaha_agents.belief.states import PublicStates
from omaha_env import ActionMenu
from omaha_env.forks import cached_property
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import NOBODY


class FailedQuery(Exception):
    """The agent failed on a `holding` in a `hand` of the batch, after `depth` actions that ended with `last`."""

    def __init__(self, error: AgentError, holding: int, hand: int, depth: int, last: int) -> None:
        self.error, self.holding, self.hand, self.depth, self.last = error, holding, hand, depth, last


class AgentTurns(NamedTuple):
    """States in which the agent is to act, ready for it to be asked about any holding."""

    reader: StrategyReader
    prepared: Prepared
    origins: np.ndarray
    """Each state's hand, depth and last action."""

    def joined(self, later: "AgentTurns") -> "AgentTurns":
        prepared = tuple(map(np.concatenate, zip(self.prepared, later.prepared, strict=True)))
        return AgentTurns(self.reader, prepared, np.concatenate([self.origins, later.origins]))

    def probabilities(self, rows: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """The agent's with each holding, in the state of its row."""
        try:
            return self.reader.probabilities(self.prepared, rows, holdings)
        except AgentError as error:
            if error.row is None:
                raise
            raise FailedQuery(error, int(holdings[error.row]), *self.origins[rows[error.row]].tolist()) from error


class ActionHistory:
    """Where the agent has acted in each hand of a batch, and how. It is all public."""

    def __init__(self, hands: int) -> None:
        self.counts = np.zeros(hands, np.int64)
        self._rows = np.zeros((hands, 0), np.int64)  # by hand and action: where it is among the turns
        self._actions = np.zeros(0, np.int64)
        self._turns: AgentTurns

    def add(self, turns: AgentTurns, actions: np.ndarray) -> None:
        hands, first = turns.origins[:, 0], len(self._actions)
        self._turns = self._turns.joined(turns) if first else turns
        self._actions = np.concatenate([self._actions, actions])
        self._rows = np.column_stack([self._rows, self.counts])
        self._rows[hands, self.counts[hands]] = first + np.arange(len(hands))
        self.counts[hands] += 1

    def likelihoods(self, hands: np.ndarray, back: int, holdings: np.ndarray) -> np.ndarray:
        """The chance that each holding would have taken the agent's action so far `back` in its hand. The last is 1."""
        rows = self._rows[hands, self.counts[hands] - back]
        return self._turns.probabilities(rows, holdings)[np.arange(len(rows)), self._actions[rows]]


@dataclass(frozen=True, eq=False)
class InfoStates(PublicStates):
    """Both seats play by the actions of `menu`."""

    menu: ActionMenu
    history: ActionHistory
    hands: np.ndarray
    """Which hand of the batch each state belongs to."""
    seats: np.ndarray
    holes: np.ndarray
    """The seat whose knowledge this is, and its holding."""
    depth: int
    last: np.ndarray
    """How many actions have led to all the states, and the last of each."""

    @classmethod
    def dealt(cls, dealt: Dealer, seats: np.ndarray, menu: ActionMenu) -> Self:
        """Of the hands that have just been dealt."""
        public = PublicStates.of(dealt)
        history, holes = ActionHistory(len(seats)), dealt.records["seats"]["hole"][public.rows, seats]
        return cls(public.dealer, public.boards, menu, history, public.rows, seats, holes, 0, np.zeros_like(seats))

    def take(self, rows: np.ndarray) -> Self:
        own = {name: getattr(self, name)[rows] for name in ("boards", "hands", "seats", "holes", "last")}
        return replace(self, dealer=self.dealer.copy(rows), **own)

    def after(self, rows: np.ndarray, actions: np.ndarray) -> Self:
        children = self.children(rows, self.dealer.orders(self.menu, rows, actions))
        return replace(children, depth=self.depth + 1, last=actions)

    def agent_turns(self, reader: StrategyReader) -> AgentTurns:
        origins = np.column_stack([self.hands, np.full_like(self.hands, self.depth), self.last])
        return AgentTurns(reader, reader.prepare(self), origins)

    @cached_property
    def winners(self) -> np.ndarray:
        """The seat that is left after a fold, or NOBODY."""
        return np.where(self.live == 0b11, NOBODY, self.live >> 1)

    @cached_property
    def masks(self) -> np.ndarray:
        return self.legal_actions(self.menu)

    @cached_property
    def stakes(self) -> HeadsUpPot:
        return HeadsUpPot.of(self)

    @cached_property
    def raise_sizes(self) -> np.ndarray:
        """In big blinds, what each of the menu's raises would give the other seat to call. It is 0 if illegal."""
        amounts = self.dealer.orders(self.menu, self.rows) - self.dealer.records["price"][:, None]
        sizes = np.minimum(amounts / self.rules.big_blind, self.stakes.behind[:, None]) * self.masks
        return sizes[:, ActionMenu.LEAST :]
