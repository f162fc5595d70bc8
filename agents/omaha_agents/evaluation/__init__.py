"""Matches and tournaments: which bot is better, and by how much."""

from omaha_agents.evaluation.execution.replaying import MatchError, replay_hand
from omaha_agents.evaluation.matches import match
from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.evaluation.results.spreadsheet import write_csv
from omaha_agents.evaluation.tournaments import tournament
from omaha_env.moved import forward

__all__ = ["MatchError", "MatchResult", "TournamentResult", "match", "replay_hand", "tournament", "write_csv"]

_ROOMS = {
    "execution": "checkpoint contest fingerprint pools ray_cluster replaying running",
    "luck": "fitting",
    "play": "entrants schedule",
    "results": "nash spreadsheet statistics tally",
}
_MOVED = {name: f"{room}.{name}" for room, names in _ROOMS.items() for name in names.split()}
_MOVED |= {"compiled": "luck", "compiled.chance": "play.chance", "compiled.values": "luck.values"}
_HOMES = {name: f"{__name__}.{home}" for name, home in _MOVED.items()} | {"records": "omaha_env.kernels"}
__getattr__ = forward(__name__, _HOMES)
