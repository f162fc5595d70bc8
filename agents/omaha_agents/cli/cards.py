"""Cards in a terminal."""

from collections.abc import Iterable

from rich.text import Text

from omaha_agents.cli.console import out

_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
# Both colours are given, so that cards read alike on light and dark terminals.
_INKS = {"c": "color(28)", "d": "color(26)", "h": "color(160)", "s": "color(16)"}
_FACE, _BACK = "on color(231)", "color(174) on color(88)"


def has_colour() -> bool:
    return out.color_system is not None and not out.no_color


def card_text(card: str | None, margin: int = 0) -> Text:
    """A card, or for None its back. Where the terminal lacks Unicode the suits are letters."""
    plain = out.options.ascii_only
    if card is None:
        face, style = "##" if plain else "░░", _BACK
    else:
        face, style = card if plain else card[0] + _SIGNS[card[1]], f"bold {_INKS[card[1]]} {_FACE}"
    return Text.assemble((face.center(2 + 2 * margin * has_colour()), style))


def cards_text(cards: Iterable[str | None], margin: int = 0) -> Text:
    return Text(" ").join(card_text(card, margin) for card in cards)


def tall_cards(cards: Iterable[str]) -> list[Text]:
    """Three lines of large cards, for a terminal with colour."""
    faces = [(card_text(card).plain, f"bold {_INKS[card[1]]} {_FACE}") for card in cards]
    patterns = ("{0}    ", "  {1}  ", "    {0}")
    return [Text(" ").join(Text.assemble((line.format(*face), style)) for face, style in faces) for line in patterns]
