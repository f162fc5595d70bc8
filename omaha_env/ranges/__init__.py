"""Ranges of starting hands: their notation, the hands in them, dealing from several at once, and their equity."""

from omaha_env.ranges.weighted import Range

__all__ = ["Range"]
