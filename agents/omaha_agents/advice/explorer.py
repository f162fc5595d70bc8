"""How an agent plays its whole range at one decision, by kind of hand, and what each seat's range is worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from omaha_agents.advice.budget import questions_for
from omaha_agents.advice.deals import PossibleDeals, Sampled
from omaha_agents.advice.following import Combos, RangeFollower, RangePlay
from omaha_agents.advice.hands import check_undecided
from omaha_agents.advice.ranges import RARE, SeatRange
from omaha_agents.agent import Agent
from omaha_agents.belief.cards import board_of
from omaha_agents.belief.draws import HandsOnBoard
from omaha_agents.belief.kinds import Kinds, by_rank, by_shape
from omaha_agents.belief.states import PublicStates
from omaha_agents.play.positions import positions_spelt_out
from omaha_agents.play.seating import seeded
from omaha_env import Hand, Move, Range
from omaha_env.cards import Cards, card_set, check_distinct, names_in, parse_cards
from omaha_env.kernels import CALL_ORDER

_SECONDS = 20  # for all of a slow bot's questions, of which one decision takes up to a fifth
_DEALS, _FEWEST_DEALS = 20_000, 300  # for the equities, and for that of a kind of hand
_ENOUGH_HANDS, _MOST_LISTED = 3000, 2_000_000  # a filter that leaves fewer of the sample gets a sample of its own
_FEW_HANDS, _EXAMPLES = 300, 5


class Holding(NamedTuple):
    cards: tuple[str, ...]
    mix: list[float]
    """Its chance of each move."""


class Group(NamedTuple):
    """Some hands of the actor's range."""

    name: str
    share: float
    """Of the range, or for a kind, of what the filter leaves. For one hand, how often it gets here."""
    mix: list[float]
    equity: float | None
    """Against the other ranges. None for a kind that was dealt too seldom, or hands that cannot meet them."""
    examples: list[Holding]


class SeatEquity(NamedTuple):
    seat: int
    combos: float
    equity: Sampled | None


@dataclass(frozen=True)
class RangeView:
    moves: list[Move]
    mix: list[float]
    """Of the whole range. Each hand counts by its own weight, whichever of the others' hands it blocks."""
    seats: list[SeatEquity]
    """Those still in."""
    sample: int | None
    """How many independent hands the actor's sample is worth. None if every hand was asked about."""
    sortings: dict[str, list[Group]]
    filtered: Group | None
    hand: Group | None
    notes: list[str]
    mistakes: list[str]
    """Why the filter or the hand to look up was left out."""


class Explorer:
    """Each seat has the range that the agent would have there. No hole card of the hands that it is shown counts.

    >>> from omaha_agents import load
    >>> view = Explorer(load("call", "plo")).view(Hand("plo", board="Ts9s3h").after("pot", "call", "pot"))
    >>> [str(move) for move in view.moves[:2]], round(view.mix[1], 6), list(view.sortings)
    (['fold', 'call 12'], 1.0, ['made hand', 'draw'])
    """

    def __init__(self, agent: Agent) -> None:
        if agent.has_memory:
            raise ValueError(f"{agent.name} has memory, so it cannot be asked about other hands")
        self._agent = agent
        self._follower = RangeFollower(agent, questions_for(agent, Hand(agent.rules, seed=0), 0, _SECONDS))

    def view(
        self, hand: Hand, only: str = "", hole: Cards = "", progress: Callable[[float], None] = lambda share: None
    ) -> RangeView:
        """`only` is a range to filter by, and `hole` a hand to look up. `progress` may raise to stop the work."""
        check_undecided(hand)
        rules, follower, actor = hand.rules, self._follower, hand.actor or 0
        wanted, holding, mistakes = _understood(hand, only, hole)
        seats = hand.seated if rules.start and rules.start.ranges else hand.live  # a folded range may block a small one
        self._watch(hand, seats, bool(wanted), progress)
        with seeded([self._agent], np.random.default_rng(0)):
            play, ranges = follower.play_at(hand), {seat: follower.range_of(hand, seat) for seat in seats}
            ranges[actor] = play.hands
            shown = self._filtered(hand, play, wanted) if wanted else play
            looked_up = self._look_up(hand, ranges, holding) if holding else None
            notes = list(self._notes(hand))

        deals = _deals(hand, ranges)
        equities: Sequence[Sampled | None] = (
            [deals.mean(shares) for shares in deals.all_shares(hand).T] if deals else [None] * len(hand.live)
        )
        filtered, sortings = None, {}
        if len(shown.hands.holdings):
            kinds = _sortings(hand, shown.hands.holdings)
            groups = _Groups(hand, ranges, shown, [members for each in kinds.values() for members in each.values()])
            sortings = {title: groups.of_kinds(each) for title, each in kinds.items()}
            share = min(shown.hands.weights.sum() / play.hands.weights.sum(), 1)
            filtered = groups.of(only, np.ones(len(shown.chances), bool))._replace(share=share) if wanted else None
            if (sample := _sample_size(shown.hands)) and sample < _FEW_HANDS:
                notes.append(f"These figures rest on a sample of only about {sample} hands.")
        else:
            notes.append(f"No hand of {only} is in the range here.")
        return RangeView(
            moves=list(map(hand.move_of, play.orders)),
            mix=play.mix.tolist(),
            seats=[
                SeatEquity(seat, float(ranges[seat].weights.sum()), equity)
                for seat, equity in zip(hand.live, equities, strict=True)
            ],
            sample=_sample_size(play.hands),
            sortings=sortings,
            filtered=filtered,
            hand=looked_up,
            notes=notes,
            mistakes=mistakes,
        )

    def _watch(self, hand: Hand, seats: tuple[int, ...], has_filter: bool, progress: Callable[[float], None]) -> None:
        follower, done = self._follower, 0.0
        points = [hand, *(hand.rewound(made) for seat in seats for made in follower.decisions_of(hand, seat))]
        unread = sum((not follower.is_read(each)) + has_filter * (each.actor == hand.actor) for each in points)

        def on_batch(share: float) -> None:
            nonlocal done
            done += share
            progress(min(done / max(unread, 1), 1))

        follower.on_batch = on_batch

    def _filtered(self, hand: Hand, play: RangePlay, wanted: Range) -> RangePlay:
        factors = wanted.weights_of(play.hands.holdings)
        if play.hands.is_sample and np.count_nonzero(factors) < _ENOUGH_HANDS and wanted.count <= _MOST_LISTED:
            return self._follower.play_at(hand, wanted)
        return RangePlay(play.hands.scaled(factors), play.orders, play.chances[factors > 0])

    def _look_up(self, hand: Hand, ranges: dict[int, Combos], holding: int) -> Group:
        actor, alone = hand.actor or 0, Combos(np.array([holding]), np.ones(1))
        reach = self._follower.range_of(hand, actor, holding).weights.sum()
        deals = _deals(hand, ranges | {actor: alone})
        mix, equity = self._follower.chances_of(hand, alone.holdings)[0].tolist(), deals and deals.shares(hand).mean()
        return Group("".join(names_in(holding)), float(reach), mix, equity, [Holding(names_in(holding), mix)])

    def _notes(self, hand: Hand) -> Iterator[str]:
        name, positions = self._agent.name, positions_spelt_out(hand)
        for made in sorted(made for seat in hand.live for made in self._follower.decisions_of(hand, seat)):
            move, order, play = hand.actions[made], hand.orders[made], self._follower.play_at(hand.rewound(made))
            columns, told = play.counted_as(order), f"{positions[move.seat]}, {move.street}: {move}"
            if not columns:
                yield f"{name} never makes this move ({told}), so it leaves the range as it was."
            elif order > CALL_ORDER and (sizes := [play.orders[column] for column in columns]) != [order]:
                yield f"{name} does not use this size ({told}), so it counts as {' or '.join(map(str, sizes))}."
            elif play.mix[columns].sum() < RARE:
                yield f"{name} hardly ever makes this move ({told}), so its play from there is a guess."


class _Groups:
    def __init__(self, hand: Hand, ranges: dict[int, Combos], play: RangePlay, kinds: list[np.ndarray]) -> None:
        """Hands of a rare kind are dealt more often and count for less, so that its equity is as sure as the others."""
        self._play, (holdings, weights, _) = play, play.hands
        boosts = sum((members / weights[members].sum() for members in kinds if members.any()), np.zeros(len(weights)))
        deals = _deals(hand, ranges | {hand.actor or 0: play.hands.scaled(boosts)})
        places = holdings.searchsorted(deals.holes[:, hand.actor]) if deals else np.zeros(0, np.int64)
        self._dealt = np.bincount(places, minlength=len(holdings))
        self._worth = self._dealt / boosts
        self._won = np.bincount(places, deals.shares(hand) if deals else None, len(holdings)) / boosts
        self._draw = np.random.default_rng(0).exponential(size=len(weights)) / weights  # the least are a fair draw

    def of_kinds(self, kinds: Kinds) -> list[Group]:
        return [self.of(name, members) for name, members in kinds.items() if members.any()]

    def of(self, name: str, members: np.ndarray) -> Group:
        (holdings, weights, _), chances, rows = self._play.hands, self._play.chances, np.flatnonzero(members)
        total, dealt = weights[rows].sum(), self._dealt[rows].sum()
        equity = float(self._won[rows].sum() / self._worth[rows].sum()) if dealt >= _FEWEST_DEALS else None
        drawn = rows[self._draw[rows].argpartition(min(_EXAMPLES, len(rows)) - 1)[:_EXAMPLES]]
        examples = [Holding(names_in(int(holdings[row])), chances[row].tolist()) for row in sorted(drawn)]
        return Group(
            name, float(total / weights.sum()), (weights[rows] @ chances[rows] / total).tolist(), equity, examples
        )


def _understood(hand: Hand, only: str, hole: Cards) -> tuple[Range | None, int, list[str]]:
    """A slip of the keys, or a new board card that the hand holds, must not hide the whole range."""
    wanted, holding, mistakes = None, 0, []
    try:
        wanted = Range(only, hand.rules.hole_cards, hand.rules.hi_lo) if only.strip() else None
    except ValueError as error:
        mistakes.append(f"The filter is left out: {str(error).splitlines()[0]}")
    try:
        holding = _holding(hand, hole)
    except ValueError as error:
        mistakes.append(f"The hand is not looked up: {error}")
    return wanted, holding, mistakes


def _holding(hand: Hand, hole: Cards) -> int:
    check_distinct(cards := parse_cards(hole), parse_cards(hand.board))
    if len(cards) not in (0, hand.rules.hole_cards):
        raise ValueError(f"{hand.rules.name} has {hand.rules.hole_cards} hole cards, not {len(cards)}")
    return card_set(cards)


def _deals(hand: Hand, ranges: dict[int, Combos]) -> PossibleDeals | None:
    """None if the ranges of those still in hardly fit together."""
    seats = {
        seat: SeatRange(held, weights / weights.sum(), sampled) for seat, (held, weights, sampled) in ranges.items()
    }
    deals = PossibleDeals.of(PublicStates.of(hand).hand(0), seats, _DEALS, np.random.default_rng(0))
    return deals if all(np.isin(deals.holes[:, seat], seats[seat].holdings).all() for seat in hand.live) else None


def _sortings(hand: Hand, holdings: np.ndarray) -> dict[str, Kinds]:
    if hand.street == "preflop":
        return {"kind of hand": by_shape(hand.rules, holdings), "rank of hand": by_rank(hand.rules, holdings)}
    hands = HandsOnBoard(hand.rules, holdings, board_of(hand))
    sortings = {"made hand": hands.by_made_hand()} | ({} if hands.is_river else {"draw": hands.by_draw()})
    return sortings | ({"low": hands.by_low()} if hand.rules.hi_lo else {})


def _sample_size(hands: Combos) -> int | None:
    return round(hands.weights.sum() ** 2 / (hands.weights @ hands.weights)) if hands.is_sample else None
