"""The table of each batch of deals: its size, its house rules, and the sizes that the opponents bet."""

from typing import Any, NamedTuple

import numpy as np

from omaha_agents.belief.walks.deals import Seating
from omaha_agents.policies.experience import MOST_ANTE, MOST_BOMB_ANTE, MOST_RAKE, MOST_STRADDLE
from omaha_env import ActionMenu, Rules
from omaha_env.game.rules import REAL_TABLE_FIELDS
from omaha_env.limits import MAX_CHIPS

_ODD_SIZES, _SIZE_SPREAD = 0.25, 0.35  # the share of batches, and the deviation of a size's logarithm
_CHIPS = 20  # for each of the game's own, so that rounding leaves some rake, and antes can be small
_PLAIN = {
    name: getattr(Rules, name)
    for name in ("ante", "big_blind_ante", "straddle", "dead_small_blind", *REAL_TABLE_FIELDS)
}


class TableMix(NamedTuple):
    seating: Seating
    """At the game's own table."""
    menu: ActionMenu
    sizes: range
    size_weights: tuple[float, ...] | None = None
    real_tables: float = 0.0

    def draw(self, rng: np.random.Generator) -> tuple[Seating, ActionMenu]:
        """With the opponents' menu, in which each action of ours may stand for a somewhat different size."""
        weights = np.array(self.size_weights or [1] * len(self.sizes))
        seating = self.seating._replace(players=int(rng.choice(self.sizes, p=weights / weights.sum())))
        if rng.random() < self.real_tables:
            seating = _at_real_table(seating, rng)
        if not self.menu.pot_fractions or seating.rules.start or rng.random() > _ODD_SIZES:
            return seating, self.menu
        odd = self.menu.pot_fractions * rng.lognormal(0, _SIZE_SPREAD, len(self.menu.pot_fractions))
        return seating, ActionMenu(seating.rules, np.sort(odd / max(odd.max() / 999, 1)).tolist())


def _at_real_table(seating: Seating, rng: np.random.Generator) -> Seating:
    rules, players = seating.rules, seating.players
    chips = max(min(_CHIPS, MAX_CHIPS // _CHIPS // max(*rules.seat_stacks, *seating.stack_range or ())), 1)
    blind, stacks = chips * rules.big_blind, [chips * stack for stack in rules.seat_stacks[:players]]
    house = _PLAIN | _rake(blind, rng) | _forced_bets(blind, players, rules.betting != "fixed-limit", rng)
    blinds = round(blind * rng.choice([0.5, 0.4, 1 / 3, 1], p=[0.82, 0.06, 0.06, 0.06])), blind
    rules = Rules.preset(rules, players=players, blinds=blinds, stacks=stacks, **house)
    stack_range = seating.stack_range and tuple(chips * stack for stack in seating.stack_range)
    return seating._replace(rules=rules, stack_range=stack_range)


def _rake(blind: int, rng: np.random.Generator) -> dict[str, Any]:
    if rng.random() < 0.45:
        return {}
    cap = None if rng.random() < 0.3 else round(blind * _between(0.5, 20, rng))
    return {"rake": round(rng.uniform(0.02, MOST_RAKE), 3), "rake_cap": cap}


def _forced_bets(blind: int, players: int, may_straddle: bool, rng: np.random.Generator) -> dict[str, Any]:
    if rng.random() < 0.15:
        return {"bomb_pot": True, "ante": round(blind * _between(0.5, MOST_BOMB_ANTE, rng))}
    bets: dict[str, Any] = {}
    if rng.random() < 0.3:
        bets["ante"] = round(blind * _between(0.05, MOST_ANTE, rng))
    elif rng.random() < 0.2:
        bets["big_blind_ante"] = round(blind * _between(0.5, MOST_ANTE, rng))
    if players == 2:
        return bets | {"small_blind_first": rng.random() < 0.15}
    if may_straddle and rng.random() < 0.4:
        doublings = range(1, 1 + min(rng.geometric(0.7), players - 2))
        straddles = [blind << times for times in doublings if 1 << times <= MOST_STRADDLE]
        bets["button_straddle"] = straddles.pop() if rng.random() < 0.3 else 0
        return bets | {"straddle": straddles or 0}
    if rng.random() < 0.25:
        poster = np.arange(players) == rng.integers(2, players)
        bets |= {"posts": (blind * poster).tolist(), "dead_posts": (blind // 2 * rng.integers(2) * poster).tolist()}
    return bets | {"dead_small_blind": rng.random() < 0.08}


def _between(least: float, most: float, rng: np.random.Generator) -> float:
    """With every doubling as likely."""
    return float(np.exp(rng.uniform(np.log(least), np.log(most))))
