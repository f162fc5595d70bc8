"""Playing one seeded hand in our engine and in PokerKit, and comparing them before every move."""

import dataclasses
import random

from omaha_env import Hand
from tests.oracles.differences import Cause, Round, explain_payoffs, is_idle_check
from tests.oracles.peer import Peer
from tests.support import GAMES, random_rules

# Four cards get most of the hands: the betting is the same, and PokerKit ranks them fastest.
_GAMES = [game for game, fields in GAMES.items() for _ in range(9 if fields["hole_cards"] == 4 else 1)]


class Disagreement(AssertionError):
    """A difference that no known cause explains."""


def compare(seed, hand_type=Hand, games=_GAMES):
    """Play hand number `seed` in both engines, and return the finished `Lockstep`."""
    rng = random.Random(seed)
    rules, raising, folding = _table(games, rng)
    lockstep = Lockstep(hand_type(rules, seed=seed, button=rng.randrange(rules.players)), f"hand {seed}")
    return play_through(lockstep, rng, raising, folding)


def play_through(lockstep, rng, raising, folding):
    while lockstep.compare_decision():
        hand, roll = lockstep.hand, rng.random()
        span = hand.raise_range
        if span and roll < raising:
            hand.raise_to(rng.choice([span[0], *span, rng.randint(*span)]))
        elif rng.random() < (folding if hand.to_call else 0.02):
            hand.fold()
        else:
            hand.check_or_call()
        lockstep.follow()
    lockstep.compare_result()
    return lockstep


def _table(games, rng):
    """Rules, and how readily the players raise and fold."""
    raising, folding = rng.choice([(0.15, 0.3), (0.3, 0.5), (0.6, 0.4)])
    rules = random_rules(rng.choice(games), rng)
    changes = {"odd_chips": "first", "bet_cap": rng.choice([4, 4, 4, None])}
    kind, big = rng.random(), rules.big_blind
    if kind < 0.15:
        changes["stacks"] = big * rng.choice([10, 100])
    elif kind < 0.3:  # stacks so close that short all-ins come one after another
        changes["stacks"] = [20 * big, 20 * big, *sorted(rng.randint(big, 5 * big) for _ in range(rules.players - 2))]
        raising, folding = 0.7, 0.1
    if rules.ante and not rules.big_blind_ante:  # PokerKit cannot trim the antes and also keep a big-blind ante
        changes["ante"] = rng.randint(1, rules.big_blind)
    return dataclasses.replace(rules, **changes), raising, folding


class Lockstep:
    def __init__(self, hand, title):
        self.hand, self.title, self.causes, self.decisions = hand, title, set(), 0
        rules = hand.rules
        self.peer = peer = Peer(hand, rules.big_blind_ante)
        posters = peer.seats[::-1] if rules.players == 2 else peer.seats
        blinds = dict(zip(posters, (*rules.blinds, rules.straddle), strict=False))
        behind = {seat: max(rules.seat_stacks[seat] - rules.ante, 0) for seat in blinds}

        big_blind = posters[1]
        if peer.posted[big_blind] < min(rules.big_blind, behind[big_blind]):
            # It took the ante first. Start it again with the ante that is left once the blind is paid.
            self._expect("big blind", max(behind[big_blind] - rules.big_blind_ante, 0), peer.posted[big_blind])
            self.causes.add(Cause.ANTE_OR_STRADDLE)
            self.peer = Peer(hand, max(behind[big_blind] - rules.big_blind, 0))
        self.round = Round(rules, 0, unposted=sum(max(blinds[seat] - behind[seat], 0) for seat in blinds))
        self.peer.advance(hand.board)

        if rules.players == 2 and len(set(rules.blinds)) == 1 and list(self.peer.state.actor_indices) == [0, 1]:
            self.causes.add(Cause.EQUAL_BLINDS)
            self.peer.state.actor_indices.reverse()

    def compare_decision(self):
        """Check all that the actor is told. False once the hand is over."""
        hand, peer, state = self.hand, self.peer, self.peer.state
        if hand.is_over and peer.actor is not None and is_idle_check(state):
            self.causes.add(Cause.IDLE_CHECK)
            state.check_or_call()
            peer.advance(hand.board)
        self._expect("actor", hand.actor, peer.actor)
        self._expect("board", hand.board, peer.board)
        if hand.is_over:
            return False

        self.decisions += 1
        if state.street_index != self.round.street:
            self.round = Round(hand.rules, state.street_index)
        self._expect("pot", hand.pot, state.total_pot_amount)
        self._expect("bets", hand.bets, peer.by_seat(state.bets))
        self._expect("stacks", hand.stacks, peer.by_seat(state.stacks))
        price, ours, theirs = hand.to_call, hand.raise_range, peer.raise_range
        self._expect("price", price, state.checking_or_calling_amount, lambda: self.round.explain_price(state, price))
        self._expect("raise range", ours, theirs, lambda: self.round.explain_raise_range(state, ours, theirs))
        return True

    def follow(self):
        move = self.hand.actions[-1]
        self.round.record(move, self.peer.state)
        self.peer.follow(move)
        self.peer.advance(self.hand.board)

    def compare_result(self):
        hand, peer = self.hand, self.peer
        payoffs = hand.payoffs
        theirs = peer.by_seat(peer.state.payoffs)
        self._expect("payoffs", payoffs, theirs, lambda: peer.pots and explain_payoffs(peer, payoffs))
        # When the blinds alone put players all-in, PokerKit starts showing left of them and not of the button.
        if self.round.street or self.round.wagers:
            self._expect("showdown order", hand.showdown_order, tuple(peer.showdown_order))

    def _expect(self, what, ours, theirs, explain=set):
        if ours == theirs:
            return
        causes = explain()
        if not causes:
            raise Disagreement(
                f"{self.title}: {what} is {ours} here and {theirs} in PokerKit\n{self.hand.rules}\n{self.hand}"
            )
        self.causes |= causes
