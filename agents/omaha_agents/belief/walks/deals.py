"""What is drawn for a batch: its deals, and the seating of each walk on them.

A deal is a board and HANDS hands, from which the learner's range is made, and that of the next seat. At a larger table
several deals have the same board, and lend each other their hands for the other seats.

How often a range bluffs or folds on one board is what self-play must learn, and a plain sample shows that badly: few of
its hands are strong. So the hands are a stratified sample of a larger pool, by strength on the river, with more of the
strong ones and weights to make up for that. Every estimate over pairs of hands stays unbiased.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.ranges import percentiles, ranked
from omaha_agents.belief.walks.kernels.deals import MOST_SAMPLES, SAMPLE, compare_hands, draw_pools
from omaha_agents.belief.walks.kernels.lanes import HANDS
from omaha_env import Rules
from omaha_env.cards import card_set
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS, CARDS

_POOL = 768
_STRATA = HANDS // 2  # two hands from each, so that a hand can meet its like
_TOP_DENSITY, _TOP_POWER = 4, 5  # the nuts are drawn about five times as often as the weakest hands
_LOW_CLASSES = (0.5, 0.75, 0.9)  # in hi-lo, hands are first sorted by the share of lows that theirs matches or beats


class Deals(NamedTuple):
    boards: np.ndarray
    """Five sets of one card each."""
    holes: np.ndarray
    records: np.ndarray
    """SAMPLE records, by deal and sample."""

    @classmethod
    def draw(cls, rules: Rules, count: int, rng: np.random.Generator, opponents: int = 1) -> Self:
        samples = math.gcd(count, opponents if opponents < 3 else MOST_SAMPLES)
        boards, pool = (np.empty((count // samples, width), np.int64) for width in (BOARD_CARDS, samples * _POOL))
        draw_pools(int(rng.integers(2**63)), rules.hole_cards, boards, pool)
        starts = _take_from_spot(rules, boards, pool, rng) if rules.start else None
        boards, pool = boards.repeat(samples, axis=0), pool.reshape(count, _POOL)
        high, low = ranked(pool, boards.sum(axis=1), rules.hi_lo)
        turn, _ = ranked(pool, boards[:, :-1].sum(axis=1), False)
        merit, key = percentiles(high), high << 16 | turn
        if rules.hi_lo:
            low_merit = percentiles(low)
            merit, key = np.maximum(merit, low_merit), np.digitize(low_merit, _LOW_CLASSES) << 32 | key
        order = key.argsort(axis=1, kind="stable")
        places, sizes = _two_per_stratum(1 + _TOP_DENSITY * np.take_along_axis(merit, order, 1) ** _TOP_POWER, rng)
        chosen = np.take_along_axis(order, places, 1)
        holes, high, low = (np.take_along_axis(values, chosen, 1) for values in (pool, high, low))
        records, rivals = np.empty((count, samples), SAMPLE), np.arange(count)[:, None] ^ np.arange(samples)
        records["weights"] = sizes[rivals] * (HANDS / sizes[0].sum())
        records["starts"] = 1
        if starts is not None:
            by_seat = np.take_along_axis(starts.reshape(-1, count, _POOL), chosen[None], 2)
            records["starts"][:, :, : rules.players] = by_seat.transpose(1, 0, 2)[rivals]
        compare_hands(holes, high.astype(np.float32), low.astype(np.float32), sizes, rules.hi_lo, records)
        return cls(boards, holes, records)


class Seating(NamedTuple):
    rules: Rules
    players: int
    """Any other seats are empty."""
    stack_range: tuple[int, ...] | None = None
    own_stacks: float = 0.0
    """With a range, the share of walks that keep the game's own stacks."""

    def draw(self, deals: int, walks_per_deal: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A row of deal, learner and button for each walk, and a row of stacks."""
        count, players = deals * walks_per_deal, self.players
        deal, turn = np.divmod(np.arange(count), walks_per_deal)
        # In a spot, a seat must have its place's range.
        button = np.full(count, players - 1) if self.rules.start else rng.integers(np.full(count, players))
        learner = (button + rng.integers(2520, size=deals)[deal] + turn) % players  # a deal's walks go round the table
        is_seated = np.arange(self.rules.players) < players
        return np.column_stack([deal, learner, button]), self._stacks(count, rng) * is_seated

    def _stacks(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Every doubling of a stack is as likely. Half of the walks have level stacks, and the rest differ by seat."""
        own = np.tile(self.rules.seat_stacks, (count, 1))
        if self.stack_range is None:
            return own
        least, most = self.stack_range
        drawn = np.exp(rng.uniform(np.log(least), np.log(most + 1), own.shape)).astype(np.int64).clip(least, most)
        drawn = np.where(rng.random((count, 1)) < 0.5, drawn[:, :1], drawn)
        return np.where(rng.random((count, 1)) < self.own_stacks, own, drawn)


def _take_from_spot(rules: Rules, boards: np.ndarray, pool: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Put in the spot's board, and hands from an even mix of its ranges. Returns each seat's share of each hand.

    A hand that a random card of the board takes away stays as a stand-in, in nobody's range.
    """
    opening, places = opening_of(rules), range(rules.players)
    unseen = [1 << card for card in range(CARDS) if not opening.known >> card & 1]
    fixed = np.array([card_set([card]) for card in opening.board] + [0] * (BOARD_CARDS - len(opening.board)))
    coming = rng.permuted(np.tile([card for card in unseen if card & opening.to_come], (len(boards), 1)), axis=1)
    boards[:] = np.where(fixed, fixed, coming[:, np.arange(BOARD_CARDS) % coming.shape[1]])
    sources = rng.integers(rules.players, size=pool.shape)
    for place in places:
        pool[sources == place] = opening.draw(place, int(np.sum(sources == place)), rng)
    chances = [opening.ranges[place].weights_of(pool.ravel()) / opening.holdings(place)[1].sum() for place in places]
    starts = np.reshape(chances / np.mean(chances, axis=0), (-1, *pool.shape))
    for board, hands, shares in zip(boards.sum(axis=1).tolist(), pool, starts.swapaxes(0, 1), strict=True):
        lost = hands & board != 0
        hands[lost], shares[:, lost] = sum([card for card in unseen if not card & board][: rules.hole_cards]), 0
    return starts


def _two_per_stratum(densities: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Cut each row into runs of about equal density. Returns two places in each run, and the length of their run."""
    marks = densities.cumsum(axis=1) * (_STRATA / densities.sum(axis=1, keepdims=True))
    starts = np.array([row.searchsorted(np.arange(_STRATA)) for row in marks])
    sizes = np.diff(starts, append=_POOL)
    first = rng.integers(sizes)
    second = (first + rng.integers(1, sizes)) % sizes
    return (starts[..., None] + np.stack([first, second], axis=2)).reshape(-1, HANDS), sizes.repeat(2, axis=1)
