"""PokerStars' hand-history text, with GGPoker's dialect of it and the apps that imitate it."""
