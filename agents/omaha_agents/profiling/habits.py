"""From an agent's decisions to the tables of its profile."""

from dataclasses import replace

import numpy as np

from omaha_agents.belief import kinds
from omaha_agents.belief.kinds import Kinds, Strengths
from omaha_agents.belief.pots import most_folds
from omaha_agents.play.positions import position_names
from omaha_agents.profiling.decisions import DEALT_THE_NUTS, OWN_PLAY, SIZES, size_of
from omaha_agents.profiling.figures import Mix, Share
from omaha_env import Rules
from omaha_env.game.moves import STREETS
from omaha_env.kernels import CALL_ORDER, FLOP, PREFLOP, RIVER

ALL = "all"
FIRST_IN, AFTER_LIMP, SMALL_RAISE, RAISE, LIMP_RAISED, THREE_BET, COLD_THREE_BET, FOUR_BET = (
    *("first in", "after a limp", "against a small raise", "against a raise", "raised after limping"),
    *("against a three-bet", "cold against a three-bet", "against a four-bet or more"),
)
UNBET, AGAINST_BET, AGAINST_RAISE = "with no bet to call", "against a bet", "against a raise"
BLUFF = 0.5
"""A river bet is a bluff if the hand beats less than this share of random hands, in hi-lo for high and for low."""
_SMALL_RAISE = 0.5  # of the pot, which takes in the least raise at any table

Breakdowns = dict[str, dict[str, Mix]]


class Habits:
    """`before` and `after` are the decisions before the flop and from it on. `strengths` goes with `after`."""

    def __init__(self, rules: Rules, decisions: np.ndarray) -> None:
        self.rules, fair = rules, decisions["part"] != DEALT_THE_NUTS
        self.before = before = decisions[fair & (decisions["street"] == PREFLOP)]
        self.after = after = decisions[decisions["street"] != PREFLOP]
        self.strengths = Strengths.of(rules, after["hole"], after["board"])
        self.ranks = kinds.by_rank(rules, before["hole"])
        self.fair = after["part"] != DEALT_THE_NUTS
        self.heads_up, self.river = after["opponents"] == 1, after["street"] == RIVER

        raises, small = before["raises"], (before["bet_faced"] <= _SMALL_RAISE) & (rules.betting != "fixed-limit")
        opened, three_bet = (raises == 1) & ~before["has_acted"], raises == 2
        self.faces_preflop = {
            FIRST_IN: (raises == 0) & ~before["after_limp"],
            AFTER_LIMP: (raises == 0) & before["after_limp"],
            SMALL_RAISE: opened & small,
            RAISE: opened & ~small,
            LIMP_RAISED: (raises == 1) & before["has_acted"],
            THREE_BET: three_bet & before["has_raised"],
            COLD_THREE_BET: three_bet & ~before["has_raised"],
            FOUR_BET: raises > 2,
        }
        bets = np.minimum(after["raises"], 2)
        self.faces = {
            name: self.fair & (bets == count) for count, name in enumerate((UNBET, AGAINST_BET, AGAINST_RAISE))
        }
        self.streets = {name: after["street"] == street for street, name in enumerate(STREETS) if street != PREFLOP}

    def summary(self) -> dict[str, Share]:
        before, after, faces = self.before, self.after, self.faces_preflop
        first_in = before[faces[FIRST_IN] & (before["price"] > 0)]
        own = before[before["part"] == OWN_PLAY]
        raised = own["order"] > CALL_ORDER
        unbet, bet = after[self.faces[UNBET] & after["may_raise"]], after[self.faces[AGAINST_BET]]
        return {
            "limps": Share.of(first_in["call"]),
            "opens": Share.of(first_in["raise"]),
            "vpip": _of_hands(own, raised | ((own["order"] == CALL_ORDER) & (own["price"] > 0))),
            "pfr": _of_hands(own, raised),
            "three_bets": Share.of(before["raise"][(before["raises"] == 1) & before["may_raise"]]),
            "folds_to_three_bets": Share.of(before["fold"][faces[THREE_BET]]),
            "continuation_bets": Share.of(unbet["raise"][unbet["led_preflop"] & (unbet["street"] == FLOP)]),
            "bets": Share.of(unbet["raise"]),
            "folds_to_bets": Share.of(bet["fold"]),
            "raises_bets": Share.of(bet["raise"][bet["may_raise"]]),
            "river_bluffs": replace(self.river_bluffs()[ALL], benchmark=None),
        }

    def preflop(self) -> dict[str, Breakdowns]:
        """By the action faced, and then by position, by rank and by shape."""
        before, names = self.before, position_names(self.rules)
        first = names.index("BB") + 1 if "BB" in names else 0
        in_turn = [(first + place) % len(names) for place in range(len(names))]
        breakdowns = {
            "position": {names[place]: before["position"] == place for place in in_turn},
            "rank": self.ranks,
            "shape": kinds.by_shape(self.rules, before["hole"]),
        }
        return _mixes(before, self.faces_preflop, breakdowns)

    def postflop(self) -> dict[str, dict[str, Breakdowns]]:
        """By street and the action faced, and then by strength and by made hand."""
        breakdowns = {
            "strength": kinds.by_strength(self.strengths, self.rules.hi_lo),
            "made_hand": kinds.by_made_hand(self.strengths),
        }
        streets = {
            street: _mixes(self.after, {name: faced & on for name, faced in self.faces.items()}, breakdowns)
            for street, on in self.streets.items()
        }
        return {street: mixes for street, mixes in streets.items() if mixes}

    def bet_sizes(self) -> dict[str, dict[str, Share]]:
        before, after = self.before["sizes"], self.after["sizes"]
        groups = {"preflop raises": before}
        groups |= {f"{street} bets": after[self.faces[UNBET] & on] for street, on in self.streets.items()}
        groups["raises after the flop"] = after[self.fair & ~self.faces[UNBET]]
        totals = {name: sizes.sum(axis=0, dtype=float) for name, sizes in groups.items()}
        return {
            name: {size: Share.ratio(bets, total.sum()) for size, bets in zip(SIZES, total, strict=True)}
            for name, total in totals.items()
            if round(total.sum())
        }

    def folds_to_bets(self) -> dict[str, dict[str, Share]]:
        """Against a first bet from one opponent, by street and size."""
        faced, sizes = self.faces[AGAINST_BET] & self.heads_up, size_of(self.after["bet_faced"])
        return {
            street: {
                name: self.folds(among) for size, name in enumerate(SIZES) if (among := met & (sizes == size)).any()
            }
            for street, on in self.streets.items()
            if (met := faced & on).any()
        }

    def folds(self, among: np.ndarray) -> Share:
        return Share.of(self.after["fold"][among], most_folds(self.after["bet_faced"][among]))

    def river_bluffs(self) -> dict[str, Share]:
        """Of its first bets on the river against one opponent, in all and by size."""
        unbet = self.faces[UNBET] & self.river & self.heads_up
        bets, weak = self.after[unbet], self.strengths.better_half[unbet] < BLUFF
        sums = np.array(
            [each.sum(axis=0, dtype=float) for each in (bets["sizes"][weak], bets["sizes"], bets["balanced_bluffs"])]
        )
        sums = sums[:2] if self.rules.hi_lo else sums  # with half pots, no one share of bluffs balances a size
        by_size = {name: Share.ratio(*column) for name, column in zip(SIZES, sums.T, strict=True)}
        return {ALL: Share.ratio(*sums.sum(axis=1))} | {name: each for name, each in by_size.items() if each.count}


def _mixes(decisions: np.ndarray, faces: Kinds, breakdowns: dict[str, Kinds]) -> dict[str, Breakdowns]:
    """Whatever never came up is left out."""
    return {
        face: {
            breakdown: {
                name: Mix.of(decisions, among)
                for name, group in ({ALL: faced} | groups).items()
                if (among := faced & group).any()
            }
            for breakdown, groups in breakdowns.items()
        }
        for face, faced in faces.items()
        if faced.any()
    }


def _of_hands(decisions: np.ndarray, did: np.ndarray) -> Share:
    """Of the hands in which it had a decision, those in which it did so at least once."""
    seats = decisions["hand"].astype(np.int64) << 8 | decisions["position"]
    return Share.ratio(len(np.unique(seats[did])), len(np.unique(seats)))
