"""Ranges of starting hands: their notation, the hands in them, and dealing from several at once."""

from omaha_env.game.ranges.weighted import Range

__all__ = ["Range"]
