"""Seeded hands, move by move beside PokerKit."""

from collections import Counter

import pytest

from omaha_env import Hand
from tests.oracles.differences import Cause
from tests.oracles.lockstep import Disagreement, compare
from tests.oracles.real_tables import compare_real_table

HANDS = 3000


def test_every_difference_has_a_known_cause():
    causes, tables, identical = Counter(), set(), 0
    for seed in range(HANDS):
        lockstep = compare(seed)
        rules = lockstep.hand.rules
        causes.update(lockstep.causes)
        identical += not lockstep.causes
        tables.add((rules.betting, rules.hi_lo, rules.players))
        plain = rules.betting == "pot-limit" and isinstance(rules.stacks, int) and not rules.straddle
        if plain and rules.blinds[0] < rules.blinds[1]:
            assert lockstep.causes <= {Cause.MERGED_POTS}, f"hand {seed} has equal stacks in pot limit"
    assert len(tables) == 3 * 2 * 9
    assert set(causes) == set(Cause)
    assert identical > HANDS / 2


def test_so_has_every_difference_at_real_tables():
    hands = [compare_real_table(seed).hand for seed in range(800)]
    for name in ("button_straddle", "posts", "dead_posts", "bomb_pot", "small_blind_first"):
        assert sum(bool(getattr(hand.rules, name)) for hand in hands) > 20, name
    assert sum(len(hand.rules.straddles) > 1 for hand in hands) > 20
    assert sum(len(hand.boards) > 1 for hand in hands) > 20
    assert sum(bool(hand.rake and hand.showdown_order) for hand in hands) > 20


class PotLimitTooHigh(Hand):
    @property
    def raise_range(self):
        span = super().raise_range
        is_limited = span and span[0] < span[1] < self.stacks[self.actor]
        return (span[0], span[1] + 1) if is_limited else span


class ShortBlindLowersCall(Hand):
    @property
    def to_call(self):
        return super().to_call - (max(self.bets) < self.rules.big_blind and super().to_call > 1)


class NoRaiseOverAllIn(Hand):
    @property
    def raise_range(self):
        return None if self.actions and self.actions[-1].all_in else super().raise_range


class OddChipGoesLast(Hand):
    @property
    def payoffs(self):
        payoffs = list(super().payoffs)
        for pot in self.pots:
            most, least = max(pot.high, key=pot.high.get), min(pot.high, key=pot.high.get)
            payoffs[most] -= 1
            payoffs[least] += 1
        return tuple(payoffs)


@pytest.mark.parametrize(
    ("faulty", "what"),
    [
        (PotLimitTooHigh, "raise range"),
        (ShortBlindLowersCall, "price"),
        (NoRaiseOverAllIn, "raise range"),
        (OddChipGoesLast, "payoffs"),
    ],
)
def test_a_planted_fault_is_not_excused(faulty, what):
    with pytest.raises(Disagreement, match=what):
        for seed in range(200):
            compare(seed, faulty)
