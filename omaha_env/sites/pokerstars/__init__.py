"""PokerStars' hand-history text, with GGPoker's dialect of it and the apps that imitate it."""

from omaha_env.sites.pokerstars.reading import hands, recognises

__all__ = ["hands", "recognises"]
