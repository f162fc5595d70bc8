"""How an agent plays all its possible hands in one spot."""

import random

import numpy as np

from omaha_env import PRESETS, ActionMenu, Hand, Rules
from omaha_env.game.cards import CARD_NAMES
from omaha_env.game.structure import SEATS_BY_HOLE_CARDS

MOST_SEATS = {game: SEATS_BY_HOLE_CARDS[Rules.preset(game).hole_cards] for game in PRESETS}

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


def random_river_bets(agent, count, seed):
    """Hands that random moves, of any size, have brought to a bet on the river."""
    rng = random.Random(seed)
    while count:
        hand = Hand(agent.rules, seed=rng.getrandbits(32))
        while not hand.is_over:
            moves = agent.menu.legal_moves(hand)
            if hand.street == "river" and ActionMenu.FOLD in moves and rng.random() < 0.5:
                yield hand
                count -= 1
                break
            raises = [move for action, move in moves.items() if action >= ActionMenu.LEAST]
            if raises and rng.random() < (0.6 if hand.street == "river" else 0.15):
                hand.apply(rng.choice(raises))
            else:
                hand.apply(
                    moves[ActionMenu.FOLD if ActionMenu.FOLD in moves and rng.random() < 0.3 else ActionMenu.CALL]
                )


def worst_inversion(agent, hand, count=1500):
    """Among kinds of high hand, from the nuts down: the most that a better one folds more often than a worse one.

    Each kind has hands with and without blockers. Those that beat few others are left out, as they raise or fold alike.
    """
    observations, chances = answers(agent, hand, count)
    distances = agent.layout.named_features(observations)["nut_distance"]
    kinds = np.digitize(distances, [1e-9, 0.005, 0.015, 0.03, 0.06, 0.12, 0.25])
    folds = [chances[kinds == kind, ActionMenu.FOLD].mean() for kind in range(7) if (kinds == kind).sum() >= 5]
    return float((np.maximum.accumulate(folds) - folds).max()) if folds else 0.0
