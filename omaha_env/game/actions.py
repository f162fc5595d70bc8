"""The numbered actions that agents choose from, and what each means in a hand."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, Final

import numpy as np

from omaha_env.checks import as_list, flag, instance_of, shown, whole_number
from omaha_env.engine import one_table, sampling
from omaha_env.engine.actions import (
    CALL_ACTION,
    EXACT_OFFSET,
    FIRST_FRACTION_ACTION,
    FOLD_ACTION,
    LEAST_ACTION,
    MAX_FRACTIONS,
    MENU,
)
from omaha_env.game.hand import Hand
from omaha_env.game.moves import Move
from omaha_env.game.rules import Game, as_rules
from omaha_env.limits import MAX_EXACT_ACTIONS
from omaha_env.pickling import OwnsArrays

DEFAULT_FRACTIONS = {"pot-limit": (1 / 3, 0.5, 0.75), "no-limit": (1 / 3, 0.5, 0.75, 1.0, 2.0), "fixed-limit": ()}
_LARGEST_FRACTION = 1000
_MASK = np.dtype(np.int8)
_TRUTHS = bool, np.bool_


class ActionMenu(OwnsArrays):
    """Action 0 folds, 1 checks or calls, and the higher ones bet or raise in rising order of size.

    They are the least amount, each of `pot_fractions` (of the pot after a call), and the most. Fixed limit has one
    size. With `exact`, action `n + 1` raises to `n` chips, up to `most_chips` (by default the deepest stack).

    >>> ActionMenu("plo").names
    ('fold', 'check/call', 'least', '0.33 pot', '0.5 pot', '0.75 pot', 'most')
    """

    FOLD: Final = FOLD_ACTION
    CALL: Final = CALL_ACTION
    """Or check."""
    LEAST: Final = LEAST_ACTION
    """The first of the bets and raises."""
    EXACT_OFFSET: Final = EXACT_OFFSET
    """In exact mode, an action less this is the amount to raise to."""

    def __init__(
        self,
        rules: Game,
        pot_fractions: Sequence[float] | None = None,
        exact: bool = False,
        most_chips: int | None = None,
    ) -> None:
        rules = as_rules(rules)
        self.exact = flag("exact", exact)
        if self.exact and pot_fractions is not None:
            raise ValueError("exact mode has an action for every amount, so it takes no pot_fractions")
        fractions = _fractions(DEFAULT_FRACTIONS[rules.betting] if pot_fractions is None else pot_fractions)
        one_size = rules.betting == "fixed-limit"
        self.pot_fractions = () if self.exact or one_size else fractions
        if self.exact:
            deepest = max(rules.seat_stacks) if most_chips is None else whole_number("most_chips", most_chips, 1)
            self.size = deepest + EXACT_OFFSET + 1
            if self.size > MAX_EXACT_ACTIONS:
                raise ValueError(
                    f"exact mode would need {self.size:,} actions, over the limit of {MAX_EXACT_ACTIONS:,}: "
                    "use fewer chips, or pot_fractions"
                )
        else:
            self.size = FIRST_FRACTION_ACTION + len(self.pot_fractions) + (not one_size)
        self._record = np.zeros(1, MENU)
        self._record["size"], self._record["exact"] = self.size, self.exact
        self._record["fractions"][0, : len(self.pot_fractions)] = self.pot_fractions

    @property
    def names(self) -> tuple[str, ...]:
        """A label for each action that holds in every hand."""
        if self.exact:
            raises = [f"to {action - EXACT_OFFSET}" for action in range(LEAST_ACTION, self.size)]
        elif self.size == FIRST_FRACTION_ACTION:
            raises = ["bet/raise"]
        else:
            raises = ["least", *(f"{round(fraction, 2):g} pot" for fraction in self.pot_fractions), "most"]
        return ("fold", "check/call", *raises)

    def mask(self, hand: Hand) -> np.ndarray:
        """1 for each action that the actor may take. No two of them move the same amount."""
        instance_of("hand", hand, Hand)
        if self.exact and (span := hand.raise_range) and span[1] + EXACT_OFFSET >= self.size:
            raise ValueError(f"this hand allows a raise to {span[1]}, beyond the menu's {self.size} exact actions")
        mask = np.zeros(self.size, np.int8)
        one_table.mask(hand._table, self._record, mask)
        return mask

    def move(self, hand: Hand, action: int) -> Move:
        """What a legal action would do now. As text it reads "call 50" or "raise to 200"."""
        return self._preview(hand, self._checked(hand, action))

    def legal_moves(self, hand: Hand) -> dict[int, Move]:
        return {action: self._preview(hand, action) for action in np.flatnonzero(self.mask(hand)).tolist()}

    def play(self, hand: Hand, action: int) -> None:
        """Take an action in `hand`. An illegal one raises a ValueError that lists the legal ones."""
        move = self.move(hand, action)  # first, as that checks the hand
        hand.apply(move)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ActionMenu) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<ActionMenu: {f'{self.size} exact actions' if self.exact else ', '.join(self.names)}>"

    def _key(self) -> tuple[Any, ...]:
        return self.size, self.exact, self.pot_fractions

    def _preview(self, hand: Hand, action: int) -> Move:
        return Move._from_engine(*one_table.preview_action(hand._table, self._record, action))

    def _checked(self, hand: Hand, action: Any) -> int:
        mask, number = self.mask(hand), action_number(action)
        hand._check_running()
        if 0 <= number < self.size and mask[number]:
            return number
        legal = np.flatnonzero(mask).tolist()
        abridged = self.exact and len(legal) > 4
        listed = [f"{each} ({self._preview(hand, each)})" for each in (legal[:3] + legal[-1:] if abridged else legal)]
        choices = f"{', '.join(listed[:-1])} through {listed[-1]}" if abridged else ", ".join(listed)
        raise ValueError(f"action {shown(action)} is illegal for seat {hand.actor}; the legal actions are {choices}")


def action_number(action: Any) -> int:
    """An integer of Python, NumPy or torch as an int. Anything else gives -1, which no mask allows."""
    if isinstance(action, _TRUTHS):
        return -1
    try:
        return action.__index__()
    except (AttributeError, TypeError):
        return -1


def sample_actions(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw an action for each row of masks or probabilities, in proportion to its entries.

    With a step's masks this is random legal play: `tables.step(sample_actions(step.action_mask, rng))`.
    """
    instance_of("rng", rng, np.random.Generator)
    weights = np.asarray(weights, order="C")
    if weights.ndim != 2 or weights.dtype.kind not in "biuf":
        raise ValueError(f"weights must be numbers with a row for each decision, not {weights.dtype} {weights.shape}")
    choose = sampling.choose_legal.call
    if weights.dtype != _MASK:
        weights, choose = np.asarray(weights, np.float64), sampling.choose
    actions = np.empty(len(weights), np.int64)
    if not choose(weights, rng.random(len(weights)), actions):
        raise ValueError("each row of weights must be finite, not negative, and not all zero")
    return actions


def _fractions(fractions: Any) -> tuple[float, ...]:
    values = as_list(fractions)
    if values is None or not all(isinstance(each, Real) and 0 < each <= _LARGEST_FRACTION for each in values):  # type: ignore[operator]
        raise ValueError(
            f"pot_fractions must be a list of numbers above 0 and up to {_LARGEST_FRACTION}, not {shown(fractions)}"
        )
    if len(values) > MAX_FRACTIONS:
        raise ValueError(f"a menu holds at most {MAX_FRACTIONS} pot_fractions, not {len(values)}; exact mode has more")
    return tuple(sorted(set(map(float, values))))
