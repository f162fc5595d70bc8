"""The observation vector: its named fields, how it is built from a hand, and how it is read back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from omaha_env.checks import flag, instance_of, whole_number
from omaha_env.engine import single
from omaha_env.engine.bits import CARDS
from omaha_env.engine.crew import Crew
from omaha_env.engine.features import FEATURE_COUNT, FEATURES, write_features
from omaha_env.engine.observation import CARD_FIELDS, HISTORY_FIELDS, OFFSETS, SEAT_FIELDS, SINGLE_FIELDS
from omaha_env.engine.odds import odds_for
from omaha_env.engine.outlook import OPPONENTS
from omaha_env.game.cards import CARD_NAMES, card_set, names_in
from omaha_env.game.hand import Hand
from omaha_env.game.moves import STREETS
from omaha_env.game.rules import Game, as_rules
from omaha_env.pickling import OwnsArrays

_FEATURE_SHAPES = {name: FEATURES[name].shape for name in FEATURES.names or ()}
_CHIP_FIELDS = (
    *("stacks", "bets", "invested", "big_blind", "pot", "to_call", "least_raise", "most_raise"),
    *("paid", "first_raise", "last_raise"),
)
EQUITY_OPPONENTS = OPPONENTS
"""How many random hands each column of the `equity` feature is against."""
_ROWS_PER_CHUNK = 32


class Layout(OwnsArrays):
    """Where each field lies in a game's observation, a flat float32 vector of numbers from 0 to 1.

    Seats are counted clockwise from the observer, who is 0. Chips are shares of the hand's deepest starting stack.
    With `features`, the hand features follow the other fields, which keep their places.

    >>> layout = Layout("plo")
    >>> seen = layout.decode(layout.observe(Hand("plo", holes=[None, "AsKsQdJd"])))
    >>> seen["hole"], seen["stacks"], seen["to_call"]
    (('As', 'Ks', 'Qd', 'Jd'), [199, 198], 1)
    """

    def __init__(self, rules: Game, features: bool = False) -> None:
        self.rules = rules = as_rules(rules)
        self.features = flag("features", features)
        self.shapes: dict[str, tuple[int, ...]] = {
            **{name: (CARDS,) for name in CARD_FIELDS if name != "exposed" or rules.courchevel},
            "street": (len(STREETS),),
            **dict.fromkeys(SEAT_FIELDS, (rules.players,)),
            **dict.fromkeys(SINGLE_FIELDS, ()),
            **dict.fromkeys(HISTORY_FIELDS, (len(STREETS), rules.players)),
            **(_FEATURE_SHAPES if self.features else {}),
        }
        self.slices = _slices(self.shapes)
        self.size = max(field.stop for field in self.slices.values())
        self.state_size = self.size + CARDS * (rules.players - 1)
        self._plain_size = self.size - FEATURE_COUNT * self.features
        self._offsets = np.zeros(1, OFFSETS)
        for name in self.slices.keys() & set(OFFSETS.names or ()):
            self._offsets[name] = self.slices[name].start

    def observe(self, hand: Hand, seat: int | None = None) -> np.ndarray:
        """What `seat` sees. By default that is the actor."""
        instance_of("hand", hand, Hand)
        ours, theirs = self.rules, hand.rules
        if ours.game_differences(theirs).keys() - {"betting"}:  # which shows only in the amounts
            raise ValueError(
                f"this layout is for {ours.players} seats of {ours.name}, not {theirs.players} of {theirs.name}"
            )
        if seat is None:
            hand._check_running()
        return self._observe(hand, whole_number("seat", hand.actor if seat is None else seat, 0, ours.players - 1))

    def state(self, hand: Hand) -> np.ndarray:
        """The full view: seat 0's observation, then the hole cards of each other seat. Undealt cards stay hidden."""
        others = [np.isin(CARD_NAMES, hole) for hole in hand.holes[1:]]
        return np.concatenate([self.observe(hand, 0), *others], dtype=np.float32)

    def split(self, observations: np.ndarray) -> dict[str, np.ndarray]:
        """Views of the fields of one observation or a batch, by name."""
        return _split(self._checked(observations, self.size), self.shapes, self.slices)

    def without_features(self, observations: np.ndarray) -> np.ndarray:
        """One observation or a batch, less the hand features if it came with them."""
        return self._checked(observations, self._plain_size, self._plain_size + FEATURE_COUNT)[..., : self._plain_size]

    def hand_features(self, observations: np.ndarray) -> np.ndarray:
        """The hand features of one observation or a batch, whether or not it came with them."""
        observations = self._checked(observations, self._plain_size, self._plain_size + FEATURE_COUNT)
        if observations.shape[-1] > self._plain_size:
            return observations[..., self._plain_size :]
        rows = np.require(observations, requirements=["C", "W"]).reshape(-1, self._plain_size)
        out = np.empty((len(rows), FEATURE_COUNT), np.float32)
        self._write_features(rows, out)
        return out.reshape(*observations.shape[:-1], FEATURE_COUNT)

    def named_features(self, observations: np.ndarray) -> dict[str, np.ndarray]:
        """`hand_features`, by name."""
        return _split(self.hand_features(observations), _FEATURE_SHAPES, _FEATURE_SLICES)

    def decode(self, observation: np.ndarray) -> dict[str, Any]:
        """One observation in plain terms: card names, chips, the street's name, and lists of seats."""
        if self._checked(observation, self.size).ndim != 1:
            raise ValueError(f"decode takes one observation, not shape {np.shape(observation)}; split takes a batch")
        fields = {name: values.astype(float) for name, values in self.split(observation).items()}
        if not fields["big_blind"] > 0:
            raise ValueError("this is not an observation of a hand: it has no big blind")
        chip = fields["big_blind"] / self.rules.big_blind
        fields["pot"] *= self.rules.players
        plain = {name: values.tolist() for name, values in fields.items()}
        plain |= {name: np.rint(fields[name] / chip).astype(int).tolist() for name in _CHIP_FIELDS}
        for name in fields.keys() & CARD_FIELDS:
            plain[name] = names_in(card_set(np.flatnonzero(fields[name]).tolist()))
        plain |= {name: np.flatnonzero(fields[name]).tolist() for name in ("live", "all_in")}
        plain |= {name: int(fields[name].argmax()) if fields[name].any() else None for name in ("button", "actor")}
        plain["street"] = STREETS[fields["street"].argmax()]
        plain["raises"] = np.rint(fields["raises"] / (1 - fields["raises"])).astype(int).tolist()
        plain["checked"] = fields["checked"].astype(bool).tolist()
        return plain

    def __repr__(self) -> str:
        return f"<Layout of {self.size} numbers: {', '.join(self.slices)}>"

    def _observe(self, hand: Hand, seat: int) -> np.ndarray:
        observation = np.zeros(self.size, np.float32)
        single.observe(hand._table, seat, self._offsets, observation)
        if self.features:
            self._write_features(observation[None], observation[None])
        return observation

    def _write_features(self, observations: np.ndarray, out: np.ndarray, crew: Crew | None = None) -> None:
        odds = odds_for(self.rules.hole_cards, self.rules.hi_lo)
        (crew or Crew(1)).run(write_features, len(out) // _ROWS_PER_CHUNK, odds, self._offsets, observations, out)

    def _checked(self, observations: Any, *sizes: int) -> np.ndarray:
        if isinstance(observations, Mapping):
            raise ValueError('give the vector, observation["observation"], not the whole dict')
        array = np.asarray(observations, np.float32)
        if array.ndim == 0 or array.shape[-1] not in sizes:
            raise ValueError(
                f"an observation of {self.rules.name} with {self.rules.players} seats has "
                f"{' or '.join(map(str, sizes))} numbers, not shape {array.shape}"
            )
        # Games that differ in their hole cards alone have vectors of one size. The first row tells them apart.
        held = np.count_nonzero(array.flat[self.slices["hole"]])
        if held not in (0, self.rules.hole_cards):
            raise ValueError(f"an observation of {self.rules.name} has {self.rules.hole_cards} hole cards, not {held}")
        return array


def _slices(shapes: dict[str, tuple[int, ...]]) -> dict[str, slice]:
    slices, start = {}, 0
    for name, shape in shapes.items():
        slices[name] = slice(start, start := start + math.prod(shape))
    return slices


def _split(vectors: np.ndarray, shapes: dict[str, tuple[int, ...]], slices: dict[str, slice]) -> dict[str, np.ndarray]:
    batch = vectors.shape[:-1]
    return {name: vectors[..., slices[name]].reshape(batch + shape) for name, shape in shapes.items()}


_FEATURE_SLICES = _slices(_FEATURE_SHAPES)
