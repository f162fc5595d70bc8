"""Where the exploiter's money comes from, by how the hands ended.

Luck has a mean of zero over all hands, but not over those that ended one way: a fold is often bad luck. So a part
counts its hands' chips, less the luck of their showdowns, which came after the way was settled. The rest of the luck
is taken from the parts by how much of its variance their hands carried. Each part then estimates the chips that such
hands bring, and the parts add up to the total.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.best_response.duel import Duel
from omaha_agents.evaluation.best_response.findings.audit import ClearestMove, keep_clearest
from omaha_agents.evaluation.play.lines import orders_of
from omaha_agents.evaluation.play.schedule import Log
from omaha_agents.evaluation.results import Rate
from omaha_agents.evaluation.results.tally import Moments
from omaha_env.game.moves import STREETS
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER, PREFLOP, RIVER

OTHER_LINES = "other lines"
_LINES_NAMED, _MOVES_NAMED = 10, 4
_zeros: Callable[[], dict] = partial(defaultdict, float)


@dataclasses.dataclass(frozen=True)
class Part(Rate):
    """What some of the hands add to the exploiter's rate over all of them."""

    hands: int


class Ending(NamedTuple):
    """The last betting round of a hand."""

    street: int
    moves: str
    showdown: bool

    def __str__(self) -> str:
        return f"{STREETS[self.street]}: {self.moves}" + (", all-in" if self.showdown and self.street < RIVER else "")


@dataclasses.dataclass
class Sources:
    """Sums over deals, of what each line won and of the deal's luck. The key None stands for that luck."""

    hands: Counter[Ending] = dataclasses.field(default_factory=Counter)
    swings: dict[Ending, float] = dataclasses.field(default_factory=_zeros)
    """The squared luck of each line's hands."""
    sums: dict[Ending | None, float] = dataclasses.field(default_factory=_zeros)
    products: dict[tuple[Ending | None, Ending | None], float] = dataclasses.field(default_factory=_zeros)
    examples: dict[Ending, ClearestMove] = dataclasses.field(default_factory=dict)
    """Of the lines in which the agent lost a hand, the one that lost most without a showdown's luck."""

    @classmethod
    def of(cls, duel: Duel, first_hand: int) -> Self:
        ledger, lines = duel.ledger, _lines(duel)
        won, luck = ((each - ledger.showdown_luck).tolist() for each in (duel.won, ledger.luck))
        sources = cls(Counter(lines), examples=_examples(duel, lines, first_hand))
        for first in range(0, len(lines), 2):
            deal = first, first + 1
            terms = [*((lines[hand], won[hand] / 2) for hand in deal), (None, (luck[first] + luck[first + 1]) / 2)]
            for hand in deal:
                sources.swings[lines[hand]] += luck[hand] ** 2 + 1e-20
            for key, value in terms:
                sources.sums[key] += value
                for other, other_value in terms:
                    sources.products[key, other] += value * other_value
        return sources

    def add(self, later: "Sources") -> None:
        for name in ("hands", "swings", "sums", "products"):
            for key, value in getattr(later, name).items():
                getattr(self, name)[key] += value
        keep_clearest(self.examples, later.examples)

    def by_street(self) -> dict[str, Part]:
        return {name: self._part(line for line in self.hands if line.street == at) for at, name in enumerate(STREETS)}

    def by_showdown(self) -> dict[str, Part]:
        names = {"showdown": True, "no showdown": False}
        return {name: self._part(line for line in self.hands if line.showdown == is_) for name, is_ in names.items()}

    def by_line(self) -> dict[str, Part]:
        """Those that move the most money, from the exploiter's best to its worst, and then the rest together."""
        parts = {line: self._part([line]) for line in self.hands}
        lines = sorted(parts, key=lambda line: (-abs(parts[line].bb_per_100), line))
        named, rest = sorted(lines[:_LINES_NAMED], key=lambda line: -parts[line].bb_per_100), lines[_LINES_NAMED:]
        return {str(line): parts[line] for line in named} | ({OTHER_LINES: self._part(rest)} if rest else {})

    def costliest(self) -> dict[Ending, Part]:
        """The lines in which the agent loses, and that have a hand to show it, from its worst."""
        parts = {line: part for line in sorted(self.examples) if (part := self._part([line])).bb_per_100 > 0}
        return dict(sorted(parts.items(), key=lambda pair: -pair[1].bb_per_100))

    def _part(self, lines: Iterable[Ending]) -> Part:
        lines, deals = list(lines), self.hands.total() // 2
        weights: dict[Ending | None, float] = dict.fromkeys(lines, 1.0)
        weights[None] = -sum(self.swings[line] for line in lines) / sum(self.swings.values())
        total = sum(weight * self.sums[key] for key, weight in weights.items())
        squares = sum(weights[one] * weights[other] * self.products[one, other] for one in weights for other in weights)
        mean = total / deals
        ci95 = float(Moments.of_sums(deals, total, squares).ci95(widest=abs(mean)))
        return Part(100 * mean + 0.0, round(100 * ci95, 4), sum(self.hands[line] for line in lines))


def rounded(parts: Sequence[Part], total: float) -> list[float]:
    """To a tenth, so that as they are printed they still add up to the total as that is printed."""
    exact = np.array([10 * part.bb_per_100 for part in parts])
    tenths = np.rint(exact)
    missing = round(10 * round(total, 1) - tenths.sum())
    tenths[np.argsort(np.sign(missing) * (tenths - exact), kind="stable")[: abs(missing)]] += np.sign(missing)
    return (tenths / 10).tolist()


def _examples(duel: Duel, lines: list[Ending], first_hand: int) -> dict[Ending, ClearestMove]:
    losses, last_moves = np.minimum(duel.won, duel.won - duel.ledger.showdown_luck), np.full(len(lines), -1)
    for depth, turn in enumerate(duel.turns):
        last_moves[turn.rows[turn.seats != duel.seats[turn.rows]]] = depth
    rising = np.argsort(losses, kind="stable")
    worst = {lines[hand]: hand for hand in rising[((losses > 0) & (last_moves >= 0))[rising]].tolist()}
    orders = orders_of(duel.turns, np.array(list(worst.values())))
    return {
        line: ClearestMove(losses[hand], Log(first_hand + hand, made), int(last_moves[hand]))
        for (line, hand), made in zip(worst.items(), orders, strict=True)
    }


def _lines(duel: Duel) -> list[Ending]:
    last_streets, moves = duel.dealer.records["street"], [list[str]() for _ in duel.seats]
    for turn in duel.turns:
        fields = turn.rows, turn.seats == duel.seats[turn.rows], turn.orders, turn.facing_bet, turn.streets
        is_last = turn.streets == last_streets[turn.rows]
        for hand, is_ours, *move in zip(*(field[is_last].tolist() for field in fields), strict=True):
            moves[hand].append(f"{'exploiter' if is_ours else 'agent'} {_verb(*move)}")
    return [
        Ending(street, ", ".join(["..."] * (len(made) > _MOVES_NAMED) + made[-_MOVES_NAMED:]), "folds" not in made[-1])
        for street, made in zip(last_streets.tolist(), moves, strict=True)
    ]


def _verb(order: int, facing_bet: bool, street: int) -> str:
    if order == FOLD_ORDER:
        return "folds"
    if order == CALL_ORDER:
        return "calls" if facing_bet else "checks"
    return "raises" if facing_bet or street == PREFLOP else "bets"
