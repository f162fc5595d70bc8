"""Antialiased shapes and lettering, as transparent images. They are cached, so never draw on one."""

import math
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias

from PIL import Image, ImageDraw, ImageFont

Sprite: TypeAlias = Image.Image

_FINE = 4  # Pillow draws hard edges, so all is drawn this much larger and then reduced
_LINE_HEIGHT = 1.25
LEAST_SHRINK = 0.8
_MOST_LETTERS = 200


def blank(width: int, height: int) -> Sprite:
    return Image.new("RGBA", (width, height))


def put(canvas: Sprite, sprite: Sprite, x: float, y: float) -> None:
    """Draw `sprite` with its centre at a point."""
    canvas.alpha_composite(sprite, corner(sprite, x, y))


def corner(sprite: Sprite, x: float, y: float) -> tuple[int, int]:
    return math.floor(x - sprite.width / 2), math.floor(y - sprite.height / 2)


def row(sprites: Iterable[Sprite], gap: int) -> Sprite:
    sprites = list(sprites)
    canvas = blank(sum(sprite.width + gap for sprite in sprites) - gap, max(sprite.height for sprite in sprites))
    left = 0
    for sprite in sprites:
        put(canvas, sprite, left + sprite.width / 2, canvas.height / 2)
        left += sprite.width + gap
    return canvas


@lru_cache(maxsize=256)
def box(width: int, height: int, radius: int, colour: str, border: int = 0) -> Sprite:
    """A rounded rectangle, or with `border` only its outline."""
    mask = Image.new("L", (width * _FINE, height * _FINE))
    ImageDraw.Draw(mask).rounded_rectangle(
        (0, 0, mask.width - 1, mask.height - 1), radius * _FINE, 0 if border else 255, 255, border * _FINE
    )
    return _inked(mask, colour)


def disc(size: int, colour: str, border: int = 0) -> Sprite:
    return box(size, size, size // 2, colour, border)


@cache
def chip(size: int, colour: str) -> Sprite:
    stripes = Image.new("L", (size * _FINE,) * 2)
    for angle in range(0, 360, 60):
        ImageDraw.Draw(stripes).arc(
            (0, 0, stripes.width - 1, stripes.height - 1), angle, angle + 24, 255, size * 3 // 4
        )
    canvas = disc(size, colour).copy()
    canvas.alpha_composite(_inked(stripes, "white"))
    put(canvas, disc(size // 2, "white", 1), size / 2, size / 2)
    return canvas


@cache
def pip(suit: str, size: int, colour: str) -> Sprite:
    """The sign of the suit "c", "d", "h" or "s"."""
    mask = Image.new("L", (size * _FINE,) * 2)
    pen, unit = ImageDraw.Draw(mask), mask.width - 1
    for outline in _pip_outlines(suit):
        pen.polygon([((x + 0.5) * unit, y * unit) for x, y in outline], 255)
    return _inked(mask, colour)


@lru_cache(maxsize=1024)
def label(text: str, size: int, colour: str, room: int = 10_000, bold: bool = False) -> Sprite:
    """One line of text. To fit into `room` pixels it shrinks a little, and then loses its end."""
    text, points = _printable(text[:_MOST_LETTERS]), size * _FINE
    margin = _FINE if bold else _FINE // 2
    space = room * _FINE - 2 * margin
    while _font(points).getlength(text) > space and points > LEAST_SHRINK * size * _FINE:
        points -= _FINE // 2
    font = _font(points)
    while font.getlength(text) > space and len(text) > 1:
        text = text[:-2].rstrip() + "…"
    width = math.ceil((font.getlength(text) + 2 * margin) / _FINE)
    mask = Image.new("L", (width * _FINE, round(size * _LINE_HEIGHT) * _FINE))
    baseline = mask.height / 2 + 0.35 * points
    weight = points * (0.028 if bold else 0.008)  # the font has one weight, so it is thickened
    ImageDraw.Draw(mask).text((margin, baseline), text, 255, font, "ls", stroke_width=weight)
    return _inked(mask, colour)


def _inked(mask: Image.Image, colour: str) -> Sprite:
    alpha = mask.reduce(_FINE)
    sprite = Image.new("RGBA", alpha.size, colour)
    sprite.putalpha(alpha)
    return sprite


@cache
def _font(points: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(points)


def _printable(text: str) -> str:
    """Pillow's own font has little beyond ASCII, so accents are dropped and other letters become question marks."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    return "".join(letter if " " <= letter <= "~" else "?" for letter in letters if not unicodedata.combining(letter))


def _pip_outlines(suit: str) -> list[list[tuple[float, float]]]:
    """Polygons in a unit square, with x from its middle and y from its top."""
    turn = [(math.sin(step * math.tau / 72), math.cos(step * math.tau / 72)) for step in range(72)]
    if suit == "d":
        return [[(math.copysign(abs(x) ** 2.3, x) * 0.42, 0.5 + math.copysign(abs(y) ** 2.3, y) / 2) for x, y in turn]]
    lobe = [(0.245 - 0.245 * math.cos(angle), 0.28 - 0.25 * math.sin(angle)) for angle in _steps(0.2, 3.75)]
    half = [*lobe, (0.3, 0.62), (0.12, 0.83), (0.0, 0.99)]
    heart = [*half, *((-x, y) for x, y in reversed(half))]
    if suit == "h":
        return [heart]
    stem = [(0.03, 0.5), (0.05, 0.78), (0.1, 0.91), (0.19, 1.0)]
    stem += [(-x, y) for x, y in reversed(stem)]
    if suit == "s":
        return [[(0.94 * x, 0.84 * (1 - y)) for x, y in heart], stem]
    leaves = ((0.0, 0.235, 0.235), (-0.265, 0.59, 0.235), (0.265, 0.59, 0.235), (0.0, 0.52, 0.12))
    return [*([(left + radius * x, top + radius * y) for x, y in turn] for left, top, radius in leaves), stem]


def _steps(start: float, stop: float, count: int = 24) -> list[float]:
    return [start + (stop - start) * step / count for step in range(count + 1)]
