"""Bots whose results against each other can be worked out exactly, and the working."""

from functools import cache

import numpy as np

from omaha_agents import Agent
from omaha_env import ActionMenu, Hand, Rules

SHORT = Rules(stacks=24)
METHODS = {"raw": {"raw": True}, "no reruns": {"reruns": False}, "reruns": {}}
_SUIT = 13


class Weathervane(Agent):
    """Ignores its own cards. It is bold while the turn or the river just dealt is of one suit, and timid otherwise."""

    plain = stateless = True

    def probabilities(self, observations, masks):
        seen = self.layout.split(observations)
        latest = np.where(seen["river"].any(axis=1, keepdims=True), seen["river"], seen["turn"])
        bold = latest[:, :_SUIT].any(axis=1)
        weights = np.zeros(masks.shape)
        weights[:, 0], weights[:, 1] = np.where(bold, 0, 1), 3
        weights[np.arange(len(masks)), masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)] += np.where(bold, 6, 0.5)
        return weights * masks / (weights * masks).sum(axis=1, keepdims=True)


class Plodder(Agent):
    """Ignores all cards: folds, calls or makes the least raise."""

    plain = stateless = True

    def probabilities(self, observations, masks):
        weights = masks * np.array([1, 4, 1] + [0] * (masks.shape[1] - 3))
        return weights / weights.sum(axis=1, keepdims=True)


@cache
def weathervane_against_plodder():
    """The true bb/100, by walking the betting tree. Neither bot reads its hand, so a showdown is worth 0."""
    bots, menu = (Weathervane(SHORT), Plodder(SHORT)), ActionMenu(SHORT)

    def value(hand):
        if hand.is_over:
            return 0 if hand.showdown_order else hand.payoffs[0]
        mask = menu.mask(hand)
        chances = bots[hand.actor].probabilities(bots[0].layout.observe(hand)[None], mask[None])[0]
        total = 0
        for action in np.flatnonzero(chances):
            after = hand.copy()
            menu.play(after, action)
            total += chances[action] * value(after)
        return total

    # Clubs are the first suit. The flop is read by neither bot, so only the turn and the river count.
    boards = {"2c3c": 13 * 12, "2c3d": 13 * 39, "2d3c": 39 * 13, "2d3d": 39 * 38}
    chips = sum(
        ways * value(Hand(SHORT, seed=0, button=button, board=f"AsKsQs{cards}"))
        for cards, ways in boards.items()
        for button in (0, 1)
    )
    return 100 * chips / (2 * 52 * 51) / SHORT.big_blind


def pair_raiser(observation):
    """A plain function that reads its cards: it raises with a pair in the hole, and otherwise calls."""
    has_pair = observation["observation"][:52].reshape(4, _SUIT).sum(axis=0).max() > 1
    return int(np.flatnonzero(observation["action_mask"])[-1]) if has_pair else 1
