"""A batch of duplicate hands against the exploiter, which is the unit of work. All of it follows from the seed."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.evaluation.best_response.duel import STREAMS, Duel
from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.findings.audit import Audit, Auditor
from omaha_agents.evaluation.best_response.findings.sources import Sources
from omaha_agents.evaluation.best_response.luck import AgentMoves
from omaha_agents.evaluation.best_response.questions import Unanswered
from omaha_agents.evaluation.best_response.ranges import Streams, Views
from omaha_agents.evaluation.best_response.values import Lessons
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.play.lines import Played, seeded
from omaha_agents.evaluation.play.schedule import Log, Schedule
from omaha_agents.evaluation.results.tally import Tally
from omaha_env import ActionMenu
from omaha_env.game.cards import names_in

_ANSWER_CELLS = 2**19  # of hands, range size and menu; it bounds the memory
_SHIFTED_EVERY = 64


class Batch(NamedTuple):
    schedule: Schedule
    """Its first agent is the exploiter."""
    hands: range
    strategy: Strategy
    origin: int
    """The first hand of the run of batches within its chunk."""


def first_pilot_hand(schedule: Schedule) -> int:
    """Pilot hands are numbered from beyond any that can be measured, so that they have deals of their own."""
    return (MAX_HANDS // schedule.chunk_hands + 1) * schedule.chunk_hands


def batches(schedule: Schedule, hands: range, strategy: Strategy, most_hands: int) -> Iterator[Batch]:
    affordable = max(_ANSWER_CELLS // (strategy.range_size * schedule.menu.size) // 2, 1) * 2
    first, size = hands.start, min(most_hands, affordable)
    while first < hands.stop:
        chunk_start = first - first % schedule.chunk_hands
        end = min(first + size, hands.stop, chunk_start + schedule.chunk_hands)
        yield Batch(schedule, range(first, end), strategy, max(hands.start, chunk_start))
        first = end


def play_pilot(batch: Batch, agents: Sequence[Agent]) -> list[Lessons]:
    _play(duel := _dealt(batch, *agents), batch, agents)
    return duel.ledger.lessons(duel.won)


def play_measured(batch: Batch, agents: Sequence[Agent]) -> tuple[Tally, Sources, Audit]:
    auditor = Auditor(duel := _dealt(batch, *agents))
    _play(duel, batch, agents, auditor.watch)
    luck = np.where(duel.seats[:, None] == (0, 1), 1, -1) * duel.ledger.luck[:, None] * batch.schedule.rules.big_blind
    played = Played(np.array(batch.hands), duel.turns, duel.dealer.records, duel.payoffs, duel.payoffs - luck, 0)
    return Tally.of(batch.schedule, played), Sources.of(duel, batch.hands.start), auditor.audit(batch.hands.start)


def _dealt(batch: Batch, agent: Agent) -> Duel:
    schedule, numbers = batch.schedule, np.array(batch.hands)
    streams = [Streams([_generator(batch, number, place) for number in batch.hands]) for place in range(STREAMS)]
    return Duel(schedule.deal(numbers), schedule.seating(numbers).argmin(axis=1), agent, batch.strategy, streams)


def _play(
    duel: Duel, batch: Batch, agents: Sequence[Agent], watch: Callable[[Views, AgentMoves], None] | None = None
) -> None:
    try:
        with seeded(agents, _generator(batch, batch.hands.start, -_shift(batch, batch.hands.start))):
            duel.play(watch)
    except Unanswered as fault:
        raise _explained(fault, batch, duel) from fault.error.__cause__


def _generator(batch: Batch, number: int, place: int) -> np.random.Generator:
    # The schedule's own streams have keys of two numbers, so these owe nothing to the cards.
    key = 0, 0, 0, number, place + _shift(batch, number)
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(batch.schedule.seed, spawn_key=key)))


def _shift(batch: Batch, number: int) -> int:
    """Release 0.1 kept the first stream of these hands for the agent, and its seeds must give the same figures."""
    return int((number - batch.origin) % _SHIFTED_EVERY == 0)


def _explained(fault: Unanswered, batch: Batch, duel: Duel) -> AgentError:
    schedule, number = batch.schedule, batch.hands[fault.hand]
    actions = [*duel.actions_of(fault.hand)[: fault.depth - 1], fault.last] if fault.depth else []
    (hand,) = schedule.replay([Log(number, ())])
    for action in actions:
        schedule.menu.play(hand, action)
    pilot, hole = number - first_pilot_hand(schedule), "".join(names_in(fault.holding))
    name = f"pilot hand {pilot + 1}" if pilot >= 0 else f"hand {number + 1}"
    holes = [hole if seat == hand.actor else None for seat in (0, 1)]
    options = {"button": hand.button, "holes": holes, "board": "".join(hand.board)}
    menu, settings = schedule.menu, f"omaha_env.{schedule.rules!r}"
    if menu != ActionMenu(schedule.rules):
        settings += ", exact=True" if menu.exact else f", pot_fractions={menu.pot_fractions}"
    return AgentError(
        f"{fault.error}, in {name} of seed {schedule.seed}, when asked how it would play {hole}. "
        "To replay the decision:\n"
        f"  game = omaha_env.env({settings})\n"
        f"  game.reset(options={options})\n"
        f"  for action in {actions}: game.step(action)\n"
        "  observation = game.last()[0]"
    )
