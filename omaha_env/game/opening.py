"""A spot's `Start`, checked against its rules and ready to deal. A *place* counts seats from the button's left."""

import dataclasses
import math
from functools import lru_cache

import numpy as np

from omaha_env.cards import UNKNOWN, card_set, names_in, parse_cards
from omaha_env.engine.bits import DECK
from omaha_env.engine.ranges.spots import can_deal, deal_spots
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.game.notation import check_board, play_line
from omaha_env.game.start import Start
from omaha_env.game.state import HandState
from omaha_env.game.structure import Structure
from omaha_env.ranges import Range
from omaha_env.ranges.joint import JointRanges

_MOST_WORK_PER_DEAL = 2**18  # about a millisecond
_TRIES, _MOST_ROUNDS, _TRIAL_DEALS = 64, 2000, 8


class Opening:
    def __init__(self, start: Start, plain: HandState) -> None:
        """`plain` is a fresh hand of the same game without the start, with the button on the last seat."""
        rules = plain.rules
        play_line(plain, start.actions)
        if plain.is_over:
            raise ValueError("the hand is over after these actions, so nobody would ever act")
        self.orders = plain.orders
        self.board = parse_cards(start.board, allow_unknown=True) or [UNKNOWN] * len(plain.board)
        check_board(plain, len(self.board))
        self.known = card_set(self.board)
        self.to_come = _checked_to_come(start.to_come, self.known) if start.to_come else DECK & ~self.known
        """The set of cards that the rest of the board may bring."""
        self._is_limited, self._hole_cards = bool(start.to_come), rules.hole_cards
        if start.ranges and len(start.ranges) != rules.players:
            raise ValueError(f"ranges needs one for each of the {rules.players} players, not {len(start.ranges)}")
        self.ranges = [Range(text, rules.hole_cards, rules.hi_lo) for text in start.ranges or ["*"] * rules.players]
        joint = JointRanges(dict(enumerate(self.ranges)), self.known)
        if not joint.plan.work <= _MOST_WORK_PER_DEAL:
            joint.count(1, insist=False)  # which says so if it is never
            raise ValueError("these ranges fit together too rarely to deal: widen them")
        board = np.array([card_set([card]) for card in self.board] + [0] * (BOARD_CARDS - len(self.board)))
        plan, trial = joint.plan, (_TRIAL_DEALS, 2 * _TRIAL_DEALS * _MOST_WORK_PER_DEAL)
        if start.to_come and not can_deal(plan.tables, rules.hole_cards, self.known, self.to_come, *trial):
            raise ValueError(
                "the ranges hold so many cards of to_come that no deal, or hardly any, leaves the "
                f"{BOARD_CARDS - self.known.bit_count()} that the board needs: add cards to it that they do not hold"
            )
        self._lists: dict[Range, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        self._setup = rules._forced, np.array(rules.seat_stacks), board, plan.tables, np.array(plan.order)

    def deal(self, records: np.ndarray, rows: np.ndarray) -> None:
        """Give hands that have just been dealt the spot's stacks and cards. Its `orders` are still to be played."""
        deal_spots(records, rows, *self._setup)

    def holdings(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """The hands of a range that the board leaves, as sets of cards in rising order, and their weights."""
        return self._listed(self.ranges[place])[:2]

    def draw(self, place: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """Independent hands from a range, by their weights."""
        hands, _, ends = self._listed(self.ranges[place])
        return hands[np.minimum(ends.searchsorted(rng.random(count) * ends[-1], "right"), len(hands) - 1)]

    def draw_beside(self, place: int, gone: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """Likewise, of those without any of the cards `gone`, of which there must be some."""
        drawn = self.draw(place, 4 * count + _TRIES, rng)
        if len(drawn := drawn[drawn & gone == 0]) >= count:
            return drawn[:count]
        hands, weights = self.holdings(place)
        weights = weights * (hands & gone == 0)
        return rng.choice(hands, count, p=weights / weights.sum())

    def fill(self, fixed: np.ndarray, seats: list[int], rng: np.random.Generator) -> None:
        """Add the spot's board to a FIXED_CARDS record, and hands from its ranges for the `seats` that have no card."""
        holes, board = fixed["holes"][0], fixed["board"][0]
        for position, card in enumerate(card_set([card]) for card in self.board):
            if card and board[position] != card and (board[position] or card & (holes.sum() | board.sum())):
                raise ValueError(
                    f"these cards do not fit the spot, whose board has {names_in(card)[0]} as card {position + 1}"
                )
            board[position] |= card
        gone = int(board.sum() | fixed["burnt"][0])
        if strays := gone & ~self.known & ~self.to_come:
            raise ValueError(f"these cards do not fit the spot, whose to_come lacks {' '.join(names_in(strays))}")
        if (self.to_come & ~gone & ~int(holes.sum())).bit_count() < np.count_nonzero(board == 0):
            raise ValueError("these hole cards leave too few of the spot's to_come to fill the board")
        holes[seats] = self.complete(holes[seats].tolist(), gone, rng)

    def complete(self, holes: list[int], gone: int, rng: np.random.Generator) -> list[int]:
        """The hands by place, with each 0 replaced from its range. It stays if those ranges cannot fit the rest.

        `gone` has the board so far.
        """
        wanted = [place for place, hole in enumerate(holes) if not hole]
        for _ in range(_MOST_ROUNDS if wanted else 0):
            drawn = {place: self.draw(place, _TRIES, rng) for place in wanted}
            taken, fits = np.full(_TRIES, gone | sum(holes)), np.ones(_TRIES, bool)
            for hands in drawn.values():
                fits, taken = fits & (hands & taken == 0), taken | hands
            if self._is_limited:
                fits &= rng.random(_TRIES) < self._likelihoods(sum(holes), taken & ~gone, gone, len(wanted))
            if fits.any():
                return [hole or int(drawn[place][fits.argmax()]) for place, hole in enumerate(holes)]
        return holes

    def _likelihoods(self, fixed: int, held: np.ndarray, gone: int, drawn: int) -> np.ndarray:
        """Of the cards that have come, up to a factor, given all those `held`: the `fixed` ones and `drawn` hands.

        The more cards of `to_come` the hands hold, the likelier each of the others was.
        """
        come, needed = (gone & self.to_come).bit_count(), BOARD_CARDS - self.known.bit_count()
        fewest = max((self.to_come & ~fixed).bit_count() - drawn * self._hole_cards, needed, come)
        counts = ((self.to_come & ~cards).bit_count() for cards in held.tolist())
        return np.array([count >= fewest and math.perm(fewest, come) / math.perm(count, come) for count in counts])

    def _listed(self, hands: Range) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if hands not in self._lists:
            holdings, weights = hands.holdings(self.known)
            self._lists[hands] = holdings, weights, weights.cumsum()
        return self._lists[hands]


def _checked_to_come(text: str, known: int) -> int:
    to_come, needed = card_set(parse_cards(text)), BOARD_CARDS - known.bit_count()
    if not needed:
        raise ValueError("the board is complete, so no card is left to come: take to_come out")
    if to_come & known:
        raise ValueError(f"to_come has {' '.join(names_in(to_come & known))}, which the board has already")
    if to_come.bit_count() < needed:
        raise ValueError(f"to_come needs at least {needed} cards to fill the board, not {to_come.bit_count()}")
    return to_come


@lru_cache(8)
def opening_of(rules: Structure) -> Opening:
    """Of a spot."""
    assert rules.start
    try:
        return Opening(rules.start, HandState(dataclasses.replace(rules, start=None), seed=0))
    except ValueError as error:
        raise ValueError(f"[start] {error}") from None


def opening_orders(rules: Structure) -> tuple[int, ...]:
    """The moves with which every hand begins."""
    return opening_of(rules).orders if rules.start else ()
