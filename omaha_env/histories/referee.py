"""Playing a record's actions on the engine, and refusing any that no table allows."""

from dataclasses import dataclass, field

from omaha_env.cards import HIDDEN
from omaha_env.engine import one_table
from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER
from omaha_env.engine.state import BOARD_CARDS, NOBODY
from omaha_env.game.deals import shared_cards
from omaha_env.game.hand import Hand
from omaha_env.game.moves import FLOP_CARDS
from omaha_env.histories.amounts import Amount, in_chips
from omaha_env.histories.errors import HandError
from omaha_env.histories.leeway import Leeway, leeway_of
from omaha_env.histories.record import CALL, DEAL_BOARD, DEAL_HOLE, FOLD, MUCK, RAISE, SHOW, Action, HandRecord
from omaha_env.kernels import hand_record, move_log


@dataclass
class Findings:
    unmatched: dict[int, int] = field(default_factory=dict)
    """By seat, the chips that a raise had beyond the call that it was played as."""
    notes: list[str] = field(default_factory=list)
    left_rules_at: int | None = None
    """As in `Replay`."""


def play_actions(record: HandRecord, hand: Hand) -> Findings:
    referee = _Referee(record, hand)
    for action in record.actions:
        try:
            referee.play(action)
        except ValueError as error:
            raise HandError(str(error), action.source) from None
    return referee.findings


def check_posts(record: HandRecord, start: Hand) -> None:
    for seat, (posted, due) in enumerate(zip(record.posted or (), start.invested, strict=True)):
        if posted != due * record.unit:
            raise ValueError(f"{record.player(seat)} posts {posted:,}, where {record.spelt(due)} is due")


def next_board_cards(dealt: int) -> str:
    """The name of the deal that follows `dealt` board cards."""
    return {3: "the turn", 4: "the river"}.get(dealt, "the flop")


class _Referee:
    def __init__(self, record: HandRecord, hand: Hand) -> None:
        self.record, self.hand = record, hand
        self.table, self.log = hand_record(hand), move_log(hand)
        self.hole_counts = dict.fromkeys(record.seats, 0)
        self.board_count = 0
        self.findings = Findings({}, [record.opening.note], 0) if record.opening else Findings()
        self.mucked: set[int] = set()
        self.has_begun = False
        self.may_check_idly = True
        self.checked_for_flop: set[int] = set()
        self.actor, self.face_up, self.to_call, self.least, self.most = one_table.turn(hand_record(hand))

    def play(self, action: Action) -> None:
        seat = self.record.seats[action.player]
        if action.verb == DEAL_HOLE:
            if self.has_begun:
                raise ValueError("hole cards are dealt before all else")
            self.hole_counts[seat] += len(action.cards)
            return
        if not self.has_begun:
            self._begin()
        if action.verb == DEAL_BOARD:
            self._deal_board(len(action.cards))
        elif action.verb in (SHOW, MUCK):
            self._show_or_muck(seat, action.verb == MUCK)
        elif self.record.rules.bomb_pot and self.board_count < FLOP_CARDS:
            self._wait_for_flop(seat, action)
        elif self.actor == NOBODY and action.verb == FOLD and self.record.payout and seat in self.hand.showdown_order:
            self._show_or_muck(seat, True)  # a site folds an absent player even with nothing to call
        elif self.actor == NOBODY:
            self._check_idly(seat, action)
        else:
            self._move(seat, action)

    def _begin(self) -> None:
        self.has_begun, size = True, self.hand.rules.hole_cards
        for seat, count in self.hole_counts.items():
            if count not in (0, size):
                player = self.record.player(seat)
                raise ValueError(f"{player} has {count} hole cards, not {size}; write {HIDDEN} for an unknown one")

    def _deal_board(self, count: int) -> None:
        hand = self.hand
        due = self.face_up - self.board_count
        if self.board_count >= BOARD_CARDS and hand.is_over:
            if not hand.showdown_order or shared_cards(hand) == BOARD_CARDS:
                raise ValueError("the board is complete, and only a hand that is all-in before the river is run again")
        elif count > due:
            if due:
                raise ValueError(f"{next_board_cards(self.board_count)} needs {due} of these {count} cards")
            raise ValueError(f"no board card is due: {self._whose_turn()}")
        self.board_count += count

    def _show_or_muck(self, seat: int, mucks: bool) -> None:
        hand, player = self.hand, self.record.player
        if self.actor != NOBODY:
            raise ValueError(f"the betting is not over: {self._whose_turn()}")
        if seat in self.mucked and not self.record.payout:
            raise ValueError(f"{player(seat)} has already mucked")
        self.may_check_idly = False
        if mucks and seat in hand.showdown_order and seat not in self.mucked:
            try:
                hand.muck(seat)
                self.mucked.add(seat)
            except ValueError:
                raise ValueError(f"{player(seat)} has the last claim to a pot, and cannot muck") from None

    def _wait_for_flop(self, seat: int, action: Action) -> None:
        if action.verb != CALL or seat in self.checked_for_flop:
            raise ValueError("a hand without blinds is a bomb pot, so before the flop each player may only check")
        self.checked_for_flop.add(seat)

    def _check_idly(self, seat: int, action: Action) -> None:
        """PokerKit may ask the last player with chips for a check that moves none. The engine gives no such turn."""
        hand = self.hand
        is_last_with_chips = seat in hand.showdown_order and seat not in hand.all_in
        if self.record.payout and is_last_with_chips and action.called == 0:
            return  # a site may ask again on every street
        moves = [move for move in hand.actions if move.street == hand.street]
        is_same_round = self.board_count == shared_cards(hand)
        has_acted = any(move.seat == seat for move in moves)
        is_idle = action.verb == CALL or (self.record.payout and action.verb == RAISE)  # a site gives the chips back
        if not (is_idle and self.may_check_idly and is_last_with_chips and is_same_round) or has_acted:
            raise ValueError(self._whose_turn())
        self.may_check_idly = False

    def _move(self, seat: int, action: Action) -> None:
        if self.board_count < self.face_up:
            raise ValueError(f"{next_board_cards(self.board_count)} must be dealt first")
        if seat != self.actor:
            raise ValueError(f"out of turn: {self._whose_turn()}")
        if action.verb == FOLD:
            order = FOLD_ORDER
        elif action.verb == CALL:
            order = CALL_ORDER
            if action.called is not None and action.called != self.to_call * self.record.unit:
                self._check_full_price(seat, action.called)
        else:
            order = in_chips(action.amount, self.record.unit)
            if not 0 < self.least <= order <= self.most or self.record.least_bet:
                order = self._unusual_raise(seat, order)
        move, (self.actor, self.face_up, self.to_call, self.least, self.most) = one_table.take_turn(self.table, order)
        self.log.append(move)

    def _check_full_price(self, seat: int, called: Amount) -> None:
        """After a short blind a site may ask for its full price, and give back what nobody matched."""
        hand, record = self.hand, self.record
        if called != min(self.table["price"].item() - hand.bets[seat], hand.stacks[seat]) * record.unit:
            raise ValueError(f"{record.player(seat)} has {record.spelt(self.to_call)} to call, not {called:,}")

    def _unusual_raise(self, seat: int, chips: int) -> int:
        """The order to play for it."""
        record = self.record
        leeway = leeway_of(self.hand, record.least_bet or record.rules.big_blind, is_site=bool(record.payout))
        if record.least_bet and chips < min(leeway.price + record.least_bet, leeway.cover, leeway.all_in):
            least = record.spelt(leeway.price + record.least_bet)
            raise ValueError(f"{record.player(seat)}'s bet or raise must come to {least} or more, by the min_bet")
        if 0 < self.least <= chips <= self.most:
            return chips
        if self._is_call(seat, chips, leeway):
            return CALL_ORDER
        if record.is_ours:
            is_allowed = record.allows_any_raise and leeway.price < chips <= leeway.all_in
        else:
            is_allowed = leeway.allows(chips) and (self.least > 0 or self.to_call >= leeway.step)
        if not is_allowed or leeway.cover <= leeway.price:
            raise ValueError(self._refusal(seat, chips))
        ours = f"allow {self._span()}" if self.least else "allow no raise"
        self._note(seat, f"{'raises to' if leeway.price else 'bets'} {record.spelt(chips)}", f"where our rules {ours}")
        if self.findings.left_rules_at is None:
            self.findings.left_rules_at = len(self.log) + bool(self.least)
        return chips

    def _is_call(self, seat: int, chips: int, leeway: Leeway) -> bool:
        """Sites write some calls as raises, and allow a raise that nobody has the chips to call, which comes back."""
        record, added = self.record, chips - self.hand.bets[seat]
        if record.payout and chips <= leeway.price:
            if added != self.to_call:
                self._check_full_price(seat, added * record.unit)
        else:
            least = 0 if record.payout else leeway.full
            if record.is_ours or not leeway.cover <= leeway.price < chips or not least <= chips <= leeway.most:
                return False
            self.findings.unmatched[seat] = added - self.to_call
            if chips >= leeway.full:
                return True
        self._note(seat, f"raises to {record.spelt(chips)}", "which is played as the call that it amounts to")
        return True

    def _note(self, seat: int, move: str, remark: str) -> None:
        when = "before the flop" if self.hand.street == "preflop" else f"on the {self.hand.street}"
        self.findings.notes.append(f"{self.record.player(seat)} {move} {when}, {remark}.")

    def _refusal(self, seat: int, chips: int) -> str:
        player, spelt = self.record.player(seat), self.record.spelt
        if self.least:
            return f"{player}'s bet or raise must come to {self._span()}, not {spelt(chips)}"
        return f"{player} may not raise now, only {f'call {spelt(self.to_call)}' if self.to_call else 'check'} or fold"

    def _span(self) -> str:
        return " to ".join(self.record.spelt(limit) for limit in sorted({self.least, self.most}))

    def _whose_turn(self) -> str:
        actor = self.hand.actor
        return "the betting is over" if actor is None else f"{self.record.player(actor)} is to act"
