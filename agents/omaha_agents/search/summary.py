"""A solved spot's strategy by kind of hand."""

from typing import Any, NamedTuple

import numpy as np

from omaha_agents.belief.kinds import Kinds, Strengths, by_rank, by_showdown, by_strength
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.spots import spot_showdowns
from omaha_agents.belief.states import Orders, PublicStates
from omaha_agents.search.policy import SpotPolicy
from omaha_env import Hand, Rules
from omaha_env.cards import card_set, names_in, parse_cards
from omaha_env.game.display.wording import position
from omaha_env.game.moves import cards_by_street
from omaha_env.kernels import BOARD_CARDS

_RAREST_LINE = 0.005


class KindStrategy(NamedTuple):
    name: str
    share: float
    """Of the hands that get here."""
    chances: tuple[float, ...]
    """By move."""


class Decision(NamedTuple):
    line: tuple[str, ...]
    """The moves since the spot's start, and the cards that have come, such as "river 8d"."""
    position: str
    reached: float
    """The share of hands that get here."""
    moves: tuple[str, ...]
    kinds: tuple[KindStrategy, ...]
    """From the strongest down, and then all together."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"kinds": [kind._asdict() for kind in self.kinds]}


def decisions_of(policy: SpotPolicy) -> list[Decision]:
    """Those that are not rare, with the earliest first."""
    rules, tree, decisions = policy.rules, policy.tree, []
    showdowns = spot_showdowns(rules, policy.is_merged)
    runouts = runouts_of(rules)
    named = dict[tuple[int, int], Kinds]()
    reaches = [tree.plan(seat, policy.strategies[seat]) * own for seat, own in enumerate(showdowns.weights)]
    rare = _RAREST_LINE * showdowns.deals
    for line, node in tree.nodes.items():
        here, alike = [own[row] for own, row in zip(reaches, node.sequences, strict=True)], runouts.alike[node.street]
        if np.prod([each.reshape(len(runouts), -1).sum(axis=1) for each in here], axis=0).max() < rare:
            continue  # card removal only lowers that
        holdings, own = policy.holdings[node.seat], here.pop(node.seat)
        by_board = np.maximum(own * showdowns.met(node.seat, *here), 0).reshape(-1, alike, len(holdings)).sum(axis=1)
        for row, masses in zip(range(0, len(runouts), alike), by_board, strict=True):
            if masses.sum() < rare:
                continue
            shown = int(runouts.shown[node.street][row])
            if (node.seat, shown) not in named:
                named[node.seat, shown] = _kinds(rules, holdings[holdings & shown == 0], shown)
            strategy, masses = (each[..., holdings & shown == 0] for each in (policy.chances(node, row), masses))
            kinds = tuple(
                KindStrategy(name, float(mass / masses.sum()), tuple((strategy[:, of] @ masses[of] / mass).tolist()))
                for name, of in named[node.seat, shown].items()
                if (mass := masses[of].sum()) > 5e-4 * masses.sum()
            )
            hand = _hand_after(tree.root, line, runouts.boards[row])
            moves, reached = tuple(str(hand.move_of(order)) for order in node.orders), masses.sum() / showdowns.deals
            told = _told(hand, len(line), runouts.to_come)
            decisions.append(Decision(told, position(hand, node.seat), float(reached), moves, kinds))
    return decisions


def _kinds(rules: Rules, holdings: np.ndarray, board: int) -> Kinds:
    if board.bit_count() == BOARD_CARDS:
        kinds = by_showdown(RankedRange.of(holdings, board, rules.hi_lo), names_in(board))
    elif board.bit_count() >= 3:
        kinds = by_strength(Strengths.of(rules, holdings, np.full(len(holdings), board)), rules.hi_lo)
    else:
        kinds = by_rank(rules, holdings)
    return kinds | {"all": holdings > 0}


def _hand_after(root: PublicStates, line: Orders, board: np.ndarray) -> Hand:
    return root.following([line]).showing(board[None]).hand(0)


def _told(hand: Hand, moves: int, to_come: int) -> tuple[str, ...]:
    """Its last `moves`, with the cards that the spot does not fix."""
    told = []
    for street, cards in cards_by_street(hand.board, hand.rules.courchevel).items():
        if new := card_set(parse_cards(cards)) & to_come:
            told.append(" ".join([street, *names_in(new)]))
        told += [str(move) for move in hand.actions[len(hand.actions) - moves :] if move.street == street]
    return tuple(told)
