"""Decisions of a spot, as users name them, and locks that fix the play there."""

import contextlib
import dataclasses
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.states import Orders
from omaha_agents.belief.traversal import Locked
from omaha_agents.belief.tree import BettingTree, Node
from omaha_env import Hand, Range
from omaha_env.cards import UNKNOWN, Cards, card_set, names_in, parse_cards
from omaha_env.checks import shown
from omaha_env.game.moves import board_sizes
from omaha_env.game.notation import play_line
from omaha_env.game.opening import opening_of, opening_orders


class Lock(NamedTuple):
    """As `[[locks]]` in a config."""

    actions: str
    board: str
    hands: str
    play: Mapping[str, float]


def decision_after(tree: BettingTree, actions: str) -> tuple[Node, Hand]:
    """`actions` are the moves since the spot's start, or else since the blinds. The hand's cards mean nothing."""
    rules, first = tree.root.rules, len(opening := opening_orders(tree.root.rules))
    try:
        hand = play_line(Hand(rules, seed=0), actions)
    except ValueError as error:
        orders = Orders()
        with contextlib.suppress(ValueError):
            orders = play_line(Hand(dataclasses.replace(rules, start=None), seed=0), actions).orders
        if not first or orders[:first] != opening:
            raise ValueError(f"{shown(actions)} is no line from the spot's start: {error}") from None
        hand = Hand(rules, seed=0).play_orders(orders[first:])
    return _node_of(tree, hand, first), hand


def runouts_showing(hand: Hand, board: Cards) -> np.ndarray:
    """Which of a spot's run-outs have brought these cards by now. The spot's own may be given too, or left out."""
    runouts, opening = runouts_of(hand.rules), opening_of(hand.rules)
    come = [card for card in parse_cards(board, allow_unknown=True) if not card_set([card]) & opening.known]
    places = [place for place in range(len(hand.board)) if opening.board[place : place + 1] in ([], [UNKNOWN])]
    if len(come) > len(places):
        raise ValueError(f"the board {shown(board)} has {len(come)} new cards, and by then {len(places)} have come")
    fits, streets = np.ones(len(runouts), bool), np.searchsorted(board_sizes(hand.rules.courchevel), places, "right")
    for card, street in zip(come, streets.tolist(), strict=False):
        brought = runouts.shown[street] & ~(runouts.shown[street - 1] if street else 0)
        fits &= brought & card_set([card]) == card_set([card])
    if not fits.any():
        raise ValueError(f"the board {shown(board)} cannot come, from {' '.join(names_in(runouts.to_come))}")
    return fits


def locked(tree: BettingTree, holdings: tuple[np.ndarray, ...], locks: Iterable[Lock]) -> Locked:
    """`holdings` are each seat's. Where two locks name a hand, the later one counts."""
    found: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}
    for number, lock in enumerate(locks, 1):
        try:
            node, hand = decision_after(tree, lock.actions)
            columns = np.outer(runouts_showing(hand, lock.board), _named(hand, lock.hands, holdings[node.seat])).ravel()
            chances = np.zeros(len(node.orders))
            for move, weight in lock.play.items():
                chances[_place(node, hand, hand.after(move).orders[-1])] += weight
            if not np.isclose(chances.sum(), 1, atol=0.011):  # as 0.33 three times does
                raise ValueError(f"the chances of its moves sum to {chances.sum():g}, not 1")
        except ValueError as error:
            raise ValueError(f"lock {number}: {error}") from None
        empty = np.zeros_like(columns), np.zeros((len(chances), len(columns)), np.float32)
        is_fixed, fixed = found.setdefault((node.seat, node.rows.start), empty)
        is_fixed[columns], fixed[:, columns] = True, chances[:, None] / chances.sum()
    return found


def _named(hand: Hand, text: str, holdings: np.ndarray) -> np.ndarray:
    weights = Range(text, hand.rules.hole_cards, hand.rules.hi_lo).weights_of(holdings)
    if not weights.any():
        raise ValueError(f"the range of the seat to act has no hand of {shown(text)}")
    if ((weights > 0) & (weights < 1)).any():
        raise ValueError(f"a hand is locked or not, so {shown(text)} takes no weights: give its moves chances instead")
    return weights > 0


def _node_of(tree: BettingTree, hand: Hand, first: int) -> Node:
    line = hand.orders[first:]
    for made, order in enumerate(line):
        _place(tree.nodes[line[:made]], hand.rewound(first + made), order)
    if hand.is_over:
        raise ValueError("the hand is over after these actions, so nobody has a decision")
    return tree.nodes[line]


def _place(node: Node, hand: Hand, order: int) -> int:
    if order not in node.orders:
        moves = ", ".join(str(hand.move_of(each)) for each in node.orders)
        raise ValueError(f"{hand.move_of(order)} is not among the solver's moves there, which are {moves}")
    return node.orders.index(order)
