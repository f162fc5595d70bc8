"""A player's results and statistics, kept as running sums."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from omaha_agents.evaluation.contributions import contributions
from omaha_agents.evaluation.results.intervals import RunningRate
from omaha_agents.evaluation.results.statistics import EVENTS, Statistics
from omaha_agents.play.positions import seat_positions
from omaha_agents.study.reading import table_kind
from omaha_env import Hand, phh
from omaha_env.histories.payouts import won_from
from omaha_env.kernels import hand_record

POSITIONS = ("UTG", *(f"UTG+{place}" for place in range(1, 7)), "LJ", "HJ", "CO", "BTN", "SB", "BB")


class Tracker:
    def __init__(self) -> None:
        self.total, self.names = RunningRate(), Counter[str]()
        self.positions = defaultdict[str, RunningRate](RunningRate)
        self.tables = defaultdict[str, RunningRate](RunningRate)
        self.rake, self.rake_hands = 0.0, 0
        self._events, self._hi_lo_events = Counter[str](), Counter[str]()

    def add(self, replay: phh.Replay, seats: Sequence[int]) -> None:
        hand, nets = replay.hand, nets_of(replay)
        rules, names, won = hand.rules, _positions(hand), sum(nets[seat] for seat in seats)
        self.total.add(won, len(seats))
        self.names[replay.names[seats[0]]] += 1
        self.tables[table_kind(rules)].add(won, len(seats))
        for seat in seats:
            self.positions[names[seat]].add(nets[seat])
            events = _betting_events(hand, seat) + _showdown_events(hand, seat)
            self._events.update(events)
            self._hi_lo_events.update(events if rules.hi_lo else ())
        if replay.checked or rules.rake:
            paid = contributions(hand_record(hand), rules.players)[0].tolist()
            house = max(rules.cash_drop - float((sum(replay.net or ()) - replay.from_cash_outs) / replay.unit), 0.0)
            self.rake += house / rules.big_blind * sum(paid[seat] for seat in seats) / max(sum(paid), 1)
            self.rake_hands += len(seats)

    def statistics(self) -> Statistics:
        """Scoops and quarters are of the hi-lo showdowns alone."""
        every, hi_lo = (
            Statistics.from_counts(np.array([events[name] for name in EVENTS]), hi_lo=True)
            for events in (self._events, self._hi_lo_events)
        )
        return dataclasses.replace(every, scoops=hi_lo.scoops, quarters=hi_lo.quarters)


def nets_of(replay: phh.Replay) -> list[float]:
    """By seat, in big blinds."""
    big_blind = replay.start.rules.big_blind
    return [float(net / replay.unit) / big_blind for net in replay.net or ()]


def _positions(hand: Hand) -> dict[int, str]:
    """They count from the blinds, which in a history may not be where the button puts them."""
    names = seat_positions(hand)
    if hand.has_all_moves:
        return names
    shift = hand_record(hand)["big_blind_seat"].item() - next(seat for seat in names if names[seat] == "BB")
    return {(seat + shift) % len(names): name for seat, name in names.items()}


def _betting_events(hand: Hand, seat: int) -> Counter[str]:
    events, raises, stayed = Counter[str](), 0, True
    for number, move in enumerate(hand.actions):
        attack = move.kind in ("bet", "raise")
        if move.seat == seat and move.street != "preflop":
            events.update(attacks=attack, calls=move.kind == "call", folds=move.kind == "fold")
        elif move.seat == seat:
            stayed = move.kind != "fold"
            events |= Counter(decided=1, entered=attack or move.kind == "call", raised=attack)
            if raises == 1 and (attack or hand.rewound(number).raise_range):
                events.update(could_three_bet=1, three_bet=attack)
        raises += attack
    events["flops"] = stayed and len(hand.board) >= 3
    return events


def _showdown_events(hand: Hand, seat: int) -> Counter[str]:
    if seat not in hand.showdown_order:
        return Counter()
    pots = [pot for pot in hand.pots if seat in pot.eligible]
    taken, reach = won_from(pots, seat), sum(pot.amount for pot in pots)
    return Counter(
        showdowns=1, wins=taken > 0, scoops=taken == reach, quarters=taken > 0 and abs(taken - reach / 4) < 1
    )
