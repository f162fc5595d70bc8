"""A game between the user and bots: dealing, asking, and keeping score."""

import contextlib
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from rich.rule import Rule
from rich.text import Text

from omaha_agents.advice.answer import advice_for
from omaha_agents.agent import Agent
from omaha_agents.bots.copying import fresh
from omaha_agents.bots.program import closing
from omaha_agents.cli.advise import print_advice
from omaha_agents.cli.console import out
from omaha_agents.cli.streams import bots_on_stderr
from omaha_agents.cli.table import screen
from omaha_agents.cli.table.screen import YOU
from omaha_agents.play.loop import play_turns
from omaha_agents.play.seating import Seats
from omaha_agents.reports.figures import counted
from omaha_env import Hand, Rules, phh
from omaha_env.checks import printable, shown
from omaha_env.game.dealer import Dealer
from omaha_env.game.display.snapshot import snapshot_of
from omaha_env.game.moves import STREETS, board_sizes

_QUIT, _HELP, _HINT, _SCORE = ("q", "quit", "exit"), ("?", "h", "help"), ("hint", "advise"), ("s", "score")
_HINT_SAMPLES, _HINT_SECONDS = 20_000, 0.2
_GROWTH = 1.1  # of the count of hands between saves, so that a long scripted game takes linear time


def table_names(bots: Sequence[Agent]) -> list[str]:
    """By seat. Namesakes are numbered by their seats."""
    names = ["You", *(printable(" ".join(bot.name.split())) for bot in bots)]
    counts = Counter(names)
    return [f"{name}#{seat}" if seat != YOU and counts[name] > 1 else name for seat, name in enumerate(names)]


class HandSaver:
    """Rewrites `path` as hands finish. It is untouched until the first hand is over."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self.path, self._names = path, names
        self.saved = 0
        self._hands: list[Hand] = []

    def add(self, hand: Hand) -> None:
        self._hands.append(hand)

    def save(self, lazily: bool = False) -> None:
        count = len(self._hands)
        if count > self.saved * (_GROWTH if lazily else 1):
            phh.write(self.path, [(hand, self._names) for hand in self._hands])
            self.saved = count


class TerminalGame:
    """The user sits in seat 0 and has the first button. Every hand starts from the rules' stacks."""

    def __init__(
        self, rules: Rules, bots: Sequence[Agent], deals: np.random.Generator, record: HandSaver | None
    ) -> None:
        self.rules, self.names = rules, table_names(bots)
        self._seats, self._deals, self._record = Seats.of([[None, *bots]]), deals, record
        self._totals, self._played = [0] * rules.players, 0
        self._typed = sys.stdin is not None and sys.stdin.isatty()
        self._hands_unasked = 0
        # A bot that remembers must not be shown the user's cards.
        self._adviser = fresh(bots[0], 0, YOU)

    def run(self, hands: int | None) -> None:
        """Play until `hands` are over or the user leaves. However that happens, finished hands are saved."""
        with _interruptible_once(), self._seats, closing([self._adviser]):
            try:
                self._play_hand()
                while self._played != hands:
                    self._pause()
                    self._play_hand()
            except (EOFError, KeyboardInterrupt):
                out.print()
            finally:
                if self._record:
                    self._record.save()
            self._print_score()
            if self._record and self._record.saved:
                out.print(f"Saved {counted(self._record.saved)} in {self._record.path}.", soft_wrap=True)
            out.print("Thanks for playing.")

    def _play_hand(self) -> None:
        hand = Hand(self.rules, seed=int(self._deals.integers(2**63)), button=self._played % self.rules.players)
        self._hands_unasked += 1
        out.print()
        out.print(Rule(Text(f"Hand {self._played + 1:,}", "bold"), style="dim"), width=screen.width())
        out.print(screen.forced_line(hand, self.names))
        told, turns = self._tell(hand, 0), play_turns(Dealer.of(hand), self._seats)
        while not hand.is_over:
            with bots_on_stderr():
                turn = next(turns)
            if hand.actor == YOU:
                self._ask_user(hand)
                turn.orders[0] = hand.orders[-1]
            else:
                hand.play_orders(turn.orders.tolist())
            told = self._tell(hand, told)
        self._settle(hand)
        with bots_on_stderr():
            self._seats.show_ends([0], lambda _: hand)

    def _tell(self, hand: Hand, told: int) -> int:
        """Print the moves and streets that follow the first `told` events, and return how many there are."""
        events = hand.events(YOU)
        for event in events[told:]:
            if move := event.move:
                out.print(screen.move_line(self.names[move.seat], move))
            elif event.kind == "board" and (street := STREETS.index(event.street)):
                out.print(screen.street_line(event.street, hand.board[: board_sizes(self.rules.courchevel)[street]]))
        return len(events)

    def _settle(self, hand: Hand) -> None:
        self._totals = [total + payoff for total, payoff in zip(self._totals, hand.payoffs, strict=True)]
        self._played += 1
        if self._record:
            self._record.add(hand)
            self._record.save(lazily=not self._typed)
        if hand.showdown_order:
            out.print(screen.table_panel(snapshot_of(hand, YOU, self.names)))
        for line in screen.result_lines(hand, self.names):
            out.print(line)
        out.print(screen.score_line(hand.payoffs[YOU], self._totals[YOU], self._played))

    def _ask_user(self, hand: Hand) -> None:
        self._hands_unasked = 0
        out.print(screen.table_panel(snapshot_of(hand, YOU, self.names)))
        while True:
            out.print(screen.offer(hand))
            answer = self._read("Your move: ")
            if answer in _HINT:
                with bots_on_stderr():
                    advice = advice_for(self._adviser, hand, _HINT_SAMPLES, _HINT_SECONDS, seed=0, values=False)
                print_advice(advice)
            elif answer and not self._obey(answer):
                try:
                    return hand.apply(answer)
                except ValueError as error:
                    out.print(f"Try again: {error}.", style="red")

    def _pause(self) -> None:
        """Let a person read the result. A script is asked only after an orbit with no move, so that it can end."""
        if self._typed or self._hands_unasked > self.rules.players:
            while self._obey(self._read("Enter for the next hand, q to quit: ")):
                pass

    def _obey(self, answer: str) -> bool:
        """Carry out a command that is no move, if `answer` is one."""
        if answer in _HELP:
            out.print(screen.help_table())
        elif answer in _SCORE:
            self._print_score()
        return answer in _HELP + _SCORE

    def _read(self, prompt: str) -> str:
        """The next line of input. Quitting counts as the end of the input."""
        if sys.stdin is None:
            raise EOFError
        if self._typed:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (it gives `input` line editing and a history)
        answer = input(prompt).replace("\ufeff", "").strip().lower()
        if not self._typed:
            out.print(answer if answer.isprintable() else shown(answer), soft_wrap=True)
        if answer in _QUIT:
            raise EOFError
        return answer

    def _print_score(self) -> None:
        if self._played:
            out.print(screen.score_table(self.names, self._totals, self._played, self.rules.big_blind))
        else:
            out.print("No hand has been finished.")


@contextlib.contextmanager
def _interruptible_once() -> Iterator[None]:
    """Ctrl-C or a request to terminate raises KeyboardInterrupt. A second one must not cut the saving short."""
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def interrupt(*_: object) -> None:
        for number in signals:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    earlier = {number: signal.signal(number, interrupt) for number in signals}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
