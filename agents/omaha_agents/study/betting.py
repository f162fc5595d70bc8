"""Moves in big blinds, as the fields of a `Disagreement` hold them."""

from omaha_agents.evaluation.results.statistics import seat_positions
from omaha_env import Hand, Move


def amount(big_blinds: float) -> str:
    return f"{big_blinds:z,.1f}".removesuffix(".0")


def move_text(move: Move, big_blind: int) -> str:
    if not move.amount:
        return move.kind
    return f"{move.kind}{' to' * (move.kind == 'raise')} {amount(move.amount / big_blind)}{' (all-in)' * move.all_in}"


def line_of(hand: Hand) -> tuple[str, ...]:
    """The betting by street, without the folds of those who never entered the pot."""
    names, entered, streets = seat_positions(hand), set[int](), dict[str, list[str]]()
    for move in hand.actions:
        if move.kind != "fold" or move.seat in entered or move.street != "preflop":
            entered.add(move.seat)
            streets.setdefault(move.street, []).append(f"{names[move.seat]} {move_text(move, hand.rules.big_blind)}")
    return tuple(f"{street}: {', '.join(moves)}" for street, moves in streets.items())
