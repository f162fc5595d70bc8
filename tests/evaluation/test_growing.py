"""Leagues that grow, and the ranking of any matrix."""

import dataclasses
import json
import shutil

import numpy as np
import pytest

from omaha_agents import Mixture, load, rank, tournament
from omaha_env import Rules
from tests.bots.test_onnx import write_network
from tests.evaluation.test_checkpoint import chunks
from tests.evaluation.test_checkpoint import played as played
from tests.support import ROOT, omaha_here

STORED = ROOT / "tests" / "compatibility"


def cells(result):
    names = [agent.name for agent in result.agents]
    return {(names[row], names[column]): cell for (row, column), cell in np.ndenumerate(result.matrix)}


def hands_of(jobs):
    total = sum(len(job.hands) for job in jobs)
    jobs.clear()
    return total


def test_more_agents_in_any_order_play_only_the_new_pairings(tmp_path, played):
    def league(*agents):
        return tournament(agents, hands=20, checkpoint=tmp_path)

    first = league("call", "random", "maniac")
    played.clear()
    grown = league("tight", "maniac", "call", "random")
    assert hands_of(played) == 3 * 20 and cells(grown).items() >= cells(first).items()
    assert cells(league("random", "tight")).items() <= cells(grown).items() and not played
    assert cells(grown) == cells(tournament(["call", "random", "maniac", "tight"], hands=20))
    played.clear()
    league("call", "call")
    assert hands_of(played) == 20


@pytest.mark.parametrize(("agent", "options"), [("random", {"raw": True}), ("random", {}), ("adaptive", {})])
def test_more_hands_play_only_the_new_ones(agent, options, tmp_path, played):
    def league(hands, **more):
        return tournament([agent, "maniac"], "flo", hands, **options, **more)

    league(20, checkpoint=tmp_path)
    before, _ = chunks(tmp_path), hands_of(played)
    grown = league(60, checkpoint=tmp_path)
    assert hands_of(played) == 40 and grown.hands == 60 and chunks(tmp_path).items() > before.items()
    assert league(50, checkpoint=tmp_path).matrix == grown.matrix and not played
    whole = league(60, session_hands=grown.settings.session_hands).matches[0].agents[0]
    assert grown.matches[0].agents[0].counted.bb_per_100 == pytest.approx(whole.counted.bb_per_100)


def test_mixed_tables_are_kept_and_a_newcomer_joins_some(tmp_path, played):
    def league(*agents):
        return tournament(agents, "flo", 3, players=3, raw=True, checkpoint=tmp_path)

    league("call", "fold", "random", "maniac", "tight")
    played.clear()
    grown = league("equity", "tight", "maniac", "random", "fold", "call")
    assert all(0 in job.lineup for job in played) and any(len(job.lineup) == 3 for job in played)
    played.clear()
    assert cells(league("call", "fold", "equity", "random", "maniac", "tight")) == cells(grown) and not played


@pytest.mark.parametrize("kind", ["policy.npz", "bot.py:act", "net.onnx", "mixed"])
def test_a_changed_file_is_never_served_its_old_results(kind, tmp_path, played, caplog, monkeypatch):
    def write(version):
        """The two versions differ only where the agent seldom comes, or not at all."""
        policy = load("pretrained-v1", "flo8").policy
        layers = {name: layer.copy() for name, layer in policy.layers.items()}
        layers["board"][3, 0, 0] += np.float16(version / 500)
        dataclasses.replace(policy, layers=layers).save("policy.npz")
        (tmp_path / "bot.py").write_text(f"def act(seen): return 1  # {version}")
        write_network(tmp_path / "net.onnx", actions=3, note=str(version))

    def hands_played(version):
        write(version)
        agent = Mixture(["policy.npz", "call"]) if kind == "mixed" else kind
        tournament(["call", agent, "maniac"], "flo8", 4, raw=True, checkpoint="league")
        return hands_of(played)

    monkeypatch.chdir(tmp_path)
    assert [hands_played(version) for version in (0, 1, 1, 0)] == [12, 8, 0, 0]
    assert len(caplog.messages) == 1 and "has changed" in caplog.text


def test_a_chunk_from_a_copy_that_grew_otherwise_is_not_taken(tmp_path, played):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    tournament(["call", "fold"], hands=4, checkpoint=ours)
    tournament(["call", "fold", "maniac"], hands=4, checkpoint=shutil.copytree(ours, theirs))
    for chunk in theirs.glob("agents-*"):
        shutil.copy(chunk, ours)
    played.clear()
    tournament(["call", "fold", "random"], hands=4, checkpoint=ours)
    assert hands_of(played) == 8


@pytest.mark.parametrize("release", ["release-0.1", "release-0.2"])
def test_the_checkpoints_of_both_releases_grow(release, tmp_path, played):
    folder = shutil.copytree(STORED / release, tmp_path / "copy")
    then, before = json.loads((folder / "tournament.json").read_text()), chunks(folder / "tournament")
    names, hands = [agent["name"] for agent in then["agents"]], then["matches"][0]["hands"]

    def league(hands):
        words = "tight", *names[::-1], "--hands", hands, "--seed", 5, "--checkpoint", "tournament", "--json"
        result = omaha_here("tournament", *words, cwd=folder)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    grown = league(hands)
    assert hands_of(played) == 4 * hands  # each lacked one of its own three matches
    assert np.array(grown["matrix"])[:0:-1, :0:-1] == pytest.approx(np.array(then["matrix"]), abs=2e-3)
    assert Rules.from_dict(grown["settings"]["rules"]) == Rules.from_dict(then["settings"]["rules"])
    assert league(hands + 2)["hands"] == 6 * (hands + 2) and hands_of(played) == 6 * 2
    assert chunks(folder / "tournament").items() > before.items()


def test_the_old_search_keeps_its_results_until_the_league_grows(tmp_path, played):
    agents, options = ["call", "search"], {"game": "river-textbook", "hands": 2, "checkpoint": tmp_path}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(load("search", "river-textbook")), "method", "an older one")
        tournament(agents, **options)
    played.clear()
    assert tournament(agents, **options).hands == 2 and not played
    assert tournament([*agents, "fold"], **options).hands == hands_of(played) == 6


def test_any_matrix_is_ranked_as_a_tournament_ranks_its_own():
    league = tournament(["call", "random", "maniac", "fold"], hands=40)
    ranking = rank(league.matrix, league.matrix_ci95)
    assert [league.agents[place] for place in ranking.order] == league.ranking
    assert ranking.weight_intervals == [agent.nash_weight_interval for agent in league.agents]
    assert len(ranking.too_close_to_call) == len(league.too_close_to_call)
    cycle = rank([[np.nan, 3, 1, 9], [1, np.nan, 5, 9], [3, 1, np.nan, 9], [0, 0, 0, np.nan]])
    assert cycle.weights == pytest.approx([0.5, 0.25, 0.25, 0]) and cycle.order[::3] == [0, 3]
    assert rank([[0]]).order == [0] and rank(np.zeros((2, 2))).weights == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([[[0, 1, 2], [3, 4, 5]]], "a row and a column for each"),
        ([[[0, 1], [2]]], "all of one length"),
        ([[[0, np.nan], [1, 0]]], "row 0, column 1"),
        ([[[0, 1], [-1, 0]], [[1]]], "the matrix's shape"),
    ],
)
def test_what_is_no_payoff_matrix_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        rank(*arguments)
