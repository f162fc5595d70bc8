"""Matches and tournaments: which bot is better, and by how much."""

from omaha_agents.evaluation.execution.replaying import MatchError, replay_hand
from omaha_agents.evaluation.matches import match
from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.evaluation.results.ranking import Ranking, rank
from omaha_agents.evaluation.tournaments import tournament
from omaha_agents.showing import write_csv

__all__ = [
    "MatchError",
    "MatchResult",
    "Ranking",
    "TournamentResult",
    "match",
    "rank",
    "replay_hand",
    "tournament",
    "write_csv",
]
