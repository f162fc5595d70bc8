"""A replayed hand as text, in the file's own amounts and with no card that the file does not reveal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rich.cells import cell_len, set_cell_size

from omaha_env.cards import HIDDEN
from omaha_env.checks import printable
from omaha_env.game.display.wording import game_title, pot_title
from omaha_env.game.events import Event
from omaha_env.game.hand_value import evaluate
from omaha_env.game.moves import PREFLOP, STREETS
from omaha_env.histories.amounts import speller
from omaha_env.histories.errors import place
from omaha_env.histories.replay import Replay

_VERBS = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}


def describe(replay: Replay) -> str:
    """The seats, the betting street by street, the showdown and the result."""
    story = _Narrator(replay)
    ending = [f"No result: {replay.unfinished}."] if replay.unfinished else [*story.showdown(), *story.result()]
    return "\n".join([*story.heading(), *story.seats(), *story.betting(), *ending])


class _Narrator:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.hand, self.events = replay, replay._end, replay._end.events()
        self.names = [*map(printable, replay.names)]
        self.starting, self.boards, self._amount = self.hand.starting_stacks, self.hand.boards, speller(replay.unit)
        self.by_kind: dict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            if event.kind not in _VERBS:
                self.by_kind["show" if event.kind == "muck" else event.kind].append(event)
        self.order = [event.seat or 0 for event in self.by_kind["hole"]]

    def heading(self) -> Iterator[str]:
        replay, rules = self.replay, self.hand.rules
        yield printable(place(replay.file, replay.label))
        if isinstance(replay.fields.get("event"), str):
            yield printable(replay.fields["event"])
        yield game_title(rules, self._amount, f"big blind {self._amount(rules.big_blind)}" * rules.dead_small_blind)

    def seats(self) -> list[str]:
        stacks, button, rows = self.starting, self.order[-1], []
        after_posts = self.by_kind["hole"][0].stacks
        for seat in self.order:
            notes = "button" if seat == button else ""
            if posted := stacks[seat] - after_posts[seat]:
                notes += f"{', ' * bool(notes)}posts {self._amount(posted)}"
            rows.append((self.names[seat], " ".join(self.replay.known_holes[seat]), self._amount(stacks[seat]), notes))
        return _columns(rows, "<<><")

    def betting(self) -> Iterator[str]:
        known, face_up, last = self.replay.known_board, 0, STREETS.index(self.hand.street)
        if not self.hand.rules.courchevel:
            yield STREETS[PREFLOP].capitalize()
        for event in self.events:
            if verb := _VERBS.get(event.kind):
                line = f"  {self.names[event.seat or 0]} {verb}"
                if event.amount:
                    line = f"{line} {self._amount(event.amount)}{' and is all-in' if event.all_in else ''}"
                yield line
            elif event.kind == "board" and not event.run:
                if len(known) < (face_up := face_up + len(event.cards)):
                    return
                is_played = PREFLOP < STREETS.index(event.street) <= last
                pot = f"  (pot {self._amount(event.pot)})" * is_played
                yield f"{event.street.capitalize()}  {' '.join(known[:face_up])}{pot}"
        for number, board in enumerate(self.boards[1:], 2):
            yield f"Board {number}  {' '.join(board)}"

    def showdown(self) -> Iterator[str]:
        shows, boards = self.by_kind["show"], self.boards
        if shows:
            yield "Showdown"
        holes = [self.replay.known_holes[event.seat or 0] for event in shows]
        known = [hole for event, hole in zip(shows, holes, strict=True) if event.kind == "show" and HIDDEN not in hole]
        for event, hole in zip(shows, holes, strict=True):
            if event.kind == "muck":
                yield f"  {self._name(event)} mucks"
            elif HIDDEN not in hole and self.replay.known_board == boards[0]:
                for run, board in enumerate(boards):
                    value = evaluate(hole, board)
                    words = value.description_beside(evaluate(other, board) for other in known)
                    line = f"  {self._name(event)} shows {words} ({' '.join(value.high_cards)})"
                    if self.hand.rules.hi_lo:
                        line += f" and {value.low_description}"
                    yield line + self._on_board(run)

    def result(self) -> Iterator[str]:
        stacks, pots = self.events[-1].stacks, 1 + max(award.pot_index or 0 for award in self.by_kind["award"])
        payoffs = [end - start for start, end in zip(self.starting, stacks, strict=True)]
        yield "Result"
        for event in self.by_kind["return"]:
            yield f"  {self._name(event)} takes back {self._amount(event.amount)} uncalled"
        for event in self.by_kind["rake"]:
            yield f"  The rake is {self._amount(event.amount)}"
        for award in self.by_kind["award"]:
            title = f"{'the ' * (not award.pot_index)}{pot_title(award.pot_index or 0, pots).lower()}"
            source = f"for {award.half} in {title}" if award.half else f"from {title}"
            yield f"  {self._name(award)} wins {self._amount(award.amount)} {source}{self._on_board(award.run)}"
        yield "Final stacks" + (", as recorded" if self.replay.checked and not self.replay.notes else "")
        changes = [f"{'+' * (payoff > 0)}{self._amount(payoff)}" for payoff in payoffs]
        yield from _columns(
            [(self.names[seat], self._amount(stacks[seat]), changes[seat]) for seat in self.order], "<>>"
        )
        yield from map(printable, self.replay.notes)

    def _on_board(self, run: int) -> str:
        return f" on board {run + 1}" * (len(self.boards) > 1)

    def _name(self, event: Event) -> str:
        return self.names[event.seat or 0]


def _columns(rows: Sequence[tuple[str, ...]], alignments: str) -> list[str]:
    """The first column has the names, some of whose characters may be two cells wide."""
    names, *others = zip(*rows, strict=True)
    widths = [max(map(len, cells)) for cells in others]
    if "".join(names).isascii():
        layout = _row_format(alignments, max(map(len, names)), *widths)
        return [(layout % row).rstrip() for row in rows]
    widest, layout = max(map(cell_len, names)), _row_format(alignments, 0, *widths)
    return [(layout % (set_cell_size(name, widest), *rest)).rstrip() for name, *rest in rows]


@lru_cache(256)
def _row_format(alignments: str, *widths: int) -> str:
    return "".join(f"  %{'-' * (side == '<')}{width or ''}s" for side, width in zip(alignments, widths, strict=True))
