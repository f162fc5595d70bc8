"""Weighted mixtures of agents."""

import json

import numpy as np
import pytest

from omaha_agents import AgentError, Mixture, exploit, load, match
from omaha_agents.play.seating import seated
from omaha_env import ActionMenu, Hand, Rules
from tests.belief.support import answers
from tests.spots.support import SMALL, deals
from tests.support import omaha_here


def chance_of(agent, hand, seat):
    """That the agent would have made all the seat's moves."""
    made = [(hand.rewound(at), move) for at, move in enumerate(hand.actions) if move.seat == seat]
    return np.prod([answers(agent, before).get(move, 0) for before, move in made])


@pytest.mark.parametrize("rules", [Rules.preset("courchevel8", players=3), Rules.preset("plo")])
def test_a_line_is_as_likely_as_if_one_member_were_drawn_for_the_hand(rules):
    members = [load("equity", rules), load("random", rules, menu=ActionMenu(rules, [0.6])), load("tight", rules)]
    mixture, rng = load(Mixture(members, [5, 2, 3]), rules), np.random.default_rng(0)
    assert mixture.menu == ActionMenu(rules, [1 / 3, 0.5, 0.6, 0.75])
    hands = []
    for seed in range(6):
        hand = Hand(rules, seed=seed)
        while not hand.is_over:
            hands.append(hand.copy())
            chances = answers(members[seed % 3], hand)
            hand.apply(list(chances)[rng.choice(len(chances), p=list(chances.values()))])
        for seat in range(rules.players):
            expected = np.dot([0.5, 0.2, 0.3], [chance_of(member, hand, seat) for member in members])
            assert chance_of(mixture, hand, seat) == pytest.approx(expected, abs=1e-6)
    seen, masks = (np.array(list(map(each, hands))) for each in (mixture.layout.observe, mixture.menu.mask))
    alone = [mixture.probabilities(*(each[None] for each in row))[0] for row in zip(seen, masks, strict=True)]
    assert mixture.probabilities(seen, masks) == pytest.approx(np.array(alone), abs=1e-6)


def best_value(draws, seat, menu):
    """In chips, from (hand, the member in the other seat, its chance), with one holding in `seat`."""
    hand = draws[0][0]
    if hand.is_over:
        return sum(each.payoffs[seat] * chance for each, _, chance in draws)
    values = []
    for move in menu.legal_moves(hand).values():
        after = [
            (each.after(move), member, chance * (1 if hand.actor == seat else answers(member, each).get(move, 0)))
            for each, member, chance in draws
        ]
        values.append(best_value(kept, seat, menu) if (kept := [each for each in after if each[2]]) else 0)
    return max(values) if hand.actor == seat else sum(values)


def test_it_is_exploited_by_one_who_cannot_see_the_draw():
    rules, total = SMALL["high"], 0
    members = {load("maniac", rules): 0.3, load("tight", rules): 0.7}
    for seat in range(2):
        by_hole = {}
        for holes, chance in deals(rules).items():
            hand = Hand(rules, seed=0, holes=holes)
            by_hole.setdefault(holes[seat], []).extend((hand, each, chance * share) for each, share in members.items())
        total += sum(best_value(draws, seat, ActionMenu(rules)) for draws in by_hole.values())
    for kind in "mix:", "session-mix:":
        assert exploit(f"{kind}maniac@30 + tight@70", rules, exact=True).nash_conv == pytest.approx(100 * total / 2)


def test_a_session_keeps_its_draw_and_may_draw_an_agent_with_memory():
    mixture = load(Mixture(["adaptive", "fold"], [1, 3], per="session"), "plo")
    seats = seated([mixture], np.zeros((100, 2), int), np.arange(200).reshape(100, 2))
    names = [seats.bot_at(row, seat).name for row in range(100) for seat in range(2)]
    assert {*names} == {"adaptive", "fold"} and 30 < names.count("adaptive") < 70
    assert match([mixture, "call"], hands=8).settings.session_hands
    for per, is_drawn in ("session", True), ("hand", False):
        result = match([Mixture(["call", "maniac"], per=per), "fold"], hands=60, session_hands=30, raw=True, seed=1)
        assert (result.agents[0].statistics.pfr in (0, 0.5, 1)) == is_drawn


def test_the_command_line_and_workers_take_one_with_a_users_bot(tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def decide(self, view): return {'call': 0.5, 'fold': 0.5}")
    words = "match", f"mix:{tmp_path}/bot.py:Bot@2+tight", "maniac", "--hands", 20, "--game", "flo", "--json"
    alone, shared = (json.loads(omaha_here(*words, "--workers", count).stdout) for count in (1, 2))
    assert alone == shared and alone["agents"][0]["name"] == words[1]


def test_each_seat_has_its_own_copy_of_a_member():
    class Counter:
        def probabilities(self, observations, masks):
            return masks / masks.sum(axis=1, keepdims=True)

    first, second = seated([load(Mixture([Counter, "call"]), "plo")], np.zeros((1, 2), int)).bots
    assert first._members[0].bot is not second._members[0].bot


def test_a_member_that_hides_its_chances_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(AgentError, match="return probabilities"):
        match([Mixture([lambda seen: rng.choice(seen["action_mask"].nonzero()[0]), "call"]), "call"], hands=20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mix:", "lacks an agent"),
        ("mix:call@x+fold", "'x' is no weight"),
        ("mix:call@-1+fold", "none negative"),
        ("mix:call@0", "not all 0"),
        ("mix:call+adaptive", "session-mix:"),
        ("mix:call+exec:bot --key secret", "takes no program"),
        ("mix:call+tite", "did you mean 'tight'"),
    ],
)
def test_a_wrong_one_is_explained(text, message):
    with pytest.raises(ValueError, match=message) as error:
        load(text, "plo")
    assert "secret" not in str(error.value)
