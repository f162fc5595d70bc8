"""A weighted mixture of agents, of which each seat draws one for a hand or a session."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from cachetools import LRUCache

from omaha_agents.agent import Agent, AgentError
from omaha_agents.belief.cards import holdings_in
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.bots.copying import is_stateless
from omaha_agents.bots.openspiel import OpenSpielAgent
from omaha_agents.commands import EXEC, MIX, SESSION_MIX
from omaha_agents.search.response import readable
from omaha_env import ActionMenu, Hand, Layout, Rules, View
from omaha_env.checks import as_list, one_of, shown
from omaha_env.game.opening import opening_orders
from omaha_env.kernels import BOARD_CARDS, CALL_ORDER

_BOARD_ORDER = {"exposed": 4, "flop": 3, "turn": 2, "river": 1}
_LINES_KEPT = 4096
_ASKED_TWICE, _ROUNDING = 256, 1e-3


@dataclasses.dataclass(frozen=True)
class Mixture:
    """`load` and every function take it as an agent. `agents` holds whatever `load` takes, and `weights` are relative.

    >>> Mixture.read("mix:equity@3+tight") == Mixture(["equity", "tight"], [0.75, 0.25])
    True
    """

    agents: Sequence[Any]
    weights: Sequence[float] | None = None
    per: str = "hand"
    """Or "session"."""

    def __post_init__(self) -> None:
        if not (agents := as_list(list(self.agents.values()) if isinstance(self.agents, Mapping) else self.agents)):
            raise ValueError(f'a mixture takes a list of agents, such as ["equity", "tight"], not {shown(self.agents)}')
        weights = [1] * len(agents) if self.weights is None else as_list(self.weights) or []
        is_sound = all(isinstance(weight, Real) and float(weight) >= 0 for weight in weights)
        if len(weights) != len(agents) or not (is_sound and 0 < sum(weights) < math.inf):
            raise ValueError(
                f"a mixture needs {len(agents)} weights, none negative and not all 0, not {shown(self.weights)}"
            )
        vars(self).update(
            agents=tuple(agent for agent, weight in zip(agents, weights, strict=True) if weight),
            weights=tuple(float(weight / sum(weights)) for weight in weights if weight),
            per=one_of("value of per", self.per, ("hand", "session")),
        )

    @classmethod
    def read(cls, text: str) -> Self:
        """As the command line writes one."""
        kind, _, listed = text.partition(":")
        if EXEC in listed:  # its arguments may hold keys, and a + among them could not be told from ours
            raise ValueError(f"{MIX} takes no program: in Python, give it to a Mixture")
        agents, weights = [], []
        for part in listed.split("+"):
            name, at, weight = part.rpartition("@")
            try:
                weights.append(float(weight.strip().removesuffix("%")) if at else 1.0)
            except ValueError:
                raise ValueError(f"{shown(weight)} is no weight: write {MIX}equity@70+tight@30") from None
            agents.append((name if at else part).strip())
        if not all(agents):
            raise ValueError(f"{shown(text)} lacks an agent: write {MIX}equity@70+tight@30")
        return cls(agents, weights, "hand" if f"{kind}:" == MIX else "session")


class MixtureAgent(Agent):
    """It keeps no draw within a hand. It weighs each member by its chance of having made the seat's moves so far.

    By Kuhn's theorem that is the same play, and its answers depend on the observation alone, as a best response needs.
    """

    def __init__(
        self, mixture: Mixture, members: Sequence[Agent], rules: Rules, seed: int | None, menu: ActionMenu | None
    ) -> None:
        self.mixture, self._members = mixture, tuple(members)
        self._lines, self._unchecked = LRUCache[bytes, list[tuple[Hand, int]]](_LINES_KEPT), _ASKED_TWICE
        forgetful = [readable(member) for member in members if not member.has_memory]
        if len(forgetful) < len(members) and mixture.per == "hand":
            name = next(member.name for member in members if member.has_memory)
            raise ValueError(
                f'agent {name!r} has memory, so it needs whole sessions: use {SESSION_MIX}, or per="session"'
            )
        super().__init__(rules, seed, menu or _joint_menu(rules, [member.menu for member in forgetful or members]))
        self.name, self.layout = "mixture", Layout(rules, features=False)
        if mixture.per == "session":
            self._session_weights, self.hand_finished = mixture.weights, _ignore  # so that sessions seat it afresh

    @property
    def has_memory(self) -> bool:
        return any(member.has_memory for member in self._members)

    @property
    def _consulted(self) -> tuple[Agent, ...]:  # type: ignore[override]
        return tuple(each for member in self._members for each in (member, *member._consulted))

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        if self.has_memory:
            raise ValueError("a mixture of agents with memory plays only in sessions, such as those of a match")
        out, acting = np.zeros(masks.shape), np.flatnonzero(masks.any(axis=1))
        if not len(acting):
            return out
        seen, weights = self.layout.convert(observations)[acting], np.array(self.mixture.weights)[:, None]
        states, places, made, counts = self._decisions(seen)
        holdings = np.repeat(holdings_in(seen, self.layout), counts)
        answers = np.array([self._ask(member, states, places, holdings) for member in self._members])
        self._unchecked = max(self._unchecked - len(places), 0)
        lasts, taken = counts.cumsum() - 1, states.nearest_actions(self.menu, made[:, None])[places, 0]
        chances = answers[:, np.arange(len(places)), taken]
        chances[:, lasts] = 1
        beliefs = weights * np.multiply.reduceat(chances, lasts + 1 - counts, axis=1)
        beliefs = np.where(beliefs.any(axis=0), beliefs, weights)  # where no member would have come
        out[acting] = np.einsum("mr,mra->ra", beliefs / beliefs.sum(axis=0), answers[:, lasts])
        return out

    def _ask(self, member: Agent, states: PublicStates, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        reader, some = reader_for(readable(member)), slice(self._unchecked if may_draw(member) else 0)
        answers = reader.ask(states, places, holdings)
        if not np.allclose(reader.ask(states, places[some], holdings[some]), answers[some], atol=_ROUNDING):
            raise AgentError(
                f"agent {member.name!r} answers one decision in different ways, so a mixture cannot weigh it: "
                f"have it return probabilities, or play a match with {SESSION_MIX} and sessions of 1 hand"
            )
        return states.translated(answers, places, reader.menu, self.menu)

    def _decisions(self, seen: np.ndarray) -> tuple[PublicStates, np.ndarray, np.ndarray, np.ndarray]:
        """Those of each row's seat so far, row after row: the distinct states, and the place of each among them.

        With them come the order that was made in each state, and how many decisions each row has.
        """
        fields, betting = self.layout.split(seen), self.layout.split(cardless := seen.copy())
        earliness = sum(fields[name] * _BOARD_ORDER[name] for name in _BOARD_ORDER.keys() & fields.keys())
        boards = np.argsort(-earliness, axis=1, kind="stable")[:, :BOARD_CARDS]
        for name in {"hole", *_BOARD_ORDER} & fields.keys():
            betting[name][:] = 0
        _, examples, lines = np.unique(cardless.view(f"V{cardless[0].nbytes}").ravel(), True, True)
        turns = [self._turns(cardless[row].tobytes(), seen[row]) for row in examples]
        lengths = np.array(list(map(len, turns)))
        rows = np.repeat(np.arange(len(seen)), counts := lengths[lines])
        asked = np.arange(len(rows)) + (lengths.cumsum()[lines] - counts.cumsum())[rows]
        distinct, places = np.unique(np.column_stack([asked, boards[rows]]), axis=0, return_inverse=True)
        hands, orders = zip(*(turn for own in turns for turn in own), strict=True)
        states = PublicStates.of(hands).take(distinct[:, 0].copy()).showing(distinct[:, 1:])
        return states, places.ravel(), np.array(orders)[distinct[:, 0]], counts

    def _turns(self, betting: bytes, observation: np.ndarray) -> list[tuple[Hand, int]]:
        """The hand at each of the observer's decisions up to this one, with the order that it made there."""
        if betting not in self._lines:
            hand = self.layout.view(observation).to_hand()
            made = range(len(opening_orders(self.rules)), len(hand.orders))
            own = [(hand.rewound(at), hand.orders[at]) for at in made if hand.actions[at].seat == hand.actor]
            self._lines[betting] = [*own, (hand, CALL_ORDER)]
        return self._lines[betting]


def may_draw(agent: Agent) -> bool:
    """Whether it may answer with a move that it has drawn, and not with its chances."""
    return isinstance(agent, OpenSpielAgent) or not is_stateless(agent) or any(map(may_draw, agent._members))


def _joint_menu(rules: Rules, menus: list[ActionMenu]) -> ActionMenu:
    """It has every amount that any of them has."""
    if exact := [menu for menu in menus if menu.exact]:
        return max(exact, key=lambda menu: menu.size)
    return ActionMenu(rules, sorted({size for menu in menus for size in menu.pot_fractions}))


def _ignore(view: View) -> None:
    return
