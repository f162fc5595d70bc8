"""Bots that think in moves: `decide(view)` answers in the move notation, with any legal amount."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from omaha_agents.agent import SUM_TOLERANCE, AgentError, blamed
from omaha_agents.bots.adapter import Adapter
from omaha_agents.translation import nearest_actions
from omaha_env import ActionMenu, Hand, Layout, Move, Rules, View
from omaha_env.checks import shown
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

SLIP = FOLD_ORDER - 1
"""In place of an order: an answer that was no legal move."""
_LONGEST_MOVE = 200


class MoveAgent(Adapter):
    """Our own loops give it views and play its amounts. Asked for an action, it takes its menu's nearest one."""

    def __init__(self, bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        super().__init__(bot, rules, seed, menu)
        self.layout = Layout(rules, features=False)

    def choices(self, view: View, row: int, forgiving: bool = False) -> dict[int, float]:
        """The chance of each order, from the lowest up. `row` is for the AgentError."""
        with blamed(self, row):
            answer = self._decide(view, row)
        chances: dict[int, float] = {}
        try:
            for move, chance in _mixture(answer).items():
                order = _order(view.to_hand(), move)
                chances[order] = chances.get(order, 0) + chance
        except ValueError as error:
            if forgiving:
                return {SLIP: 1}
            raise AgentError(f"agent {self.name!r} made the illegal move {shown(answer)}: {error}", row) from None
        return dict(sorted(chances.items()))

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        out = np.zeros(masks.shape)
        for row in np.flatnonzero(masks.any(axis=1)).tolist():
            view = self.layout.view(observations[row])
            for order, chance in (self.choices(view, row) if view.to_act else {CALL_ORDER: 1}).items():
                out[row, self._nearest_action(view, order)] += chance
        return out

    def _decide(self, view: View, row: int) -> Any:
        return self.bot.decide(view)

    def _nearest_action(self, view: View, order: int) -> int:
        if order in (FOLD_ORDER, CALL_ORDER):
            return ActionMenu.FOLD if order == FOLD_ORDER and view.to_call else ActionMenu.CALL
        if self.menu.exact:
            return order + ActionMenu.EXACT_OFFSET
        return nearest_actions(self.menu, view.to_hand(), [order])[0]


def _mixture(answer: Any) -> dict[Any, float]:
    if not isinstance(answer, Mapping):
        answer = {answer: 1} if isinstance(answer, str | Move) else {None: 1}
    chances = list(answer.values())
    if not all(isinstance(chance, Real) and 0 <= float(chance) <= 2 for chance in chances):
        raise ValueError("each move needs a probability from 0 to 1")
    if abs((total := sum(chances)) - 1) > SUM_TOLERANCE:
        raise ValueError(f"the probabilities sum to {float(total):g}, not 1")
    return {move: float(chance / total) for move, chance in answer.items() if chance}


def _order(hand: Hand, move: Any) -> int:
    if not isinstance(move, Move) and (not isinstance(move, str) or len(move) > _LONGEST_MOVE):
        raise ValueError('an answer is one move, such as "call" or "raise to 12", or a dict of moves and probabilities')
    hand.apply(move)
    return hand.orders[-1]
