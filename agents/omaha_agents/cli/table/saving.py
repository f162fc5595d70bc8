"""Keeping the hands of a game in a PHH file."""

from collections.abc import Sequence
from pathlib import Path

from omaha_env import Hand, phh

_GROWTH = 1.1  # of the count of hands between saves, so that a long scripted game takes linear time


class HandSaver:
    """Rewrites `path` as hands finish. It is untouched until the first hand is over."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self.path, self._names = path, names
        self.saved = 0
        self._hands: list[Hand] = []

    def add(self, hand: Hand) -> None:
        self._hands.append(hand)

    def save(self, lazily: bool = False) -> None:
        count = len(self._hands)
        if count > self.saved * (_GROWTH if lazily else 1):
            phh.write(self.path, [(hand, self._names) for hand in self._hands])
            self.saved = count
