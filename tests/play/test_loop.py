"""The one loop, as its callers use it."""

import numpy as np
import pytest

from omaha_agents import AgentError, load
from omaha_agents.play import loop
from omaha_agents.play.loop import WAIT, play_turns
from omaha_agents.play.seating import CALLER, Seats, seated
from omaha_env import Tables
from omaha_env.kernels import CALL_ORDER, FLOP, NOBODY, RIVER

ROWS = np.arange(6)


@pytest.fixture
def dealer():
    tables = Tables("plo", len(ROWS), seed=0, players=3, keep_moves=True)
    tables.reset()
    return tables.dealer


def callers(dealer, lineup):
    return seated([load("call", dealer.rules)], np.tile(lineup, (len(ROWS), 1)))


class Listener:
    def __init__(self):
        self.seen = []

    def decide(self, view):
        return "call"

    def hand_finished(self, view):
        self.seen.append(view.hole)


def test_a_table_waits_where_the_caller_leaves_its_order_blank(dealer):
    seats = callers(dealer, [0, CALLER, 0])
    list(play_turns(dealer, seats))
    assert (dealer.actors(ROWS) == 1).all()
    for turn in play_turns(dealer, seats):
        assert ((turn.orders == WAIT) == (turn.seats == 1)).all()
        turn.orders[(turn.seats == 1) & (turn.rows < 3)] = CALL_ORDER
    assert dealer.actors(ROWS).tolist() == [NOBODY] * 3 + [1] * 3
    assert (dealer.records["street"][:3] == RIVER).all()


def test_one_round_stops_at_the_next_street(dealer):
    assert len(list(play_turns(dealer, callers(dealer, [0, 0, 0]), one_round=True))) == 3
    assert (dealer.records["street"] == FLOP).all()


def test_the_limit_on_moves_is_for_each_hand(dealer, monkeypatch):
    monkeypatch.setattr(loop, "MAX_MOVES", 12)
    deals = [ROWS, ROWS]

    def deal_on(rows):
        if (dealer.actors(rows) == NOBODY).all() and deals:
            dealer.deal(deals.pop())

    assert len(list(play_turns(dealer, callers(dealer, [0, 0, 0]), after_turn=deal_on))) == 36


@pytest.mark.parametrize("dice", [None, lambda rows, _: np.zeros(len(rows))])
def test_a_fault_names_its_table(dealer, dice):
    caller, broken = load("call", dealer.rules), load(lambda _: 1 / 0, dealer.rules)
    seats = Seats.of([[caller, broken if row == 4 else caller, caller] for row in ROWS])
    with pytest.raises(AgentError, match="ZeroDivisionError") as fault:
        list(play_turns(dealer, seats, dice=dice))
    assert (fault.value.row, dealer.actors(ROWS)[4]) == (4, 1)


def test_in_sessions_each_listener_sees_only_its_own_seat(dealer):
    lineups = np.zeros((len(ROWS), 3), np.int64)
    with seated([load(Listener, dealer.rules)], lineups, session_seeds=lineups) as seats:
        list(play_turns(dealer, seats))
        seats.show_ends(ROWS.tolist(), dealer.hand_at)
    for row, seat in np.ndindex(lineups.shape):
        assert seats.bot_at(row, seat).bot.seen == [dealer.hand_at(row).holes[seat]]
