"""The comparison with PokerKit at tables with rake, posts, straddles, bomb pots and second boards."""

import dataclasses
import random
from fractions import Fraction

from omaha_env import Hand
from tests.oracles.differences import Round
from tests.oracles.lockstep import Lockstep, play_through
from tests.oracles.peer import Peer
from tests.support import GAMES, real_table_rules

_GAMES = [game for game, fields in GAMES.items() if fields["hole_cards"] == 4]


def compare_real_table(seed):
    rng = random.Random(seed)
    rules = real_table_rules(rng.choice(_GAMES), rng)
    big, changes = rules.big_blind, {"odd_chips": "first"}
    if rules.players == 2:
        changes["blinds"] = big // 2, big  # with equal ones PokerKit cannot tell who is first
    if rules.big_blind_ante or rules.dead_posts or rng.random() < 0.2:
        changes |= {"rake": 0, "stacks": [stack + 12 * big for stack in rules.seat_stacks]}
        runs = 1
    else:  # equal stacks make one pot
        changes["stacks"], runs = 12 * big, rng.choice([1, 2, 3]) if rules.players < 7 else 1
    hand = Hand(dataclasses.replace(rules, **changes), seed, rng.randrange(rules.players))
    return play_through(RealTable(hand, f"real table {seed}", runs), rng, 0.4, 0.25)


class RealTable(Lockstep):
    def __init__(self, hand, title, runs):
        self.hand, self.title, self.causes, self.decisions = hand, title, set(), 0
        rules = hand.rules
        antes, blinds = _forced_bets(rules)
        self.peer = Peer(hand, 0, antes, blinds, runs, rake=self._rake)
        # To a round, the largest straddle is all that matters.
        largest = max([*rules.straddles, rules.button_straddle, *rules.posts])
        plain = dataclasses.replace(
            rules,
            players=max(rules.players, 3),
            stacks=1,
            dead_posts=(),
            straddle=largest * (largest > rules.big_blind),
            button_straddle=0,
            posts=(),
        )
        self.round = Round(plain, 0)
        self.peer.advance(hand.board)
        while rules.bomb_pot and not self.peer.state.street_index:
            self.peer.state.check_or_call()
            self.peer.advance(hand.board)

    def _rake(self, amount, state):
        rules = self.hand.rules
        share = Fraction(rules.rake).limit_denominator(1000) * (sum(state.statuses) > 1 or bool(self.peer.pots))
        rake = min(int(amount * share), rules.rake_cap or amount)
        return rake, amount - rake

    def follow(self):
        hand, move = self.hand, self.hand.actions[-1]
        self.round.record(move, self.peer.state)
        self.peer.follow(move)
        if hand.showdown_order and hand.street != "river":
            hand.run_out(self.peer.runs)
        self.peer.advance([card for event in hand.events() if event.kind == "board" for card in event.cards])

    def compare_result(self):
        hand = self.hand
        if hand.showdown_order:
            return super().compare_result()
        unraked = tuple(chips + hand.rake * (seat in hand.live) for seat, chips in enumerate(hand.payoffs))
        return self._expect("payoffs", unraked, self.peer.by_seat(self.peer.state.payoffs))


def _forced_bets(rules):
    """Written out afresh, to owe nothing to our own PHH."""
    players = rules.players
    antes = [rules.ante + chips for chips in rules.dead_posts or [0] * players]
    antes[1] += rules.big_blind_ante
    blinds = [*rules.blinds, *rules.straddles, *[0] * players][:players]
    posts = rules.posts or [0] * players
    if players == 2 and not rules.small_blind_first:
        posts = posts[::-1]
    blinds[-1] += rules.button_straddle
    blinds = [post if post > rules.big_blind else blind - post for blind, post in zip(blinds, posts, strict=True)]
    if rules.bomb_pot:
        return antes, [0] * players
    return (antes[::-1], blinds[::-1]) if players == 2 and rules.small_blind_first else (antes, blinds)
