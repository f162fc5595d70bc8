"""The observation vector: its named fields, how it is built from a hand, and how it is read back."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from omaha_env.cards import CARD_NAMES, card_set, names_in
from omaha_env.checks import flag, instance_of, shown, whole_number
from omaha_env.engine import one_table
from omaha_env.engine.bits import CARDS
from omaha_env.engine.compiling.thread_pool import ALONE, ThreadPool
from omaha_env.engine.features.hands import FEATURE_COUNT, FEATURES
from omaha_env.engine.features.observing import NO_MEMOS, NO_SOURCE, answering_address, write_features
from omaha_env.engine.features.odds import odds_for
from omaha_env.engine.features.prospects import OPPONENTS
from omaha_env.engine.features.requests import Source
from omaha_env.engine.features.scaled import SCALED_COUNT, SCALED_FEATURES
from omaha_env.engine.observation import (
    CARD_FIELDS,
    HISTORY_FIELDS,
    OFFSETS,
    SEAT_FIELDS,
    SINGLE_FIELDS,
    STAKE_FIELDS,
    WIDEST,
)
from omaha_env.engine.turns import TURNS, TURNS_KEPT
from omaha_env.forks import cached_property
from omaha_env.game.hand import Hand, View
from omaha_env.game.moves import STREETS
from omaha_env.game.rebuilding import rebuilt_hand
from omaha_env.game.rules import Game, Rules, as_rules

VERSION = 1
"""Of the environment. It rises with any change to observations, actions or rewards."""
_FEATURE_SHAPES = {name: FEATURES[name].shape for name in FEATURES.names or ()}
_SCALED_SHAPES = {name: SCALED_FEATURES[name].shape for name in SCALED_FEATURES.names or ()}
_CHIP_FIELDS = (
    *("stacks", "bets", "invested", "big_blind", "pot", "to_call", "least_raise", "most_raise"),
    *("paid", "first_raise", "last_raise"),
)
EQUITY_OPPONENTS = OPPONENTS
"""How many random hands each column of the `equity` feature is against."""
_ROWS_PER_THREAD = 32
_NO_TURNS = np.zeros(1, TURNS)
_NO_OWNERS = np.zeros(0, np.int64)


class Layout:
    """Where each field lies in a game's observation, a flat float32 vector.

    Seats are counted clockwise from the observer, who is 0. Every layout begins with the plain fields, in which
    chips are shares of the hand's deepest starting stack. The hand features come next, and last the stakes against the
    pot, the moves in order and the cards shown. A `plain` layout has the first part alone, and `features` adds or
    removes the second.

    >>> layout = Layout("plo")
    >>> seen = layout.decode(layout.observe(Hand("plo", holes=[None, "AsKsQdJd"])))
    >>> seen["hole"], seen["stacks"], seen["to_call"]
    (('As', 'Ks', 'Qd', 'Jd'), [199, 198], 1)
    """

    def __init__(self, rules: Game, features: bool | None = None, version: int = VERSION, plain: bool = False) -> None:
        self.rules = rules = as_rules(rules)
        self.version, self.plain = checked_version(version), flag("plain", plain)
        self.features = not self.plain if features is None else flag("features", features)
        self.shapes = _shapes(rules, self.features, self.plain)
        self.slices = _slices(self.shapes)
        self.size = _size(self.shapes)
        self.state_size = self.size + CARDS * (rules.players - 1)
        self._kinds = {
            _size(_shapes(rules, features, plain)): (features, plain)
            for plain in (True, False)
            for features in (False, True)
        }
        """Of every layout of this game, by its size."""
        self.plain_size = min(self._kinds)
        self._details_start = self.size if self.plain else self.slices[STAKE_FIELDS[0]].start
        self._offsets = np.zeros(1, OFFSETS)
        for name in self.slices.keys() & set(OFFSETS.names or ()):
            self._offsets[name] = self.slices[name].start

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each number of an observation can be."""
        low, high = np.zeros(self.size, np.float32), np.ones(self.size, np.float32)
        for name in self.slices.keys() & {*_SCALED_SHAPES, *STAKE_FIELDS}:
            low[self.slices[name]], high[self.slices[name]] = -WIDEST, WIDEST
        return low, high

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
        seat = whole_number("seat", hand.actor if seat is None else seat, 0, ours.players - 1)
        observation = np.zeros(self.size, np.float32)
        one_table.observe(hand._table, _NO_TURNS if self.plain else hand._turns(), seat, self._offsets, observation)
        self._with_features(observation[None])
        return observation

    def state(self, hand: Hand) -> np.ndarray:
        """The full view: seat 0's observation, then the hole cards of each other seat. Undealt cards stay hidden."""
        others = [np.isin(CARD_NAMES, hole) for hole in hand.holes[1:]]
        return np.concatenate([self.observe(hand, 0), *others], dtype=np.float32)

    def split(self, observations: np.ndarray) -> dict[str, np.ndarray]:
        """Views of the fields of one observation or a batch, by name."""
        return _split(self._checked(observations, self.size), self.shapes, self.slices)

    def convert(self, observations: np.ndarray) -> np.ndarray:
        """One observation or a batch, in any layout of this game, in this one."""
        source = self._checked(observations, *self._kinds)
        features, plain = self._kinds[source.shape[-1]]
        if (features, plain) == (self.features, self.plain) or (self.plain and features >= self.features):
            return source[..., : self.size]
        rows = source.reshape(-1, source.shape[-1])
        out = np.zeros((len(rows), self.size), np.float32)
        if not self.plain and not plain:
            details = self.size - self._details_start
            out[:, -details:] = rows[:, -details:]
        elif not self.plain:
            reader = Layout(self.rules, plain=True)
            for row, seen in zip(out, rows[:, : self.plain_size], strict=True):
                if seen.any():
                    hand, seat = reader._rebuilt(seen)
                    one_table.observe(hand._table, hand._turns(), seat, self._offsets, row)
            out[:, self.slices["shown"]] = 0  # the plain fields do not tell them
        out[:, : self.plain_size] = rows[:, : self.plain_size]
        return self._with_features(out).reshape(*source.shape[:-1], self.size)

    def view(self, observation: np.ndarray) -> View:
        """The observer's `View`. An observation does not number the seats, so the button is put on the last."""
        seen, hole = self._checked(observation, self.size).copy(), self.slices["hole"]
        cards = card_set(np.flatnonzero(seen[hole]).tolist())
        if seen.ndim != 1 or not cards:
            raise ValueError("view takes one observation, of a seat that was dealt in")
        seen[hole] = seen[self.plain_size : self._details_start] = 0
        public, seat = _rebuilt_once(self, seen.tobytes())
        hand = public.copy()
        hand._table["seats"]["hole"][0, seat] = cards
        return hand.view(seat)

    def without_features(self, observations: np.ndarray) -> np.ndarray:
        """The plain fields, from one observation or a batch of any layout of this game."""
        return self._checked(observations, *self._kinds)[..., : self.plain_size]

    def hand_features(self, observations: np.ndarray) -> np.ndarray:
        """The hand features of one observation or a batch, whether or not it came with them."""
        observations = self._checked(observations, *self._kinds)
        if self._kinds[observations.shape[-1]][0]:
            return observations[..., self.plain_size : self.plain_size + FEATURE_COUNT]
        rows = np.require(observations, requirements=["C", "W"]).reshape(-1, observations.shape[-1])
        out = np.empty((len(rows), FEATURE_COUNT), np.float32)
        source = answering_address(), self._odds, 0, FEATURE_COUNT
        write_features(ALONE, len(out), (source, NO_MEMOS, self._offsets, rows, out, _NO_OWNERS))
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
        if not self.plain:
            holes = (names_in(card_set(np.flatnonzero(hole).tolist())) for hole in fields["shown"])
            plain["shown"] = {place: hole for place, hole in enumerate(holes, 1) if hole}
        return plain

    def __repr__(self) -> str:
        return f"<Layout of {self.size} numbers: {', '.join(self.slices)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"rules": self.rules, "features": self.features, "plain": self.plain}

    def __setstate__(self, state: dict[str, Any]) -> None:
        plain = state.get("plain", not state.get("version"))  # in pickles up to 0.2, version 0 stands for plain
        Layout.__init__(self, state["rules"], state["features"], plain=plain)

    def _rebuilt(self, observation: np.ndarray) -> tuple[Hand, int]:
        return rebuilt_hand(self.rules, self.decode(observation))

    @cached_property
    def _odds(self) -> np.ndarray:
        return odds_for(self.rules.hole_cards, self.rules.hi_lo)

    @cached_property
    def _source(self) -> Source:
        """Of this layout's hand features, for a kernel. It holds in this process alone, and no pickle has it."""
        if not self.features:
            return NO_SOURCE
        return answering_address(), self._odds, self.plain_size, FEATURE_COUNT + SCALED_COUNT * (not self.plain)

    def _with_features(
        self,
        observations: np.ndarray,
        threads: ThreadPool | None = None,
        memos: np.ndarray = NO_MEMOS,
        owners: np.ndarray = _NO_OWNERS,
    ) -> np.ndarray:
        """Fill them in, if this layout has them. `owners` says which of the `memos` is each row's."""
        if self.features:
            arguments = self._source, memos, self._offsets, observations, observations, owners
            queue = threads.queue(len(observations) // _ROWS_PER_THREAD) if threads else ALONE
            write_features(queue, len(observations), arguments)
        return observations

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


def checked_version(version: Any) -> int:
    """The version that a program says it was written for, which must be the only one."""
    if whole_number("version", version, 0) == 0:
        raise ValueError(
            "version 0 of the environment is gone: leave out version=0 or observation_version = 0, and end an id with "
            "-v1. For code that needs its observation, give plain=True, or give a bot the attribute plain = True"
        )
    if version != VERSION:
        raise ValueError(f"this release has version {VERSION} of the environment, not {shown(version)}")
    return VERSION


@lru_cache(1024)
def _rebuilt_once(layout: Layout, observation: bytes) -> tuple[Hand, int]:
    """A search asks about many hands at one point of the betting."""
    return layout._rebuilt(np.frombuffer(observation, np.float32))


def _shapes(rules: Rules, features: bool, plain: bool) -> dict[str, tuple[int, ...]]:
    by_street, by_turn = (len(STREETS), rules.players), (len(STREETS), TURNS_KEPT, rules.players)
    shapes: dict[str, tuple[int, ...]] = {
        **{name: (CARDS,) for name in CARD_FIELDS if name != "exposed" or rules.courchevel},
        "street": (len(STREETS),),
        **dict.fromkeys(SEAT_FIELDS, (rules.players,)),
        **dict.fromkeys(SINGLE_FIELDS, ()),
        **dict.fromkeys(HISTORY_FIELDS, by_street),
        **(_FEATURE_SHAPES if features else {}),
    }
    if not plain:
        shapes |= (_SCALED_SHAPES if features else {}) | dict.fromkeys(STAKE_FIELDS, ())
        shapes |= {"turn_calls": by_turn, "turn_raises": by_turn, "folded": by_street}
        shapes |= {"shown": (rules.players - 1, CARDS)}
    return shapes


def _size(shapes: dict[str, tuple[int, ...]]) -> int:
    return sum(map(math.prod, shapes.values()))


def _slices(shapes: dict[str, tuple[int, ...]]) -> dict[str, slice]:
    slices, start = {}, 0
    for name, shape in shapes.items():
        slices[name] = slice(start, start := start + math.prod(shape))
    return slices


def _split(vectors: np.ndarray, shapes: dict[str, tuple[int, ...]], slices: dict[str, slice]) -> dict[str, np.ndarray]:
    batch = vectors.shape[:-1]
    return {name: vectors[..., slices[name]].reshape(batch + shape) for name, shape in shapes.items()}


_FEATURE_SLICES = _slices(_FEATURE_SHAPES)
