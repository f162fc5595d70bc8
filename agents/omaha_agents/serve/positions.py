"""A position of the explorer, and its address. The button is on the last seat."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from pydantic import Field

from omaha_agents.play.positions import positions_spelt_out
from omaha_agents.reports.replays import replay_of
from omaha_agents.serve.catalog import TableChoice, stacks_text
from omaha_agents.serve.moves import move_told, usual_moves, written
from omaha_env import Hand, Rules
from omaha_env.cards import CARD_NAMES, HIDDEN, names_in, parse_cards
from omaha_env.game.display.wording import capitalised
from omaha_env.game.moves import STREETS, board_sizes
from omaha_env.game.notation import play_line
from omaha_env.game.opening import opening_of, opening_orders

_REDEALS = 50


class Address(TableChoice):
    board: str = Field(default="", max_length=60)
    """It may have more cards than the line has come to, or fewer."""
    line: str = Field(default="", max_length=1000)
    """In the move notation. In a spot it goes on from the start."""

    def link(self, agent: str, hole: str) -> str:
        fields = self.model_dump() | {"agent": agent, "hand": hole}
        return f"/explorer?{urlencode({name: value for name, value in fields.items() if value})}"

    def played(self, rules: Rules, seed: int | None = 0) -> Hand:
        """Its hole cards mean nothing. Any board cards that the address lacks are dealt."""
        return play_line(Hand(rules, seed, board=_card_names(self.board)), self.line)


def _card_names(cards: str) -> list[str]:
    return [CARD_NAMES[card] for card in parse_cards(cards)]


def address_of(game: str, hand: Hand, board: Sequence[str]) -> Address:
    stacks = [hand.starting_stacks[seat] for seat in hand.seated]
    return Address.model_construct(
        game=game,
        players=len(stacks),
        stacks=stacks_text(stacks),
        board="".join(board),
        line="-".join(map(written, hand.actions[len(opening_orders(hand.rules)) :])),
    )


def position_told(address: Address, rules: Rules, hole: str) -> dict[str, Any]:
    """With the address in full. New board cards are random, but keep clear of the `hole` that is being looked up."""
    given = _card_names(address.board)
    for _ in range(_REDEALS):
        hand = address.played(rules, seed=None)
        face_up = board_sizes(rules.courchevel)[STREETS.index(hand.street)]
        dealt = hand.board[:face_up]
        if not any(card.lower() in hole.lower() for card in dealt[len(given) :]):
            break
    board, first = max(given, list(dealt), key=len), len(opening_orders(rules))
    places = [capitalised(words) for _, words in sorted(positions_spelt_out(hand).items())]
    table = replay_of(hand, places, unknown=[card for hole in hand.holes for card in hole]).table
    step = table["moves"][-1] if hand.is_over and hand.actions else table["opening"] if hand.is_over else -1
    line = [
        move_told(hand.rewound(made), move) | {"position": table["positions"][move.seat]}
        for made, move in enumerate(hand.actions)
    ]
    return {
        "address": address_of(address.game, hand, board).model_dump(),
        "hand": table | {"names": places, "snapshots": [table["snapshots"][step]]},
        "actor": hand.actor,
        "street": hand.street,
        "board": board,
        "face_up": face_up,
        "choices": _choices(rules),
        "given": line[:first],
        "line": line[first:],
        "moves": [] if hand.is_over else usual_moves(hand),
    }


def _choices(rules: Rules) -> list[Sequence[str]]:
    """For each place on the board, the cards that it may have."""
    if not rules.start:
        return [CARD_NAMES] * 5
    opening, fixed = opening_of(rules), rules.start.board
    known = [fixed[at : at + 2] for at in range(0, len(fixed), 2)]
    return [names_in(opening.to_come) if card == HIDDEN else [card] for card in [*known, *[HIDDEN] * 5][:5]]
