"""Our agents in OpenSpiel's evaluations. It needs the `openspiel` extra."""

import contextlib
from typing import Any, Self

from omaha_agents.bots.program import stop_programs
from omaha_agents.loading import load_lending
from omaha_agents.play.asking import ONLY_TABLE, consult
from omaha_agents.play.seating import seat_copies
from omaha_agents.translation import nearest_actions
from omaha_env.checks import instance_of
from omaha_env.extras import require
from omaha_env.game.dealer import Dealer
from omaha_env.openspiel import OmahaGame, OmahaState

__all__ = ["AgentPolicy"]

_Policy: Any = require("open_spiel.python.policy", "openspiel").Policy


class AgentPolicy(_Policy, contextlib.AbstractContextManager):
    """Whatever `load` takes, as OpenSpiel's policy for every player. A bet that the game lacks is its nearest one.

    A program stops as the `with` of its policy ends.
    """

    def __init__(self, game: OmahaGame, agent: Any) -> None:
        instance_of("game", game, OmahaGame)
        super().__init__(game, list(range(game.num_players())))
        self.agent = load_lending(agent, game.rules, game.menu)
        if self.agent.has_memory:
            raise ValueError(f"agent {self.agent.name!r} has memory, and a policy of OpenSpiel's sees one hand alone")
        self._by_seat = seat_copies(self.agent, game.num_players())

    def action_probabilities(self, state: OmahaState, player_id: int | None = None) -> dict[int, float]:
        chances = dict.fromkeys(state.legal_actions(), 0.0)
        if state.is_terminal() or player_id not in (None, state.current_player()):
            return {}
        hand = state.hand
        (orders,), (shares,), _ = consult(self._by_seat[state.current_player()], Dealer.of(hand), ONLY_TABLE)
        actions = nearest_actions(self.game.menu, hand, orders[shares > 0].tolist())
        for action, share in zip(actions, shares[shares > 0].tolist(), strict=True):
            chances[action] += share
        return chances

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        stop_programs(self._by_seat)
