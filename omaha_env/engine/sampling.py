"""Drawing one action a row from masks or probabilities. NumPy alone takes longer over this than a step takes."""

import numpy as np

from omaha_env.engine.bits import size
from omaha_env.engine.compiling.jit import DirectEntry, numbers_from, threaded_entry, unsigned
from omaha_env.engine.compiling.vectors import PLACES, places_above

_MEMBERS = np.array([np.argsort(1 - (byte >> np.arange(8) & 1), kind="stable") for byte in range(256)], np.uint8)
"""Of each set of eight, in order."""


@DirectEntry
def choose_legal(masks: np.ndarray, uniforms: np.ndarray, out: np.ndarray) -> bool:
    """As `choose`, for int8. It takes a short row of zeros and ones in one piece."""
    width, entries, bits = masks.shape[1], numbers_from(masks, 0), np.int8(0)
    for index in range(masks.size):
        bits = np.int8(bits | entries[index])
    whole_rows = max(len(masks) - PLACES, 0) if bits == 1 and width <= PLACES else 0
    valid = True
    for row in range(whole_rows):
        legal = places_above(masks[0], row * width, 0) & (1 << width) - 1
        wanted, among_first = int(uniforms[unsigned(row)] * size(legal)), size(legal & 255)
        skipped = 8 * (width > 8 and wanted >= among_first)
        out[unsigned(row)] = skipped + _MEMBERS[legal >> skipped & 255, wanted - among_first * (skipped > 0) & 7]
        valid &= legal != 0
    return choose(masks[whole_rows:], uniforms[whole_rows:], out[whole_rows:]) and valid


@threaded_entry
def choose(weights: np.ndarray, uniforms: np.ndarray, out: np.ndarray) -> bool:
    """Pick each row's column in proportion to its weight. False if some row's weights cannot be drawn from."""
    valid, zero = True, weights.dtype.type(0) + 0  # masks are summed as integers, which is quicker
    for row in range(len(weights)):
        total = zero
        for column in range(weights.shape[1]):
            total += weights[row, column]
            valid &= weights[row, column] >= 0
        valid &= 0 < total < np.inf
        target, running, passed = uniforms[row] * total, zero, 0
        for column in range(weights.shape[1]):
            running += weights[row, column]
            passed += (running <= target) & (running < total)
        out[row] = passed
    return valid
