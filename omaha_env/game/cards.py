"""The public home of `CARD_NAMES`."""

from omaha_env.cards import CARD_NAMES

__all__ = ["CARD_NAMES"]
