"""One hand between the exploiter and the agent. Only this module and the luck ledger ever hold the hidden cards."""

from typing import NamedTuple

import numpy as np

from omaha_agents.asking import check_length
from omaha_agents.evaluation.best_response.exploiter import Exploiter, Strategy
from omaha_agents.evaluation.best_response.luck import LuckLedger
from omaha_agents.evaluation.best_response.questions import Asking
from omaha_agents.evaluation.best_response.ranges import View
from omaha_agents.evaluation.best_response.values import Lesson
from omaha_env import Hand
from omaha_env.game.cards import card_set, parse_cards
from omaha_env.game.tree import BettingTree


class Outcome(NamedTuple):
    """Amounts are the exploiter's, in big blinds."""

    hand: Hand
    actions: tuple[int, ...]
    seat: int
    won: float
    luck: float
    lessons: list[Lesson]


def duel(hand: Hand, seat: int, tree: BettingTree, strategy: Strategy, seed: np.random.SeedSequence) -> Asking[Outcome]:
    """Play a freshly dealt `hand` to its end, with the exploiter in `seat`."""
    exploiters_rng, ledgers_rng, dice = map(np.random.default_rng, seed.spawn(3))
    holes = [card_set(parse_cards(hole)) for hole in hand.holes]
    spot = tree.spot(hand.button, ())
    view = View(seat, holes[seat], _board(hand), spot, ())
    exploiter = Exploiter(strategy, exploiters_rng)
    ledger = LuckLedger(view, holes[1 - seat], strategy.range_size, strategy.valuation, ledgers_rng)

    while spot.actor is not None:
        check_length(len(spot.actions))
        if spot.face_up > len(view.board):
            before, view = view, view._replace(board=_board(hand))
            yield from ledger.cards_come(before, view)
        if spot.actor == seat:
            action = yield from exploiter.choose(view)
        else:
            action = yield from ledger.agent_acts(view, dice)
            view = view._replace(clues=(*view.clues, (spot, action)))
        tree.menu.play(hand, action)
        spot = spot.after(action)
        view = view._replace(spot=spot)
    if spot.winner is None:
        yield from ledger.showdown(view, view._replace(board=_board(hand)))
    won = hand.payoffs[seat] / hand.rules.big_blind
    return Outcome(hand, spot.actions, seat, won, ledger.luck, ledger.lessons(seat, won))


def _board(hand: Hand) -> tuple[int, ...]:
    return tuple(parse_cards(hand.board))
