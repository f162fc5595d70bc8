"""The opponents that put the questions which an agent's own play may never raise.

They never look at cards, so the agent comes to each line of betting with the hands that it would against anybody.
"""

import numpy as np

from omaha_env.game.dealer import Dealer
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER, PREFLOP, RIVER

# The chance of a bet or raise, by street and by the bets so far. They hold back early, so that rivers are reached.
_ATTACKS = np.array([[0.6, 0.35, 0.3, 0], [0.35, 0.15, 0, 0], [0.45, 0.15, 0, 0], [0.7, 0.4, 0.2, 0]])
_RIVER_ATTACKS = np.array([[0.3, 0, 0, 0], [0.1, 0, 0, 0], [0.1, 0, 0, 0], [0.5, 1, 0.5, 0]])
# As shares of the pot, where 0 is the least bet.
_OPENS, _BETS, _OVERBETS = (0, 1, 1), (0, 0, 0.15, 0.33, 0.5, 0.75, 1), (2,)
_THIRD_PLAYER = 0.25
_RIVER_FOLDS = 0.5  # so that a bot with memory does not learn that bluffs never work


class Partners:
    """For one hand at each table. One or two of them play on with the agent in `seats`, and the rest give up."""

    def __init__(self, dealer: Dealer, seats: np.ndarray, rng: np.random.Generator, wait_for_river: bool) -> None:
        self._dealer, self._rng, self._attacks = dealer, rng, _RIVER_ATTACKS if wait_for_river else _ATTACKS
        rules, rows = dealer.rules, np.arange(len(seats))
        self._bets = _BETS + _OVERBETS * (rules.betting == "no-limit")
        places = np.arange(rules.players)
        may_play = (dealer.records["live"][:, None] >> places & 1 > 0) & (places != seats[:, None])
        first, second = np.argsort(-rng.random(may_play.shape) * may_play, axis=1)[:, :2].T
        self._plays = np.zeros_like(may_play)
        self._plays[rows, second] = rng.random(len(rows)) < _THIRD_PLAYER
        self._plays[rows, first] = True

    def orders(self, rows: np.ndarray) -> np.ndarray:
        tables, rng = self._dealer.records, self._rng
        (to_call, least, most), streets = self._dealer.prices(rows).T, tables["street"][rows]
        raises = np.minimum(tables["raises"][rows, :, streets].sum(axis=1), self._attacks.shape[1] - 1)
        plays = self._plays[rows, self._dealer.actors(rows)]
        attacks = plays & (least > 0) & (rng.random(len(rows)) < self._attacks[streets, raises])
        folds = (to_call > 0) & (~plays | ((streets == RIVER) & (rng.random(len(rows)) < _RIVER_FOLDS)))

        first_shares = np.where(streets == PREFLOP, rng.choice(_OPENS, len(rows)), rng.choice(self._bets, len(rows)))
        added = np.where(raises > 0, 1, first_shares) * (tables["pot"][rows] + to_call)
        amounts = np.clip(tables["price"][rows] + added.astype(np.int64), least, most)
        return np.select([attacks, folds], [amounts, FOLD_ORDER], CALL_ORDER)
