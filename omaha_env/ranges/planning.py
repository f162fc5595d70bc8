"""Choosing how to deal some ranges together, and making the tables for it. `engine.ranges.dealing` has the method."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from omaha_env.cards import CARDS
from omaha_env.engine.ranges import dealing as engine
from omaha_env.engine.ranges.grid import PIECE
from omaha_env.ranges.members import Members, keeps_recent
from omaha_env.ranges.weighted import Range, members_of

_CONTESTED_CARDS = 8
_CHEAP_WORK = 12  # for each range in a deal: below this no better plan is sought
_BYTES_PER_WORK = 2**18  # nor where the tables are so large that making more would cost more than it saved
_REHEARSED_DEALS, _TELLING_DEALS = 128, 8  # at most, and the fewest that give an estimate
_REHEARSED_WORK = (2**19, 2**23, 2**27)
_SURVEYED_HANDS = 1000


class LiveRange(NamedTuple):
    """The part of a range that the known cards leave. Its weights are scaled to a largest of 1."""

    members: Members
    counts: np.ndarray
    weights: np.ndarray

    @property
    def mass(self) -> float:
        return math.fsum(self.counts * self.weights)


class DealingPlan(NamedTuple):
    order: tuple[int, ...]
    """Which of the ranges takes each turn."""
    tables: engine.Plan
    ways: float
    """The total weight of the deals that are tried."""
    success: float = 0.0
    """About what share of the tries succeed. 0 if that is too small to tell."""
    work: float = math.inf
    """For each deal that succeeds."""

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self.tables)


class Clash(Exception):
    """The ranges with these indices can never be dealt together."""

    def __init__(self, indices: Sequence[int]) -> None:
        self.indices = sorted(indices)


def live_parts(ranges: Sequence[Range], gone: int) -> list[LiveRange]:
    parts = {}
    for each in dict.fromkeys(ranges):
        members = members_of(each)
        if not (counts := members.counts(gone)).any():
            raise Clash([ranges.index(each)])
        parts[each] = LiveRange(members, counts, members.weights / members.weights[counts > 0][0])
    return [parts[each] for each in ranges]


@keeps_recent
def best_plan(ranges: tuple[Range, ...], gone: int) -> DealingPlan:
    """Plans are rehearsed with fixed random numbers, so the choice is the same in every run."""
    plans, hole_cards = [], ranges[0].hole_cards
    for plan in _plans(live_parts(ranges, gone), gone):
        plans.append(_rehearsed(plan, hole_cards, gone, _REHEARSED_WORK[0]))
        if plans[-1].work <= max(_CHEAP_WORK * len(ranges), plan.nbytes / _BYTES_PER_WORK):
            return plans[-1]
    for work in _REHEARSED_WORK[1:]:
        if not any(plan.success for plan in plans):
            plans = [_rehearsed(plan, hole_cards, gone, work) for plan in plans]
    return min(plans, key=lambda plan: plan.work)


def _rehearsed(plan: DealingPlan, hole_cards: int, gone: int, most_work: int) -> DealingPlan:
    deals, tries, work = engine.rehearse(plan.tables, hole_cards, gone, _REHEARSED_DEALS, most_work)
    return plan._replace(success=deals / tries, work=work / deals) if deals >= _TELLING_DEALS else plan


def _plans(parts: list[LiveRange], gone: int) -> Iterator[DealingPlan]:
    """The quickest to make comes first."""
    order = tuple(sorted(range(len(parts)), key=lambda index: parts[index].mass))
    parts = [parts[index] for index in order]
    hole_cards, unseen = parts[0].members.hole_cards, CARDS - gone.bit_count()
    choices = [math.comb(unseen - hole_cards * turn, hole_cards) for turn in range(len(parts))]

    def likely_work(listed: int) -> float:
        work, alive = 0.0, 1.0
        for turn, part in enumerate(parts):
            work += alive * (engine.LISTED_WORK if turn < listed else engine.DEALT_WORK)
            alive *= (choices[turn] if turn < listed else part.mass) / choices[0]
        return work / alive

    def plan(listed: int, contested: bool) -> DealingPlan:
        tables, ways = _listed_tables(parts[:listed], gone, contested, order)
        return DealingPlan(order, (*tables, *_dealt_tables(parts[listed:])), ways * math.prod(choices[listed:]))

    listed = min(range(1, len(parts) + 1), key=likely_work)
    yield plan(listed, False)
    # Ranges that want the same cards do better in lists than `likely_work` supposes.
    narrow = sum(part.mass < choices[0] / 2 for part in parts)
    yield from (plan(count, True) for count in sorted({listed, max(listed, narrow)}) if count > 1)


def _listed_tables(parts: list[LiveRange], gone: int, contest: bool, order: Sequence[int]) -> tuple[engine.Plan, float]:
    """The tables, and the total weight of the deals that they give."""
    distinct = list({id(part): part for part in parts}.values())
    sources = [[id(each) for each in distinct].index(id(part)) for part in parts]
    starts = [0, *accumulate(int(part.counts.sum()) for part in distinct)]
    hands = np.empty(starts[-1], np.int64)
    lists = [
        part.members.hands(gone, part.counts, out)
        for part, out in zip(distinct, np.split(hands, starts[1:-1]), strict=True)
    ]
    contested = _contested_cards([lists[source] for source in sources]) if contest else np.zeros(0, np.int64)

    run_sizes, run_chances, first_runs, masses, runs = [], [], [], [], 0
    for part, listed in zip(distinct, lists, strict=True):
        sizes = _sort_into_runs(listed, part.counts, contested)
        run_sizes.append(sizes[sizes > 0])
        run_chances.append(_running_shares(sizes * part.weights)[sizes > 0])
        first_runs.append(runs + np.r_[0, (sizes > 0).sum(axis=1).cumsum()])
        masses.append((sizes * part.weights).cumsum(axis=1)[:, -1])
        runs = first_runs[-1][-1]
    bucket_masses = np.array(masses)[sources]
    bucket_chances, ways = _share_out(bucket_masses)
    if not ways:
        raise Clash([order[turn] for turn in _fewest_that_clash(bucket_masses)])
    run_starts = np.r_[0, np.concatenate(run_sizes).cumsum()]
    return (hands, run_starts, np.concatenate(run_chances), np.array(first_runs)[sources], bucket_chances), ways


def _contested_cards(lists: list[np.ndarray]) -> np.ndarray:
    """The cards that the most pairs of hands would both hold."""
    spread = np.arange(_SURVEYED_HANDS) * (math.sqrt(5) - 1) / 2 % 1  # even, and in step with no pattern in a list
    surveys = (hands[(spread * len(hands)).astype(np.int64)] for hands in lists)
    held = np.array([(survey[:, None] >> np.arange(CARDS) & 1).sum(axis=0) for survey in surveys])
    return np.argsort((held**2).sum(axis=0) - held.sum(axis=0) ** 2, kind="stable")[:_CONTESTED_CARDS].copy()


def _sort_into_runs(hands: np.ndarray, counts: np.ndarray, contested: np.ndarray) -> np.ndarray:
    """Returns the sizes of the runs, by bucket and level."""
    if not len(contested):
        return counts[None]
    starts = np.zeros(len(counts) << len(contested), np.int64)
    engine.sort_into_runs(hands.copy(), np.r_[0, counts.cumsum()], contested, starts, hands)
    return np.diff(starts, append=len(hands)).reshape(-1, len(counts))


def _share_out(masses: np.ndarray) -> tuple[np.ndarray, float]:
    """From the weight of each turn's buckets: the plan's `bucket_chances`, and the weight of all ways to share."""
    buckets = np.arange(masses.shape[1])
    free, together = buckets[:, None] & buckets == 0, buckets[:, None] | buckets
    chances, ways_on = np.empty((len(masses), *free.shape)), np.ones(len(buckets))
    for turn in reversed(range(len(masses))):
        ways = free * masses[turn] * ways_on[together]
        chances[turn], ways_on = _running_shares(ways), ways.cumsum(axis=1)[:, -1]
    return chances, float(ways_on[0])


def _fewest_that_clash(masses: np.ndarray) -> list[int]:
    turns = list(range(len(masses)))
    for turn in reversed(range(len(masses))):
        others = [other for other in turns if other != turn]
        turns = turns if _share_out(masses[others])[1] else others
    return turns


def _running_shares(weights: np.ndarray) -> np.ndarray:
    sums = weights.cumsum(axis=1)
    return sums / np.where(sums[:, -1:] > 0, sums[:, -1:], 1)


def _dealt_tables(parts: list[LiveRange]) -> engine.Plan:
    if not parts:
        return np.zeros(0, PIECE), np.zeros((0, 0), np.int64), np.zeros((0, 0))
    distinct = {id(part): part.members.pieces for part in parts}
    starts = dict(zip(distinct, accumulate(map(len, distinct.values()), initial=0), strict=False))
    weights = np.zeros((len(parts), max(len(part.weights) for part in parts) + 1))
    for row, part in zip(weights, parts, strict=True):
        row[: len(part.weights)] = part.weights
    row_starts = np.array([part.members.row_starts + starts[id(part)] for part in parts])
    return np.concatenate(list(distinct.values())), row_starts, weights
