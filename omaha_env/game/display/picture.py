"""A hand as a picture: where each piece goes."""

import base64
import io
from collections.abc import Iterator, Sequence
from typing import Any

from PIL import Image

from omaha_env.game.display import pieces
from omaha_env.game.display.shapes import Sprite, label, put
from omaha_env.game.display.snapshot import TableSnapshot, snapshot_of
from omaha_env.game.display.text import describe_table
from omaha_env.game.display.wording import capitalised, game_title
from omaha_env.game.state import HandState

WIDTH, HEIGHT = 1280, 768

Placement = tuple[Sprite, float, float]
"""A piece and its centre."""

_X, _Y = WIDTH // 2, 400
_TABLE = (1090, 570)
_SIDE, _END = 505, 287  # from the middle to the seats at the sides, and to those above and below
_MARGIN = 20
# The seats on the left half from the bottom up, as offsets from the middle. The right half mirrors them.
_LOW_CORNER, _HIGH_CORNER, _HIGH_PAIR = (-275, _END), (-275, -_END), (-190, -_END)
_LOW_SIDE, _MID_SIDE, _HIGH_SIDE = (-_SIDE, 108), (-_SIDE, 0), (-_SIDE, -108)
_LEFT_SEATS = {
    2: (),
    3: (_HIGH_SIDE,),
    4: (_MID_SIDE,),
    5: (_MID_SIDE, _HIGH_PAIR),
    6: (_LOW_SIDE, _HIGH_SIDE),
    7: (_LOW_SIDE, _HIGH_SIDE, _HIGH_PAIR),
    8: (_LOW_CORNER, _MID_SIDE, _HIGH_CORNER),
    9: (_LOW_CORNER, _LOW_SIDE, _HIGH_SIDE, _HIGH_PAIR),
    10: (_LOW_CORNER, _LOW_SIDE, _HIGH_SIDE, _HIGH_CORNER),
}


def draw_table(hand: HandState, viewer: int | None = None, names: Sequence[str] | None = None) -> Image.Image:
    """An RGB picture of 1280 by 768, with all cards up or as the seat `viewer` sees it from the bottom place."""
    canvas = pieces.table_top((WIDTH, HEIGHT), (_X, _Y), *_TABLE).copy()
    for placement in arrange(snapshot_of(hand, viewer, names)):
        put(canvas, *placement)
    return canvas.convert("RGB")


def notebook_display(hand: HandState) -> dict[str, Any]:
    """The hand in each form that a notebook may show, by MIME type."""
    png = io.BytesIO()
    draw_table(hand).save(png, "PNG")
    return {"text/plain": describe_table(hand), "image/png": base64.b64encode(png.getvalue()).decode()}


def arrange(view: TableSnapshot) -> Iterator[Placement]:
    """Every piece of the picture. None overlaps another."""
    title = label(game_title(view.rules), 17, pieces.GREY, WIDTH - 200)
    street = label(capitalised(view.street), 17, pieces.WHITE, bold=True)
    yield title, _MARGIN + title.width / 2, _MARGIN
    yield street, WIDTH - _MARGIN - street.width / 2, _MARGIN
    yield from _middle(view)
    players = len(view.seats)
    left = _LEFT_SEATS[players]
    clockwise = [(0, _END), *left, *([] if players % 2 else [(0, -_END)]), *((-x, y) for x, y in reversed(left))]
    for place, (x, y) in enumerate(clockwise):
        yield from _seat(view, (place + (view.viewer or 0)) % players, x, y)


def _middle(view: TableSnapshot) -> Iterator[Placement]:
    itemised = len(view.pots) > 1 or any(pot.low for pot in view.pots.values())
    pots = pieces.pot_list(view) if itemised else None
    y = _Y + 14 - min(pots.height // 2, 70) if pots else _Y + 14
    yield pieces.pot(view.pot), _X, y - 80
    yield pieces.board(view), _X, y
    if pots:
        yield pots, _X, y + 60 + pots.height / 2


def _seat(view: TableSnapshot, seat: int, x: int, y: int) -> Iterator[Placement]:
    """The seat, with its chips and the button on the felt in front of it."""
    yield pieces.seat(view, seat), _X + x, _Y + y
    stake = pieces.stake(view.seats[seat])
    button_at: tuple[float, float]
    if abs(x) == _SIDE:
        inwards = 1 if x < 0 else -1
        edge = _X + x + inwards * 132
        stake_at = (edge + inwards * (stake.width if stake else 0) / 2, _Y + y * 0.85)
        button_at = (edge + inwards * 14, stake_at[1] + (36 if y <= 0 else -36))
    else:
        stake_at = (_X + x * 0.9, _Y + y + (-94 if y > 0 else 94))
        button_at = (stake_at[0] + (-88 if x < 0 else 88), stake_at[1])
    if stake:
        yield stake, stake_at[0], stake_at[1]
    if seat == view.button:
        yield pieces.button(), button_at[0], button_at[1]
