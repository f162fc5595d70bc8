"""Limits that the command line states too, and so must have without importing the engine."""

MOVE_SECONDS = 10.0
"""For an answer of `exec:COMMAND`, unless another is given."""
