"""PPO on Stable-Baselines3. It needs the `train` extra, which is imported only when a run starts."""

from omaha_agents.runs.run import Run, Score
from omaha_agents.training.config import RECIPES, Config
from omaha_agents.training.launch import train

__all__ = ["RECIPES", "Config", "Run", "Score", "train"]
