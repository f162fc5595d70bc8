"""Warnings of gross faults. Each check looks at one kind of decision, and has a limit that sound play stays within."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.belief.kinds import PREMIUM
from omaha_agents.play.positions import position_names
from omaha_agents.profiling.decisions import STEERED
from omaha_agents.profiling.examples import Example
from omaha_agents.profiling.figures import THIN, Share
from omaha_agents.profiling.habits import AGAINST_BET, FIRST_IN, SMALL_RAISE, THREE_BET, UNBET, Habits
from omaha_env import Rules

_SURE = 2.33  # standard errors by which a share must be past its limit
_SHORT_STACK = 50  # big blinds
_TINY_BET, _LIVE_EQUITY = 0.2, 0.5
_HOPELESS, _AIR = 0.15, 0.3  # shares of random hands that are beaten


@dataclasses.dataclass(frozen=True)
class Fault:
    name: str
    title: str
    text: str
    share: float
    count: int
    example: Example | None

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"example": self.example and self.example.to_dict()}


class Check(NamedTuple):
    name: str
    title: str
    sentence: str
    """With a place for the share."""
    decisions: np.ndarray
    move: str
    least: float = 0
    most: float = 1
    certain: bool = False
    """Whether the move is wrong whatever the ranges are, so that a few cases prove the fault."""
    anywhere: bool = False
    """Whether it fails too if that is its likeliest move in any one decision, as an opponent can make for that line."""

    @property
    def share(self) -> Share:
        return Share.of(self.decisions[self.move])

    @property
    def fails(self) -> bool:
        share = self.share
        if self.anywhere and (self.decisions[self.move] > 0.5).any():
            return True
        if self.certain:
            return share.share is not None and share.share > self.most and share.share * share.count >= 1
        low, high = share.interval(_SURE)
        return share.count >= THIN and (low > self.most or high < self.least)

    @property
    def can_fail(self) -> bool:
        """Whether there are decisions enough for the worst play to fail."""
        count = len(self.decisions)
        return count >= THIN and (not self.least or Share(0, count).interval(_SURE)[1] < self.least)


def find_faults(
    habits: Habits, steered: Habits, example: Callable[[np.void], Example]
) -> tuple[list[Fault], list[str]]:
    """The faults, and the titles of those for which there were too few decisions to tell."""
    faults: dict[str, Fault] = {}
    checks = list(checks_of(habits, steered))
    for check in checks:
        if check.name not in faults and check.fails:
            share, chances = check.share, check.decisions[check.move]
            assert share.share is not None
            text = f"{check.sentence.format(percent(share.share))} ({share.count:,} decisions)."
            shown = None if check.least else example(_plainest(check.decisions[chances >= 0.9 * chances.max()]))
            faults[check.name] = Fault(check.name, check.title, text, share.share, share.count, shown)
    told = {check.name for check in checks if check.can_fail} | faults.keys()
    return list(faults.values()), list(dict.fromkeys(check.title for check in checks if check.name not in told))


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def _plainest(decisions: np.ndarray) -> np.void:
    return decisions[decisions["moves_before"].argmin()]


def checks_of(habits: Habits, steered: Habits) -> Iterator[Check]:
    """The gravest first. A spot's ranges can make any frequency right, so there only the certain faults count."""
    start = habits.rules.start
    for check, forced in zip(_blunders(habits), _blunders(steered), strict=True):
        yield check
        yield from _by_kind_of_line(forced)
    if not (start and start.ranges):
        yield from _after_the_flop(habits)
        if len(habits.before):
            yield from _before_the_flop(habits)


def _blunders(habits: Habits) -> Iterator[Check]:
    after, hands, rules = habits.after, habits.strengths, habits.rules
    facing, every = after["price"] > 0, np.concatenate([habits.before, after])
    yield Check(
        "folds_nuts",
        "Folds the nuts",
        "Facing a bet on the river with a hand that cannot lose, it folds {} of the time",
        after[hands.nuts & habits.river & facing & after["tie_pays"]],
        "fold",
        most=0.01,
        certain=True,
    )
    if rules.hi_lo:
        one_way = (hands.nut_high | hands.nut_low) & ~hands.nuts
        quarter_pays = after["price"] <= (1 - rules.rake) / 4 + 1e-6
        yield Check(
            "folds_nut_half",
            "Folds a sure share",
            "On the river against one opponent, with the nut high or the nut low and a price that pays even if it is "
            "quartered, it folds {} of the time",
            after[one_way & habits.river & habits.heads_up & facing & quarter_pays],
            "fold",
            most=0.05,
            certain=True,
        )
    yield Check(
        "folds_for_free",
        "Folds when it could check",
        "With nothing to call it folds {} of the time",
        every[every["price"] == 0],
        "fold",
        most=0.001,
        certain=True,
    )
    yield Check(
        "illegal_moves",
        "Makes illegal moves",
        "Its answer is no legal move {} of the time, and counts here as a check or fold",
        every,
        "illegal",
        most=0,
        certain=True,
    )


def _by_kind_of_line(check: Check) -> Iterator[Check]:
    """A fault on one kind of line would be lost among all. The game's own stacks go first, and then the worst kind."""
    made, check = check.decisions, check._replace(anywhere=True)
    lines = {
        "": np.ones(len(made), bool),
        " with two or more opponents": made["opponents"] > 1,
        " with three or more bets and raises in the round": made["raises"] > 2,
    }
    for stacks, dealt in (("", made["part"] == STEERED), (", at deep or uneven stacks", made["part"] != STEERED)):
        kinds = (
            check._replace(sentence=f"{check.sentence} on random lines{line}{stacks}", decisions=made[dealt & among])
            for line, among in lines.items()
        )
        yield from sorted(kinds, key=lambda kind: -(kind.share.share or 0))


def _after_the_flop(habits: Habits) -> Iterator[Check]:
    after, hands, river, heads_up = habits.after, habits.strengths, habits.river, habits.heads_up
    unbet, against_bet = habits.faces[UNBET] & after["may_raise"], habits.faces[AGAINST_BET] & heads_up
    yield Check(
        "folds_nuts",
        "Folds the nuts",
        "Facing one opponent's bet on the flop or the turn with the best hand so far, it folds {} of the time",
        after[hands.nuts & ~river & heads_up & (after["raises"] == 1) & (after["bet_faced"] <= 1)],
        "fold",
        most=0.03,
    )
    yield Check(
        "folds_to_tiny_bets",
        "Folds live hands to tiny bets",
        "Against a bet of a fifth of the pot or less, with a hand that is ahead of most, it folds {} of the time",
        after[against_bet & (after["bet_faced"] <= _TINY_BET + 1e-6) & (hands.equity >= _LIVE_EQUITY)],
        "fold",
        most=0.04,
    )
    allowed = habits.folds(against_bet).benchmark or 0
    yield Check(
        "folds_too_much",
        "Folds too much",
        f"After the flop it folds to {{}} of one opponent's bets, where their prices allow {allowed:.0%}",
        after[against_bet],
        "fold",
        most=allowed + 0.15,
    )
    yield Check(
        "never_folds",
        "Hardly ever folds",
        "After the flop it folds to {} of bets and raises",
        after[habits.fair & (after["price"] > 0)],
        "fold",
        least=0.05,
    )
    yield Check(
        "calls_with_nothing",
        "Calls with nothing",
        "On the river, with a hand that beats under 15% of all hands, it calls {} of bets of a quarter of the pot or "
        "more",
        after[habits.faces[AGAINST_BET] & river & (after["bet_faced"] >= 0.25) & (hands.better_half < _HOPELESS)],
        "call",
        most=0.06,
    )
    yield Check(
        "never_bets", "Hardly ever bets", "After the flop it bets {} of the time", after[unbet], "raise", least=0.05
    )
    yield Check(
        "never_raises",
        "Hardly ever raises a bet",
        "After the flop it raises {} of the bets that it faces",
        after[habits.faces[AGAINST_BET] & after["may_raise"]],
        "raise",
        least=0.015,
    )
    yield Check(
        "checks_nuts",
        "Checks the nuts",
        "Last to act on the river with a hand that cannot lose, it checks {} of the time",
        after[hands.nuts & river & after["is_last"] & after["may_raise"] & (after["price"] == 0)],
        "call",
        most=0.1,
    )
    air = after[unbet & river & heads_up & (hands.better_half < _AIR)]
    sentence = (
        "On the river against one opponent, with a hand that beats under 30% of all hands, it bets {} of the time"
    )
    yield Check("never_bluffs", "Hardly ever bluffs", sentence, air, "raise", least=0.08)
    yield Check("bluffs_too_much", "Bluffs too much", sentence, air, "raise", most=0.65)


def _before_the_flop(habits: Habits) -> Iterator[Check]:
    before, faces, rules = habits.before, habits.faces_preflop, habits.rules
    first_in = faces[FIRST_IN] & (before["price"] > 0) & before["may_raise"]
    blinds = [place for place, name in enumerate(position_names(rules)) if name in ("SB", "BB")]
    outside = first_in & ~np.isin(before["position"], blinds * (rules.players > 2))
    where = "First in from outside the blinds" if rules.players > 2 else "First in"
    sentence = where + ", it limps {} of its hands"
    yield Check("limps", "Limps too much", sentence, before[outside], "call", most=_most_limps(rules))
    yield Check(
        "never_raises_preflop",
        "Hardly ever raises before the flop",
        "In a pot that nobody has raised, it raises {} of the time",
        before[(before["raises"] == 0) & before["may_raise"]],
        "raise",
        least=0.03,
    )
    raised = before[(before["raises"] == 1) & before["may_raise"]]
    sentence = "It raises again {} of the times that it faces a first raise"
    yield Check("never_three_bets", "Hardly ever three-bets", sentence, raised, "raise", least=0.01)
    most = 0.95 if _is_short(rules) else 0.6
    yield Check("three_bets_too_much", "Three-bets too much", sentence, raised, "raise", most=most)
    yield Check(
        "folds_premiums",
        "Folds the best starting hands",
        "With the top 5% of hands, first in or against one raise of at most the pot, it folds {} of the time",
        before[habits.ranks[PREMIUM] & (before["price"] > 0) & (before["raises"] < 2) & (before["bet_faced"] <= 1)],
        "fold",
        most=0.04,
    )
    yield Check(
        "folds_to_three_bets",
        "Gives up to three-bets",
        "After raising first, it folds to {} of three-bets of at most the pot",
        before[faces[THREE_BET] & (before["bet_faced"] <= 1)],
        "fold",
        most=0.6,
    )
    alone = before["opponents"] == 1
    for place, among in (("First in", first_in), ("Facing a small raise", faces[SMALL_RAISE])):
        sentence = place + " with only one opponent left, it folds {} of its hands"
        yield Check("too_tight", "Gives up its blinds", sentence, before[among & alone], "fold", most=0.65)
    if rules.players > 3:
        yield Check(
            "plays_every_hand",
            "Plays nearly every hand",
            "First in with three or more players behind it, it folds {} of its hands",
            before[first_in & (before["opponents"] > 2)],
            "fold",
            least=0.25,
        )


def _most_limps(rules: Rules) -> float:
    """Sound play limps more heads-up and with dead chips in the pot, and most of all with short stacks."""
    if rules.players > 2 and not (rules.ante or rules.big_blind_ante or rules.posts or rules.dead_posts):
        return 0.2
    return 0.75 if _is_short(rules) else 0.5


def _is_short(rules: Rules) -> bool:
    return sorted(rules.seat_stacks)[-2] < _SHORT_STACK * rules.big_blind
