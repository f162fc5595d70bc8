"""Choosing the habits that are beyond doubt and cost the most, and the costliest lines where those are too few."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from omaha_agents.evaluation.best_response.findings.audit import (
    NOTHING,
    RAISE,
    Audit,
    ClearestMove,
    HabitCell,
    Setting,
    Totals,
)
from omaha_agents.evaluation.best_response.findings.habits import Habit
from omaha_agents.evaluation.best_response.findings.sentences import sentence_for, sentence_for_line
from omaha_agents.evaluation.best_response.findings.sources import Sources
from omaha_agents.evaluation.play.schedule import Log
from omaha_agents.evaluation.results import PlayedHand, Rate
from omaha_agents.evaluation.results.tally import Moments
from omaha_env.game.moves import STREETS
from omaha_env.kernels import PREFLOP

LINE = "line"
_LEAKS_NAMED = 3
_EXPLAINED = 0.25  # of the exploiter's gain: habits that cost less than this leave the last place to a line
_LEAST_DECISIONS = 20
_CLEAR_GAP, _NARROW_GAP, _GROSS_GAP = 0.06, 0.08, 0.35  # between a rate and its mark
_STANDARD_ERRORS = 3  # many kinds of spot are looked at
_SLIGHT, _BLURRED = 0.03, 0.2  # of the exploiter's gain, and of its interval: a cost below either is left out
_TELLING = 0.1  # of the excess of folds
_MOST = 0.8  # of a habit's cost


@dataclasses.dataclass(frozen=True)
class Leak:
    kind: str
    """One of "overfolding", "overcalling", "overbluffing", "underbluffing" and "missed value", or else "line"."""
    street: str
    sentence: str
    rate: float
    """How often the agent has the habit, as the sentence counts it. Of a line, its share of the hands."""
    mark: float | None
    """The rate that it was held against. A line has none."""
    cost: Rate
    """What keeping to the mark would have saved against this exploiter, if nobody bet again. Of a line, its loss."""
    example: PlayedHand
    move: int
    """The agent's move in question, in `example.hand.actions`."""

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"cost": vars(self.cost), "example": self.example.to_dict()}


Replayer = Callable[[Log], PlayedHand]


def largest_leaks(audit: Audit, sources: Sources, gain: Rate, replay: Replayer) -> tuple[Leak, ...]:
    """Habits, and then lines. A line's loss is no proof of a fault, so one is named only beside a clear `gain`."""
    habits = list(itertools.islice(_habits(audit, gain, replay), _LEAKS_NAMED))
    if gain.bb_per_100 <= gain.ci95:
        return tuple(habits)
    explain = sum(leak.cost.bb_per_100 for leak in habits) >= _EXPLAINED * gain.bb_per_100
    named = habits if explain else habits[: _LEAKS_NAMED - 1]
    leaks = itertools.chain(named, _lines(sources, named, replay), habits[len(named) :])
    return tuple(itertools.islice(leaks, _LEAKS_NAMED))


def _lines(sources: Sources, habits: list[Leak], replay: Replayer) -> Iterator[Leak]:
    """The costliest first, but those that end in folds which a habit has already told of come last."""
    parts, told = sources.costliest(), {leak.street for leak in habits if leak.kind == "overfolding"}
    for line in sorted(parts, key=lambda line: STREETS[line.street] in told and not line.showdown):
        part, shown = parts[line], _shown(sources.examples[line], replay)
        share, cost = part.hands / sources.hands.total(), Rate(part.bb_per_100, part.ci95)
        yield Leak(LINE, STREETS[line.street], sentence_for_line(line, part, share), share, None, cost, *shown)


def _shown(example: ClearestMove, replay: Replayer) -> tuple[PlayedHand, int]:
    played = replay(example.log)
    return played, example.move + len(played.hand.actions) - len(example.log.orders)  # a spot's own line comes first


def _habits(audit: Audit, gain: Rate, replay: Replayer) -> Iterator[Leak]:
    """If the exploiter's `gain` is not clear, only a gross habit counts: the marks are no equilibrium."""
    gap = _CLEAR_GAP if gain.bb_per_100 > gain.ci95 else _GROSS_GAP
    cells = (_narrowed(audit, cell, gap) for cell in audit.examples if cell.setting == Setting.ANY)
    costs = {cell: _cost(audit, cell) for cell in cells if cell in audit.examples and _is_off(audit, cell, gap)}
    sure = {cell: cost for cell, cost in costs.items() if cost.bb_per_100 > cost.ci95}
    sentences = {cell: sentence_for(cell, audit.totals(cell)) for cell in sure}
    for cell, raised in itertools.permutations(list(sure), 2):
        if raised[:3] == (Habit.OVERFOLDING, cell.street, RAISE) and _explains(
            cell, audit.totals(cell), audit.totals(raised)
        ):
            sure[cell] = max(sure[cell], sure.pop(raised), key=lambda cost: cost.bb_per_100)
            sentences[cell] += f" When it is raised it folds {audit.totals(raised).rate:.0%} of the time."

    for cell in sorted(sure, key=lambda cell: (-sure[cell].bb_per_100, cell)):
        if sure[cell].bb_per_100 > max(_SLIGHT * gain.bb_per_100, _BLURRED * gain.ci95):
            totals, shown = audit.totals(cell), _shown(audit.examples[cell], replay)
            kind = cell.habit.name.lower().replace("_", " ")
            yield Leak(kind, STREETS[cell.street], sentences[cell], totals.rate, totals.mark, sure[cell], *shown)


def _beyond(audit: Audit, cell: HabitCell) -> float:
    totals = audit.totals(cell)
    return totals.mark - totals.rate if cell.habit == Habit.UNDERBLUFFING else totals.rate - totals.mark


def _is_off(audit: Audit, cell: HabitCell, gap: float) -> bool:
    """Whether the rate is that far beyond the mark, and neither that nor its cost can be put down to chance."""
    totals, beyond = audit.totals(cell), _beyond(audit, cell)
    if totals.decisions < _LEAST_DECISIONS or beyond < gap:
        return False
    evidence = (beyond * totals.base, totals.squared_gaps), (totals.pots, totals.squared_pots)
    count = round(totals.decisions)
    return all(sums[0] > _STANDARD_ERRORS * Moments.of_sums(count, *sums).squares ** 0.5 for sums in evidence)


def _explains(cell: HabitCell, bets: Totals, folds: Totals) -> bool:
    """Whether these are bluffs without which it would fold tellingly less to a raise. That is one leak, not two."""
    if cell.habit != Habit.OVERBLUFFING or cell.facing != NOTHING or cell.street == PREFLOP:
        return False
    extra = (bets.rate - bets.mark) / (1 - bets.mark)
    return extra * (1 - folds.rate) >= _TELLING * (1 - extra) * (folds.rate - folds.mark)


def _narrowed(audit: Audit, cell: HabitCell, gap: float) -> HabitCell:
    """To the setting where the habit is plainest, if it does not show over all, or that setting accounts for it."""
    is_general, cost = _is_off(audit, cell, gap), audit.totals(cell).cost

    def accounts(narrow: HabitCell) -> bool:
        opposite = cell._replace(setting=Setting(narrow.setting ^ 1))
        is_sound_elsewhere = (
            audit.totals(opposite).decisions >= _LEAST_DECISIONS / 2 and _beyond(audit, opposite) < _CLEAR_GAP
        )
        return is_sound_elsewhere and audit.totals(narrow).cost >= _MOST * cost

    narrower = (cell._replace(setting=setting) for setting in Setting if setting != Setting.ANY)
    faulty = [
        each for each in narrower if _is_off(audit, each, max(gap, _NARROW_GAP)) and (not is_general or accounts(each))
    ]
    most = max((audit.totals(each).cost for each in faulty), default=0)
    costly = (each for each in faulty if audit.totals(each).cost >= _MOST * most)
    return max(costly, key=lambda each: _beyond(audit, each), default=cell)


def _cost(audit: Audit, cell: HabitCell) -> Rate:
    totals = audit.totals(cell)
    cost = Moments.of_sums(audit.deals, totals.cost, totals.squared_cost)
    return Rate(100 * float(cost.mean), 100 * float(cost.ci95(widest=np.inf)))
