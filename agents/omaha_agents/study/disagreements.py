"""Asking an agent about recorded decisions, and keeping those that it disputes."""

import heapq
from collections import Counter, defaultdict

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.play import asking
from omaha_agents.play.positions import seat_positions
from omaha_agents.study.duplicates import Occurrence
from omaha_agents.study.judging_agents import JudgingAgents, rules_known_to_players
from omaha_agents.study.reading import count_unreachable, known_turns, table_kind
from omaha_agents.study.result import Disagreement, Option, Problems
from omaha_agents.study.tracker import nets_of
from omaha_env import Hand, Move, phh
from omaha_env.cards import HIDDEN
from omaha_env.game.dealer import Dealer
from omaha_env.game.options import fixed_stacks
from omaha_env.histories.errors import place
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

_LEAST_OPTION = 0.005


class Comparison:
    """A player's moves beside an agent's. Of those that the agent gives a chance `below`, it keeps the `top` pots."""

    def __init__(self, judges: JudgingAgents, top: int, below: float) -> None:
        self._judges, self._top, self._below = judges, top, below
        self._largest: list[tuple[float, int, Disagreement]] = []
        self.judged = self.disputed = self.unknown_cards = self.unreachable = 0
        self.agreement = 0.0
        self.unfit = defaultdict[str, Problems](Problems)

    @property
    def disagreements(self) -> tuple[Disagreement, ...]:
        return tuple(found for *_, found in sorted(self._largest, reverse=True))

    def add(self, seen: Occurrence) -> None:
        replay, rules = seen.replay, rules_known_to_players(seen.replay)
        self.unreachable += count_unreachable(replay, seen.new_seats)
        if replay.left_rules_at == 0:
            return
        if not (agent := self._judges.agent_for(rules)):
            if not seen.earlier_seats:
                self.unfit[table_kind(rules)].add(place(replay.file, replay.label))
            return
        self.unknown_cards += sum(HIDDEN in replay.known_holes[seat] for seat in seen.new_seats)
        self.unknown_cards -= len(seen.new_turns.keys() - seen.new_seats)  # this copy shows what the first did not
        if not (turns := [(number, hand.copy(), move) for number, hand, move in known_turns(replay, seen.new_turns)]):
            return
        dealer = Dealer(rules, len(turns), fixed_stacks(rules, rules.seat_stacks), keep_moves=True)
        for row, (_, hand, _) in enumerate(turns):
            dealer.seat(row, hand)
        try:
            choices = asking.consult(agent, dealer, np.arange(len(turns)))
        except AgentError as error:
            raise AgentError(f"{place(replay.file, replay.label)}: {error}") from error
        for (number, hand, move), orders, chances in zip(turns, choices.orders, choices.probabilities, strict=True):
            chance = min(float(chances[_same_kind(orders, move)].sum()), 1.0)
            self.judged += 1
            self.agreement += chance
            if chance < self._below:
                self.disputed += 1
                pot = hand.pot / rules.big_blind
                if len(self._largest) < self._top or (self._largest and pot > self._largest[0][0]):
                    found = _disagreement(replay, number, hand, chance, _options(hand, orders, chances))
                    keep = heapq.heappush if len(self._largest) < self._top else heapq.heappushpop
                    keep(self._largest, (pot, -self.judged, found))


def _same_kind(orders: np.ndarray, move: Move) -> np.ndarray:
    if move.kind in ("bet", "raise"):
        return orders > CALL_ORDER
    return np.equal(orders, FOLD_ORDER if move.kind == "fold" else CALL_ORDER)


def _options(hand: Hand, orders: np.ndarray, chances: np.ndarray) -> tuple[Option, ...]:
    moves = defaultdict[str, float](float)
    for order, chance in zip(orders[chances > 0].tolist(), chances[chances > 0].tolist(), strict=True):
        moves[_move_text(hand.move_of(order), hand.rules.big_blind)] += chance
    ranked = Counter(moves).most_common()
    return tuple(Option(*each) for each in ranked[:1] + [each for each in ranked[1:] if each[1] >= _LEAST_OPTION])


def _disagreement(
    replay: phh.Replay, number: int, hand: Hand, chance: float, options: tuple[Option, ...]
) -> Disagreement:
    move, big_blind = replay.moves[number], hand.rules.big_blind
    return Disagreement(
        file=replay.file,
        hand=replay.label or "1",
        move_number=number,
        table=table_kind(hand.rules),
        position=seat_positions(hand)[move.seat],
        street=move.street,
        hole=hand.holes[move.seat],
        board=hand.board,
        line=_betting_line(hand),
        pot=hand.pot / big_blind,
        to_call=hand.to_call / big_blind,
        stack=hand.stacks[move.seat] / big_blind,
        move=_move_text(move, big_blind),
        probability=chance,
        options=options,
        net=nets_of(replay)[move.seat],
        replay=replay,
    )


def amount(big_blinds: float) -> str:
    return f"{big_blinds:z,.1f}".removesuffix(".0")


def _move_text(move: Move, big_blind: int) -> str:
    if not move.amount:
        return move.kind
    return f"{move.kind}{' to' * (move.kind == 'raise')} {amount(move.amount / big_blind)}{' (all-in)' * move.all_in}"


def _betting_line(hand: Hand) -> tuple[str, ...]:
    """The betting by street, without the folds of those who never entered the pot."""
    names, entered, streets = seat_positions(hand), set[int](), dict[str, list[str]]()
    for move in hand.actions:
        if move.kind != "fold" or move.seat in entered or move.street != "preflop":
            entered.add(move.seat)
            streets.setdefault(move.street, []).append(f"{names[move.seat]} {_move_text(move, hand.rules.big_blind)}")
    return tuple(f"{street}: {', '.join(moves)}" for street, moves in streets.items())
