"""A result as one HTML page that needs no other file and makes no request."""

from omaha_agents.reports.page import write_report

__all__ = ["write_report"]
