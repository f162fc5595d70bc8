"""What a solved policy is told of its table's rake and forced bets, which an observation does not show."""

import math

import numpy as np

from omaha_env import Rules
from omaha_env.kernels import (
    MAX_SEATS,
    Record,
    compiled,
    empty_records,
    forced_record,
    start_hand,
    threaded_entry,
)

HOUSE = np.dtype(
    [
        *((name, np.float32) for name in ("rake", "rake_cap", "dead", "straddle", "bomb_pot", "small_blind_first")),
        ("posted", np.float32, MAX_SEATS),  # beyond the usual blind, in the order of acting after the flop
    ]
)
"""Amounts are in big blinds, or logs of those. All are 0 at a plain table."""
STAKES = np.dtype(
    [
        *((name, np.float32) for name in ("rake_now", "rake_later", "dead", "straddle", "bomb_pot")),
        *((name, np.float32) for name in ("small_blind_first", "actor_posted", "rival_posted")),
    ]
)
"""The inputs at one decision."""
_RAKE_SCALE, _LATER_POT = 20, 3  # a usual rake is then 1; the pot after one more full bet


def house_of(rules: Rules) -> np.ndarray:
    """One HOUSE record."""
    house, table, blind = np.zeros(1, HOUSE), empty_records(rules, 1), rules.big_blind
    table["seats"]["stack"][0, : rules.players] = 2**50
    _post(table, forced_record(rules))
    live, usual = table["seats"]["bet"][0] / blind, np.zeros(MAX_SEATS)
    usual[:2] = (0, 0) if rules.bomb_pot else (1, 0.5) if rules.players == 2 else (0.5, 1)
    house["posted"], house["straddle"] = 2 * (np.sqrt(live) - np.sqrt(usual)).clip(max=3), math.log2(max(*live, 1))
    house["dead"] = math.log1p(table["pot"][0] / blind - live.sum())
    house["rake"], house["rake_cap"] = rules.rake, (rules.rake_cap or math.inf) / blind
    house["bomb_pot"], house["small_blind_first"] = rules.bomb_pot, rules.small_blind_first and rules.players == 2
    return house


@threaded_entry
def _post(tables: np.ndarray, forced: np.ndarray) -> None:
    start_hand(tables[0], forced[0], tables[0].rules.players - 1)


@compiled
def write_stakes(house: Record, pot: float, actor: int, rival: int, out: Record) -> None:
    """`pot` is in big blinds, and the two players are given by their order."""
    out.rake_now = _RAKE_SCALE * min(house.rake, house.rake_cap / pot)
    out.rake_later = _RAKE_SCALE * min(house.rake, house.rake_cap / (_LATER_POT * pot))
    out.dead, out.straddle = min(house.dead, 5), min(house.straddle, 5)
    out.bomb_pot, out.small_blind_first = house.bomb_pot, house.small_blind_first
    out.actor_posted, out.rival_posted = house.posted[actor], house.posted[rival]
