"""The public names of `omaha_agents.reports`."""

from omaha_agents.reports import write_report

__all__ = ["write_report"]
