"""Local best response (Lisý and Bowling, 2017): a lower bound on how exploitable an agent is heads-up."""

from omaha_agents.evaluation.best_response.exact import ExactResult
from omaha_agents.evaluation.best_response.measure import exploit
from omaha_agents.evaluation.best_response.result import ExploitResult
from omaha_env.moved import forward

__getattr__ = forward(__name__, {"tree": "omaha_env.game.tree"})
__all__ = ["ExactResult", "ExploitResult", "exploit"]
