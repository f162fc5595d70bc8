"""The entries of a hand's `actions`, such as `d dh p1 AsKsQdJd` and `p2 cbr 6`."""

import re
from decimal import Decimal
from typing import Any

from omaha_env.checks import shown
from omaha_env.game.cards import CARD_NAMES, HIDDEN, UNKNOWN, parse_cards
from omaha_env.history.amounts import Amount, amount
from omaha_env.history.errors import HandError
from omaha_env.history.record import DEAL_BOARD, DEAL_HOLE, MUCK, RAISE, SHOW, Action

_PLAYER = re.compile(r"p([0-9]{1,3})")
_NUMBER = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+|(?=\.[0-9]))(\.[0-9]*)?(e[+-]?[0-9]{1,3})?")


def parse_actions(entries: Any, players: int) -> list[Action]:
    """All entries but those that hold only a comment."""
    if not isinstance(entries, list):
        raise ValueError(f"actions must be a list of texts, not {shown(entries)}")
    actions = []
    for source in enumerate(entries, 1):
        number, text = source
        if not isinstance(text, str):
            raise HandError("an action must be text in quotes", (number, shown(text)))
        try:
            if words := text.partition("#")[0].lower().split():
                actions.append(_action(source, words, players))
        except ValueError as error:
            raise HandError(str(error), source) from None
    return actions


def _action(source: tuple[int, str], words: list[str], players: int) -> Action:
    match words:
        case ["d", "dh", player, *cards] if cards:
            return Action(source, DEAL_HOLE, _player(player, players), _cards(cards))
        case ["d", "db", *cards] if cards:
            return Action(source, DEAL_BOARD, cards=_cards(cards))
        case [player, "f" | "cc" as verb]:
            return Action(source, verb, _player(player, players))
        case [player, "cbr", number]:
            return Action(source, RAISE, _player(player, players), amount=_number(number))
        case [player, "sm"]:
            return Action(source, MUCK, _player(player, players))
        case [player, "sm", "-"]:
            return Action(source, SHOW, _player(player, players))
        case [player, "sm", *cards]:
            return Action(source, SHOW, _player(player, players), _cards(cards))
        case [_, "sd" | "pb", *_]:
            raise ValueError("Omaha has no draws or bring-ins")
    raise ValueError("not an action; write d dh pN CARDS, d db CARDS, pN f, pN cc, pN cbr AMOUNT or pN sm [CARDS]")


def _player(word: str, players: int) -> int:
    match = _PLAYER.fullmatch(word)
    if not match or not 1 <= int(match[1]) <= players:
        raise ValueError(f"{shown(word)} is not a player; this hand has p1 to p{players}")
    return int(match[1]) - 1


def _cards(words: list[str]) -> tuple[str, ...]:
    cards = parse_cards(words, allow_unknown=True)
    if not cards:
        raise ValueError("the cards are missing")
    return tuple(HIDDEN if card == UNKNOWN else CARD_NAMES[card] for card in cards)


def _number(word: str) -> Amount:
    if not _NUMBER.fullmatch(word):
        raise ValueError(f"{shown(word)} is not an amount; write it like 1250 or 12.50")
    return amount("the amount", Decimal(word.replace(",", "")))
