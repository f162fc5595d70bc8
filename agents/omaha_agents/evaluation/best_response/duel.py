"""Hands between the exploiter and the agent, side by side. The exploiter is never handed the hidden cards."""

from collections.abc import Callable, Sequence

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.asking import by_mover, check_length
from omaha_agents.belief.readers import Notes, StrategyReader, reader_for
from omaha_agents.belief.states import FACE_DOWN, PublicStates, shown_boards
from omaha_agents.bots.seats import seated
from omaha_agents.evaluation.best_response.exploiter import Exploiter, Strategy
from omaha_agents.evaluation.best_response.luck import AgentMoves, LuckLedger
from omaha_agents.evaluation.best_response.questions import Clues, Questions
from omaha_agents.evaluation.best_response.ranges import Streams, Views
from omaha_agents.evaluation.best_response.states import DuelStates
from omaha_agents.evaluation.play.lines import Turn
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import NOBODY

STREAMS = 3
"""Each hand's: for the exploiter, for the luck ledger, and for drawing the agent's actions."""


class _ReaderBySeat(StrategyReader):
    """Puts each question to the copy of the agent that has the seat to act."""

    def __init__(self, copies: Sequence[Agent]) -> None:
        super().__init__(copies[0])
        self._readers = [reader_for(copy) for copy in copies]

    def notes(self, states: PublicStates) -> Notes:
        return states.actors, *self._readers[0].notes(states)

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        answers = np.empty((len(places), self._agent.menu.size))
        for seat, rows in by_mover(notes[0][places]):
            try:
                answers[rows] = self._readers[seat].answers(notes[1:], places[rows], holdings[rows])
            except AgentError as error:
                error.row = None if error.row is None else int(rows[error.row])
                raise
        return answers


class Duel:
    """`dealer` has freshly dealt hands, and `seats` are the exploiter's."""

    def __init__(
        self, dealer: Dealer, seats: np.ndarray, agent: Agent, strategy: Strategy, streams: Sequence[Streams]
    ) -> None:
        self.dealer, self.seats, self._menu, self._agent = dealer, seats, agent.menu, agent
        self._hands, holes = np.arange(len(seats)), dealer.records["seats"]["hole"]
        self._strategy, (self._exploiters, ledgers, self._dice) = strategy, streams
        self._views = Views(DuelStates.first(dealer, agent.menu), seats, holes[self._hands, seats], Clues(len(seats)))
        self.ledger = LuckLedger(self._views, holes[self._hands, 1 - seats], strategy, ledgers)
        self.turns: list[Turn] = []
        self.actions: list[np.ndarray] = []
        """Those of each turn, by the agent's menu."""
        self.last_prices = np.zeros(len(seats))
        """In big blinds, what a call would have cost at each hand's previous turn."""

    def play(self, watch: Callable[[Views, AgentMoves], None] | None = None) -> "Duel":
        """To the end of every hand. `watch` is shown each of the agent's decisions before it is carried out."""
        with seated([self._agent], players=2) as table:
            self._play(reader_for(*table.bots) if len(table.bots) == 1 else _ReaderBySeat(table.bots), watch)
        return self

    def _play(self, reader: StrategyReader, watch: Callable[[Views, AgentMoves], None] | None) -> None:
        exploiter = Exploiter(self._strategy, reader, self._exploiters)
        while len(self._views.seats):
            check_length(len(self.turns))
            views, turn = self._views, Turn.before(self.dealer, self._views.spots.hands)
            actions, is_ours = np.empty_like(turn.rows), turn.seats == views.seats
            if len(rows := np.flatnonzero(is_ours)):
                actions[rows] = exploiter.choose(views.take(rows))
            if len(rows := np.flatnonzero(~is_ours)):
                theirs = views.take(rows)
                questions = Questions.at(theirs.spots, reader)
                decisions = self.ledger.agent_acts(theirs, questions, self._dice)
                actions[rows] = decisions.actions
                views.clues.add(questions, decisions.actions)
                if watch:
                    watch(theirs, decisions)
            turn.orders[:] = self.dealer.orders(self._menu, turn.rows, actions)
            self.last_prices[turn.rows] = self.dealer.prices(turn.rows)[:, 0] / self.dealer.rules.big_blind
            self.dealer.play(turn.rows, turn.orders)
            self.turns.append(turn)
            self.actions.append(actions)
            self._move_on(views._replace(spots=views.spots.after(views.spots.rows, actions)))

    @property
    def payoffs(self) -> np.ndarray:
        """In chips, by seat."""
        return self.dealer.payoffs(self._hands)

    @property
    def won(self) -> np.ndarray:
        """By the exploiter, in big blinds, as the chips fell."""
        return self.payoffs[self._hands, self.seats] / self.dealer.rules.big_blind

    def actions_of(self, hand: int) -> list[int]:
        made = (actions[turn.rows == hand] for turn, actions in zip(self.turns, self.actions, strict=True))
        return [action for each in made for action in each.tolist()]

    def _move_on(self, before: Views) -> None:
        """Show any new cards, and leave the hands that are over."""
        spots = before.spots
        after = before._replace(spots=spots.showing(shown_boards(self.dealer, spots.hands)))
        goes_on, has_news = spots.actors != NOBODY, spots.face_up > (spots.boards != FACE_DOWN).sum(axis=1)
        if len(rows := np.flatnonzero(goes_on & has_news)):
            self.ledger.cards_come(before.take(rows), after.take(rows))
        if len(rows := np.flatnonzero(~goes_on & (spots.winners == NOBODY))):
            self.ledger.showdown(before.take(rows), after.take(rows))
        self._views = after.take(np.flatnonzero(goes_on))
