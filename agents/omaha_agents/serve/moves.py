"""Moves as the pages show them, and as they send them back."""

from typing import Any

from omaha_env import ActionMenu, Hand, Move
from omaha_env.game.display.wording import capitalised

_LETTERS = {"fold": "f", "check": "x", "call": "c"}


def written(move: Move) -> str:
    """In the move notation."""
    return _LETTERS.get(move.kind, f"r{move.amount}")


def move_told(hand: Hand, move: Move) -> dict[str, Any]:
    """Of the actor's. A raise's `size` is what it adds, as a share of the pot after a call."""
    is_raise, size = move.kind in ("bet", "raise"), None
    if is_raise:
        size = (move.amount - hand.bets[move.seat] - hand.to_call) / hand.pot_after_call
    text = capitalised("raise to" if move.kind == "raise" else move.kind) + f" {move.amount:,}" * bool(move.amount)
    return move._asdict() | {"move": written(move), "text": text, "size": size}


def usual_moves(hand: Hand) -> list[dict[str, Any]]:
    """From the fold, if there is a bet to fold to, up to the largest raise."""
    return [move_told(hand, move) for move in ActionMenu(hand.rules).legal_moves(hand).values()]
