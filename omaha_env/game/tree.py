"""The betting of a heads-up hand, without its cards. This is all that a best response is shown of the table."""

from functools import cached_property, lru_cache

import numpy as np

from omaha_env.engine.observation import CARD_FIELDS
from omaha_env.game.actions import ActionMenu
from omaha_env.game.hand import Hand
from omaha_env.game.moves import STREETS
from omaha_env.game.observation import Layout
from omaha_env.game.rules import Rules

_SPOTS_KEPT = 20_000
_BOARD_FIELDS = ("flop", "flop", "flop", "turn", "river")


class BettingTree:
    """Makes each `Spot` of a game when it is first reached, and keeps those in recent use."""

    def __init__(self, rules: Rules, menu: ActionMenu, layout: Layout | None = None) -> None:
        self.rules, self.menu, self.layout = rules, menu, layout or Layout(rules)
        self.spot = lru_cache(_SPOTS_KEPT)(self._make)
        """The spot for a button and the actions so far."""

    def _make(self, button: int, actions: tuple[int, ...] = ()) -> "Spot":
        if not actions:
            return Spot(self, Hand(self.rules, button=button), actions)
        dummy = self.spot(button, actions[:-1])._dummy.copy()
        self.menu.play(dummy, actions[-1])
        return Spot(self, dummy, actions)


class Spot:
    """One point in the betting. Amounts are in big blinds, and pairs are by seat.

    The engine works it out on a dummy hand, whose cards are always the same and belong to no deal.
    """

    def __init__(self, tree: BettingTree, dummy: Hand, actions: tuple[int, ...]) -> None:
        self.tree, self._dummy, self.actions = tree, dummy, actions
        self.button, self.actor, self.street = dummy.button, dummy.actor, STREETS.index(dummy.street)
        self.face_up = len(dummy.board)
        live, unit = dummy.live, tree.rules.big_blind
        self.winner = live[0] if len(live) == 1 else None
        """The seat that is left after a fold."""
        invested = dummy.invested
        self.invested = [chips / unit for chips in invested]
        self.to_call = dummy.to_call / unit

        stakes = list(invested)
        if self.actor is not None:
            stakes[self.actor] += dummy.to_call
        dead = dummy._dead_chips()
        matched = min(stake - ante for stake, ante in zip(stakes, dead, strict=True))
        self.stakes = [(matched + ante) / unit for ante in dead]
        """What each seat has at a showdown if the actor calls and nobody bets again."""
        self.pot = sum(self.stakes)
        self.behind = min(stack - stake for stack, stake in zip(dummy.starting_stacks, stakes, strict=True)) / unit
        """What can still be bet after that call."""

    def after(self, action: int) -> "Spot":
        return self.tree.spot(self.button, (*self.actions, action))

    @cached_property
    def mask(self) -> np.ndarray:
        return self.tree.menu.mask(self._dummy)

    def view(self, board: tuple[int, ...]) -> np.ndarray:
        """The actor's observation with this board, and no hole cards."""
        view, fields = self._blank_view.copy(), self.tree.layout.slices
        for field, card in zip(_BOARD_FIELDS, board[: self.face_up], strict=False):
            view[fields[field].start + card] = 1
        if "exposed" in fields:
            view[fields["exposed"].start + board[0]] = 1
        return view

    @cached_property
    def _blank_view(self) -> np.ndarray:
        layout = self.tree.layout
        view = layout.observe(self._dummy)
        for field in layout.slices.keys() & CARD_FIELDS:
            view[layout.slices[field]] = 0
        return view
