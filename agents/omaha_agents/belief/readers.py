"""Reading an agent's strategy for many hands in few states.

Any agent can be shown an observation for each pair. Ours work out the betting's part and the cards' part separately, so
they give the same answers for far less.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.baselines.equity import EquityAgent
from omaha_agents.baselines.situations import Situations
from omaha_agents.baselines.thresholds import write_play
from omaha_agents.belief.kernels.holdings import BLOCK, write_equities, write_holes, write_odds
from omaha_agents.belief.states import PublicStates
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.play.asking import ask
from omaha_agents.policies import PolicyAgent, SolvedPolicy
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import widths_of
from omaha_agents.policies.solved import keep_live_hands, played
from omaha_agents.translation import nearest
from omaha_env import Hand, Rules
from omaha_env.cards import names_in
from omaha_env.kernels import CALL_ORDER, FIELDS, fill_features, hand_record, odds_for

_HANDS_AT_ONCE, _ROWS_AT_ONCE, _RANGE_AT_ONCE = 512, 2048, 4096  # keeps the work in the processor's cache

Prepared = tuple[np.ndarray, ...]
"""What a reader has worked out about some states. Each array has a row for each."""
MoveChances = dict[int, np.ndarray]
"""By order, from the fold up: each holding's chance of it."""


class StrategyReader(ABC):
    """The agent is to act in every state that it is asked about. `reader_for` gives the one for an agent."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self.menu = agent, agent.menu

    @abstractmethod
    def prepare(self, states: PublicStates) -> Prepared:
        """All that it can work out before it sees any hole cards."""

    @abstractmethod
    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """The probabilities of the menu's actions for each holding, in the state at its place among those prepared."""

    def ask(self, states: PublicStates, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """Both of those at once."""
        if not len(places):
            return np.zeros((0, self.menu.size))
        try:
            return self.probabilities(self.prepare(states), places, holdings)
        except AgentError as error:
            raise _told(error, states.hand(places[error.row or 0]), holdings) from error.__cause__

    def moves(self, states: PublicStates, holdings: Sequence[np.ndarray]) -> Iterator[MoveChances]:
        """How it plays a whole range in each state. The agent is asked only as each answer is taken."""
        answers = self._moves(states, holdings)
        for row, held in enumerate(holdings):
            try:
                yield next(answers)
            except AgentError as error:
                raise _told(error, states.hand(row), held) from error.__cause__

    def _moves(self, states: PublicStates, holdings: Sequence[np.ndarray]) -> Iterator[MoveChances]:
        prepared, masks = self.prepare(states), states.legal_actions(self._agent.menu) > 0
        for row, (held, orders) in enumerate(zip(holdings, states.legal_orders(self._agent.menu), strict=True)):
            chances = self.probabilities(prepared, np.full(len(held), row), held)
            yield dict(zip(orders, chances.T[masks[row]], strict=True))


def reader_for(agent: Agent, *copies: Agent) -> StrategyReader:
    """The quickest that gives the agent's own answers. With `copies`, it has seat 0 and they have the others."""
    if copies:
        return _ReaderBySeat([agent, *copies])
    if isinstance(agent, MoveAgent):
        return _ViewReader(agent)
    if type(agent) is EquityAgent and "probabilities" not in vars(agent):
        return _EquityReader(agent)
    return _SolvedReader(agent, policy) if (policy := solved_policy_of(agent)) else ObservationReader(agent)


def solved_policy_of(agent: Agent) -> SolvedPolicy | None:
    """If it plays just as one does. A replaced method may play otherwise, and so may a subclass."""
    is_plain = type(agent) is PolicyAgent and "probabilities" not in vars(agent)
    return policy if is_plain and type(policy := vars(agent)["policy"]) is SolvedPolicy else None


def _told(error: AgentError, hand: Hand, holdings: np.ndarray) -> AgentError:
    hole, line = "".join(names_in(int(holdings[error.row or 0]))), ", ".join(map(str, hand.actions)) or "no move"
    board = f" on {''.join(hand.board)}" * bool(hand.board)
    return AgentError(f"{error}, when asked how it would play {hole}{board} after {line}")


def equities_of(rules: Rules, holdings: np.ndarray, boards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `equity` and `strength` features of each holding on its board."""
    equities, strengths = np.empty((len(holdings), FIELDS), np.float32), np.empty(len(holdings), np.float32)
    write_equities(odds_for(rules.hole_cards, rules.hi_lo), holdings, boards, equities, strengths)
    return equities, strengths


class ObservationReader(StrategyReader):
    """For any agent: it is shown an observation for each holding."""

    def prepare(self, states: PublicStates) -> Prepared:
        return states.observations(self._agent.layout), states.legal_actions(self._agent.menu)

    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        (cardless, masks), layout = prepared, self._agent.layout
        answers = np.empty((len(places), masks.shape[1]))
        for first in range(0, len(places), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            observations = cardless.take(places[part], axis=0)
            write_holes(holdings[part], layout.slices["hole"].start, observations)
            try:
                answers[part] = ask(self._agent, fill_features(layout, observations), masks.take(places[part], axis=0))
            except AgentError as error:
                error.row = None if error.row is None else first + error.row
                raise
        return answers


class _ViewReader(ObservationReader):
    """For a bot that thinks in moves. It is shown the views that a match would show it, and may make any amount."""

    _agent: MoveAgent

    def prepare(self, states: PublicStates) -> Prepared:
        menu, hands, orders = self._agent.menu, *np.empty((2, len(states.rows)), object)
        for row, legal in enumerate(states.legal_orders(menu)):
            hands[row], orders[row] = states.hand(row), legal
        return hands, orders, states.legal_actions(menu)

    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        (hands, orders, masks), answers = prepared, np.zeros((len(places), self._agent.menu.size))
        for row, place in enumerate(places.tolist()):
            for order, chance in self._choices(hands[place], holdings, row).items():
                answers[row, masks[place].nonzero()[0][nearest(order, orders[place])]] += chance
        return answers

    def _moves(self, states: PublicStates, holdings: Sequence[np.ndarray]) -> Iterator[MoveChances]:
        for place, held in enumerate(holdings):
            hand = states.hand(place)
            moves = defaultdict(partial(np.zeros, len(held)), {CALL_ORDER: np.zeros(len(held))})
            for row in range(len(held)):
                for order, chance in self._choices(hand, held, row).items():
                    moves[order][row] = chance
            yield dict(sorted(moves.items()))

    def _choices(self, hand: Hand, holdings: np.ndarray, row: int) -> dict[int, float]:
        hand_record(hand)["seats"]["hole"][0, hand.actor] = holdings[row]
        return self._agent.choices(hand.view(), row)


class _ReaderBySeat(StrategyReader):
    """Puts each question to the copy of the agent that has the seat to act."""

    def __init__(self, copies: Sequence[Agent]) -> None:
        super().__init__(copies[0])
        self._readers = [reader_for(copy) for copy in copies]

    def prepare(self, states: PublicStates) -> Prepared:
        return states.actors, *self._readers[0].prepare(states)

    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        answers = np.empty((len(places), self._agent.menu.size))
        for seat in np.unique(actors := prepared[0][places]).tolist():
            rows = np.flatnonzero(actors == seat)
            try:
                answers[rows] = self._readers[seat].probabilities(prepared[1:], places[rows], holdings[rows])
            except AgentError as error:
                error.row = None if error.row is None else int(rows[error.row])
                raise
        return answers


class _EquityReader(StrategyReader):
    _agent: EquityAgent

    def prepare(self, states: PublicStates) -> Prepared:
        seen = states.observations(self._agent.layout), states.legal_actions(self._agent.menu)
        return self._agent.thresholds(Situations(self._agent, *seen)), states.board_sets

    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        (thresholds, boards), answers = prepared, np.zeros((len(places), self._agent.menu.size))
        write_play(thresholds, places, *equities_of(self._agent.rules, holdings, boards[places]), answers)
        return answers


class _SolvedReader(StrategyReader):
    def __init__(self, agent: Agent, policy: SolvedPolicy) -> None:
        super().__init__(agent)
        self._networks, self._inputs, self._widths = policy.networks, Inputs(agent.rules), widths_of(policy.layers)

    def prepare(self, states: PublicStates) -> Prepared:
        lines, starts, boards, masks, prices = self._public_inputs(states)
        for_hands = np.empty((len(lines), self._widths.hand), np.float32)
        worths = np.zeros((len(lines), -(-self.menu.size // BLOCK) * BLOCK, self._widths.traits), np.float32)
        for street in np.unique(states.streets).tolist():
            rows, network = states.streets == street, self._networks[street]
            for_hands[rows], for_line = network.board(boards[rows])
            worths[rows, : self.menu.size] = network.line(lines[rows], for_line)
        blocks = worths.reshape(len(lines), -1, BLOCK, self._widths.traits).swapaxes(2, 3).copy()
        return states.streets, states.board_parts, for_hands, np.where(masks, starts, -np.inf), blocks, prices

    def probabilities(self, prepared: Prepared, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        streets, boards, for_hands, starts, worths, prices = prepared
        odds, board_sets = np.empty((len(places), self.menu.size)), boards.sum(axis=1)[places]
        cards = holdings, board_sets, boards[:, 0][places], boards[:, 1][places]
        is_new = np.r_[True, np.diff(cards).any(axis=0)]  # a run of the same cards is described once
        for street, network in enumerate(self._networks):
            on_street = np.flatnonzero(streets[places] == street)
            new = on_street[is_new[on_street]]
            traits = np.empty((len(new), self._widths.traits), np.float32)
            for first in range(0, len(new), _HANDS_AT_ONCE):
                rows = new[first : first + _HANDS_AT_ONCE]
                hands = self._inputs.hands(holdings[rows, None], boards[places[rows]])[:, 0]
                traits[first : first + _HANDS_AT_ONCE] = network.hand(hands, for_hands[places[rows]])
            write_odds(starts, worths, traits, places[on_street], is_new[on_street].cumsum() - 1, on_street, odds)
        keep_live_hands(odds, prices[places], partial(self._equities, holdings, board_sets))
        return odds

    def _moves(self, states: PublicStates, holdings: Sequence[np.ndarray]) -> Iterator[MoveChances]:
        """One product for each state, since the same hands keep their traits until a card comes."""
        lines, starts, boards, masks, prices = self._public_inputs(states)
        for row, (held, orders) in enumerate(zip(holdings, states.legal_orders(self._agent.menu), strict=True)):
            network, board, legal = self._networks[states.streets[row]], states.board_parts[row, None], masks[row] > 0
            if not row or held is not holdings[row - 1] or (board != states.board_parts[row - 1]).any():
                for_hand, for_line = network.board(boards[row, None])
                parts = np.split(held, range(_RANGE_AT_ONCE, len(held), _RANGE_AT_ONCE))
                traits = np.vstack([network.hand(self._inputs.hands(part[None], board)[0], for_hand) for part in parts])
            logits = (network.line(lines[row, None], for_line)[0, legal] @ traits.T + starts[row, legal, None]).T
            equities = partial(self._equities, held, np.full(len(held), board.sum()))
            chances = played(logits, np.ones_like(logits, bool), np.full(len(held), prices[row]), equities)
            yield dict(zip(orders, chances.T, strict=True))

    def _public_inputs(self, states: PublicStates) -> tuple[np.ndarray, ...]:
        inputs, masks = self._inputs, states.legal_actions(self._agent.menu)
        observations = states.observations(inputs.layout)
        prices = observations[:, inputs.layout.slices["pot_odds"].start]
        return *inputs.lines(observations, masks), inputs.boards(states.board_parts), masks, prices

    def _equities(self, holdings: np.ndarray, boards: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return equities_of(self._agent.rules, holdings[rows], boards[rows])[0][:, 0]
