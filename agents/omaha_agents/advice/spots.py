"""Setting up the decision that a user asks about."""

import os
from collections.abc import Sequence

from omaha_env import Hand, Rules, phh
from omaha_env.checks import shown
from omaha_env.game.cards import CARD_NAMES, Cards, check_distinct, parse_cards
from omaha_env.game.moves import STREETS
from omaha_env.game.notation import ROUND_END, Written, play_written, read_moves
from omaha_env.game.wording import position

_STREET_AFTER = {0: "preflop", 1: "preflop", 3: "flop", 4: "turn", 5: "river"}


def described_spot(rules: Rules, hole: Cards, board: Cards, actions: str | Sequence[str]) -> Hand:
    """The hand after `actions`, with the button on the last seat and `hole` given to whoever is then to act."""
    hole_cards, board_cards = parse_cards(hole), parse_cards(board)
    check_distinct(hole_cards, board_cards)
    if len(hole_cards) != rules.hole_cards:
        raise ValueError(f"{rules.name} has {rules.hole_cards} hole cards, not {len(hole_cards)}")
    parts = [actions] if isinstance(actions, str) else actions
    if not isinstance(parts, Sequence) or not all(isinstance(part, str) for part in parts):
        raise ValueError(f"actions must be text such as 'r6 c' or a list of such texts, not {shown(actions)}")
    moves = list(read_moves("; ".join(parts)))

    # The betting says whose turn it is, and only then can the cards be given to that seat.
    rehearsal = _played(Hand(rules), moves)
    check_undecided(rehearsal)
    _check_board(rehearsal, len(board_cards))
    holes = [_text(hole_cards) if seat == rehearsal.actor else None for seat in range(rules.players)]
    return _played(Hand(rules, holes=holes, board=_text(board_cards)), moves)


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


def _played(hand: Hand, moves: Sequence[Written]) -> Hand:
    for move in moves:
        made = hand.actions
        if move.kind == ROUND_END:
            _check_round_end(hand, move.text)
        elif hand.actor is None:
            raise ValueError(f"the hand is already over before move {len(made) + 1}, {move.text!r}")
        else:
            try:
                play_written(hand, move)
            except ValueError as error:
                where = f"{position(hand, hand.actor)}, {hand.street}"
                raise ValueError(f"move {len(made) + 1}, {move.text!r} ({where}): {error}") from None
    return hand


def _check_round_end(hand: Hand, mark: str) -> None:
    if hand.actor is None:
        return
    named = mark.rstrip(":").replace("-", "")
    if any(move.street == hand.street for move in hand.actions) or (named in STREETS and named != hand.street):
        raise ValueError(
            f"{mark!r} after move {len(hand.actions)} starts a new round, but the {position(hand, hand.actor)} "
            f"has still to act in the {hand.street} betting"
        )


def _check_board(hand: Hand, given: int) -> None:
    needed = len(hand.board)
    if given == needed:
        return
    problem = f"the actions end in the {hand.street} betting, where the board has {needed or 'no'} card"
    problem += f"{'' if needed == 1 else 's'}, not {given}"
    if given > needed and _STREET_AFTER.get(given, hand.street) != hand.street:
        problem += f"; give every move from the first up to the {_STREET_AFTER[given]}"
    raise ValueError(problem)


def _text(cards: list[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in cards)
