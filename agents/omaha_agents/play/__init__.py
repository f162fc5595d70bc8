"""Who sits where with which cards, and playing those hands side by side."""

from omaha_agents.play.lines import Lines, Misplay, Played, Turn, orders_of, play_raw, seeded

__all__ = ["Lines", "Misplay", "Played", "Turn", "orders_of", "play_raw", "seeded"]
