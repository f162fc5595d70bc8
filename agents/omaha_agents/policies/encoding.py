"""What a policy's network is fed: the observation, less what only slows learning.

Suits lose their names, cards give way to the hand features and the board's texture, and chips are measured against the
pot or the big blind. Training and play share this code. Within it, arrays have a column for each decision.
"""

from collections.abc import Iterator

import numpy as np

from omaha_env import Layout
from omaha_env.game.cards import RANKS, SUITS
from omaha_env.game.rules import Game

ENCODING = 1
"""The version that policy files record. It changes whenever any number that `Encoder` gives does."""

_STRAIGHTS = np.array([[(rank - low) % RANKS < 5 for rank in range(RANKS)] for low in range(-1, RANKS - 4)], np.float32)
_LOW_RANKS = np.array([rank <= 6 or rank == RANKS - 1 for rank in range(RANKS)], np.float32)
_HEIGHTS = np.arange(1, RANKS + 1, dtype=np.float32)[:, None] / RANKS
_LOW_FEATURES = ("has_low", "nut_low_distance", "nut_low", "low_chance", "nut_low_chance", "low_equity")
_LARGEST_POT = 400  # big blinds; this and the next keep deeper stacks near what a policy has seen
_LARGEST_STACK_TO_POT = 50
_LIMIT_STACK = 8  # big blinds: more makes no difference to a round of fixed-limit betting

Fields = dict[str, np.ndarray]


class Encoder:
    """Turns a batch of observations into a network's inputs, `size` numbers each, mostly from -3 to 3."""

    def __init__(self, rules: Game) -> None:
        self.layout = Layout(rules)
        self._rules = self.layout.rules
        self.size = self(np.zeros((0, self.layout.size), np.float32)).shape[1]

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        count = len(observations)
        columns = np.ascontiguousarray(self.layout.without_features(observations).T)
        seen = {name: columns[at].reshape(*self.layout.shapes[name], count) for name, at in self.layout.slices.items()}
        parts = (
            *self._stakes(seen),
            *self._hand(self.layout.named_features(observations)),
            *self._cards(seen),
            *self._betting(seen),
        )
        return np.vstack(parts, dtype=np.float32).T

    @staticmethod
    def pots(inputs: np.ndarray) -> np.ndarray:
        """The pot after a call, in big blinds, read back from inputs."""
        return np.exp(inputs[..., 0] + 2)

    def _stakes(self, seen: Fields) -> Iterator[np.ndarray]:
        blind, to_call, stacks = seen["big_blind"], seen["to_call"], seen["stacks"]
        pot = np.minimum(seen["invested"], seen["invested"][0] + to_call).sum(axis=0) + to_call
        pot = np.maximum(pot, blind)
        theirs = ((stacks + seen["bets"]) * seen["live"])[1:].max(axis=0) - seen["bets"][0]
        behind = np.maximum(np.minimum(stacks[0], theirs) - to_call, 0)
        if self._rules.betting == "fixed-limit":
            behind = np.minimum(behind, _LIMIT_STACK * blind)
        pot_in_blinds = np.minimum(pot / blind, _LARGEST_POT)
        yield np.log(pot_in_blinds) - 2
        yield np.sqrt(pot_in_blinds) / 5
        yield np.minimum(seen["invested"][0] / blind, _LARGEST_POT / 2) / 25
        yield np.log1p(np.minimum(behind / pot, _LARGEST_STACK_TO_POT)) - 2
        yield behind == 0
        yield to_call > 0
        yield 5 * to_call / pot
        yield seen["street"]

    def _hand(self, features: Fields) -> Iterator[np.ndarray]:
        yield 3 * features["equity"].T - 1
        yield _log_odds(features["equity"][:, 0])
        yield (features["strength"] > 0) * _log_odds(features["strength"])
        yield _closeness(features["nut_distance"])
        if self._rules.hi_lo:
            yield _closeness(features["nut_low_distance"])
        for name, values in features.items():
            if name != "equity" and (self._rules.hi_lo or name not in _LOW_FEATURES):
                yield values.T * (3 if name.endswith(("chance", "equity")) else 1)

    def _cards(self, seen: Fields) -> Iterator[np.ndarray]:
        hole = _by_suit(seen["hole"])
        board = _by_suit(seen["flop"] + seen["turn"] + seen["river"])
        newest = _by_suit(seen["river"] + seen["turn"] * seen["street"][2])
        hole_ranks, board_ranks = hole.sum(axis=0), board.sum(axis=0)
        hole_suits, board_suits = hole.sum(axis=1), board.sum(axis=1)
        yield hole_ranks
        yield ((hole_ranks >= 2) * _HEIGHTS).max(axis=0)
        yield (hole_suits >= 2).sum(axis=0)
        yield (_STRAIGHTS @ np.minimum(hole_ranks, 1)).max(axis=0) - 2
        yield (hole_ranks * board_ranks).sum(axis=0) / 2
        yield (hole_suits * (board_suits >= 3)).sum(axis=0)
        yield (np.minimum(board_ranks, 1) * _HEIGHTS).max(axis=0)
        yield (board_suits == 2).sum(axis=0)

        texture = self._texture(board_ranks, board_suits)
        before = self._texture(board_ranks - newest.sum(axis=0), board_suits - newest.sum(axis=1))
        yield texture
        yield texture - before
        yield (newest.sum(axis=0) * _HEIGHTS).sum(axis=0)

    def _texture(self, ranks: np.ndarray, suits: np.ndarray) -> np.ndarray:
        """Which kinds of hand a board allows."""
        present = np.minimum(ranks, 1)
        straights = (_STRAIGHTS @ present >= 3).sum(axis=0)
        kinds = [suits.max(axis=0) >= 3, ranks.max(axis=0) >= 2, ranks.max(axis=0) >= 3, straights > 0, straights / 3]
        if self._rules.hi_lo:
            kinds += [_LOW_RANKS @ present >= 2, _LOW_RANKS @ present >= 3]
        return np.vstack(kinds, dtype=np.float32)

    def _betting(self, seen: Fields) -> Iterator[np.ndarray]:
        raises = np.minimum(seen["raises"] / (1 - seen["raises"]), 3)
        paid = seen["paid"].sum(axis=1)
        opening_pots = paid.cumsum(axis=0) - paid
        if self._rules.bomb_pot:  # its antes stand for the first round. Elsewhere released policies overlook them
            opening_pots[1:] += seen["invested"].sum(axis=0) - paid.sum(axis=0)
        opening_pots = np.maximum(opening_pots, 2 * seen["big_blind"])
        sizes = np.minimum(np.log1p(seen["last_raise"] / opening_pots[:, None]), 4)
        rivals = seen["live"][1:]
        for history in (raises, sizes, seen["checked"]):
            ours, theirs = history[:, 0], (history[:, 1:] * rivals).max(axis=1)
            yield from (ours, theirs, (ours * seen["street"]).sum(axis=0), (theirs * seen["street"]).sum(axis=0))
        yield seen["button"]
        if self._rules.players > 2:
            yet_to_pass_button = seen["button"][::-1].cumsum(axis=0)[::-1][1:]
            later = (rivals * yet_to_pass_button).sum(axis=0)
            yield from (rivals, rivals.sum(axis=0) / 2, rivals.sum(axis=0) == 1, later / 2, later == 0)
            yield from (raises[0, 1:], raises[1:, 1:].sum(axis=0), seen["all_in"][1:].sum(axis=0))
            yield seen["bets"][1:] / np.maximum(seen["bets"].max(axis=0), seen["big_blind"])


def _by_suit(cards: np.ndarray) -> np.ndarray:
    return cards.reshape(SUITS, RANKS, cards.shape[1])


def _log_odds(share: np.ndarray) -> np.ndarray:
    return np.log((share + 0.005) / (1.005 - share)) / 2


def _closeness(distance: np.ndarray) -> np.ndarray:
    """Spreads out the hands near the nuts, where big pots are decided."""
    return -np.log(distance + 0.002) / 2 - 2
