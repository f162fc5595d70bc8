"""PokerKit, set up to play the hand that our engine has dealt."""

import contextlib
import math
import warnings
from functools import cached_property, lru_cache
from itertools import combinations

from pokerkit import (
    Automation,
    BettingStructure,
    Deck,
    Mode,
    OmahaEightOrBetterLowHand,
    OmahaHoldemHand,
    Opening,
    State,
    Street,
)

_AUTOMATIONS = (
    Automation.ANTE_POSTING,
    Automation.BET_COLLECTION,
    Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.HAND_KILLING,
    Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING,
)
_STRUCTURES = {
    "pot-limit": BettingStructure.POT_LIMIT,
    "no-limit": BettingStructure.NO_LIMIT,
    "fixed-limit": BettingStructure.FIXED_LIMIT,
}


def _remembering(hand_type):
    """PokerKit's ranking of five cards, asked once for each kind of hand. Unaided, it takes most of the time."""
    by_kind = {}

    def strength(five):
        kind = "".join(sorted([card.rank for card in five])), len({card.suit for card in five}) == 1
        if kind not in by_kind:
            entry = hand_type.lookup.get_entry_or_none(five)
            by_kind[kind] = -math.inf if entry is None else -entry.index if hand_type.low else entry.index
        return by_kind[kind]

    @lru_cache(maxsize=32)
    def best(hole, board):
        five = max((two + three for two in combinations(hole, 2) for three in combinations(board, 3)), key=strength)
        return Ranked(five) if strength(five) > -math.inf else None

    class Ranked(hand_type):
        entry = cached_property(hand_type.entry.fget)

        @classmethod
        def from_game(cls, hole_cards, board_cards=()):
            hand = best(tuple(hole_cards), tuple(board_cards))
            if hand is None:
                raise ValueError("no such hand")
            return hand

    return Ranked


_HIGH, _LOW = _remembering(OmahaHoldemHand), _remembering(OmahaEightOrBetterLowHand)


class _Follower(State):
    """Names its own prices, but follows any call or raise, so that a hand goes on past a known difference."""

    owed = None

    @property
    def checking_or_calling_amount(self):
        return super().checking_or_calling_amount if self.owed is None else self.owed

    def verify_completion_betting_or_raising_to(self, amount=None):
        return amount


class Peer:
    """PokerKit numbers its players from the left of the button. `seats` gives our seat for each."""

    def __init__(self, hand, big_blind_ante, antes=None, blinds=None, runs=1, **options):
        """`antes` and `blinds` are PokerKit's own lists, for a table that the plain ones do not describe."""
        rules = hand.rules
        self.seats = [(hand.button + 1 + player) % rules.players for player in range(rules.players)]
        self.runs = runs
        antes = antes or [rules.ante + big_blind_ante * (player == 1) for player in range(rules.players)]
        self.state = _Follower(
            _AUTOMATIONS + (Automation.RUNOUT_COUNT_SELECTION,) * (runs == 1),
            Deck.STANDARD,
            (_HIGH, _LOW) if rules.hi_lo else (_HIGH,),
            _streets(rules),
            _STRUCTURES[rules.betting],
            len(set(antes)) == 1,  # trimming would hand dead chips back
            antes,
            blinds or (*rules.blinds, rules.straddle),
            0,
            [rules.seat_stacks[seat] for seat in self.seats],
            rules.players,
            mode=Mode.CASH_GAME,
            **options,
        )
        self.posted = self.by_seat(self.state.bets)
        self.showdown_order, self.pots, self.staked, self.holes = [], [], [], []
        holes = hand.holes
        for player, seat in enumerate(self.seats):
            self.state.deal_hole("".join(holes[seat]), player)
            self.holes.append(tuple(self.state.hole_cards[player]))

    def by_seat(self, by_player):
        return tuple(by_player[self.seats.index(seat)] for seat in range(len(self.seats)))

    @property
    def actor(self):
        return None if self.state.actor_index is None else self.seats[self.state.actor_index]

    @property
    def board(self):
        return tuple(map(repr, self.state.get_board_cards(0)))

    @property
    def raise_range(self):
        least = self.state.min_completion_betting_or_raising_to_amount
        return least and (least, self.state.max_completion_betting_or_raising_to_amount)

    def advance(self, board):
        """Deal from `board`, which goes on with any further boards' cards, and show hands, until somebody must act."""
        state = self.state
        while state.status and state.actor_index is None:
            if state.can_select_runout_count():
                state.select_runout_count(self.runs)
            elif state.showdown_indices:
                if not self.showdown_order:
                    self.pots = [(pot.amount, pot.player_indices) for pot in state.pots]
                    self.staked = [-chips for chips in state.payoffs]
                self.showdown_order.append(self.seats[state.showdown_indices[0]])
                state.show_or_muck_hole_cards(True)
            else:
                state.deal_board("".join(board[sum(map(len, state.board_cards)) :][: state.board_dealing_count]))

    def follow(self, move):
        state = self.state
        if move.kind == "fold":
            with warnings.catch_warnings(action="ignore"):  # of a fold when a check is free
                state.fold()
        elif move.kind in ("bet", "raise"):
            state.complete_bet_or_raise_to(move.amount)
            if cap := state.street and state.street.max_completion_betting_or_raising_count:
                state.completion_betting_or_raising_count = min(state.completion_betting_or_raising_count, cap)
        else:
            state.owed = move.amount
            state.check_or_call()
            state.owed = None

    def strengths(self):
        """For high and then for low, each shown hand by PokerKit's ranking. A missing low is left out."""
        board, halves = tuple(self.state.get_board_cards(0)), []
        for hand_type in self.state.hand_types:
            halves.append({})
            for player in self.pots[0][1]:
                with contextlib.suppress(ValueError):
                    halves[-1][player] = hand_type.from_game(self.holes[player], board)
        return halves[0], halves[1] if len(halves) > 1 else {}


def _streets(rules):
    fixed = rules.betting == "fixed-limit"
    small, big = rules.big_blind, rules.big_blind * (2 if fixed else 1)
    deals = (
        ((False,) * rules.hole_cards, int(rules.courchevel), small),
        ((), 3 - rules.courchevel, small),
        ((), 1, big),
        ((), 1, big),
    )
    cap = rules.bet_cap if fixed else None
    return tuple(Street(False, hole, board, False, Opening.POSITION, bet, cap) for hole, board, bet in deals)
