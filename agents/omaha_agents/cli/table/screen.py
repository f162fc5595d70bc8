"""What the terminal table prints. It is a transcript, so it scrolls back and can be piped."""

from collections.abc import Iterator, Sequence

from rich.align import Align
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from omaha_agents.cli.cards import cards_text, has_colour, tall_cards
from omaha_agents.cli.console import new_table, out
from omaha_agents.reports.figures import counted
from omaha_env import Hand, Move
from omaha_env.game.display import wording
from omaha_env.game.display.snapshot import SeatSnapshot, TableSnapshot
from omaha_env.game.display.wording import raise_verb

YOU = 0
"""The user's seat."""

_FELT, _HIGH, _LOW = "color(231) on color(22)", "yellow", "cyan"
_STYLES = {"": "", "title": "bold", "high": _HIGH, "low": _LOW}
_WIDEST, _NAME_WIDTH = 78, 18
_OTHER_LINES = 14  # that should fit on the screen with the seats: the felt, the frame, the last moves and the prompt
_HELP = (
    ("f, fold", "give up the hand"),
    ("c, check, call", "stay in at the least price"),
    ("r 12, bet 12, 12", "bet or raise to any legal amount; 2.5bb counts big blinds"),
    ("pot, 1/2 pot, 75%", "bet or raise by a share of the pot"),
    ("min, max, all-in", "the least, the most, or your whole stack"),
    ("hint", "what your first opponent would do with your cards"),
    ("score", "the score so far"),
    ("q, quit", "leave the table"),
)


def width() -> int:
    return min(out.width, _WIDEST)


def table_panel(view: TableSnapshot) -> Panel:
    """The opponents clockwise from the user, then the felt with the board and the pots, then the user."""
    mine, *theirs = _seat_lines(view)
    rows: list[RenderableType] = [*theirs, _felt(view), mine]
    if has_colour() and out.height >= 2 * len(view.seats) + _OTHER_LINES:  # or cards in a column run together
        rows = [line for row in rows for line in ("", row)][1:]
    return Panel(Group(*rows), width=width(), border_style="green", title=view.street)


def forced_line(hand: Hand, names: Sequence[str]) -> Text:
    """A dead post is set apart, since it counts towards no call."""
    start = hand.rewound(0)  # a spot's line comes after them
    dead = {event.seat: f" ({event.amount:,} dead)" for event in start.events() if event.kind == "dead post"}
    posted = [f"{chips:,} from {names[seat]}{dead.get(seat, '')}" for seat, chips in enumerate(start.invested) if chips]
    return Text(f"{'Bomb pot' if hand.rules.bomb_pot else 'Forced bets'}: {', '.join(posted)}", "dim")


def move_line(name: str, move: Move) -> Text:
    verb, _, rest = str(move).partition(" ")
    style = "dim" if verb == "fold" else "bold" if verb in ("bet", "raise") else ""
    return Text(f"{_subject(name, move.seat, verb)} {rest}".rstrip(), style)


def street_line(street: str, board: Sequence[str]) -> Text:
    return Text.assemble((f"{street.capitalize()}: ", "bold green"), cards_text(board, 1))


def offer(hand: Hand) -> Text:
    """The legal moves, each after the key that makes it."""
    moves = [("f", "fold"), ("c", f"call {hand.to_call:,}")] if hand.to_call else [("c", "check")]
    if hand.raise_range:
        (least, most), verb = hand.raise_range, raise_verb(hand).replace("raise", "raise to")
        moves.append(("r", f"{verb} {least:,}") if least == most else ("r N", f"{verb} {least:,}-{most:,}"))
        if hand.rules.betting == "pot-limit" and least < most:
            moves.append(("p", "pot"))
    moves += [("?", "help"), ("q", "quit")]
    return Text("  ").join(Text.assemble((f"[{key}]", "bold cyan"), f" {meaning}") for key, meaning in moves)


def result_lines(hand: Hand, names: Sequence[str]) -> Iterator[Text]:
    lines = wording.result_lines(
        hand, lambda seat, verb: _subject(names[seat], seat, verb), "{:,}".format, kickers=True
    )
    for line in lines:
        yield Text.assemble(
            *(cards_text(text.split()) if role == "cards" else (text, _STYLES[role]) for text, role in line)
        )


def score_line(payoff: int, total: int, hands: int) -> Text:
    return Text.assemble("This hand: ", _signed(payoff), f". Your score after {counted(hands)}: ", _signed(total), ".")


def score_table(names: Sequence[str], totals: Sequence[int], hands: int, big_blind: int) -> Table:
    table = new_table("player", "chips", "big blinds", "bb/100", title=f"Score after {counted(hands)}")
    rows = sorted(zip(totals, names, strict=True), key=lambda entry: -entry[0])
    rake = -sum(totals)
    for total, name in [*rows, (rake, "(rake)")] if rake else rows:
        blinds = total / big_blind
        table.add_row(name, _signed(total), f"{blinds:+,.1f}", f"{100 * blinds / hands:+,.0f}")
    return table


def help_table() -> Table:
    table = new_table("type", "to", text_columns=2)
    for entry in _HELP:
        table.add_row(*entry)
    return table


def _subject(name: str, seat: int, verb: str) -> str:
    return f"{name} {verb}{'' if seat == YOU else 's'}"


def _signed(chips: int) -> Text:
    return Text(f"{chips:+,}" if chips else "0", "green" if chips > 0 else "red" if chips else "")


def _seat_lines(view: TableSnapshot) -> list[Text]:
    """A line for each seat with the columns aligned. Where that is too wide, the chips go on a second line."""
    room = width() - 4
    name_width = min(max(Text(player.name).cell_len for player in view.seats), _NAME_WIDTH)
    stack_width = max(len(f"{player.stack:,}") for player in view.seats)
    halves = []
    for seat, player in enumerate(view.seats):
        name = Text(player.name, "dim" if player.out else "bold")
        name.truncate(name_width, overflow="crop", pad=True)
        margin = int(name_width + 5 * len(player.cards) + 6 <= room)
        cards = cards_text(player.cards, margin)
        if player.out and not player.cards[0]:
            cards = Text(" " * cards.cell_len)
        pointer, button = "> " if seat == view.actor else "  ", " D " if seat == view.button else "   "
        stack = (f"  stack {player.stack:>{stack_width},}  ", "dim" if player.out else "")
        left = Text.assemble((pointer, "bold cyan"), name, (button, "bold yellow"), cards)
        halves.append((left, Text.assemble(stack, _status(player))))
    fits = all(left.cell_len + right.cell_len <= room for left, right in halves)
    return [Text("" if fits else "\n  ").join(pair) for pair in halves]


def _status(player: SeatSnapshot) -> Text:
    if player.won:
        return Text(f"wins {player.won:,}", f"bold {_HIGH}")
    if player.out:
        return Text("folded", "dim")
    notes = [f"bet {player.bet:,}"] if player.bet else ["check"] if player.move == "check" and not player.value else []
    return Text(", ".join(notes + ["all-in"] * player.all_in), _HIGH if player.bet else "")


def _felt(view: TableSnapshot) -> RenderableType:
    pots = [f"{title.lower()} {pot.amount:,}" for title, pot in view.pots.items()]
    lines = [Text.assemble((f"Pot {view.pot:,}", "bold"), f" ({', '.join(pots)})" if len(pots) > 1 else "")]
    if view.board:
        roomy = has_colour() and width() >= 6 * len(view.board) + 4 and out.height >= len(view.seats) + _OTHER_LINES
        lines = [*(tall_cards(view.board) if roomy else [cards_text(view.board, 1)]), *lines]
    return Padding(Group(*map(Align.center, lines)), (1, 0), style=_FELT)
