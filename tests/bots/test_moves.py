"""Bots that think in moves, and agents with unlike menus and layouts, in every loop."""

import json

import numpy as np
import pytest

from omaha_agents import BASELINES, Agent, AgentError, advise, exploit, load, match, solve, tournament, train
from omaha_agents.envs.solo import SoloTables
from omaha_agents.evaluation import MatchError, replay_hand
from omaha_env import ActionMenu, Layout, Rules, Tables, env, phh
from omaha_env.game.cards import CARD_NAMES
from tests.bots.support import Caller, Learner, OddRaiser, named
from tests.support import omaha, omaha_here


def figures(result):
    return [(agent.bb_per_100, agent.ci95, agent.statistics) for agent in result.agents]


def hands_of(agents, tmp_path, **options):
    match(agents, hands=60, save_hands=tmp_path / "hands.phhs", **options)
    return list(phh.read(tmp_path / "hands.phhs"))


@pytest.mark.parametrize("options", [{"reruns": False}, {"reruns": True}, {"raw": True}])
def test_it_gets_the_figures_of_the_batched_agent_that_plays_alike(options):
    ours, theirs = (match([bot, "equity", "random"], "plo8", 60, **options) for bot in (Caller, "call"))
    assert figures(ours) == figures(theirs)


def test_it_gets_reruns_only_when_they_are_asked_for():
    assert match([Caller, "call"], hands=10).rerun_decisions == 0
    league = tournament([Caller, "call", "equity"], hands=10)
    assert [each.settings.reruns for each in league.matches] == [False, False, True]


def test_its_amounts_are_played_as_given(tmp_path):
    for replay in hands_of([OddRaiser, "call"], tmp_path):
        raises = [move for move in replay.hand.actions if move.kind in ("bet", "raise")]
        assert [move.amount for move in raises] == [5, 3, 3, 3]


def test_a_mixture_is_drawn_from_and_advised():
    class Mixer:
        def decide(self, view):
            return {"r5": 0.25, "raise to 5": 0.5, "fold": 0.25} if not view.moves else "fold"

    first = match([Mixer, "fold"], hands=600).agents[0]
    assert first.statistics.pfr == pytest.approx(0.75, abs=0.08)
    advice = advise(Mixer, hole="AsKsQdJd", samples=10)
    assert {str(choice.move): choice.probability for choice in advice.choices} == {
        "fold": 0.25,
        "call 1": 0,
        "raise to 5": 0.75,
    }


def test_it_sees_every_move_of_a_long_hand():
    lengths = []

    class Stubborn:
        def decide(self, view):
            lengths.append(len(view.moves))
            return "min" if view.raise_range else "call"

    match([Stubborn, Stubborn], "nlo", 2)
    assert set(lengths) == set(range(100))


@pytest.mark.parametrize("plain", [False, True])
def test_any_agent_acts_in_either_layout(plain):
    game, other = env("plo", players=3, plain=plain), env("plo", players=3, plain=not plain)
    bots = [load(bot, game.rules) for bot in (OddRaiser, Learner, "pretrained")]
    for seed in range(15):
        for each in (game, other):
            each.reset(seed=seed, options={"button": seed % 3})
        while not game.hand.is_over:
            bot, seen = bots[game.hand.actor], [each.last()[0] for each in (game, other)]
            first, second = (
                bot.checked_probabilities(each["observation"][None], each["action_mask"][None]) for each in seen
            )
            assert np.array_equal(first, second)
            other.step(action := bot.act(seen[0]))
            game.step(action)


def test_both_layouts_meet_in_one_match_and_in_the_learners_tables():
    assert match([Learner, "call", OddRaiser], hands=300).agents[0].statistics.pfr > 0.1
    for plain in (False, True):
        solo = SoloTables("plo", 16, [Learner, OddRaiser, "pretrained"], seed=0, plain=plain, pot_fractions=[0.6])
        solo.reset()
        assert sum(solo.step(np.ones(16, int)).done.sum() for _ in range(20)) > 30


@pytest.mark.parametrize(("attributes", "size"), [({}, 475), ({"observation_version": 1}, 475), ({"plain": True}, 272)])
def test_every_kind_of_bot_gets_the_whole_observation_unless_it_is_plain(attributes, size):
    sizes = []

    def calls(seen):
        sizes.append(seen["observation"].shape[-1])
        return 1

    def probabilities(self, observations, masks):
        return np.eye(7)[[calls({"observation": row}) for row in observations]]

    vars(calls).update(attributes)
    kinds = [type("Bot", bases, attributes | {"probabilities": probabilities}) for bases in ((), (Agent,))]
    for bot in (calls, *kinds):
        sizes.clear()
        match([bot, "call"], hands=4)
        assert set(sizes) == {size}


@pytest.mark.parametrize("name", [*BASELINES, "adaptive", "pretrained-v0", "pretrained-v1", "search"])
def test_a_built_in_agent_can_be_handed_either_layout_directly(name):
    agent, steps = load(name, "plo"), [Tables("plo", 4, 0, plain=plain).reset() for plain in (False, True)]
    assert np.array_equal(*(agent.probabilities(step.observation, step.action_mask) for step in steps))


def test_a_bot_written_for_version_0_is_told_how_to_upgrade():
    with pytest.raises(ValueError, match="plain = True"):
        load(type("Old", (Learner,), {"observation_version": 0}), "plo")


def test_each_agent_keeps_its_own_menu(tmp_path):
    def halves(seen):
        return 4 if seen["action_mask"][4] and not seen["action_mask"][0] else 1

    def thirds(seen):
        return 3 if seen["action_mask"][3] and not seen["action_mask"][0] else 1

    rules = Rules(players=3, blinds=(50, 100), stacks=2000)
    thirds.menu, exact = ActionMenu(rules, [0.3]), load("call", rules, menu=ActionMenu(rules, exact=True))
    shares = {"halves": set(), "thirds": set(), "exact": set()}
    for replay in hands_of(
        {"halves": halves, "thirds": thirds, "exact": exact},
        tmp_path,
        game=rules,
    ):
        for event in replay.hand.events():
            if event.kind == "bet":
                shares[replay.names[event.seat]].add(round(event.amount / (event.pot - event.amount), 1))
    assert shares == {"halves": {0.5}, "thirds": {0.3}, "exact": set()}


@pytest.mark.parametrize("bot", [Caller, Learner])
def test_the_best_response_measures_them(bot):
    result = exploit(bot, Rules(stacks=30), hands=400, range_size=4)
    assert result.bb_per_100 > result.ci95


def test_they_can_be_trained_against_and_imitated(tmp_path, monkeypatch):
    matches = {"count": 1, "hands": 100}
    config = {
        "game": "plo",
        "pot_fractions": [0.6],
        "matches": matches,
        "ppo": {"tables": 16, "rollout": 8, "batch_size": 64},
    }
    assert train(config, tmp_path / "ppo", steps=128, against=named(OddRaiser)).latest_scores
    monkeypatch.setattr("omaha_agents.solving.starting._IMITATION_UPDATES", 12)
    config = {"game": "plo", "start": named(Learner), "pot_fractions": [0.6], "matches": matches | {"exploit_hands": 0}}
    assert solve(config, tmp_path / "solved", steps=32).steps == 32


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("raise to 1000", "must be from 4 to 6"),
        ("check", "with 1 to call"),
        ("dance", "is not a move"),
        (None, "an answer is one move"),
        (1, "an answer is one move"),
        ({"call": 0.5}, "sum to 0.5"),
        ({"call": float("nan")}, "needs a probability"),
    ],
)
def test_an_illegal_move_stops_the_match_or_is_counted(answer, cause):
    class Slipper:
        def decide(self, view):
            return answer if not view.moves else "call"

    with pytest.raises(MatchError, match=f"'Slipper' made the illegal move .*{cause}") as failure:
        match([Slipper, "call"], hands=20)
    with pytest.raises(MatchError) as again:
        replay_hand([Slipper, "call"], "plo", failure.value.line)
    assert not again.value.played.hand.actions
    result = match([Slipper, "call"], hands=20, on_illegal="check-or-fold")
    assert [agent.slips for agent in result.agents] == [10, 0]
    assert result.agents[0].positions["BTN"].bb_per_100 == -50


@pytest.mark.parametrize("answer", [0, 99, "call", [0.5] * 7, np.eye(7)[0]])
def test_a_functions_slips_are_counted_too(answer):
    def bot(seen):
        return 1 if seen["action_mask"][0] else answer

    result = match([bot, "call"], hands=20, on_illegal="check_or_fold")
    assert (result.agents[0].slips, result.agents[0].bb_per_100) == (70, 0)


def test_a_bot_that_raises_is_no_slip():
    class Broken:
        def decide(self, view):
            return 1 / 0

    with pytest.raises(AgentError, match="ZeroDivisionError"):
        match([Broken, "call"], hands=2, on_illegal="check-or-fold")


def test_nor_is_its_error_blamed_on_a_slip_beside_it():
    class Broken:
        """Its answer is never legal, and with the ace of spades it raises an error instead."""

        def probabilities(self, observations, masks):
            if observations[:, Layout("plo").slices["hole"].start + CARD_NAMES.index("As")].any():
                raise KeyError("ace")
            return np.zeros(masks.shape)

    with pytest.raises(MatchError, match="KeyError: 'ace'") as failure:
        match([Broken, "call"], hands=200, on_illegal="check-or-fold")
    with pytest.raises(MatchError, match="KeyError: 'ace'"):
        replay_hand([Broken, "call"], "plo", failure.value.line, on_illegal="check-or-fold")


def test_a_released_bot_with_a_helper_named_decide_is_asked_as_before():
    class Old:
        def act(self, observation):
            return self.decide(observation["action_mask"])

        def decide(self, mask):
            return int(mask.argmax())

    assert match([Old, "maniac"], hands=10).agents[0].bb_per_100 == -75


def test_the_commands_take_it(tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def decide(self, view): return 'raise to 50'\n")
    options = ("--hands", 20, "--on-illegal", "check-or-fold")
    shown = omaha_here("match", "bot.py:Bot", "call", *options, "--report", "page.html", cwd=tmp_path)
    assert "illegal moves, taken as a check or fold" in shown.stdout, shown.stderr
    assert "--on-illegal check-or-fold" in (tmp_path / "page.html").read_text()
    league = json.loads(omaha("tournament", "bot.py:Bot", "call", *options, "--json", cwd=tmp_path).stdout)
    assert league["agents"][0]["slips"] > 0
    assert "raises to 5" in omaha_here("play", named(OddRaiser), "--hands", 1, input="c\nf\n").stdout
