"""Local best response (Lisý and Bowling, 2017): a lower bound on how exploitable an agent is heads-up."""

from omaha_agents.evaluation.best_response.exact import ExactResult
from omaha_agents.evaluation.best_response.measure import exploit
from omaha_agents.evaluation.best_response.result import ExploitResult

__all__ = ["ExactResult", "ExploitResult", "exploit"]
