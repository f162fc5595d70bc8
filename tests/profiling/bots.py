"""Bots whose play is known exactly, and sound ones with a fault put in."""

import numpy as np

from omaha_agents import Agent, load
from omaha_agents.baselines.situations import Situations
from omaha_env import ActionMenu

FOLD, CALL, MOST = ActionMenu.FOLD, ActionMenu.CALL, -1


def _river(spots):
    return spots.street == 3


def holds_nuts(spots):
    hand = spots.hand
    return (hand["nuts"] > 0) & ((hand["nut_low"] > 0) | (hand["has_low"] + _low_board(spots) == 0))


def _low_board(spots):
    board = (spots.seen["flop"] + spots.seen["turn"] + spots.seen["river"]).reshape(-1, 4, 13).any(axis=1)
    return spots._agent.rules.hi_lo * (board[:, [0, 1, 2, 3, 4, 5, 6, 12]].sum(axis=1) >= 3)


def _weak(spots):
    return ~spots.preflop & (spots.hand["equity"][:, 0] < 0.4)


def _facing(spots):
    return ~spots.preflop & (spots.to_call > 0)


# For each warning: where the bot goes wrong, and what it does there. A pair turns one move into another.
FAULTS = {
    "folds_nuts": (lambda spots: _facing(spots) & _river(spots) & holds_nuts(spots), FOLD),
    "folds_to_tiny_bets": (lambda spots: _facing(spots) & (spots.pot_odds < 0.15) & ~holds_nuts(spots), FOLD),
    "folds_too_much": (lambda spots: _facing(spots) & (spots.hand["strength"] < 0.9), FOLD),
    "calls_with_nothing": (_facing, (FOLD, CALL)),
    "never_folds": (_facing, (FOLD, CALL)),
    "never_bets": (lambda spots: ~spots.preflop, (MOST, CALL)),
    "never_raises": (_facing, (MOST, CALL)),
    "never_raises_preflop": (lambda spots: spots.preflop, (MOST, CALL)),
    "never_three_bets": (lambda spots: spots.preflop & (spots.raises_now > 0), (MOST, CALL)),
    "three_bets_too_much": (lambda spots: spots.preflop, MOST),
    "never_bluffs": (_weak, (MOST, CALL)),
    "bluffs_too_much": (lambda spots: _weak(spots) & (spots.to_call == 0), MOST),
    "checks_nuts": (lambda spots: _river(spots) & holds_nuts(spots), CALL),
    "limps": (lambda spots: spots.preflop & (spots.raises_now == 0), CALL),
    "folds_premiums": (lambda spots: spots.preflop & (spots.to_call > 0), FOLD),
    "folds_to_three_bets": (lambda spots: spots.preflop & (spots.raises_now == 2), FOLD),
    "too_tight": (lambda spots: spots.preflop & (spots.to_call > 0) & (spots.hand["equity"][:, 0] < 0.56), FOLD),
    "plays_every_hand": (lambda spots: spots.preflop & (spots.raises_now == 0), (FOLD, MOST)),
    "folds_nut_half": (lambda spots: _facing(spots) & (spots.hand["nut_low"] > 0) & ~holds_nuts(spots), FOLD),
}


class Flawed(Agent):
    """Plays as `pretrained`, but with the chance `rate` commits one of FAULTS."""

    def __init__(self, rules, fault, rate=1.0):
        self._sound = load("pretrained", rules)
        super().__init__(rules, menu=self._sound.menu)
        (self._where, self._move), self._rate = FAULTS[fault], rate

    def probabilities(self, observations, masks):
        sound, rows = self._sound.checked_probabilities(observations, masks), np.arange(len(masks))
        instead, move = self._move if isinstance(self._move, tuple) else (None, self._move)
        replaced = {None: slice(None), FOLD: slice(FOLD, CALL), MOST: slice(CALL + 1, None)}[instead]
        wrong = sound.copy()
        wrong[:, replaced] = 0
        actions = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1) if move == MOST else move
        wrong[rows, actions] += sound[:, replaced].sum(axis=1)
        rate = self._rate * self._where(Situations(self, observations, masks))[:, None]
        return sound * (1 - rate) + wrong * rate


class Picky(Agent):
    """Never raises, so its own play has no long line. It folds to a bet on the river `where`, and otherwise calls."""

    def __init__(self, rules, where):
        super().__init__(rules)
        self._where = where

    def probabilities(self, observations, masks):
        spots = Situations(self, observations, masks)
        return np.eye(self.menu.size)[np.where(_facing(spots) & _river(spots) & self._where(spots), FOLD, CALL)]


class ByTheBook:
    """For pot limit. Its chances depend only on the street, the bets so far and the size faced."""

    def decide(self, view):
        raises = sum(move.street == view.street and move.kind in ("bet", "raise") for move in view.moves)
        if view.street == "preflop":
            if raises or not view.to_call:
                return {"fold": 0.3, "call": 0.7} if raises == 2 else "call"
            return {"call": 0.25, "pot": 0.75} if view.position == "button" else {"fold": 0.5, "call": 0.5}
        if view.to_call:
            share = view.to_call / view.pot
            return {"fold": share, "call": 1 - share}
        return {"check": 0.6, "1/2 pot": 0.3, "pot": 0.1} if (view.raise_range or (0, 0))[1] >= view.pot else "check"


class Tilter:
    """Calls until it has seen five hands end, and then folds whatever it holds."""

    def __init__(self):
        self.hands = 0

    def hand_finished(self, view):
        self.hands += 1

    def decide(self, view):
        return "call" if self.hands < 5 else "fold"
