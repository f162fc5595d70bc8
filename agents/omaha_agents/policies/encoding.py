"""What a PPO policy's network is fed: the observation, less what only slows learning.

Suits lose their names, cards give way to the hand features and the board's texture, and chips are measured against the
pot or the big blind. Training and play share this code.
"""

import numpy as np

from omaha_agents.policies.inputs.ppo import GAME, MOST_INPUTS, write_inputs
from omaha_env import Layout
from omaha_env.game.rules import Game
from omaha_env.kernels import FEATURES, layout_record
from omaha_env.pickling import OwnsArrays

ENCODING = 1
"""The version that policy files record. It changes whenever the meaning of any number that `Encoder` gives does."""

_LOW_FEATURES = ("has_low", "nut_low_distance", "nut_low", "low_chance", "nut_low_chance", "low_equity")


class Encoder(OwnsArrays):
    """Turns a batch of observations into a network's inputs, `size` numbers each, mostly from -3 to 3."""

    def __init__(self, rules: Game) -> None:
        self.layout = Layout(rules, plain=True)
        rules, self._game = self.layout.rules, np.zeros(1, GAME)
        game = self._game[0]
        game["players"], game["hi_lo"], game["bomb_pot"] = rules.players, rules.hi_lo, rules.bomb_pot
        game["fixed_limit"], game["at"] = rules.betting == "fixed-limit", layout_record(self.layout)[0]
        game["feature_scales"] = np.concatenate(
            [np.full(FEATURES[name].shape or 1, _scale(name, rules.hi_lo)) for name in FEATURES.names or ()]
        )
        self.size = MOST_INPUTS  # until a blank observation has shown how many this game has
        self.size = self._write(np.zeros((1, self.layout.size), np.float32))[1]

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        return self._write(observations)[0]

    @staticmethod
    def pots(inputs: np.ndarray) -> np.ndarray:
        """The pot after a call, in big blinds, read back from inputs."""
        return np.exp(inputs[..., 0] + 2)

    def _write(self, observations: np.ndarray) -> tuple[np.ndarray, int]:
        features = _plain(self.layout.hand_features(observations))
        if features.ndim != 2:
            raise ValueError(f"an Encoder takes a batch of observations, not shape {np.shape(observations)}")
        inputs = np.empty((len(features), self.size), np.float32)
        return inputs, write_inputs(self._game, _plain(observations), features, inputs)


def _plain(rows: np.ndarray) -> np.ndarray:
    """Any other kind of array would have the kernel compiled once more."""
    return np.require(rows, np.float32, ["C", "W"])


def _scale(feature: str, hi_lo: bool) -> int:
    """0 leaves a feature out."""
    if feature == "equity" or (feature in _LOW_FEATURES and not hi_lo):
        return 0
    return 3 if feature.endswith(("chance", "equity")) else 1
