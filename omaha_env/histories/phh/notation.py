"""The entries of a hand's `actions`, such as `d dh p1 AsKsQdJd` and `p2 cbr 6`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

from omaha_env.cards import CARD_NAMES, HIDDEN, UNKNOWN, parse_cards
from omaha_env.checks import shown
from omaha_env.histories.amounts import Amount, amount
from omaha_env.histories.errors import HandError
from omaha_env.histories.record import DEAL_BOARD, DEAL_HOLE, MUCK, RAISE, SHOW, Action
from omaha_env.limits import MAX_SEATS

_PLAYER = re.compile(r"p([0-9]{1,3})")
_NUMBER = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+|(?=\.[0-9]))(\.[0-9]*)?(e[+-]?[0-9]{1,3})?")
_CARD = re.compile(r"[2-9TJQKA][cdhs]|\?\?")
_BEFORE_CARDS = {
    start.format(player + 1): (verb, player)
    for start, verb in (("d dh p{}", DEAL_HOLE), ("p{} sm", SHOW))
    for player in range(MAX_SEATS)
} | {"d db": (DEAL_BOARD, 0)}
_LONGEST_MOVE = len("p1 cbr 123.45")

Meaning: TypeAlias = tuple[str, int, tuple[str, ...], Amount]
"""An `Action`'s verb, player, cards and amount."""


def parse_actions(entries: Any, players: int) -> list[Action]:
    """All entries but those that hold only a comment."""
    if not isinstance(entries, list):
        raise ValueError(f"actions must be a list of texts, not {shown(entries)}")
    actions = []
    for number, text in enumerate(entries, 1):
        if not isinstance(text, str):
            raise HandError("an action must be text in quotes", (number, shown(text)))
        is_move = len(text) <= _LONGEST_MOVE and text[:1] != "d"
        if action := (_recent_action if is_move else _action)(number, text, players):
            actions.append(action)
    return actions


def _action(number: int, text: str, players: int) -> Action | None:
    read = _recent_meaning if len(text) <= _LONGEST_MOVE else _meaning
    try:
        meaning = _plain_cards(text, players) or read(text, players)
    except ValueError as error:
        raise HandError(str(error), (number, text)) from None
    return tuple.__new__(Action, ((number, text), *meaning, None)) if meaning else None


_recent_action = lru_cache(2**13)(_action)


def _plain_cards(text: str, players: int) -> Meaning | None:
    """Moves recur and are remembered. Cards seldom do, so their usual spelling has a short way."""
    start, _, spelt = text.rpartition(" ")
    verb, player = _BEFORE_CARDS.get(start, ("", players))
    cards = _CARD.findall(spelt)
    is_distinct = len(kinds := {*cards}) == len(cards) or kinds == {HIDDEN}
    if player < players and 0 < len(spelt) == 2 * len(cards) and is_distinct:
        return verb, player, tuple(cards), 0
    return None


def _meaning(text: str, players: int) -> Meaning | None:
    match text.partition("#")[0].lower().split():
        case []:
            return None
        case ["d", "dh", player, *cards] if cards:
            return DEAL_HOLE, _player(player, players), _cards(cards), 0
        case ["d", "db", *cards] if cards:
            return DEAL_BOARD, 0, _cards(cards), 0
        case [player, "f" | "cc" as verb]:
            return verb, _player(player, players), (), 0
        case [player, "cbr", number]:
            return RAISE, _player(player, players), (), _number(number)
        case [player, "sm"]:
            return MUCK, _player(player, players), (), 0
        case [player, "sm", "-"]:
            return SHOW, _player(player, players), (), 0
        case [player, "sm", *cards]:
            return SHOW, _player(player, players), _cards(cards), 0
        case [_, "sd" | "pb", *_]:
            raise ValueError("Omaha has no draws or bring-ins")
    raise ValueError("not an action; write d dh pN CARDS, d db CARDS, pN f, pN cc, pN cbr AMOUNT or pN sm [CARDS]")


_recent_meaning = lru_cache(2**12)(_meaning)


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
