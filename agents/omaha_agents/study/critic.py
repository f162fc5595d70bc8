"""Asking an agent about recorded decisions, and keeping those that it disputes."""

import contextlib
import dataclasses
import heapq
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from omaha_agents import asking, loading
from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.program import closing
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.river.search import SEARCH
from omaha_agents.study.ledger import nets_of
from omaha_agents.study.reading import known_turns, table_kind
from omaha_agents.study.result import Disagreement, Option, Problems
from omaha_agents.study.wording import line_of, move_text, positions
from omaha_env import Hand, Move, Rules, phh
from omaha_env.game.cards import HIDDEN
from omaha_env.game.dealer import Dealer
from omaha_env.game.house import fixed_stacks
from omaha_env.history.errors import place
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

_LEAST_OPTION = 0.005


class Critic:
    """Programs that it starts are stopped when `programs` closes."""

    def __init__(self, agent: Any, top: int, below: float, seed: int | None, programs: contextlib.ExitStack) -> None:
        self._policy = None if loading.known_name(agent) else loading.stored_policy(agent, Rules())
        self._agent, self._top, self._below, self._seed, self._programs = agent, top, below, seed, programs
        self._loaded: dict[tuple[str, bool], Agent | None] = {}
        self._largest: list[tuple[float, int, Disagreement]] = []
        self.name = _name_of(agent)
        self.judged = self.disputed = self.unknown_cards = 0
        self.agreement = 0.0
        self.unfit = defaultdict[str, Problems](Problems)

    @property
    def disagreements(self) -> tuple[Disagreement, ...]:
        return tuple(found for *_, found in sorted(self._largest, reverse=True))

    def judge(self, replay: phh.Replay, seats: Sequence[int]) -> None:
        rules = replay._start.rules
        if not (agent := self._agent_for(rules)):
            self.unfit[table_kind(rules)].add(place(replay.file, replay.label))
            return
        self.unknown_cards += sum(HIDDEN in replay.known_holes[seat] for seat in seats)
        if not (turns := [(number, hand.copy(), move) for number, hand, move in known_turns(replay, seats)]):
            return
        dealer = Dealer(rules, len(turns), fixed_stacks(rules, rules.seat_stacks), keep_moves=True)
        for row, (_, hand, _) in enumerate(turns):
            dealer.seat(row, hand)
        try:
            choices = asking.consult(agent, dealer, np.arange(len(turns)))
        except AgentError as error:
            raise AgentError(f"{place(replay.file, replay.label)}: {error}") from error
        for (number, hand, move), orders, chances in zip(turns, choices.orders, choices.probabilities, strict=True):
            chance = min(float(chances[_same_kind(orders, move)].sum()), 1.0)
            self.judged += 1
            self.agreement += chance
            if chance < self._below:
                self.disputed += 1
                pot = hand.pot / rules.big_blind
                if len(self._largest) < self._top or (self._largest and pot > self._largest[0][0]):
                    found = _disagreement(replay, number, hand, chance, _options(hand, orders, chances))
                    keep = heapq.heappush if len(self._largest) < self._top else heapq.heappushpop
                    keep(self._largest, (pot, -self.judged, found))

    def _agent_for(self, rules: Rules) -> Agent | None:
        if loading.known_name(self._agent) == SEARCH:  # it rebuilds the hand, and so needs its very forced bets
            return self._load(rules)
        kind = table_kind(rules), rules.bomb_pot
        if kind not in self._loaded:
            # One agent serves all stakes and stacks, which it reads from its observations.
            self._loaded[kind] = agent = self._load(rules)
            if agent and agent is not self._agent:
                self._programs.enter_context(closing([agent]))
        return self._loaded[kind]

    def _load(self, rules: Rules) -> Agent | None:
        rules = dataclasses.replace(rules, rake=0, rake_cap=None)
        if self._policy:
            return None if self._policy.differences(rules) else loading.load(self._policy, rules, self._seed)
        if isinstance(self._agent, Agent):
            return None if self._agent.rules.game_differences(rules) else self._agent
        try:
            return loading.load(self._agent, rules, self._seed)
        except ValueError:
            if loading.known_name(self._agent):  # then only the table can be at fault
                return None
            raise


def _name_of(agent: Any) -> str:
    if isinstance(agent, str | os.PathLike):
        return loading.known_name(agent) or os.fspath(agent)
    if isinstance(agent, StoredPolicy):
        return "policy"
    return agent.name if isinstance(agent, Agent) else getattr(agent, "__name__", type(agent).__name__)


def _same_kind(orders: np.ndarray, move: Move) -> np.ndarray:
    if move.kind in ("bet", "raise"):
        return orders > CALL_ORDER
    return np.equal(orders, FOLD_ORDER if move.kind == "fold" else CALL_ORDER)


def _options(hand: Hand, orders: np.ndarray, chances: np.ndarray) -> tuple[Option, ...]:
    moves = defaultdict[str, float](float)
    for order, chance in zip(orders[chances > 0].tolist(), chances[chances > 0].tolist(), strict=True):
        moves[move_text(hand.copy()._play_orders([order]).actions[-1], hand.rules.big_blind)] += chance
    ranked = Counter(moves).most_common()
    return tuple(Option(*each) for each in ranked[:1] + [each for each in ranked[1:] if each[1] >= _LEAST_OPTION])


def _disagreement(
    replay: phh.Replay, number: int, hand: Hand, chance: float, options: tuple[Option, ...]
) -> Disagreement:
    move, big_blind = replay.moves[number], hand.rules.big_blind
    return Disagreement(
        file=replay.file,
        hand=replay.label or "1",
        move_number=number,
        table=table_kind(hand.rules),
        position=positions(hand)[move.seat],
        street=move.street,
        hole=hand.holes[move.seat],
        board=hand.board,
        line=line_of(hand),
        pot=hand.pot / big_blind,
        to_call=hand.to_call / big_blind,
        stack=hand.stacks[move.seat] / big_blind,
        move=move_text(move, big_blind),
        probability=chance,
        options=options,
        net=nets_of(replay)[move.seat],
        replay=replay,
    )
