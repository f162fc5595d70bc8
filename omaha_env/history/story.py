"""A replayed hand as text, in the file's own amounts and with no card that the file does not reveal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from omaha_env.checks import printable
from omaha_env.game.cards import HIDDEN
from omaha_env.game.events import FORCED_BETS, Event
from omaha_env.game.hand_value import evaluate
from omaha_env.game.moves import PREFLOP, STREETS, Move
from omaha_env.game.wording import game_title, halves_shown, pot_title
from omaha_env.history.amounts import spelt
from omaha_env.history.errors import place
from omaha_env.history.replay import Replay

_VERBS = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}


def describe(replay: Replay) -> str:
    """The seats, the betting street by street, the showdown and the result."""
    story = _Story(replay)
    ending = [f"No result: {replay.unfinished}."] if replay.unfinished else [*story.showdown(), *story.result()]
    return "\n".join([*story.heading(), *story.seats(), *story.betting(), *ending])


class _Story:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.hand, self.events = replay, replay._end, replay._end.events()
        self.names, self.order = [printable(name) for name in replay.names], self.hand._seated()

    def heading(self) -> Iterator[str]:
        replay, rules = self.replay, self.hand.rules
        yield printable(place(replay.file, replay.label))
        if isinstance(replay.fields.get("event"), str):
            yield printable(replay.fields["event"])
        yield game_title(rules, self._amount, f"big blind {self._amount(rules.big_blind)}" * rules.dead_small_blind)

    def seats(self) -> Iterator[str]:
        stacks, rows = self.hand.starting_stacks, []
        for seat in self.order:
            posted = sum(event.amount for event in self._events(*FORCED_BETS) if event.seat == seat)
            notes = ["button"] * (seat == self.hand.button) + [f"posts {self._amount(posted)}"] * (posted > 0)
            hole = " ".join(self.replay.known_holes[seat])
            rows.append((self.names[seat], hole, self._amount(stacks[seat]), ", ".join(notes)))
        return _columns(rows, "<<><")

    def betting(self) -> Iterator[str]:
        known, face_up = self.replay.known_board, 0
        if not self.hand.rules.courchevel:
            yield STREETS[PREFLOP].capitalize()
        for event in self.events:
            if move := event.move:
                yield f"  {self._move(move)}"
            elif event.kind == "board" and not event.run:
                if len(known) < (face_up := face_up + len(event.cards)):
                    return
                is_played = PREFLOP < STREETS.index(event.street) <= STREETS.index(self.hand.street)
                pot = f"  (pot {self._amount(event.pot)})" * is_played
                yield f"{event.street.capitalize()}  {' '.join(known[:face_up])}{pot}"
        for number, board in enumerate(self.hand.boards[1:], 2):
            yield f"Board {number}  {' '.join(board)}"

    def showdown(self) -> Iterator[str]:
        shows, boards = self._events("show", "muck"), self.hand.boards
        if shows:
            yield "Showdown"
        for event in shows:
            hole = self.replay.known_holes[event.seat or 0]
            if event.kind == "muck":
                yield f"  {self._name(event)} mucks"
            elif HIDDEN not in hole and self.replay.known_board == boards[0]:
                for run, board in enumerate(boards):
                    value = evaluate(hole, board)
                    high, *low = (words for words, _ in halves_shown(value, self.hand.rules.hi_lo))
                    line = " and ".join([f"  {self._name(event)} shows {high} ({' '.join(value.high_cards)})", *low])
                    yield line + self._on_board(run)

    def result(self) -> Iterator[str]:
        payoffs, stacks, pots = self.hand.payoffs, self.hand.stacks, len(self.hand.pots)
        yield "Result"
        for event in self._events("return"):
            yield f"  {self._name(event)} takes back {self._amount(event.amount)} uncalled"
        for event in self._events("rake"):
            yield f"  The rake is {self._amount(event.amount)}"
        for award in self._events("award"):
            title = f"{'the ' * (not award.pot_index)}{pot_title(award.pot_index or 0, pots).lower()}"
            source = f"for {award.half} in {title}" if award.half else f"from {title}"
            yield f"  {self._name(award)} wins {self._amount(award.amount)} {source}{self._on_board(award.run)}"
        yield "Final stacks" + (", as recorded" if self.replay.checked and not self.replay.notes else "")
        changes = [f"{'+' * (payoff > 0)}{self._amount(payoff)}" for payoff in payoffs]
        yield from _columns(
            [(self.names[seat], self._amount(stacks[seat]), changes[seat]) for seat in self.order], "<>>"
        )
        yield from map(printable, self.replay.notes)

    def _events(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def _on_board(self, run: int) -> str:
        return f" on board {run + 1}" * (len(self.hand.boards) > 1)

    def _name(self, event: Event) -> str:
        return self.names[event.seat or 0]

    def _move(self, move: Move) -> str:
        amount = f" {self._amount(move.amount)}" if move.amount else ""
        return f"{self.names[move.seat]} {_VERBS[move.kind]}{amount}{' and is all-in' if move.all_in else ''}"

    def _amount(self, chips: int) -> str:
        return spelt(chips, self.replay.unit)


def _columns(rows: Sequence[tuple[str, ...]], alignments: str) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            f"{cell:{alignment}{width + len(cell) - cell_len(cell)}}"
            for cell, alignment, width in zip(row, alignments, widths, strict=True)
        )
        yield f"  {'  '.join(cells)}".rstrip()
