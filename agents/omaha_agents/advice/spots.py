"""Setting up the decision that a user asks about."""

import os
from collections.abc import Sequence

from omaha_env import Hand, Rules, phh
from omaha_env.checks import shown
from omaha_env.game.cards import CARD_NAMES, HIDDEN, Cards, check_distinct, parse_cards
from omaha_env.game.lines import check_board, play_line


def described_spot(rules: Rules, hole: Cards, board: Cards, actions: str | Sequence[str]) -> Hand:
    """The hand after `actions`, with the button on the last seat and `hole` given to whoever is then to act.

    In a spot, the actions go on from its start.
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
    rehearsal = play_line(Hand(rules), line)
    check_undecided(rehearsal)
    check_board(rehearsal, len(board_cards))
    holes = [_text(hole_cards) if seat == rehearsal.actor else None for seat in range(rules.players)]
    return play_line(Hand(rules, holes=holes, board=_text(board_cards)), line)


def recorded_spot(path: str | os.PathLike[str], label: str | int | None, at: int | str | None) -> phh.Replay:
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
