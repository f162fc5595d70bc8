"""Results as pages."""

from omaha_agents.showing import write_report

__all__ = ["write_report"]
