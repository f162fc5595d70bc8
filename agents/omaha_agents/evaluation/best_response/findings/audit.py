"""Adding up the agent's habits over hands, by the kind of spot in which they show."""

import dataclasses
import enum
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.evaluation.best_response.duel import Duel
from omaha_agents.evaluation.best_response.findings.habits import DecisionRanges, Habit
from omaha_agents.evaluation.best_response.luck import AgentMoves
from omaha_agents.evaluation.best_response.ranges import Views
from omaha_agents.evaluation.best_response.states import DuelStates
from omaha_agents.evaluation.play.lines import orders_of
from omaha_agents.evaluation.play.schedule import Log
from omaha_env.kernels import CARDS, FLOP, PREFLOP, RANKS, STREETS, SUITS

NOTHING, BET, RAISE = range(3)
"""What the agent faces. Before the flop those are the blinds, a raise and a re-raise."""


class Setting(enum.IntEnum):
    """What may narrow a kind of spot. They come in pairs of opposites."""

    SMALL, LARGE, PAIRED, UNPAIRED, SUITED, UNSUITED, AFTER_BETTING, AFTER_CHECKS, ANY = range(9)


_SMALL_BET = 0.5  # of the pot, at most
_CELLS = len(Habit), STREETS, 3, len(Setting)


class HabitCell(NamedTuple):
    habit: Habit
    street: int
    facing: int
    setting: Setting


class Totals(NamedTuple):
    """Of a cell. The rate and mark are means by the base, the equity and price by what was moved. Costs are by deal."""

    decisions: float
    base: float
    rate: float
    mark: float
    moved: float
    equity: float
    price: float
    squared_gaps: float
    """Between the rate and the mark, times the base."""
    pots: float
    """The cost in pots, in which a few large hands do not drown the rest."""
    squared_pots: float
    cost: float
    squared_cost: float


class ClearestMove(NamedTuple):
    clarity: float
    log: Log
    move: int
    """Among the log's."""


def keep_clearest(examples: dict[Any, ClearestMove], later: dict[Any, ClearestMove]) -> None:
    for key, example in later.items():
        if key not in examples or example.clarity > examples[key].clarity:
            examples[key] = example


@dataclasses.dataclass
class Audit:
    deals: int = 0
    sums: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros((*_CELLS, len(Totals._fields))))
    examples: dict[HabitCell, ClearestMove] = dataclasses.field(default_factory=dict)

    def add(self, later: "Audit") -> None:
        self.deals, self.sums = self.deals + later.deals, self.sums + later.sums
        keep_clearest(self.examples, later.examples)

    def totals(self, cell: HabitCell) -> Totals:
        decisions, base, rate, mark, moved, equity, price, *rest = self.sums[cell].tolist()
        rates, odds = (each / (base or 1) for each in (rate, mark)), (each / (moved or 1) for each in (equity, price))
        return Totals._make([decisions, base, *rates, moved, *odds, *rest])


class Auditor:
    """Watches one duel, whose hands are in deals of two."""

    def __init__(self, duel: Duel) -> None:
        self._duel, self._rows = duel, list[np.ndarray]()

    def watch(self, views: Views, decisions: AgentMoves) -> None:
        spots, ones = views.spots, np.ones(len(views.seats))
        facing, risks = (
            spots.raises_on(spots.streets).clip(max=RAISE),
            self._duel.last_prices[spots.hands] + spots.stakes.to_call,
        )
        settings = _settings(spots, facing)
        for each in DecisionRanges(views, decisions).excesses(risks):
            is_defence = each.habit in (Habit.OVERFOLDING, Habit.OVERCALLING)
            applies = settings & (each.base > 0)[:, None] & (is_defence | (np.arange(len(Setting)) > Setting.LARGE))
            rows, setting = np.nonzero(applies)
            weighted = each.base * (ones, each.rate, each.mark), each.moved * (ones, each.equity, each.price)
            pots = each.cost / spots.stakes.pot
            evidence = np.square(each.base * (each.rate - each.mark)), pots, np.square(pots)
            figures = np.vstack([spots.hands, ones * spots.depth, each.clarity, each.cost, *weighted, *evidence]).T
            cells = np.ravel_multi_index((each.habit, spots.streets[rows], facing[rows], setting), _CELLS)
            self._rows.append(np.column_stack([cells, figures[rows]]))

    def audit(self, first_hand: int) -> Audit:
        audit = Audit(len(self._duel.seats) // 2)
        if not self._rows:
            return audit
        rows, sums = np.concatenate(self._rows), audit.sums.reshape(-1, len(Totals._fields))
        (cells, hands, depths), (clarities, costs) = rows[:, :3].T.astype(np.int64), rows[:, 3:5].T
        by_deal = np.bincount(cells * audit.deals + hands // 2, costs / 2, len(sums) * audit.deals).reshape(
            len(sums), -1
        )
        counts = [np.bincount(cells, column, len(sums)) for column in (None, *rows[:, 5:].T)]
        sums[:] = np.column_stack([*counts, by_deal.sum(axis=1), np.square(by_deal).sum(axis=1)])

        order = np.lexsort((hands, -clarities, cells))
        clearest = order[np.unique(cells[order], return_index=True)[1]]
        clearest = clearest[np.isfinite(clarities[clearest])]
        shown = np.unique(hands[clearest])
        orders = dict(zip(shown.tolist(), orders_of(self._duel.turns, shown), strict=True))
        for row in clearest.tolist():
            habit, street, facing, setting = map(int, np.unravel_index(cells[row], _CELLS))
            log = Log(first_hand + int(hands[row]), orders[hands[row]])
            audit.examples[HabitCell(Habit(habit), street, facing, Setting(setting))] = ClearestMove(
                clarities[row], log, int(depths[row])
            )
        return audit


def _settings(spots: DuelStates, facing: np.ndarray) -> np.ndarray:
    """Which hold at each spot."""
    stakes, cards = spots.stakes, spots.board_sets[:, None] >> np.arange(CARDS) & 1
    board, has_flop = cards.reshape(-1, SUITS, RANKS), spots.streets > PREFLOP
    pairs = (  # where each pair applies, and where its first holds
        (
            (facing > NOTHING) & (spots.rules.betting != "fixed-limit"),
            stakes.to_call <= _SMALL_BET * (stakes.pot - 2 * stakes.to_call) + 1e-9,
        ),
        (has_flop, board.sum(axis=1).max(axis=1) > 1),
        (has_flop, board.sum(axis=2).max(axis=1) > 2),
        (spots.streets > FLOP, spots.raises_on(spots.streets - 1) > 0),
    )
    return np.column_stack([*(applies & side for applies, holds in pairs for side in (holds, ~holds)), facing >= 0])
