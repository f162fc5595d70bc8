"""The `adaptive` baseline."""

import numpy as np

from omaha_agents.baselines.equity import EquityAgent, Style
from omaha_agents.baselines.situations import Situations
from omaha_env import ActionMenu, View
from omaha_env.game.rules import Game

# The habits that it counts from the flop on. The folds are those beyond what the price of a call allows.
_BETS, _FOLDS, _FOLDS_AFTER_CHECKING = range(3)
_USUAL = np.array([0.4, 0.0, 0.0])
_PRIOR_COUNTS = np.array([110, 80, 30])  # the usual habits count for as much as this many decisions


class AdaptiveAgent(EquityAgent):
    """Starts as `equity`, and leans towards the answer to each fault that its opponents' moves give away."""

    def __init__(self, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None) -> None:
        super().__init__(rules, seed, menu)
        self._sums, self._counts = np.zeros((2, self.rules.players, len(_USUAL)))
        """By seat, clockwise from its own, and by habit."""

    def hand_finished(self, view: View) -> None:
        checked, paid, pot, bets = set[int](), set[int](), 0, view.bets
        for event in view.events:
            if event.move and event.seat is not None and event.street != "preflop":
                place, price = (event.seat - view.seat) % self.rules.players, max(bets) - bets[event.seat]
                if not price:
                    self._count(place, _BETS, event.kind == "bet")
                elif not bets[event.seat]:
                    excess = (event.kind == "fold") - price / pot
                    self._count(place, _FOLDS, excess)
                    if event.seat in checked - paid:
                        self._count(place, _FOLDS_AFTER_CHECKING, excess)
                (checked if event.kind == "check" else paid).add(event.seat)
            pot, bets = event.pot, event.bets

    def _count(self, place: int, habit: int, value: float) -> None:
        self._sums[place, habit] += value
        self._counts[place, habit] += 1

    def _style(self, now: Situations) -> Style:
        seen, usual, rivals = now.seen, Style(), now.seen["live"][:, 1:] > 0
        habits = ((self._sums + _PRIOR_COUNTS * _USUAL) / (self._counts + _PRIOR_COUNTS))[1:]

        def lean(habit: int, start: float, full: float) -> np.ndarray:
            """From 0 to 1, and only as far as all the opponents who are left have the fault."""
            return np.where(rivals, np.clip((habits[:, habit] - start) / (full - start), 0, 1), 1).min(axis=1)

        # One that always bets says nothing by it, and builds the pot for us.
        wild = lean(_BETS, 0.5, 0.8)
        # One that never folds pays off thin bets, and cannot be bluffed.
        sticky = lean(_FOLDS, -0.08, -0.25)
        # One that gives up after checking bets only good hands: let it speak first, and take each pot that it leaves.
        candid = lean(_FOLDS_AFTER_CHECKING, 0.06, 0.16) * (1 - wild)

        checked = seen["checked"][:, 1:, 1:] > 0
        gave_up = checked.any(axis=1) & ~seen["paid"][:, 1:, 1:].any(axis=1)
        gave_up |= checked[np.arange(len(rivals)), now.street - 1] & ~seen["raises"][:, 1:, 1:].any(axis=1)
        is_free, waits = (gave_up | ~rivals).all(axis=1), (now.behind > 0) & (now.street < 3)
        passive, no_bluffs = sticky * (1 - wild), np.maximum(np.maximum(wild, sticky), candid * ~is_free)
        return Style(
            respect=(1 - wild) * (1 + 0.7 * candid * ~now.preflop),
            preflop_daring=0.3 * passive + 0.45 * candid - 0.2 * wild,
            daring=0.3 * passive + candid * np.where(is_free, 0.3, -0.8 * waits),
            raising=0.3 * candid,
            bluff_rate=usual.bluff_rate - 0.55 * no_bluffs + 0.75 * candid * is_free,
            bet_size=usual.bet_size + 0.25 * np.maximum(sticky, candid),
        )
