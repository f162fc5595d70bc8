"""Playing sessions: the hands of each come in order, and several sessions go side by side.

A bot that listens is fresh for each seat of each seating. Any other has a copy for each seat.
"""

import contextlib
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.copying import fresh
from omaha_agents.bots.program import closing
from omaha_agents.evaluation.lines import Lines, Misplay, play_raw
from omaha_agents.evaluation.luck.ledger import less_fitted_luck, play_with_ledger
from omaha_agents.evaluation.played import Played, orders_of
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.asking import listens, tell_end
from omaha_agents.play.seating import seat_copies
from omaha_env.game.dealer import Dealer
from omaha_env.game.sessions import Sessions
from omaha_env.kernels import as_bytes, empty_records

_BOT_SEEDS = 2  # the schedule's own streams are 0 and 1


class Session(contextlib.AbstractContextManager):
    """The seatings that begin with the hands numbered `firsts`. Call `deal` and `finish` for each hand in turn."""

    def __init__(self, schedule: Schedule, agents: Sequence[Agent], firsts: np.ndarray) -> None:
        self._schedule, self._numbers = schedule, firsts - schedule.agents
        self._seating, self.agents = schedule.seating(firsts), list[Agent]()
        self._listens = np.array([listens(agent) for agent in agents])[self._seating]
        others = {
            place: seat_copies(agent, schedule.rules.players)
            for place, agent in enumerate(agents)
            if not listens(agent)
        }
        places: dict[tuple[int, int], int] = {}
        for (row, seat), place in np.ndenumerate(self._seating):
            if place in others:
                bot = others[place][seat]
            else:
                seeds = np.random.SeedSequence(schedule.seed, spawn_key=(_BOT_SEEDS, int(firsts[row]), seat))
                bot = fresh(agents[place], int(seeds.generate_state(1)[0]), seat)
            self._seating[row, seat] = places.setdefault((place, id(bot)), len(places))
            self.agents += [bot] * (len(places) > len(self.agents))
        self._bank = Sessions(schedule.rules, len(firsts), schedule.sample_deals, True, schedule.carry_stacks)
        self._bank.deepest_stack(max(schedule.rules.seat_stacks))  # which refuses too many chips
        self._bank.buy_ins[:] = schedule.rules.seat_stacks
        self._stacks: np.ndarray | None = None
        self._dealer: Dealer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        with closing(self.agents):
            pass

    def deal(self) -> Lines:
        numbers = self._numbers = self._numbers + self._schedule.agents
        lines = Lines.dealt(
            self._schedule, numbers, self._stacks, lambda some: self._seating[numbers.searchsorted(some)]
        )
        self._dealer = lines.dealer
        return lines

    def finish(self, records: np.ndarray, orders: Sequence[list[int]]) -> None:
        """Takes the hands' final records and their moves."""
        for row in np.flatnonzero(self._listens.any(axis=1)).tolist():
            hand = self._dealer.hand_after(row, orders[row])
            try:
                for seat, place in enumerate(self._seating[row].tolist()):
                    tell_end(self.agents[place], hand, seat)
            except AgentError as error:
                raise Misplay(f"{error}, as it was shown the hand's end", int(self._numbers[row]), []) from error
        if self._schedule.carry_stacks:
            self._stacks = self._bank.stacks_after(records, np.arange(len(records)))


def play_sessions(schedule: Schedule, agents: Sequence[Agent], numbers: np.ndarray) -> Played:
    """Play these whole sessions of one chunk."""
    by_place = (
        numbers.reshape(-1, schedule.sample_deals, schedule.agents).swapaxes(0, 1).reshape(schedule.sample_deals, -1)
    )
    payoffs, values = np.zeros((2, len(numbers), schedule.rules.players))
    whole, all_terms = Played(numbers, [], empty_records(schedule.rules, len(numbers)), payoffs, values, 0), []
    with Session(schedule, agents, by_place[0]) as session:
        for rows in by_place - numbers[0]:
            if schedule.duplicate:
                played, terms = play_with_ledger(session.deal(), session.agents)
                all_terms.append(terms)
            else:
                played = play_raw(session.deal(), session.agents)
            session.finish(played.records, orders_of(played.turns, np.arange(len(rows))))
            as_bytes(whole.records)[rows], payoffs[rows], values[rows] = (
                as_bytes(played.records),
                played.payoffs,
                played.values,
            )
            whole.turns.extend(turn._replace(rows=rows[turn.rows]) for turn in played.turns)
    if not schedule.duplicate:
        return whole
    return less_fitted_luck(schedule, whole, np.concatenate(all_terms)[by_place.argsort(axis=None)])
