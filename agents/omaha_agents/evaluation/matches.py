"""A match between agents at one table."""

import collections
import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from omaha_agents.evaluation.entrants import enter, match_rules
from omaha_agents.evaluation.execution.checkpoint import Checkpoint
from omaha_agents.evaluation.execution.chunks import Job, Outcome
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.jobs import Progress
from omaha_agents.evaluation.execution.options import MatchOptions
from omaha_agents.evaluation.execution.pools import open_pool
from omaha_agents.evaluation.execution.record import CheckpointRecord
from omaha_agents.evaluation.execution.running import run_contests
from omaha_agents.evaluation.results import MatchResult
from omaha_env import Hand
from omaha_env.game.rules import Game


def match(
    agents: Sequence[Any] | Mapping[str, Any],
    game: "Game | None" = None,
    hands: int | None = None,
    seed: int | None = 0,
    *,
    players: int | None = None,
    raw: bool = False,
    reruns: bool | None = None,
    precision: float | None = None,
    session_hands: int | None = None,
    carry_stacks: bool = False,
    on_illegal: str = "raise",
    move_seconds: float | None = None,
    workers: int = 1,
    ray: bool | str = False,
    checkpoint: str | os.PathLike[str] | None = None,
    save_hands: str | os.PathLike[str] | None = None,
    hands_format: str | None = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Play the agents against each other, and return each one's bb/100 with its 95% interval.

    `agents` holds whatever `load` takes, as a list or as a dict by name. Fewer agents than `players` take turns
    round the table. `hands` (10,000) is rounded up to a multiple of the number of agents, so that each has every seat
    equally often. Each deal is played in duplicate and luck is taken out, with `reruns` on other boards; `raw` counts
    plain chips on independent deals. With `precision` play stops once every interval is that narrow, or at `hands`.

    A bot with memory plays in sessions of `session_hands`, without reruns, and with `carry_stacks` its stack carries
    over. Bots that think in moves get reruns only if asked. With `on_illegal="check-or-fold"` an illegal move is
    counted in the agent's `slips` instead of ending the match. A program has `move_seconds` for each answer.

    `game` is by default that of the first run folder or policy among the agents, or else "plo".

    Neither `workers` nor `ray` (True, or a cluster's address) changes the result. A `checkpoint` folder lets an
    interrupted match resume, or play more hands. `save_hands` is a file for every hand, in the `hands_format` "phh"
    (the default) or "pokerstars", which trackers import.

    >>> match(["maniac", "fold"], hands=100).agents[0].bb_per_100
    75.0
    """
    from omaha_env.histories import writing  # slow to import, and the rest of this package has no use for it

    record = CheckpointRecord(checkpoint, grows=False)
    rules = match_rules(record.game(game), players, agents)
    options = MatchOptions.checked(rules, seed, raw, precision, reruns, session_hands, carry_stacks, on_illegal)
    if checkpoint is not None and save_hands is not None:
        raise ValueError("a checkpoint keeps figures and not hands, so hands cannot be saved with one")
    if hands_format is not None and save_hands is None:
        raise ValueError("a format of hands needs a file to save the hands in")
    hands_format = writing.checked_format(hands_format)
    entrants = enter(agents, rules, record.pretrained, record.one_menu, move_seconds, seed=options.seed)
    settings = record.settings_for(tuple(record.enrol(entrants, options, hands)), options, entrants, hands)
    contest = Contest(entrants, range(len(entrants)), settings, hands)
    with open_pool(entrants, workers, ray) as pool:
        kept = None if checkpoint is None else Checkpoint(record, settings, [contest])
        chunks = run_contests([contest], pool, kept, progress, keep_logs=save_hands is not None)
        if save_hands is None:
            collections.deque(chunks, maxlen=0)
        else:
            writing.write(save_hands, _named_hands(contest, chunks), hands_format)
    return dataclasses.replace(contest.result(), request=options.request(entrants, hands, move_seconds))


def _named_hands(contest: Contest, chunks: Iterable[tuple[Job, Outcome]]) -> Iterator[tuple[Hand, Sequence[str]]]:
    for job, outcome in chunks:
        hands = contest.schedule.replay(outcome.logs)
        yield from zip(hands, map(contest.labels, job.hands), strict=True)
