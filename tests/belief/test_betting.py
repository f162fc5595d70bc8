"""Public states, the tree and an agent's range along a line, against hands played one at a time."""

import random

import numpy as np
import pytest

from omaha_agents import advise, load
from omaha_agents.belief.ranges import move_likelihoods
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.cards import CARD_NAMES, card_set, parse_cards
from omaha_env.game.notation import play_line
from tests.belief.support import after, answers
from tests.support import play_out


def holdings_of(holes):
    return np.array([card_set(parse_cards(hole)) for hole in holes])


@pytest.mark.parametrize("rules", [Rules(stacks=(5, 8)), Rules(3, stacks=(3, 6, 4), big_blind_ante=1)])
def test_the_tree_has_every_line_of_the_engine_once(rules):
    root, menu = Hand(rules, seed=0), ActionMenu(rules, [0.5])
    tree, decisions, ends = BettingTree.of_menu(root, menu), [], []

    def walk(hand, sequences):
        if hand.is_over:
            return ends.append((hand.orders, sequences))
        node, seat = tree.nodes[hand.orders], hand.actor
        decisions.append(node)
        assert (node.seat, node.sequences) == (seat, sequences)
        for row, move in zip(range(node.rows.start, node.rows.stop), menu.legal_moves(hand).values(), strict=True):
            walk(after(hand, move), (*sequences[:seat], row, *sequences[seat + 1 :]))

    walk(root, (0,) * rules.players)
    leaves = tree.leaves()
    found = [(leaves.hand(row).orders, tuple(own)) for row, own in enumerate(tree.ends.T.tolist())]
    assert len(decisions) == len(tree.nodes) > 20 and sorted(found) == sorted(ends)
    for seat, size in enumerate(tree.sizes):
        rows = [row for node in decisions if node.seat == seat for row in range(node.rows.start, node.rows.stop)]
        assert sorted(rows) == list(range(1, size))


def test_states_keep_no_hidden_card():
    hands = (play_line(Hand(Rules(3), seed=seed, board="Kd8c5s"), "c c x") for seed in (1, 2))
    first, second = (PublicStates.of(hand) for hand in hands)
    assert first.dealer.records.tobytes() == second.dealer.records.tobytes()
    assert first.boards.tolist() == second.boards.tolist() == [[*parse_cards("Kd8c5s"), -1, -1]]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("pretrained", Rules.preset("plo8")),
        ("pretrained", Rules(6, rake=0.05)),
        ("equity", Rules.preset("courchevel8", players=3)),
        ("tight", Rules(4, stacks=(9, 30, 50, 200))),
    ],
)
def test_the_likelihoods_are_the_agents_own_chances(name, rules):
    agent, rng = load(name, rules), random.Random(0)
    for seed in range(4):
        hand = Hand(rules, seed=seed)
        while not hand.is_over:
            agent.menu.play(hand, rng.choice([1] * 5 + np.flatnonzero(agent.menu.mask(hand)).tolist()))
        found = move_likelihoods(reader_for(agent), hand, holdings_of(hand.holes))
        for made, (move, (seat, chances)) in enumerate(zip(hand.actions, found, strict=True)):
            assert seat == move.seat
            assert chances[seat] == pytest.approx(answers(agent, hand.rewound(made))[move], abs=1e-4)


def test_a_range_keeps_the_hands_that_the_policy_never_folds_to_a_tiny_bet():
    agent, board, line = load("pretrained", "plo"), "Kh9h5c", "r6 r18 r54 c / b2"
    hand = play_line(Hand("plo", seed=0, board=board), f"{line} c")
    holes = [random.Random(seed).sample([card for card in CARD_NAMES if card not in board], 4) for seed in range(20)]
    *_, (_, calls) = move_likelihoods(reader_for(agent), hand, holdings_of(holes))
    wanted = [advise(agent, hole=hole, board=board, actions=line, samples=1).choices[1].probability for hole in holes]
    assert calls == pytest.approx(wanted, abs=1e-4)


def test_a_bot_that_thinks_in_moves_is_shown_the_views_of_a_match():
    class Watcher:
        def decide(self, view):
            shown.append((view.seat, view.button, view.hole, view.board, view.moves))
            return "call"

    rules, shown = Rules(3, stacks=2000), []
    hand = Hand(rules, seed=0, button=0).play_orders([0, 0, 0, 2, 5, 9, 14, 20, 27, 35, 44, 54, 65, 77, 90, 104, 119])
    agent, holding = load(Watcher, rules), holdings_of([hand.holes[hand.actor]])
    reader, states = reader_for(agent), PublicStates.of(hand)
    answers(agent, hand)
    reader.probabilities(reader.prepare(states), states.rows, holding)
    next(reader.moves(states, [holding]))
    assert len(shown) == 3 and len(set(shown)) == 1


def test_a_hand_is_rewound_and_played_on_without_being_changed():
    hand = play_out(Hand(Rules(4), seed=3), random.Random(3))
    line, moves = hand.orders, hand.actions
    assert hand.rewound(2).play_orders(line[2:]).payoffs == hand.payoffs and hand.actions == moves
