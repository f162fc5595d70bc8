"""How an agent plays all its possible hands in one spot."""

import numpy as np

from omaha_env import PRESETS, ActionMenu, Hand
from omaha_env.game.cards import CARD_NAMES

SHIPPED_TABLES = [(game, 2) for game in PRESETS]
SHIPPED_TABLES += [(game, players) for game in ("plo", "plo8") for players in range(3, 7)]

SOLVER_PREFLOP = {
    "Button, first in": ("", (10, 17, 73)),
    "Big blind against a pot raise": ("pot", (27, 58, 15)),
    "Big blind against a limp": ("call", (0, 54, 46)),
    "Button against a re-raise": ("pot,pot", (10, 84, 6)),
    "Big blind against a second re-raise": ("pot,pot,pot", (29, 50, 21)),
}
"""Fold, call and raise in percent, heads-up at 100 big blinds: MonkerSolver, as published in ksoeze/PreflopAdvisor."""


def spot(rules, line, seed=0):
    hand = Hand(rules, seed)
    for move in filter(None, line.split(",")):
        hand.apply(move)
    return hand


def answers(agent, hand, count=3000):
    """The observations of random hands for the actor, and the agent's probabilities for them."""
    draws = np.random.default_rng(0).random((count, len(CARD_NAMES))) + np.isin(CARD_NAMES, hand.board)
    observations = np.tile(agent.layout.observe(hand), (count, 1))
    observations[:, agent.layout.slices["hole"]] = draws.argsort().argsort() < hand.rules.hole_cards
    return observations, agent.checked_probabilities(observations, np.tile(agent.menu.mask(hand), (count, 1)))


def preflop_frequencies(agent, line, count=3000):
    """Fold, call and raise in percent, among the hands that the agent itself brings to the end of `line`."""
    hand, reach = Hand(agent.rules, seed=0), np.ones((agent.rules.players, count))
    for move in spot(agent.rules, line).actions:
        (action,) = (action for action, legal in agent.menu.legal_moves(hand).items() if legal == move)
        reach[move.seat] *= answers(agent, hand, count)[1][:, action]
        hand.apply(move)
    mix = 100 * np.average(answers(agent, hand, count)[1], axis=0, weights=reach[hand.actor])
    return np.add.reduceat(mix, [ActionMenu.FOLD, ActionMenu.CALL, ActionMenu.LEAST])
