"""A policy or a bot of OpenSpiel's as an agent. Nothing here imports OpenSpiel until there is one."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import is_of_library
from omaha_agents.translation import nearest_actions
from omaha_env import ActionMenu, Hand, Layout, Rules, View
from omaha_env.game.opening import opening_orders


def is_openspiel(bot: Any) -> bool:
    return is_of_library(bot, ("pyspiel", "open_spiel."), ("Policy", "Bot"))


class OpenSpielAgent(Agent):
    """It is shown states in which all that it cannot see is dealt at random.

    A bet that its game lacks counts as the nearest one. Where the game has no such state at all, it checks or calls.
    """

    def __init__(self, bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        from omaha_env.openspiel import OmahaGame, load_game

        self.bot, game = bot, getattr(bot, "game", None) or getattr(bot, "_game", None)
        self.game = game or load_game(rules, menu.pot_fractions if menu else None)
        self._is_guessed = not (game or menu)  # a policy from C++ does not tell its game
        if not isinstance(self.game, OmahaGame):
            raise ValueError(f'this {type(bot).__name__} is for the game {self.game}, and not for "omaha"')
        if other := sorted(self.game.rules.differences(rules).keys() - {"rake", "rake_cap"}):
            raise ValueError(
                f"this {type(bot).__name__} is for another game, which differs in {', '.join(other)}: "
                "give its own, as game.rules"
            )
        super().__init__(rules, seed, menu or self.game.menu)
        self.name, self.layout = type(bot).__name__, Layout(rules, features=False)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        out, is_policy = np.zeros(masks.shape), hasattr(self.bot, "action_probabilities")
        answered: dict[bytes, int] = {}
        for row in np.flatnonzero(masks.any(axis=1)).tolist():
            if is_policy and (first := answered.setdefault(observations[row].tobytes(), row)) != row:
                out[row] = out[first]
            elif (state := self._state(view := self.layout.view(observations[row]))) is None:
                out[row, ActionMenu.CALL] = 1
            else:
                chances = self.bot.action_probabilities(state) if is_policy else {self.bot.step(state): 1.0}
                if is_policy and self._is_guessed and sorted(chances) != state.legal_actions():
                    raise ValueError("its actions are not those of the default bet sizes: load it with menu=game.menu")
                self._add(chances, state.hand, view.to_hand(), out[row])
        return out

    def _state(self, view: View) -> Any:
        hand, menu = view.sample_hand(int(self.rng.integers(2**63))), self.game.menu
        with contextlib.suppress(ValueError):
            if (state := self.game.state_of(hand)).current_player() == view.seat:
                return state
        with contextlib.suppress(ValueError):
            line = Hand(self.game.rules, seed=0)
            for order in hand.orders[len(opening_orders(self.rules)) :]:
                menu.play(line, *nearest_actions(menu, line, [order]))
            if (line.actor, line.street) == (view.seat, view.street):
                return self.game.state_of(line.with_cards(hand.holes, hand.board))
        return None

    def _add(self, chances: Mapping[int, float], theirs: Hand, ours: Hand, out: np.ndarray) -> None:
        taken = {int(action): chance for action, chance in chances.items() if chance}
        actions = list(taken)
        if (theirs.orders, theirs.stacks, self.game.menu) != (ours.orders, ours.stacks, self.menu):
            orders = [theirs.after(self.game.menu.move(theirs, action)).orders[-1] for action in taken]
            actions = nearest_actions(self.menu, ours, orders)
        np.add.at(out, actions, list(taken.values()))
