"""A round robin, and the standings that come of it."""

import collections
import dataclasses
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omaha_agents.evaluation.entrants import Entrant, count_agents, enter
from omaha_agents.evaluation.execution.checkpoint import Checkpoint
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.jobs import Progress
from omaha_agents.evaluation.execution.options import MatchOptions
from omaha_agents.evaluation.execution.pools import open_pool
from omaha_agents.evaluation.execution.record import CheckpointRecord
from omaha_agents.evaluation.execution.running import run_contests
from omaha_agents.evaluation.limits import MAX_ENTRANTS
from omaha_agents.evaluation.results import AgentResult, Rate, Settings, Standing, TournamentResult
from omaha_agents.evaluation.results.ranking import ranked
from omaha_agents.evaluation.results.statistics import EVENTS, Statistics
from omaha_agents.evaluation.results.totals import LARGEST_POTS
from omaha_agents.loading import rules_for
from omaha_agents.play.positions import position_names
from omaha_env.game.rules import Game

_MIXED_LINEUPS = 12


def tournament(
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
    progress: Progress | None = None,
) -> TournamentResult:
    """Play a match between every two agents, and rank them by the Nash mixture of the payoff matrix.

    At tables of three or more, line-ups of different agents play too. The options are those of `match`, and `hands`
    and `precision` are for each match. Its own agents decide whether a match has reruns or sessions.

    A `checkpoint` folder takes other agents, in any order, and more hands, and plays only what it lacks.
    """
    count_agents(agents, MAX_ENTRANTS, "tournament")
    record = CheckpointRecord(checkpoint, grows=True)
    rules = rules_for(record.game(game), agents, players)
    options = MatchOptions.checked(rules, seed, raw, precision, reruns, session_hands, carry_stacks, on_illegal)
    entrants, contests = enter(agents, rules, record.pretrained, record.one_menu, move_seconds, seed=options.seed), []
    numbers = record.enrol(entrants, options, hands)
    for lineup in _lineups(sorted(numbers), record.lineups, options):
        places = list(map(numbers.index, lineup))
        own = record.settings_for(lineup, options, [entrants[place] for place in places], hands)
        contests.append(Contest(entrants, places, _own_seed(own, lineup), hands))
    settings = dataclasses.replace(
        contests[0].settings,
        seed=options.seed,
        reruns=any(contest.settings.reruns for contest in contests),
        session_hands=next(filter(None, (contest.settings.session_hands for contest in contests)), None),
    )
    with open_pool(entrants, workers, ray) as pool:
        kept = None if checkpoint is None else Checkpoint(record, settings, contests)
        collections.deque(run_contests(contests, pool, kept, progress), maxlen=0)
    result = _result(entrants, settings, contests)
    # Each match keeps the request too, so that a report of one alone has its command.
    matches = tuple(
        dataclasses.replace(match, request=options.request(contest.entrants, hands, move_seconds))
        for match, contest in zip(result.matches, contests, strict=True)
    )
    needed = str(checkpoint) if record.has_history else None
    request = dataclasses.replace(options.request(entrants, hands, move_seconds), checkpoint=needed)
    return dataclasses.replace(result, matches=matches, request=request)


def _lineups(numbers: list[int], begun: list[tuple[int, ...]], options: MatchOptions) -> list[tuple[int, ...]]:
    """Every pair of these agents, the mixed line-ups that a checkpoint has begun, and new ones for those in none."""
    draw = mixed_lineups(len(numbers), options.rules.players, options.seed)
    drawn = [tuple(numbers[place] for place in lineup) for lineup in draw]
    if len(drawn) == _seatings(len(numbers), options.rules.players):
        begun = []  # all are played, in the order of a fresh tournament
    kept = [lineup for lineup in begun if drawn and len(lineup) == len(drawn[0]) and {*lineup} <= {*numbers}]
    newcomers = set(numbers).difference(*kept)
    return [*itertools.combinations(numbers, 2), *kept, *(lineup for lineup in drawn if newcomers & {*lineup})]


def mixed_lineups(agents: int, players: int, seed: int) -> list[tuple[int, ...]]:
    """Every way to seat different agents round the table, or if those are many, a draw that is even-handed."""
    size, most = min(agents, players), max(_MIXED_LINEUPS, agents)
    if size < 3:
        return []
    if _seatings(agents, players) <= most:
        return [lineup for lineup in itertools.permutations(range(agents), size) if lineup[0] == min(lineup)]
    rng, appearances, lineups = np.random.default_rng(seed), np.zeros(agents), list[tuple[int, ...]]()
    while len(lineups) < most:
        # Those who have played least come first, by a margin that grows if the draw keeps repeating itself.
        for luck in itertools.count(1):
            chosen = rng.permutation(np.argsort(appearances + luck * rng.random(agents))[:size])
            if (lineup := tuple(np.roll(chosen, -chosen.argmin()).tolist())) not in lineups:
                break
        appearances[chosen] += 1
        lineups.append(lineup)
    return lineups


def _seatings(agents: int, players: int) -> int:
    return math.perm(agents, size := min(agents, players)) // size


def _own_seed(settings: Settings, lineup: Sequence[int]) -> Settings:
    """Each match has its own deals, so the errors of different matches are independent."""
    seed = np.random.SeedSequence(settings.seed, spawn_key=(len(lineup), *lineup)).generate_state(1, np.uint64)[0]
    return dataclasses.replace(settings, seed=int(seed) >> 16)  # 48 bits, which JavaScript's numbers hold


def _result(entrants: Sequence[Entrant], settings: Settings, contests: Sequence[Contest]) -> TournamentResult:
    matches, count = [contest.result() for contest in contests], len(entrants)
    matrix, intervals, events = np.zeros((count, count)), np.zeros((count, count)), np.zeros((count, len(EVENTS)), int)
    leads, lead_intervals = np.zeros((2, count, count))
    paired: list[list[AgentResult]] = [[] for _ in entrants]
    mixed: list[list[AgentResult]] = [[] for _ in entrants]
    for contest, match in zip(contests, matches, strict=True):
        lineup = contest.lineup
        events[list(lineup)] += contest.totals.events
        for place, agent in zip(lineup, match.agents, strict=True):
            (paired if len(lineup) == 2 else mixed)[place].append(agent)
        if len(lineup) == 2:
            lead = contest.lead()
            leads[lineup], leads[lineup[::-1]] = lead.bb_per_100, 0 - lead.bb_per_100
            lead_intervals[lineup] = lead_intervals[lineup[::-1]] = lead.ci95
            for cell, agent in zip((lineup, lineup[::-1]), match.agents, strict=True):
                matrix[cell], intervals[cell] = agent.bb_per_100, agent.ci95
    if not settings.rules.rake:  # the two sides' own figures may differ in the last digit
        matrix, intervals = leads, lead_intervals

    # With rake both sides can lose, and the matrix may have many equilibria. The leads are always a zero-sum game.
    ranking = ranked(leads, lead_intervals, matrix.sum(axis=1))
    standings = tuple(
        Standing(
            entrant.name,
            entrant.label,
            ranking.order.index(place) + 1,
            **vars(Rate.mean_of(paired[place])),
            nash_weight=ranking.weights[place],
            against_nash=ranking.against_nash[place],
            mixed=Rate.mean_of(mixed[place]) if mixed[place] else None,
            statistics=Statistics.from_counts(events[place], settings.rules.hi_lo),
            positions={
                name: Rate.mean_of([agent.positions[name] for agent in paired[place]])
                for name in position_names(settings.rules)
            },
            generation=entrant.agent.generation,
            slips=sum(agent.slips for agent in paired[place] + mixed[place]),
            rake=Rate.mean_of(rakes) if (rakes := [agent.rake for agent in paired[place] if agent.rake]) else None,
            nash_weight_interval=ranking.weight_intervals[place],
        )
        for place, entrant in enumerate(entrants)
    )
    # Among pots of one size the matches take turns, or the first wild pair would supply them all.
    pots = [pot for pots in itertools.zip_longest(*(match.largest_pots for match in matches)) for pot in pots if pot]
    largest = tuple(sorted(pots, key=lambda pot: -pot.pot)[:LARGEST_POTS])
    hands = sum(match.hands for match in matches)
    close = tuple((entrants[higher].label, entrants[lower].label) for higher, lower in ranking.too_close_to_call)
    return TournamentResult(
        settings, hands, standings, matrix.tolist(), intervals.tolist(), tuple(matches), largest, close
    )
