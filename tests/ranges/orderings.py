"""Makes the tables behind percentages such as `15%`: `python -m tests.ranges.orderings FILE`, in a few minutes.

The released tables never change, so this is the record of how they were made. It simulates the equity of some
thousands of hands at a six-handed table, and fits points for their ranks and suits by least squares.
"""

import sys
from collections import Counter
from itertools import combinations, combinations_with_replacement

import numpy as np

from omaha_env import equity
from omaha_env.cards import CARD_NAMES, CARDS, RANKS, SUITS

OPPONENTS, HANDS, SHOWDOWNS = 5, 20_000, 2_500
POINTS_PER_POT = 10**6
RIDGE = 0.01  # the features overlap, and this picks one of the equally good fits


def rank_features(rows):
    """Whether each row of ranks holds each group of up to three ranks, each two pairs, and each four of a kind."""
    copies = (rows[:, :, None] == np.arange(RANKS)).sum(axis=1)
    groups = [group for size in (1, 2, 3) for group in combinations_with_replacement(range(RANKS), size)]
    groups += [pair * 2 for pair in combinations_with_replacement(range(RANKS), 2)]
    return np.array([np.all([copies[:, rank] >= n for rank, n in Counter(group).items()], 0) for group in groups]).T


def suit_features():
    """For each set of two or more ranks in one suit: its top rank with its length, and its second rank."""
    features = np.zeros((1 << RANKS, 4, RANKS))
    for length in range(2, 7):
        for ranks in combinations(range(RANKS), length):
            held = sum(1 << rank for rank in ranks)
            features[held, min(length, 4) - 2, ranks[-1]] = features[held, 3, ranks[-2]] = 1
    return features.reshape(1 << RANKS, -1)


def sample_hands(rows, rng):
    """Half are dealt from a deck. The others take the rows of ranks in turn, so that rare ones are seen too."""
    possible = rng.permutation([row for row in rows if np.bincount(row).max() <= SUITS])
    for index in range(HANDS // 2):
        yield rng.choice(CARDS, rows.shape[1], replace=False)
        copies = Counter(possible[index % len(possible)])
        yield [RANKS * suit + rank for rank, n in copies.items() for suit in rng.choice(SUITS, n, replace=False)]


def fit(hole_cards, hi_lo):
    """The points for each row of ranks, and for each set of ranks in one suit."""
    rows, by_suit = np.array(list(combinations_with_replacement(range(RANKS), hole_cards))), suit_features()
    hands = np.array(list(sample_hands(rows, np.random.default_rng(hole_cards))))
    tables = ([[CARD_NAMES[card] for card in hand], *[None] * OPPONENTS] for hand in hands)
    shares = np.array([equity(each, "", hi_lo, SHOWDOWNS, seed).shares[0] for seed, each in enumerate(tables)])
    suits = sum(by_suit[(1 << hands).sum(axis=1) >> RANKS * suit & (1 << RANKS) - 1] for suit in range(SUITS))
    features, excess = np.hstack([rank_features(hands % RANKS), suits]), shares - 1 / (OPPONENTS + 1)
    points = np.linalg.solve(features.T @ features + RIDGE * np.eye(features.shape[1]), features.T @ excess)
    print(
        f"{hole_cards=} {hi_lo=}: spread {excess.std():.4f}, left unexplained {(features @ points - excess).std():.4f}"
    )
    for_ranks, for_suits = np.split(points * POINTS_PER_POT, [-by_suit.shape[1]])
    return np.rint(rank_features(rows) @ for_ranks), np.rint(by_suit @ for_suits)


if __name__ == "__main__":
    arrays = {
        f"{cards}-{'hi-lo' if hi_lo else 'high'}-{part}": points.astype(np.int32)
        for cards in (4, 5, 6)
        for hi_lo in (False, True)
        for part, points in zip(("ranks", "suits"), fit(cards, hi_lo), strict=True)
    }
    np.savez_compressed(sys.argv[1], format=1, **arrays)
