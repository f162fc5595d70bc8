"""The polish: its rivers against self-play, its trees against the engine, and its place in a run."""

import itertools

import numpy as np
import pytest
from scipy import stats

from omaha_agents import load, solve
from omaha_agents.belief.readers import equities_of, reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.walks.deals import Seating
from omaha_agents.policies import Policy
from omaha_agents.solving import SolveConfig
from omaha_agents.solving.rivers import trees
from omaha_agents.solving.rivers.starts import RiverStarts, other_seats, softmax
from omaha_agents.solving.rivers.trees import RiverTrees
from omaha_env import ActionMenu, Rules, Tables, sample_actions
from omaha_env.kernels import CALL_ORDER, NOBODY, RIVER
from tests.solving.support import TINY, UPDATE, as_policy, random_layers

TABLES = {
    "plain": (Rules(), [0.5]),
    "raked hi-lo": (Rules(hi_lo=True, blinds=(50, 100), stacks=(900, 4000), rake=0.1, rake_cap=150), []),
    "fixed limit": (Rules.preset("flo"), None),
    "four seats": (Rules(players=4, stacks=(60, 200, 90, 400), ante=1), []),
}


def policy_in(tree, layers):
    return softmax(tree.logits(layers)[2] + tree.starts)


def answered(tree, layers):
    policy = policy_in(tree, layers)
    return tree.answer(policy, 0 * policy).results


def played_out(states, reader, holes, bets=0):
    """Each seat's mean chips from one state, where a third bet is the largest and a fourth is a call."""
    if states.actors[0] == NOBODY:
        states.dealer.records["seats"]["hole"][0, : len(holes)] = holes
        states.dealer.records["board"] = states.boards
        return np.array(states.dealer.hand_at(0).payoffs, float)
    (moves,) = reader.moves(states, [holes[states.actors]])
    chances = dict.fromkeys(moves, 0)
    for order, (chance,) in moves.items():
        chances[order if order <= CALL_ORDER or bets < 2 else max(moves) if bets == 2 else CALL_ORDER] += chance
    return sum(
        chance * played_out(states.children(states.rows, np.array([order])), reader, holes, bets + (order > CALL_ORDER))
        for order, chance in chances.items()
        if chance
    )


@pytest.mark.parametrize(("rules", "fractions"), TABLES.values(), ids=TABLES)
def test_a_tree_pays_what_the_engine_does(rules, fractions, monkeypatch):
    monkeypatch.setattr("omaha_agents.policies.solved.TINY_PRICE", 0)
    menu, rng = ActionMenu(rules, fractions), np.random.default_rng(0)
    layers = random_layers(menu)
    layers["line_out"] /= 8
    reader = reader_for(load(as_policy(layers, rules, menu), rules))
    drawn = (RiverStarts.draw(Seating(rules, rules.players), menu, layers, rng, hands=3) for _ in itertools.count())
    starts = next(each for each in drawn if len(each.weights) > 2)
    tree = RiverTrees(starts, menu)
    policy = policy_in(tree, layers)
    results = tree.against(policy, lambda nodes, *_: policy[:, nodes]).results.reshape(-1, 2)

    for river in range(3):
        root, holes, won, met = starts.states.take(np.array([river])), np.zeros(rules.players, np.int64), 0, 0
        seats = [root.actors[0], other_seats(root)[0]]
        for pair in itertools.product(range(3), repeat=2):
            holes[seats] = starts.holes[river, (0, 1), pair]
            chance = starts.ranges[river, (0, 1), pair].prod() * (np.bitwise_and(*holes[seats]) == 0)
            won, met = won + (chance and chance * played_out(root, reader, holes)[seats]), met + chance
        assert results[river] * root.dealer.records["pot"] == pytest.approx(won / met, rel=1e-3, abs=0.3)


@pytest.mark.parametrize("players", [2, 3])
def test_the_rivers_have_the_pots_and_the_ranges_of_self_play(players):
    rules, rng = Rules(players=players), np.random.default_rng(0)
    bot, tables = load("pretrained", rules), Tables(rules, 2000, seed=0)
    step, seen, hands, was_on_river = tables.reset(), [], 0, False
    for _ in range(200):
        states = PublicStates.of(tables.dealer)
        is_new = (states.streets == RIVER) & ~np.array(was_on_river) & (np.bitwise_count(states.live) == 2)
        equities = tables.layout.named_features(step.observation[is_new])["equity"][:, 0]
        seen.append([states.dealer.records["pot"][is_new] / rules.big_blind, equities])
        step = tables.step(sample_actions(bot.probabilities(step.observation, step.action_mask), rng))
        hands, was_on_river = hands + step.done.sum(), (states.streets == RIVER) & ~step.done
    pots, equities = np.hstack(seen)

    batches = []
    for _ in range(150):
        starts = RiverStarts.draw(Seating(rules, players), bot.menu, bot.policy.float_layers, rng, hands=32)
        first = equities_of(rules, starts.holes[:, 0].ravel(), starts.states.board_sets.repeat(32))[0][:, 0]
        strengths = (first.reshape(-1, 32) * starts.ranges[:, 0]).sum(axis=1)
        batches.append([starts.weights.sum() / 16, starts.weights @ strengths / 16])
    drawn, strengths = np.transpose(batches)
    assert abs(drawn.mean() - pots.sum() / hands) < 4 * stats.sem(drawn) < 0.2 * drawn.mean()
    assert strengths.sum() / drawn.sum() == pytest.approx(np.average(equities, weights=pots), abs=0.02)


@pytest.mark.parametrize("fractions", [[0.5], np.linspace(0.1, 0.9, 9).tolist()], ids=["few sizes", "many"])
def test_the_gradient_is_that_of_what_the_answer_wins(fractions, monkeypatch):
    monkeypatch.setattr(trees, "_SOFTNESS", 1e-5)
    menu, rng = ActionMenu("plo", fractions), np.random.default_rng(0)
    layers = random_layers(menu)
    layers["line_out"] /= 8
    starts = RiverStarts.draw(Seating(Rules(), 2), menu, layers, rng, hands=16)
    tree = RiverTrees(starts._replace(weights=np.full(len(starts.weights), trees._USUAL_POT)), menu)
    gradients = tree.gradients(layers)
    for name, gradient in gradients.items():
        step, length = np.zeros_like(layers[name]), np.linalg.norm(gradient)
        step[RIVER] = 0.002 * gradient / length
        less, more = (answered(tree, layers | {name: layers[name] + sign * step}).sum() for sign in (1, -1))
        assert (more - less) / 0.004 == pytest.approx(length, rel=0.05), name


def test_it_makes_rivers_harder_to_exploit_and_only_sharpens_the_rest(tmp_path):
    method = {"polish": 1, "sharpen": 2, "walks": 1}
    run = solve(TINY | {"rules": {}}, tmp_path, start="pretrained-v1", network=None, method=method, steps=60 * UPDATE)
    still = method | {"sharpen": 1, "learning_rate": 0}
    start = solve(run.config, tmp_path / "start", method=still, steps=1)
    before, after = (Policy.load(each).float_layers for each in (start, run))
    for name, layer in before.items():
        factors = np.array([1, 2, 2] if name == "line_out" else [1, 1, 1])[:, None, None]
        assert np.array_equal(after[name][:RIVER], factors * layer[:RIVER])

    menu, rng = ActionMenu("plo"), np.random.default_rng(0)
    held_out = [RiverTrees(RiverStarts.draw(Seating(Rules(), 2), menu, after, rng), menu) for _ in range(8)]
    taken = [np.mean([answered(tree, layers).mean() for tree in held_out]) for layers in (before, after)]
    assert 0 < taken[1] < 0.85 * taken[0]


def test_a_run_sharpens_once_however_it_is_resumed_or_lengthened(tmp_path):
    def watch(run):
        if run.steps >= 5 * UPDATE:
            raise KeyboardInterrupt

    config = TINY | {"method": TINY["method"] | {"polish": 0.5, "sharpen": 2}}
    whole = solve(config, tmp_path / "whole").folder
    with pytest.raises(KeyboardInterrupt):
        solve(config, tmp_path / "cut", watch=watch)
    solve(tmp_path / "cut", resume=True)
    assert (tmp_path / "cut/policy.npz").read_bytes() == (whole / "policy.npz").read_bytes()

    config["method"] |= {"learning_rate": 0}
    run = solve(config, tmp_path / "still", start=whole)
    short = Policy.load(run).layers
    np.testing.assert_equal(Policy.load(solve(run.folder, resume=True, steps=16 * UPDATE)).layers, short)


def test_a_table_where_no_river_has_betting_has_nothing_to_polish(tmp_path):
    run = solve(TINY, tmp_path, stacks=2, method={"polish": 1}, steps=UPDATE)
    assert run.progress == 1 and not Policy.load(run).layers["line_out"].any()


@pytest.mark.parametrize(
    ("game", "length", "polish"),
    [("plo", {}, 0.1), ("flo8", {"minutes": 2}, 0.1), ("plo", {"steps": 5000}, 0), ("small-flop", {"exact": False}, 0)],
)
def test_by_default_a_long_run_of_a_whole_game_is_polished(game, length, polish):
    assert SolveConfig.load(game, **length).polish == polish
