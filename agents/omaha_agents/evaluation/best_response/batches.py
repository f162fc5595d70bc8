"""A batch of duplicate hands against the exploiter, which is the unit of work. All of it follows from the seed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.evaluation.best_response.duel import Outcome, duel
from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.questions import Question, Unanswered, run_together
from omaha_agents.evaluation.best_response.values import Lesson
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.play.lines import Played, Turn, seeded
from omaha_agents.evaluation.play.schedule import Log, Schedule
from omaha_agents.evaluation.results.tally import Tally
from omaha_env import ActionMenu
from omaha_env.game.cards import CARD_NAMES, names_in
from omaha_env.game.tree import BettingTree

_BATCH_HANDS = 64
_tree_for = lru_cache(1)(BettingTree)


class Batch(NamedTuple):
    schedule: Schedule
    """Its first agent is the exploiter."""
    hands: range
    strategy: Strategy


def first_pilot_hand(schedule: Schedule) -> int:
    """Pilot hands are numbered from beyond any that can be measured, so that they have deals of their own."""
    return (MAX_HANDS // schedule.chunk_hands + 1) * schedule.chunk_hands


def batches(schedule: Schedule, hands: range, strategy: Strategy) -> Iterator[Batch]:
    first = hands.start
    while first < hands.stop:
        end = min(first + _BATCH_HANDS, hands.stop, first - first % schedule.chunk_hands + schedule.chunk_hands)
        yield Batch(schedule, range(first, end), strategy)
        first = end


def play_pilot(batch: Batch, agents: Sequence[Agent]) -> list[Lesson]:
    return [lesson for outcome in _play(batch, *agents) for lesson in outcome.lessons]


def play_measured(batch: Batch, agents: Sequence[Agent]) -> Tally:
    return Tally.of(batch.schedule, _as_played(batch, _play(batch, *agents)))


def _play(batch: Batch, agent: Agent) -> list[Outcome]:
    schedule, numbers, strategy = batch
    tree = _tree_for(schedule.rules, schedule.menu, agent.layout)
    # The schedule's own streams have keys of two numbers, so these owe nothing to the cards.
    seeds = [np.random.SeedSequence(schedule.seed, spawn_key=(0, 0, 0, number)) for number in numbers]
    duels = [
        duel(hand, int(schedule.seating(number).argmin()), tree, strategy, seed)
        for number, hand, seed in zip(
            numbers, schedule.replay(Log(number, ()) for number in numbers), seeds, strict=True
        )
    ]
    try:
        with seeded([agent], np.random.default_rng(seeds[0].spawn(1)[0])):
            return run_together(agent, duels)
    except Unanswered as fault:
        raise _explained(fault.error, schedule, numbers[fault.asker], fault.question) from fault.error.__cause__


def _explained(error: AgentError, schedule: Schedule, number: int, question: Question) -> AgentError:
    (spot,), board, (holding,) = question
    pilot = number - first_pilot_hand(schedule)
    hand = f"pilot hand {pilot + 1}" if pilot >= 0 else f"hand {number + 1}"
    hole = "".join(names_in(int(holding)))
    options = {
        "button": spot.button,
        "holes": [hole if seat == spot.actor else None for seat in (0, 1)],
        "board": "".join(CARD_NAMES[card] for card in board[: spot.face_up]),
    }
    menu, settings = schedule.menu, f"omaha_env.{schedule.rules!r}"
    if menu != ActionMenu(schedule.rules):
        settings += ", exact=True" if menu.exact else f", pot_fractions={menu.pot_fractions}"
    return AgentError(
        f"{error}, in {hand} of seed {schedule.seed}, when asked how it would play {hole}. To replay the decision:\n"
        f"  game = omaha_env.env({settings})\n"
        f"  game.reset(options={options})\n"
        f"  for action in {list(spot.actions)}: game.step(action)\n"
        "  observation = game.last()[0]"
    )


def _as_played(batch: Batch, outcomes: Sequence[Outcome]) -> Played:
    """The hands in the form that matches keep them in, from which the statistics are counted."""
    numbers = np.array(batch.hands)
    dealer, logs = batch.schedule.deal(numbers), [outcome.hand._own_orders() for outcome in outcomes]
    lengths, turns = np.array(list(map(len, logs))), []
    for index in range(lengths.max()):
        turns.append(turn := Turn.before(dealer, np.flatnonzero(lengths > index)))
        turn.orders[:] = [logs[row][index] for row in turn.rows.tolist()]
        dealer.play(turn.rows, turn.orders)
    payoffs = np.array([outcome.hand.payoffs for outcome in outcomes], float)
    luck = np.array([[each.luck if seat == each.seat else -each.luck for seat in (0, 1)] for each in outcomes])
    return Played(numbers, turns, dealer.records, payoffs, payoffs - luck * batch.schedule.rules.big_blind, 0)
