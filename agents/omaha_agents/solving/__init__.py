"""Regularised self-play, range against range. It needs the `train` extra, which is imported only when a run starts."""

from omaha_agents.solving.config import RECIPES, SolveConfig
from omaha_agents.solving.launch import solve

__all__ = ["RECIPES", "SolveConfig", "solve"]
