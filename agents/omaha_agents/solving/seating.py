"""Who sits where in each walk, and with how many chips."""

from typing import NamedTuple

import numpy as np

from omaha_env import Rules


class Seating(NamedTuple):
    rules: Rules
    least_players: int
    stack_range: tuple[int, int] | None
    own_stacks: float
    """With a range, the share of walks that keep the game's own stacks."""

    def draw(self, deals: int, walks_per_deal: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A row of deal, learner and button for each walk, and a row of stacks. Smaller tables have empty seats."""
        count, seats = deals * walks_per_deal, self.rules.players
        deal, turn = np.divmod(np.arange(count), walks_per_deal)
        players = rng.integers(self.least_players, seats + 1, deals)[deal]
        button = players - 1 if self.rules.start else rng.integers(players)  # so a seat has its place's range
        learner = (button + rng.integers(720, size=deals)[deal] + turn) % players  # a deal's walks go round the table
        return np.column_stack([deal, learner, button]), self._stacks(count, rng) * (
            np.arange(seats) < players[:, None]
        )

    def _stacks(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Half of the drawn stacks are level, with every doubling of the depth as likely. The rest differ by seat."""
        own = np.tile(self.rules.seat_stacks, (count, 1))
        if self.stack_range is None:
            return own
        least, most = self.stack_range
        level = np.exp(rng.uniform(np.log(least), np.log(most + 1), (count, 1))).astype(np.int64).clip(least, most)
        drawn = np.where(rng.random((count, 1)) < 0.5, level, rng.integers(least, most + 1, own.shape))
        return np.where(rng.random((count, 1)) < self.own_stacks, own, drawn)
