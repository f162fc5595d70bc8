"""The public home of `draw_table`."""

from omaha_env.game.display.picture import draw_table

__all__ = ["draw_table"]
