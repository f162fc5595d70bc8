"""The things on the table, each as a transparent image: cards, chips, seats and the table itself."""

from functools import cache

from PIL import Image, ImageOps

from omaha_env.game.display.shapes import LEAST_SHRINK, Sprite, blank, box, chip, disc, label, pip, put, row
from omaha_env.game.display.snapshot import SeatSnapshot, TableSnapshot
from omaha_env.game.display.wording import capitalised
from omaha_env.game.hand_value import evaluate
from omaha_env.game.moves import Pot

ROOM, PLATE, EDGE = "#12161d", "#1c232e", "#3a4556"
FELT_LIGHT, FELT_DARK, FELT_SHADE, FELT_LINE = "#1f7d58", "#12513a", "#0d3b2b", "#2a8562"
WHITE, GREY, FAINT, PAPER = "#f3f5f7", "#b4bfcc", "#6f7b8b", "#fcfbf7"
GOLD, SKY, CORAL = "#f6c453", "#7fd3f7", "#ff8f70"
SUIT_COLOURS = {"c": "#16803d", "d": "#1d62d1", "h": "#d2272d", "s": "#1a1d24"}

PLATE_WIDTH = 216
_HOLE_WIDTHS = {4: 48, 5: 42, 6: 38}
_HOLE_HEIGHT = 62
_MARK_HEIGHT = 7
_LINE = 19


def chips_text(chips: int) -> str:
    """In full below a hundred million, and from there to four figures."""
    if chips < 10**8:
        return f"{chips:,}"
    size, letter = next(unit for unit in ((10**12, "T"), (10**9, "B"), (10**6, "M")) if chips >= unit[0] * 0.99995)
    return f"{chips / size:.4g}{letter}"


@cache
def table_top(frame: tuple[int, int], middle: tuple[int, int], width: int, height: int) -> Sprite:
    """The empty table, in a whole frame."""

    def oval(inset: int, colour: str, border: int = 0) -> Sprite:
        return box(width - 2 * inset, height - 2 * inset, height // 2 - inset, colour, border)

    outline = oval(24, FELT_DARK)
    glow = Image.radial_gradient("L").resize(outline.size, Image.Resampling.BILINEAR)
    felt = ImageOps.colorize(glow, FELT_LIGHT, FELT_DARK, whitepoint=200).convert("RGBA")
    felt.putalpha(outline.getchannel("A"))
    canvas = Image.new("RGBA", frame, ROOM)
    for layer in (oval(0, "#3b2a20"), oval(0, "#54402f", 2), oval(20, "#0a2a1f"), felt):
        put(canvas, layer, *middle)
    return canvas


@cache
def card(name: str | None, width: int, height: int, dim: bool = False) -> Sprite:
    """A card's face, or for None its back."""
    radius, centre = width // 8, width / 2
    canvas = box(width, height, radius, PAPER).copy()
    if name is None:
        put(canvas, box(width - 4, height - 4, radius - 1, "#9c2f3b"), centre, height / 2)
        put(canvas, box(width - 12, height - 12, 2, "#c4616b", 1), centre, height / 2)
        put(canvas, pip("d", 18, "#c4616b"), centre, height / 2)
    else:
        colour = SUIT_COLOURS[name[1]]
        rank = label(name[0].replace("T", "10"), round(height * 0.45), colour, width - 4, bold=True)
        put(canvas, rank, centre, height * 0.29)
        put(canvas, pip(name[1], round(height * 0.36), colour), centre, height * 0.72)
    return Image.blend(canvas, box(width, height, radius, ROOM), 0.38) if dim else canvas


def board(view: TableSnapshot, width: int = 68, height: int = 96) -> Sprite:
    """The five places of the board. The first four boards of a hand that was run more than once share that room."""
    if not view.further_boards:
        return _board(view, 0, width, height, 8)
    boards = [_board(view, run, 35, 45, 3) for run in range(min(1 + len(view.further_boards), 4))]
    rows = [row(boards[:2], 16), row(boards[2:], 16)] if len(boards) > 2 else boards
    canvas = blank(rows[0].width, 2 * rows[0].height)
    for place, each in enumerate(rows):
        put(canvas, each, canvas.width / 2, (place + 0.5) * each.height)
    return canvas


def _board(view: TableSnapshot, run: int, width: int, height: int, gap: int) -> Sprite:
    """After a showdown, the cards that won the main pot are marked."""
    boards, pots = (view.board, *view.further_boards), [*view.pots.values()] or [Pot(0, (), {}, {})]
    main = pots[run * len(pots) // len(boards)]
    shown = {seat: view.seats[seat].cards for seat in (*main.high, *main.low) if view.seats[seat].value}
    values = {seat: evaluate([*filter(None, cards)], boards[run]) for seat, cards in shown.items()}
    high = {name for seat in main.high.keys() & values for name in values[seat].high_cards}
    low = {name for seat in main.low.keys() & values for name in values[seat].low_cards}
    places = [_marked(name, width, height, high, low) for name in boards[run]]
    return row(places + [box(width, height, width // 8, FELT_LINE, 2)] * (5 - len(places)), gap)


def seat(view: TableSnapshot, number: int) -> Sprite:
    """A player's cards, above a plate with the name, the stack, and the last move or the hand shown."""
    player = view.seats[number]
    if view.further_boards:
        player = player._replace(value=None)  # it has one on each board
    if not player.cards:
        return _empty_seat()
    plate = _plate(view, player, acting=number == view.actor)
    high = set(player.value.high_hole if player.value else ())
    low = set(player.value.low_hole if player.value and view.rules.hi_lo else ())
    width = _HOLE_WIDTHS[len(player.cards)]
    idle = set(player.cards) - high - low if player.out or player.value else set()
    cards = row((_marked(name, width, _HOLE_HEIGHT, high, low, name in idle) for name in player.cards), 3)
    canvas = blank(max(cards.width, plate.width), cards.height + plate.height - _MARK_HEIGHT + 3)
    if not player.out or player.cards[0]:
        put(canvas, cards, canvas.width / 2, cards.height / 2)
    put(canvas, plate, canvas.width / 2, canvas.height - plate.height / 2)
    return canvas


def stake(player: SeatSnapshot) -> Sprite | None:
    """The chips in front of a player: a bet, or the winnings."""
    if player.won:
        return _pill(GOLD, label(f"wins {chips_text(player.won)}", 16, ROOM, 116, bold=True))
    if player.bet:
        return _pill(FELT_SHADE, chip(20, "#d2372f"), label(chips_text(player.bet), 17, WHITE, 90, bold=True))
    return None


def pot(chips: int) -> Sprite:
    return _pill(FELT_SHADE, label("Pot", 18, GREY), label(chips_text(chips), 22, WHITE, bold=True), height=38)


def pot_list(view: TableSnapshot, room: int = 440) -> Sprite:
    """A line for each pot with its amount, and in the end who took each half."""
    size, spacing = (16, 23) if len(view.pots) < 6 else (13, 17)
    titles = [label(title, size, GREY) for title in view.pots]
    amounts = [label(chips_text(paid.amount), size, WHITE, bold=True) for paid in view.pots.values()]
    left = 14 + max(title.width for title in titles) + 10 + max(amount.width for amount in amounts)
    takers = [_takers(view, paid, size, room - left - 28) for paid in view.pots.values() if paid.high]
    width = left + max((line.width + 14 for line in takers), default=0) + 14
    canvas = box(width, spacing * len(titles) + 10, 12, FELT_SHADE).copy()
    for index, (title, amount) in enumerate(zip(titles, amounts, strict=True)):
        y = 5 + spacing * (index + 0.5)
        put(canvas, title, 14 + title.width / 2, y)
        put(canvas, amount, left - amount.width / 2, y)
        if takers:
            put(canvas, takers[index], left + 14 + takers[index].width / 2, y)
    return canvas


@cache
def button() -> Sprite:
    canvas = disc(28, PAPER).copy()
    put(canvas, label("D", 17, ROOM, bold=True), 14.5, 14.5)
    return canvas


def _takers(view: TableSnapshot, paid: Pot, size: int, room: int) -> Sprite:
    halves = (("high:", paid.high, GOLD), ("low:", paid.low, SKY)) if paid.low else (("to", paid.high, GOLD),)
    share, parts = room // len(halves) - size // 2, []
    for half, winners, colour in halves:
        text = f"{half} {', '.join(view.seats[seat].name for seat in winners)}"
        if len(winners) > 1 and label(text, size, colour).width > share / LEAST_SHRINK:
            text = f"{half} {len(winners)} players"
        parts.append(label(text, size, colour, share))
    return row(parts, size)


def _marked(name: str | None, width: int, height: int, high: set[str], low: set[str], dim: bool = False) -> Sprite:
    """A card with a bar above it for each half that it plays in."""
    colours = [colour for colour, cards in ((GOLD, high), (SKY, low)) if name in cards]
    canvas = blank(width, height + 2 * _MARK_HEIGHT)
    put(canvas, card(name, width, height, dim), width / 2, canvas.height / 2)
    if colours:
        put(canvas, row((box((width - 8) // len(colours), 4, 2, colour) for colour in colours), 2), width / 2, 2)
    return canvas


def _plate(view: TableSnapshot, player: SeatSnapshot, acting: bool) -> Sprite:
    lines, margin = _status(view, player, acting), 12
    height, room = 35 + _LINE * len(lines), PLATE_WIDTH - 2 * margin
    canvas = box(PLATE_WIDTH, height, 10, PLATE).copy()
    edge, thickness = (WHITE, 2) if acting else (GOLD, 2) if player.won else (EDGE, 1)
    canvas.alpha_composite(box(PLATE_WIDTH, height, 10, edge, thickness))
    colour = FAINT if player.out else WHITE
    stack = label(chips_text(player.stack), 17, colour, bold=True)
    name = label(player.name, 17, colour, room - stack.width - 8)
    put(canvas, name, margin + name.width / 2, 18)
    put(canvas, stack, PLATE_WIDTH - margin - stack.width / 2, 18)
    for index, (text, colour) in enumerate(lines):
        line = label(capitalised(text), 14, colour, room)
        put(canvas, line, margin + line.width / 2, 39 + _LINE * index)
    return canvas


def _status(view: TableSnapshot, player: SeatSnapshot, acting: bool) -> list[tuple[str, str]]:
    """The lines under a player's name, with their colours."""
    if value := player.value:
        low = (value.low_description.removeprefix("a "), SKY if player.won_low else GREY)
        high = value.description_beside(each.value for each in view.seats if each.value)
        if high != value.description:  # the kickers need the room
            high = high.removeprefix("two pair, ").replace(" of a kind,", "")
        return [(high.removeprefix("a "), GOLD if player.won_high else GREY), *[low] * view.rules.hi_lo]
    if acting:
        return [("to act", WHITE)]
    move = f"{player.move} {chips_text(player.amount)}" if player.amount else player.move
    if player.all_in:
        return [(f"{move}, all-in" if move else "all-in", CORAL)]
    return [(move, FAINT if player.out else CORAL if player.move in ("bet", "raise to") else GREY)]


def _pill(colour: str, *contents: Sprite, height: int = 28) -> Sprite:
    inside = row(contents, 6)
    canvas = box(inside.width + height * 2 // 3, height, height // 2, colour).copy()
    put(canvas, inside, canvas.width / 2, height / 2)
    return canvas


@cache
def _empty_seat() -> Sprite:
    canvas = box(120, 40, 20, PLATE).copy()
    put(canvas, label("Empty seat", 15, FAINT), 60, 20)
    return canvas
