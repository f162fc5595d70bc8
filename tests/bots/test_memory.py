import json

import gymnasium
import numpy as np
import pytest

from omaha_agents import exploit, load, match, tournament
from omaha_agents.envs.solo import SoloTables
from omaha_agents.evaluation import MatchError, replay_hand
from omaha_env import Hand, Rules, phh
from tests.bots.support import Grudge, Moody, named, played_by
from tests.evaluation.bots import SHORT, Plodder, Weathervane, weathervane_against_plodder
from tests.support import omaha_here


def diarist():
    """A class of bots, and the list of those that have seen a hand."""
    everyone = []

    class Diarist:
        def __init__(self):
            self.ends, self.pending = [], []

        def decide(self, view):
            self.pending.append(view)
            return "call"

        def hand_finished(self, view):
            assert view.is_over and all(each.hole == view.hole for each in self.pending)
            everyone.extend([self] * (not self.ends))
            self.ends, self.pending = [*self.ends, view], []

    return Diarist, everyone


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("players", [2, 4])
def test_a_fresh_bot_sees_each_session_from_one_seat_in_order(players, raw, tmp_path):
    bot, everyone = diarist()
    result = match(
        [bot, "equity"], hands=70, session_hands=12, players=players, raw=raw, save_hands=tmp_path / "a.phhs"
    )
    assert (result.hands, result.rerun_decisions, len(everyone)) == (72, 0, 3 * players)
    for each in everyone:
        assert len({view.seat for view in each.ends}) == 1
        assert len({view.hole for view in each.ends}) == 12
        assert {view.starting_stacks for view in each.ends} == {(200,) * players}
        assert (np.diff([view.button for view in each.ends]) % players == 1).all()
    ends = [view for each in everyone for view in each.ends]
    assert {bool(view.shown) for view in ends} >= {True}
    assert all(set(view.shown) == (set(view.live) if len(view.live) > 1 else set()) for view in ends)
    won = sum(view.payoffs[view.seat] for view in ends) / len(ends) * 50
    assert result.agents[0].counted.bb_per_100 == pytest.approx(won)
    assert len(list(phh.read(tmp_path / "a.phhs"))) == 72


def test_an_object_is_copied_for_each_session_and_left_as_it_was():
    bot = Grudge()
    first, second = (match([each, "fold"], hands=80, session_hands=20).agents[0] for each in (bot, Grudge))
    assert (first, bot.hands) == (second, 0)
    assert [(span.first, span.last) for span in first.by_hand] == [(start + 1, start + 2) for start in range(0, 20, 2)]
    assert [span.bb_per_100 for span in first.by_hand] == [0] * 5 + [75] * 5


def test_a_function_cannot_have_memory():
    def bot(seen):
        return 1

    bot.hand_finished = print
    with pytest.raises(ValueError, match=r"cannot be copied.*give a class"):
        match([bot, "call"], hands=2)


def test_stacks_carry_over_when_asked(tmp_path):
    bot, everyone = diarist()
    rules = Rules(stacks=7, ante=1)
    result = match([bot, "random"], rules, 400, session_hands=100, carry_stacks=True, save_hands=tmp_path / "a.phhs")
    for each in everyone:
        assert [view.starting_stacks for view in each.ends] == [(7, 7)] + [
            tuple(chips or 7 for chips in view.stacks) for view in each.ends[:-1]
        ]
    assert any(not view.moves for each in everyone for view in each.ends)  # the blinds alone finished it
    saved = [replay.hand for replay in phh.read(tmp_path / "a.phhs")]
    largest = result.largest_pots[0]
    assert largest.pot > 14 and sorted(largest.hand.payoffs) == sorted(saved[largest.number - 1].payoffs)
    again = replay_hand([bot, "random"], rules, largest.number, session_hands=100, carry_stacks=True)
    assert again.to_dict() == largest.to_dict()


@pytest.mark.parametrize(("hands", "played", "length"), [(2, 2, 1), (250, 250, 5), (1000, 1000, 50), (4001, 4400, 200)])
def test_the_default_session_fits_the_match(hands, played, length):
    result = match([Grudge, "fold"], hands=hands, raw=True)
    assert (result.hands, result.settings.session_hands) == (played, length)


def test_intervals_over_sessions_cover_the_true_rate():
    def errors(agents, game, truth, seeds, **options):
        firsts = [match(agents, game, seed=seed, **options).agents[0] for seed in range(seeds)]
        return np.array([abs(first.bb_per_100 - truth) <= first.ci95 for first in firsts])

    assert (
        0.89
        <= errors([Weathervane, Plodder], SHORT, weathervane_against_plodder(), 300, hands=64, session_hands=4).mean()
        <= 0.99
    )
    moody = match([Moody, "fold"], hands=1600, session_hands=50, raw=True).agents[0]
    assert moody.ci95 > 8  # over its 800 deals it would be about 2


def test_workers_and_checkpoints_change_nothing(tmp_path):
    agents, options = [named(Grudge), "equity", "tight"], {"hands": 400}
    alone = tournament(agents, **options)
    assert [each.settings.session_hands for each in alone.matches] == [20, 20, None]
    assert tournament(agents, workers=2, checkpoint=tmp_path, **options).to_dict() == alone.to_dict()
    next(tmp_path.glob("agents-0-1-*")).unlink()
    assert tournament(agents, checkpoint=tmp_path, **options).to_dict() == alone.to_dict()
    with pytest.raises(ValueError, match=r"was played with .*session"):
        tournament(agents, checkpoint=tmp_path, session_hands=10, **options)


def test_a_failure_is_replayed_with_the_hands_before_it():
    class Forgetful(Grudge):
        def hand_finished(self, view):
            self.hands += 1
            if self.hands == 7:
                raise MemoryError("full")

    with pytest.raises(MatchError, match=r"full.*hand's end, in hand 13 .*session_hands=9"):
        match([Forgetful, "call"], hands=18, session_hands=9)
    with pytest.raises(MatchError, match="full") as again:
        replay_hand([Forgetful, "call"], "plo", 13, session_hands=9)
    assert again.value.played.hand.is_over


def test_exploit_says_why_it_cannot():
    with pytest.raises(ValueError, match="'adaptive' has memory, so no best response can measure it"):
        exploit("adaptive")


def test_the_learner_meets_one_in_sessions():
    with pytest.raises(ValueError, match="needs an environment with session_hands"):
        SoloTables("plo", 2, Grudge)
    game = gymnasium.make("omaha_env/plo-v1", opponents=Grudge, session_hands=14, carry_stacks=False)
    for seed in (0, None):
        _, info = game.reset(seed=seed)
        rewards, truncated = [], False
        while not truncated:
            _, reward, _, truncated, info = game.step(0 if info["hands_played"] >= 10 else 2)
            rewards.append(reward)
            assert info["last_hand"].any()
        assert sum(rewards) == 10 * 0.75 - 4 * 0.75


def test_a_session_pays_the_learner_its_chips():
    solo = SoloTables(
        "plo",
        8,
        ["random", "maniac"],
        players=3,
        stacks=10,
        session_hands=50,
        rebuy=False,
        reward="chips",
        auto_reset=False,
    )
    step, won, tables = solo.reset(), np.zeros(8), np.arange(8)
    while len(tables):
        step = solo.step(np.ones(len(tables), int), tables)
        won[tables] += step.reward
        tables = tables[~step.done]
    assert won.tolist() == [solo.tables.hand_at(table).stacks[seat] - 10 for table, seat in enumerate(solo.seats)]


@pytest.mark.parametrize("opponent", ["maniac", "call", "tight"])
def test_adaptive_wins_more_once_it_knows_its_opponent(opponent):
    """It is frozen at each point, so that reruns make a short test sharp. docs/results.md has whole sessions."""
    taught, rival = load("adaptive", "plo"), load(opponent, "plo")
    for seed in range(150):
        played_by([taught, rival], Hand("plo", seed, button=seed % 2))
    late, early = taught, load("adaptive", "plo")
    late.hand_finished = early.hand_finished = None
    late, early = (match([each, opponent], hands=2000).agents[0] for each in (late, early))
    assert late.bb_per_100 - late.ci95 > early.bb_per_100 + early.ci95


def test_the_command_shows_the_rate_through_a_session(tmp_path):
    words = ("match", named(Grudge), "fold", "--hands", 80, "--session-hands", 20)
    shown = omaha_here(*words, "--report", tmp_path / "page.html", "--csv", tmp_path / "rows.csv")
    assert "sessions of 20 hands" in shown.stdout and "19-20" in shown.stdout, shown.stderr
    assert all(part in (tmp_path / "page.html").read_text() for part in ("Through a session", "--session-hands 20"))
    assert "hands 19-20 bb_per_100" in (tmp_path / "rows.csv").read_text()
    assert json.loads(omaha_here(*words, "--json").stdout)["agents"][0]["by_hand"][-1] == {
        "bb_per_100": 75,
        "ci95": 0,
        "first": 19,
        "last": 20,
    }
    played = omaha_here("play", named(Grudge), "--hands", 11, input="r6\n" * 5 + "c\nf\n")
    assert "raises to 6" in played.stdout, played.stderr
