"""Random streams (SplitMix64). Each is named by a key and an index, so none depends on how far another has run."""

import numpy as np

from omaha_env.engine.bits import CARDS, size
from omaha_env.engine.compiling.jit import Record, compiled, inlined, scratch_record

STREAM = np.dtype([("position", np.uint64)], align=True)
new_stream = scratch_record(STREAM)

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@inlined
def _scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * _FIRST_MULTIPLIER
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MULTIPLIER
    return word ^ (word >> np.uint64(31))


@compiled
def subkey(key: int | np.uint64, index: int) -> np.uint64:
    """The key of child `index` of `key`. Neighbouring keys and indices give unrelated children."""
    return _scramble(_scramble(np.uint64(key) + _STRIDE) + np.uint64(index) * _STRIDE)


@inlined
def random_bits(stream: Record) -> np.int64:
    """63 random bits."""
    stream.position += _STRIDE
    return np.int64(_scramble(stream.position) >> np.uint64(1))


@inlined
def random_below(stream: Record, bound: int) -> int:
    """For a `bound` of at most 64."""
    return int(random_bits(stream) >> 6) * bound >> 57


@inlined
def draw_cards(stream: Record, gone: int, count: int) -> int:
    """A uniformly random set of `count` cards outside `gone`."""
    cards = 0
    while size(cards) < count:
        cards |= 1 << random_below(stream, CARDS) & ~gone
    return cards
