"""Random lines of betting for every seat, the agent's too, so that it is asked where its own play would never lead.

They never look at cards. Each hand has a style of its own, since independent moves would seldom make a long war.
"""

import numpy as np

from omaha_agents.profiling.decisions import situations
from omaha_env import Rules
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER, RIVER, STREETS

_FOLDING, _EAGERNESS = (0, 0, 0.15, 0.5, 0.9), (0.3, 0.6, 1)  # chances at each turn
_EARLY_RAISES, _RIVER_RAISES = (0, 0, 1, 1, 1, 2, 3, 4), (1, 1, 2, 3, 3, 4, 4, 5, 6, 8, 10)  # in a round
_QUIET = 0.35  # of the hands have no bet before the river
_LEAST, _POT, _MOST, _ANY_SMALL, _ANY = range(5)
_SIZES = (_LEAST, _LEAST, _POT, _POT, _MOST, _ANY_SMALL, _ANY_SMALL, _ANY)
_SIZE_CHANGES = 0.25  # of the raises leave their round's size
_DEEP, _UNEVEN = (2, 50), (0.15, 15)  # multiples of the game's deepest stack
_STEPS = 200


class Steering:
    """For one hand at each table. The agent, in `seats`, comes to the river with chips and an opponent."""

    def __init__(self, dealer: Dealer, seats: np.ndarray, rng: np.random.Generator) -> None:
        self._dealer, self._seats, self._rng, count = dealer, seats, rng, len(seats)
        self._folding, self._eagerness = rng.choice(_FOLDING, count), rng.choice(_EAGERNESS, count)
        self._raises = rng.choice(_EARLY_RAISES, (count, STREETS)) * (rng.random((count, 1)) > _QUIET)
        self._raises[:, RIVER] = rng.choice(_RIVER_RAISES, count)
        self._sizes = rng.choice(_SIZES, (count, STREETS))

    def orders(self, rows: np.ndarray) -> np.ndarray:
        dealer, now, (folding, raising) = self._dealer, situations(self._dealer, rows), self._rng.random((2, len(rows)))
        streets, amounts = now["street"], self._amounts(rows, now["street"])
        wants = (now["raises"] < self._raises[rows, streets]) & (now["is_last"] | (raising < self._eagerness[rows]))
        may_fold = (now["price"] > 0) & (now["opponents"] > 1) & (dealer.actors(rows) != self._seats[rows])
        folds = may_fold & (folding < self._folding[rows])
        return np.select([folds, wants & (amounts > 0)], [FOLD_ORDER, amounts], CALL_ORDER)

    def _amounts(self, rows: np.ndarray, streets: np.ndarray) -> np.ndarray:
        """A legal raise for each actor, or 0."""
        tables, rng, (to_call, least, most) = self._dealer.records, self._rng, self._dealer.prices(rows).T
        changes, shares = rng.random((2, len(rows)))
        sizes = np.where(changes < _SIZE_CHANGES, rng.choice(_SIZES, len(rows)), self._sizes[rows, streets])
        pot = tables["price"][rows] + tables["pot"][rows] + to_call
        any_small, any_amount = least ** (1 - shares) * most**shares, least + shares * (most - least)
        amounts = np.choose(sizes, [least, pot, most, any_small, any_amount]).round().astype(np.int64).clip(least, most)

        # Before the river, a bet leaves chips to the agent and to its deepest opponent.
        places, seats = np.arange(self._dealer.rules.players), tables["seats"]
        chips = (seats["stack"][rows] + seats["bet"][rows])[:, places] * (tables["live"][rows, None] >> places & 1)
        is_agent = places == self._seats[rows, None]
        room = np.minimum((chips * is_agent).max(axis=1), (chips * ~is_agent).max(axis=1)) // 2
        return np.select([(streets == RIVER) | (amounts <= room), least <= room], [amounts, least], 0)


def other_stacks(rules: Rules, count: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """By table and seat. Half of the tables are evenly deep, and the rest uneven."""
    deep = np.geomspace(*_DEEP, _STEPS).round()[rng.integers(_STEPS, size=(count, 1))]
    uneven = rng.choice(np.geomspace(*_UNEVEN, _STEPS), (count, rules.players))
    stacks = np.where(rng.random((count, 1)) < 0.5, deep, uneven) * max(rules.seat_stacks)
    return stacks.astype(np.int64).clip(1, most)
