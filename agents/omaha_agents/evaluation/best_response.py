"""The public names of `omaha_agents.exploiting`."""

from omaha_agents.exploiting import ExactResult, ExploitResult, exploit

__all__ = ["ExactResult", "ExploitResult", "exploit"]
