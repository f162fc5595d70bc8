"""How the `equity` baseline plays a hand, once it has read the betting. Compiled, as a best response asks millions."""

import numpy as np

from omaha_env.kernels import CALL_ACTION, FOLD_ACTION, entry, inlined

THRESHOLDS = np.dtype(
    [
        # Its share of the pot is read between this column of the `equity` feature and the next, so far `onward`.
        ("column", np.int64),
        ("onward", np.float64),
        # Shares of the pot.
        ("calls_from", np.float64),
        ("raises_from", np.float64),
        ("bluffs_below", np.float64),
        ("bluff_rate", np.float32),
        ("crowd", np.float32),  # which divides that rate
        ("raise_action", np.int64),
        ("may_raise", np.bool_),
        ("may_fold", np.bool_),
    ],
    align=True,
)
_SOFTNESS = 0.012  # decisions this close to a threshold are mixed
_NONE, _LEAST_EQUITY, _MOST_DRAW, _ALL = map(np.float32, (0, 1e-6, 0.3, 1))


@inlined
def _above(share: float, threshold: float) -> float:
    return min(max(0.5 + (share - threshold) / (2 * _SOFTNESS), 0.0), 1.0)


@entry
def write_play(
    thresholds: np.ndarray, places: np.ndarray, equities: np.ndarray, strengths: np.ndarray, out: np.ndarray
) -> None:
    """Fill zeroed probabilities. Each row has a hand's features, and the place of its thresholds."""
    for row in range(len(out)):
        own = thresholds[places[row]]
        near, far = max(equities[row, own.column], _LEAST_EQUITY), max(equities[row, own.column + 1], _LEAST_EQUITY)
        share = near * np.float64(far / near) ** own.onward
        drawing = min(max(equities[row, 0] - strengths[row], _NONE), _MOST_DRAW)
        bluff = min(max(own.bluff_rate + drawing, _NONE), _ALL) / own.crowd
        attack = max(_above(share, own.raises_from), bluff * (share < own.bluffs_below))
        folding, raising = (1 - attack) * (1 - _above(share, own.calls_from)) * own.may_fold, attack * own.may_raise
        out[row, FOLD_ACTION], out[row, own.raise_action] = folding, raising
        out[row, CALL_ACTION] = max(1 - folding - raising, 0.0)
