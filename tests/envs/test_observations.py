import collections
import pickle
import random
from functools import partial

import gymnasium
import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test

from omaha_agents import advise
from omaha_agents.envs.gym_single import SoloEnv
from omaha_agents.envs.solo import SoloTables
from omaha_env import PRESETS, ActionMenu, Hand, Layout, Rules, Tables, env, parallel_env, sample_actions
from tests.support import GAMES, play, play_out, random_move, random_rules


@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("name", ["omaha", *PRESETS])
def test_pettingzoos_own_tests(name):
    def make():
        return pettingzoo.make("aec", f"omaha_env/{name}-v1", players=3)

    assert (make().unwrapped.version, make().metadata["name"]) == (1, "omaha_v1")
    api_test(make())
    seed_test(make)


VIEWS = [env, parallel_env, partial(Tables, count=1), partial(SoloTables, count=1), SoloEnv, Layout]


@pytest.mark.parametrize("make", VIEWS)
def test_there_is_one_version_and_plain_is_its_first_part(make):
    made = [make("plo", **options) for options in ({}, {"version": 1}, {"plain": True})]
    assert [getattr(each, "layout", each).size for each in made] == [475, 475, 272]
    with pytest.raises(ValueError, match=r"version 0 .* is gone.*plain=True"):
        make("plo", version=0)
    with pytest.raises(ValueError, match="has version 1 of the environment, not 2"):
        make("plo", version=2)


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize(
    "make", [partial(pettingzoo.make, "aec"), partial(pettingzoo.make, "parallel"), gymnasium.make, gymnasium.make_vec]
)
def test_an_old_id_says_how_to_upgrade(make):
    with pytest.raises(ValueError, match=r"end an id with -v1.*plain=True"):
        make("omaha_env/plo8-v0")


def test_plain_changes_the_observation_and_nothing_else():
    whole, plain = (Tables("plo8", 50, 3, players=3, session_hands=5, plain=plain) for plain in (False, True))
    (first, second), rng = (tables.reset() for tables in (whole, plain)), np.random.default_rng(0)
    for _ in range(40):
        assert np.array_equal(first.observation[:, :299], second.observation)
        assert all(map(np.array_equal, first[1:], second[1:]))
        actions = sample_actions(first.action_mask, rng)
        first, second = whole.step(actions), plain.step(actions)


@pytest.mark.parametrize("make", [partial(Tables, "plo", 2), partial(SoloTables, "plo", 2, "call")])
def test_without_a_seed_the_cards_are_new(make):
    assert len({make().reset().observation.tobytes() for _ in range(3)}) == 3
    assert len({make(seed=0).reset().observation.tobytes() for _ in range(3)}) == 1


@pytest.mark.parametrize("made", [env, partial(Tables, "plo", 2)])
def test_a_pickle_of_another_release_is_refused(made, monkeypatch):
    pickled = pickle.dumps(made())
    monkeypatch.setattr("omaha_env.pickling._release", lambda: "9.0")
    with pytest.raises(ValueError, match="pickled by another release"):
        pickle.loads(pickled)


@pytest.mark.parametrize("game", GAMES)
def test_every_layout_converts_to_every_other_and_stays_in_bounds(game):
    rng = random.Random(game)
    rules = random_rules(game, rng)
    layouts = [Layout(rules, features, plain=plain) for plain in (True, False) for features in (False, True)]
    for seed in range(6):
        hand = Hand(rules, seed, button=rng.randrange(rules.players))
        while not hand.is_over:
            seat = rng.choice([hand.actor, rng.randrange(rules.players)])
            seen = [layout.observe(hand, seat) for layout in layouts]
            raises = collections.Counter(move[:2] for move in hand.actions if move.kind in ("bet", "raise"))
            for source, vector in zip(layouts, seen, strict=True):
                assert ((source.bounds[0] <= vector) & (vector <= source.bounds[1])).all()
                if not source.plain or max(raises.values(), default=0) < 3:
                    assert source.view(vector).key == hand.view(seat).key
                    for target, wanted in zip(layouts, seen, strict=True):
                        assert np.array_equal(target.convert(vector), wanted)
            random_move(hand, rng)


@pytest.mark.parametrize(
    ("rules", "raising"), [(Rules(betting="no-limit", stacks=5000), 11), (Rules(players=3, stacks=5000), 17)]
)
def test_the_history_loses_nothing_within_six_turns_a_round(rules, raising):
    new, old, rng, lost = Layout(rules), Layout(rules, plain=True), random.Random(0), 0
    for _ in range(30):
        hand = Hand(rules, seed=0)
        for _ in range(raising):
            hand.raise_to(hand.raise_range[0] + rng.randrange(3))
            assert new.view(new.observe(hand)).moves == hand.actions
        guess = old.view(old.observe(hand))
        assert (guess.pot, guess.to_call, len(guess.moves)) == (hand.pot, hand.to_call, raising)
        lost += guess.moves != hand.actions
    assert lost > 20


def test_past_the_bound_the_latest_turn_is_kept():
    layout, hand = Layout("nlo"), Hand("nlo", seed=0)
    for _ in range(60):
        hand.apply("min")
    hand.apply("all-in")
    seen = layout.split(layout.observe(hand))
    assert seen["turn_raises"][0, 5, 1] == pytest.approx(78 / (244 + 78))
    assert (seen["turn_raises"][0] > 0).all() and not seen["turn_calls"].any()
    assert layout.view(layout.observe(hand)).to_call == hand.to_call


def test_the_fields_say_what_the_docs_say():
    hand = play(Hand(Rules(players=3), seed=0, holes=["AsAhKsKh"], board="Ad7d2d"), "r7 c f c r8")
    seen = Layout(hand.rules).split(Layout(hand.rules).observe(hand))
    assert hand.actor == 0
    assert seen["turn_calls"][:2, 0].tolist() == [[1, 0, 0], [1, 0, 0]]
    assert seen["turn_raises"][:2, 0, 2].tolist() == pytest.approx([5 / 10, 8 / 24])
    assert np.argwhere(seen["folded"]).tolist() == [[0, 1]]
    stakes = ["pot_size", "stack_to_pot", "facing_bet", "call_to_pot", "least_to_pot", "most_to_pot"]
    assert [seen[name] for name in stakes] == pytest.approx(
        [np.log(16) - 2, np.log(1 + 185 / 32) - 2, 1, 1, 0.25, 1], abs=1e-6
    )
    assert [seen[name] for name in ("round_raises", "rival_raises", "acts_last")] == [1, 1, 0]
    assert seen["board_allows"].tolist() == [0, 1, 0, 0]
    assert seen["edge"][0] == pytest.approx(np.log((seen["equity"][0] + 0.01) / (1.01 - seen["equity"][0])), abs=1e-5)


@pytest.mark.parametrize("game", GAMES)
def test_nothing_hidden_shows_and_all_that_is_shown_does(game):
    rng = random.Random(game)
    rules = random_rules(game, rng)
    layout = Layout(rules)
    for seed in range(8):
        hand = Hand(rules, seed)
        while True:
            seat = rng.randrange(rules.players)
            twin = hand.redeal(seat, seed + 1)
            assert np.array_equal(layout.observe(hand, seat), layout.observe(twin, seat))
            assert pickle.dumps(hand.view(seat)) == pickle.dumps(twin.view(seat))
            shown = {other: hand.holes[other] for other in hand.showdown_order}
            assert hand.view(seat).shown == shown
            by_place = {(other - seat) % rules.players: hole for other, hole in shown.items() if other != seat}
            assert layout.decode(layout.observe(hand, seat))["shown"] == by_place
            if hand.is_over:
                break
            random_move(hand, rng)


def test_a_mucked_hand_is_not_shown():
    hand = play(Hand("plo", seed=0), "c " * 8)
    hand.muck(1)
    assert not Layout("plo").decode(Layout("plo").observe(hand, 0))["shown"]
    assert list(hand.view(0).shown) == [0]


def test_keys_tell_apart_just_what_the_player_can():
    def key(actions, hole="AsKsQdJd", other="2c2d3c3d", board="4h5h6h7h8h", button=1, **rules):
        holes = [other, hole] if button else [hole, other]
        return play(Hand(Rules(**rules), seed=0, button=button, holes=holes, board=board), actions).view(button).key

    line = "r4 r6 r8 r12 r20 c c"
    assert key(line) == key(line, other="9c9d9h9s", board="6h4h5hTh2h", button=0) == key(line, hole="JdQdKsAs")
    others = [key("r4 r6 r9 r12 r20 c c"), key(line, hole="AsKsQdJc"), key(line, board="4h5h7h"), key(line, stacks=99)]
    assert len({key(line), key(line + " c c"), key(line + " c c", board="4h5h7h6h"), *others}) == 7


def test_the_seed_decides_the_first_button():
    game, buttons = env("plo", players=3), []
    for seed in range(600):
        game.reset(seed=seed)
        buttons.append(game.hand.button)
    assert np.bincount(buttons).min() > 160
    game.reset()
    assert game.hand.button == (buttons[-1] + 1) % 3
    tables = Tables("plo", 600, seed=599, players=3)
    assert np.bincount(tables.reset().actor).min() > 160
    assert tables.hand_at(0).button == buttons[-1]


@pytest.mark.parametrize("busted", range(3))
def test_nobody_pays_the_big_blind_twice_on_going_heads_up(busted):
    stacks, holes = [200] * 3, ["AsAhKsKh", "QsQhJsJh"]
    stacks[busted] = 3
    holes.insert(busted, "2c2d7h8c")
    game = env("plo", players=3, stacks=stacks, session_hands=5, rebuy=False)
    game.reset(seed=0, options={"button": 2, "holes": holes, "board": "AdQd9s4c3h"})
    while game.previous_hand is None:
        game.step(2 if game.hand.pot == 3 else 1)
    big_blind = game.hand.bets.index(2)
    assert big_blind == (2 if busted != 2 else 0)
    assert game.hand.bets[game.hand.button] == 1


SESSIONS = [
    {},
    {"keep_moves": True},
    {"session_hands": 6, "stacks": 9},
    {"session_hands": 30, "stacks": 5, "rebuy": False, "ante": 1, "all_in_ev": True, "runouts": 5},
    {"session_hands": 4, "stack_range": (1, 30), "carry_stacks": False, "keep_moves": True},
]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("options", SESSIONS)
def test_tables_play_as_the_environment_does(options, plain):
    tables, rng = Tables("plo8", 3, 7, players=3, plain=plain, **options), np.random.default_rng(0)
    game = env("plo8", players=3, plain=plain, **{name: options[name] for name in options.keys() - {"keep_moves"}})
    step, episodes = tables.reset(), 0
    game.reset(seed=7)
    for _ in range(300):
        assert np.array_equal(step.observation[0], game.last()[0]["observation"])
        assert np.array_equal(step.action_mask[0], game.last()[0]["action_mask"])
        assert np.array_equal(tables.state()[0], game.state())
        assert np.array_equal(tables.layout.observe(tables.hand_at(0)), step.observation[0])
        assert tables.hands_played[0] == len(game.finished_hands)
        if "keep_moves" in options:
            assert tables.hand_at(0).view().key == game.view(game.agent_selection).key
        actions = sample_actions(step.action_mask, rng)
        step = tables.step(actions)
        game.step(actions[0])
        assert step.reward[0].tolist() == pytest.approx([game.rewards.get(agent, 0) for agent in game.possible_agents])
        while game.agents and any(game.last()[2:4]):
            game.step(None)
        assert step.done[0] == (not game.agents)
        if step.done[0]:
            episodes += 1
            game.reset()
    assert episodes > 2


def test_sessions_may_reset_the_stacks():
    game = env("plo", session_hands=5, carry_stacks=False, stack_range=(20, 90))
    game.reset(seed=0)
    while not any(game.truncations.values()):
        game.step(game.last()[0]["action_mask"].nonzero()[0][-1])
    assert len(game.finished_hands) == 5
    assert len({hand.starting_stacks for hand in game.finished_hands}) == 1


def test_tables_take_the_fields_of_rules():
    assert Tables("plo8", 2, seed=0, players=3, ante=1).rules == Rules(players=3, ante=1, hi_lo=True)
    with pytest.raises(ValueError, match=r"unknown option 'player'.*did you mean 'players'"):
        Tables("plo8", 2, seed=0, player=3)


def test_copies_keep_the_history():
    hands = [play(Hand("plo", seed), "r4 r6 r8 r12 r20") for seed in range(2)]
    tables = Tables.from_hands(hands, keep_moves=True).copy([1, 1, 0])
    tables = pickle.loads(pickle.dumps(tables))
    assert np.array_equal(tables.current().observation[2], tables.layout.observe(hands[0]))
    tables.step([ActionMenu.CALL] * 3)
    assert tables.hand_at(0).actions == play(hands[1], "c").actions


def test_the_text_tells_the_whole_hand():
    hand = play(Hand("plo8", seed=0, holes=["AsAh2s3h", "KdKcQdJc"], board="4c5d9hTs8c"), "r6 c r4")
    assert hand.view().text.splitlines()[2:] == [
        "Seat 0 (big blind): 190 chips",
        "You (button): 194 chips",
        "Your cards: Kd Kc Qd Jc",
        "Board: 4c 5d 9h",
        "Preflop: you post 1 (small blind), seat 0 posts 2 (big blind), you raise to 6, seat 0 calls 4",
        "Flop 4c 5d 9h: seat 0 bets 4",
        "Pot: 16",
        "Your legal moves: fold, call 4, raise to N (N from 8 to 24)",
    ]
    assert "seat 0 shows a pair of aces" in play(hand, "c c c c c").view(1).text


def test_a_sampled_hand_keeps_what_was_seen_and_can_be_played_on():
    hand = play(Hand("plo", seed=0), "r6 c")
    view = hand.view()
    samples = [view.sample_hand(seed) for seed in range(20)]
    assert {(each.holes[view.seat], each.board, each.actions) for each in samples} == {
        (view.hole, view.board, view.moves)
    }
    assert len({each.holes[1] for each in samples}) == 20
    assert sum(play_out(samples[0], random.Random(0)).payoffs) == 0
    assert view.moves == hand.actions


def test_a_hand_without_its_moves_gives_no_view_but_still_gets_advice():
    tables = Tables("plo", 1, seed=0, plain=True)
    tables.reset()
    tables.step([2])
    for ask in (tables.hand_at(0).view, lambda: Layout("plo").observe(tables.hand_at(0))):
        with pytest.raises(ValueError, match="keep_moves=True"):
            ask()
    assert advise("call", hand=tables.hand_at(0), samples=1).likeliest.move.kind == "call"


@pytest.mark.parametrize("plain", [False, True])
def test_a_damaged_observation_is_read_or_refused(plain):
    layout, rng, refused = Layout(Rules(players=3), plain=plain), random.Random(0), 0
    whole = layout.observe(play(Hand(layout.rules, seed=0), "r4 r6 c r12 c c c r9"))
    for fields in [["stacks", "invested"], *(rng.sample(list(layout.slices), 2) for _ in range(300))]:
        seen = whole.copy()
        for name in fields:
            seen[layout.slices[name]] = rng.choice([0, 0, 0.4, 0.9]) * (fields != ["stacks", "invested"])
        try:
            assert layout.view(seen).text
        except ValueError:
            refused += 1
    assert refused > 30


def test_a_player_who_has_left_still_has_a_view():
    game = env("plo", players=3, stacks=[4, 200, 200], session_hands=50, rebuy=False)
    game.reset(seed=0)
    while game.hand.starting_stacks[0]:
        game.step(1)
    assert game.view("player_0").to_dict()["position"] == "out of the game"


@pytest.mark.parametrize(("game", "players"), [("plo", 3), ("plo", 6), ("nlo", 4)])
def test_a_plain_observation_of_a_multiway_raising_war_reads_back(game, players):
    rules, rng = Rules.preset(game, players=players), np.random.default_rng(0)
    layout, menu = Layout(rules, plain=True), ActionMenu(rules)
    for seed in range(150):
        hand = Hand(rules, seed)
        while not hand.is_over and sum(move.kind == "raise" for move in hand.actions) < 7:
            view = layout.view(layout.observe(hand))
            assert (view.pot, view.to_call, view.hole) == (hand.pot, hand.to_call, hand.holes[hand.actor])
            moves = menu.legal_moves(hand)
            hand.apply(moves[rng.choice([each for each in (0, 1, 1, 1, 2, 2, 2, 2, 3, 4) if each in moves])])
