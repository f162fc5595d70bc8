"""Matches and tournaments: which bot is better, and by how much."""

from omaha_agents.evaluation.execution.replaying import MatchError, replay_hand
from omaha_agents.evaluation.matches import match
from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.evaluation.results.spreadsheet import write_csv
from omaha_agents.evaluation.tournaments import tournament

__all__ = ["MatchError", "MatchResult", "TournamentResult", "match", "replay_hand", "tournament", "write_csv"]
