"""Playing one chunk of a match, which is the unit of work. Its hands, or its sessions, go side by side."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.evaluation.lines import Lines, Misplay, play_raw
from omaha_agents.evaluation.luck.ledger import less_fitted_luck, play_with_ledger
from omaha_agents.evaluation.played import Played, orders_of
from omaha_agents.evaluation.results.totals import MatchTotals
from omaha_agents.evaluation.schedule import Log, Schedule
from omaha_agents.play.asking import listens
from omaha_agents.play.seating import Seats, seated, seeded
from omaha_env.game.sessions import Sessions

_LARGE_BLOCK_BYTES = 30 * 2**20


class Job(NamedTuple):
    """A chunk of hands, as it is sent to whichever process plays it."""

    schedule: Schedule
    lineup: tuple[int, ...]
    """Places in the list of entrants."""
    hands: range
    keep_logs: bool


class Outcome(NamedTuple):
    totals: MatchTotals
    logs: list[Log]
    """Of each hand, if the job asked for them."""


@cache
def reuse_memory() -> None:
    """Once glibc has freed a block this large it keeps smaller ones, instead of mapping every array afresh."""
    np.empty(_LARGE_BLOCK_BYTES, np.uint8)


def run_job(job: Job, agents: Sequence[Agent]) -> Outcome:
    reuse_memory()
    earlier = job.hands.start % job.schedule.chunk_hands
    played = play_chunk(job.schedule, [agents[place] for place in job.lineup], job.hands, earlier)
    logs = played.logs(job.schedule, np.arange(len(job.hands))) if job.keep_logs else []
    return Outcome(MatchTotals.of(job.schedule, played), logs)


def play_chunk(schedule: Schedule, agents: Sequence[Agent], hands: range, earlier: int = 0) -> Played:
    """Play these whole deals or sessions."""
    deals = np.arange(hands.start, hands.stop).reshape(-1, schedule.sample_deals, schedule.agents)
    numbers = deals.swapaxes(0, 1).reshape(schedule.sample_deals, -1)
    play = play_with_ledger if schedule.duplicate else play_raw
    parts = play_in_order(schedule, agents, numbers, play, earlier)
    played = Played.joined(schedule, parts)
    return less_fitted_luck(schedule, played) if schedule.duplicate else played


def play_in_order(
    schedule: Schedule, agents: Sequence[Agent], numbers: np.ndarray, play: Callable[[Lines], Played], earlier: int = 0
) -> list[Played]:
    """Seat the agents, and `play` each row of hands in turn. A column is a table: a session, or just one hand.

    `earlier` counts the chunk's hands that a checkpoint has, whose random numbers must not come again.
    """
    firsts, parts, stacks = numbers[0], [], None
    bank = _bank(schedule, len(firsts)) if schedule.carry_stacks else None
    with (
        seeded(agents, schedule.rng("agents", firsts[0], earlier)),
        seated(agents, schedule.seating(firsts), schedule.session_seeds(firsts)) as seats,
    ):
        for hands in numbers:
            parts.append(played := play(dealt := Lines.dealt(schedule, hands, seats, stacks)))
            if schedule.session_hands and any(map(listens, agents)):
                _show_ends(seats, dealt, played)
            if bank:
                stacks = bank.stacks_after(played.records, np.arange(len(hands)))
    return parts


def _bank(schedule: Schedule, tables: int) -> Sessions:
    """It carries stacks from hand to hand, and buys a busted agent in again."""
    bank = Sessions(schedule.rules, tables, schedule.sample_deals, rebuy=True, carry_stacks=True)
    bank.deepest_stack(max(schedule.rules.seat_stacks))  # which refuses too many chips
    bank.buy_ins[:] = schedule.rules.seat_stacks
    return bank


def _show_ends(seats: Seats, dealt: Lines, played: Played) -> None:
    rows = np.arange(len(played.numbers))
    orders = orders_of(played.turns, rows)
    try:
        seats.show_ends(rows.tolist(), lambda row: dealt.dealer.hand_after(row, orders[row]))
    except AgentError as error:
        raise Misplay(f"{error}, as it was shown the hand's end", int(played.numbers[error.row or 0]), []) from error
