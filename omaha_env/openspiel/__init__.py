"""Importing this registers every game and spot with OpenSpiel, as "omaha". It needs the `openspiel` extra."""

from omaha_env.extras import require

require("pyspiel", "openspiel")

from omaha_env.openspiel.game import OmahaGame, OmahaState, load_game  # noqa: E402

__all__ = ["OmahaGame", "OmahaState", "load_game"]
