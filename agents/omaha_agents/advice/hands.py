"""Setting up the decision that a user asks about."""

import dataclasses
import os
from collections.abc import Sequence

from omaha_env import Hand, Rules, phh
from omaha_env.cards import CARD_NAMES, HIDDEN, Cards, check_distinct, parse_cards
from omaha_env.checks import shown
from omaha_env.game.notation import check_board, play_line
from omaha_env.game.opening import opening_orders


def described_hand(rules: Rules, hole: Cards, board: Cards, actions: str | Sequence[str]) -> Hand:
    """The hand after `actions`, with the button on the last seat and `hole` given to whoever is then to act.

    In a spot, the actions go on from its start, or begin at the blinds.
    """
    if rules.start and not board and HIDDEN not in rules.start.board:
        board = rules.start.board
    hole_cards, board_cards = parse_cards(hole), parse_cards(board)
    check_distinct(hole_cards, board_cards)
    if len(hole_cards) != rules.hole_cards:
        raise ValueError(f"{rules.name} has {rules.hole_cards} hole cards, not {len(hole_cards)}")
    parts = [actions] if isinstance(actions, str) else actions
    if not isinstance(parts, Sequence) or not all(isinstance(part, str) for part in parts):
        raise ValueError(f"actions must be text such as 'r6 c' or a list of such texts, not {shown(actions)}")
    line = "; ".join(parts)

    # The betting says whose turn it is, and only then can the cards be given to that seat.
    rehearsal = (_in_spot if opening_orders(rules) else _from_start)(rules, line, len(board_cards))
    holes = [_text(hole_cards) if seat == rehearsal.actor else None for seat in range(rules.players)]
    return Hand(rules, seed=0, holes=holes, board=_text(board_cards)).play_orders(
        rehearsal.orders[len(opening_orders(rehearsal.rules)) :]
    )


def _from_start(rules: Rules, line: str, board_cards: int) -> Hand:
    return _checked(play_line(Hand(rules, seed=0), line), board_cards)


def _in_spot(rules: Rules, line: str, board_cards: int) -> Hand:
    """The line may go on from the spot's start, or begin at the blinds and pass through it."""
    assert rules.start
    start = Hand(rules, seed=0)
    plain = Hand(dataclasses.replace(rules, start=None, bet_cap=None if rules.start.bet_cap else rules.bet_cap), seed=0)
    first_street, fault = plain.street, None
    try:
        play_line(plain, line)
    except ValueError as error:
        fault = error
    try:
        onward = _from_start(rules, line, board_cards)
    except ValueError as error:
        if plain.actions[: len(start.actions)] != start.actions:
            hint = f"this spot starts after {rules.start.actions!r}, and the moves may begin there or at the blinds"
            raise ValueError(f"{error}; {hint}") from None
        if fault:
            raise fault from None
        return _checked(_caught_up(start, plain), board_cards)
    if not fault and plain.actions[: len(start.actions)] == start.actions and len(plain.board) == board_cards:
        raise ValueError(
            f"these moves could begin at the blinds or after the spot's own: write '{first_street}: {line}' "
            f"for the first, or '{first_street}: {rules.start.actions} {line}' for the second"
        )
    return onward


def _caught_up(hand: Hand, ahead: Hand) -> Hand:
    for move in ahead.actions[len(hand.actions) :]:
        hand.apply(move)
    return hand


def _checked(hand: Hand, board_cards: int) -> Hand:
    check_undecided(hand)
    check_board(hand, board_cards)
    return hand


def recorded_hand(path: str | os.PathLike[str], label: str | int | None, at: int | str | None) -> phh.Replay:
    """A hand of a PHH file after `at` moves, at the start of the street `at`, or where its record ends."""
    replay = phh.read_hand(path, label)
    if at is not None:
        replay = replay.at(street=at) if isinstance(at, str) else replay.at(at)
    hand = replay.hand
    if hand.actor is None:
        points = (f"{index} ({replay.names[move.seat]} {move.kind}s)" for index, move in enumerate(replay.moves))
        raise ValueError(
            f"the hand in {path} is over at that point, so there is nothing to decide; say where to stop with --at (in "
            f"Python, at=), as a street or as one of these points: {', '.join(points) or 'it has none'}"
        )
    if "??" in replay.known_holes[hand.actor]:
        raise ValueError(f"{path} does not record the hole cards of {replay.names[hand.actor]}, who is to act there")
    return replay


def check_undecided(hand: Hand) -> None:
    if hand.is_over:
        cause = "the betting has ended in a showdown" if hand.showdown_order else "all but one player have folded"
        raise ValueError(f"the hand is already over, as {cause}; stop before the move that you want advice on")


def _text(cards: list[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in cards)
