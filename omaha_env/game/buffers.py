"""Memory for batches of observations, used again once the caller has let go of it."""

import weakref
from typing import Any

import numpy as np

_LEAST_NUMBERS = 2**20  # the allocator keeps smaller blocks itself
_BLOCKS_KEPT = 3
_FLOAT32 = np.dtype(np.float32)


class BufferPool:
    """A large new array comes from the system a page at a time, which costs more than filling it does."""

    def __init__(self) -> None:
        self._blocks: list[tuple[memoryview, weakref.ref[np.ndarray]]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return BufferPool, ()

    def empty(self, rows: int, columns: int) -> np.ndarray:
        """As `np.empty` of float32. Nothing else shares its memory while it, or any view of it, lives."""
        count = rows * columns
        if count < _LEAST_NUMBERS:
            return np.empty((rows, columns), _FLOAT32)
        blocks, self._blocks = self._blocks, []  # so that two threads never pick the same one
        for place, (memory, user) in enumerate(blocks):
            if user() is None and count <= len(memory) <= 2 * count:
                del blocks[place]
                break
        else:
            memory = np.empty(count, np.float32).data
        array = np.frombuffer(memory, np.float32, count)  # every view of it keeps it alive, as its base is no array
        self._blocks = [(memory, weakref.ref(array)), *blocks[: _BLOCKS_KEPT - 1]]
        return array.reshape(rows, columns)
