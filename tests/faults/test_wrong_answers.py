"""Results that were once wrong with no warning."""

import pickle
import shutil
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from omaha_agents import advise, match, tournament, train
from omaha_agents.envs.solo import SoloTables
from omaha_agents.runs import loop
from omaha_env import Hand, Rules, Tables, env, phh
from tests.compatibility.test_release_0_1 import STORED, assert_as_stored
from tests.support import BUTTON_ON_SEAT_1, play
from tests.training.support import TINY

SPLIT = """
variant = "PO/8"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [200, 200]
actions = ["d dh p1 KsKhQdJd", "d dh p2 As2h7cTc", "p2 cbr 6", "p1 cc", "d db Kd8c3s", "p1 cbr 12", "p2 cc", "d db 9h",
    "p1 cbr 36", "p2 cc", "d db 4d", "p1 cc", "p2 cc"]
"""


@pytest.mark.parametrize(
    ("winnings", "fault"),
    [
        *(([54, 54], None), ([51, 52], None), ([51.3, 51.3], None), ([48.6, 48.6], None)),
        *(
            ([1, 54], "at most 15%"),
            ([30, 30], "at most 15%"),
            ([48, 54], "in proportion"),
            ([53.5, 54], "in proportion"),
        ),
    ],
)
def test_a_rake_is_small_and_falls_on_the_winners_in_proportion(winnings, fault, tmp_path):
    (tmp_path / "hand.phh").write_text(f"{SPLIT}winnings = {winnings}")
    if fault:
        with pytest.raises(phh.HandError, match=fault):
            phh.read_hand(tmp_path / "hand.phh")
    else:
        assert phh.read_hand(tmp_path / "hand.phh").checked


def test_every_hand_of_a_session_can_be_reached():
    several_at_once = 0
    for seed in range(12):
        game, paid = env("nlo", stacks=(200, 199), session_hands=5, reward="chips"), 0
        game.reset(seed=seed)
        while not any([*game.terminations.values(), *game.truncations.values()]):
            before = len(game.finished_hands)
            game.step(max(game.legal_actions()))
            paid, several_at_once = (
                paid + game.rewards["player_0"],
                several_at_once + (len(game.finished_hands) > before + 1),
            )
        hands = game.finished_hands
        assert len(hands) == 5 and sum(hand.payoffs[0] for hand in hands) == paid
        assert [game.previous_hand, game.hand] == hands[-2:]
    assert several_at_once


def test_a_run_is_measured_at_a_depth_that_it_played(tmp_path, monkeypatch):
    depths = []
    monkeypatch.setattr(
        loop, "match", lambda agents, rules, *rest, **more: depths.append(rules.stacks) or match(agents, rules, 2)
    )
    train(TINY, tmp_path, steps=1, stack_range=(20, 60), matches={"opponents": ["call"]})
    assert depths == [40]


def native_and_sync(mode):
    """Seat 1 has the first button and the opponent only calls, so the infos do not depend on the cards."""
    options = {"opponents": "call", "seat": 1}
    native = gymnasium.make_vec("omaha_env/plo-v1", 3, autoreset_mode=mode, **options)
    return native, gymnasium.make_vec("omaha_env/plo-v1", 3, "sync", {"autoreset_mode": mode}, **options)


def assert_same_infos(ours, theirs):
    assert ours.keys() == theirs.keys()
    for key in ours:
        if key == "final_info":
            assert_same_infos(ours[key], theirs[key])
        elif key != "final_obs":
            rows = theirs.get(f"_{key}", slice(None))
            assert ours[key].dtype == theirs[key].dtype and np.array_equal(ours[key][rows], theirs[key][rows]), key


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_vector_environment_has_gymnasiums_own_infos(mode):
    both = native_and_sync(mode)
    assert_same_infos(*(envs.reset(seed=BUTTON_ON_SEAT_1)[1] for envs in both))
    for actions in np.random.default_rng(0).choice([0, 1, 1, 3], (30, 3)):
        ours, theirs = (envs.step(actions) for envs in both)
        assert_same_infos(ours[-1], theirs[-1])
        if mode is AutoresetMode.DISABLED and ours[2].any():
            assert_same_infos(
                *(envs.reset(seed=BUTTON_ON_SEAT_1, options={"reset_mask": ours[2].copy()})[1] for envs in both)
            )


def test_the_final_info_has_the_seat_that_was_paid():
    envs = gymnasium.make_vec("omaha_env/plo-v1", 64, players=3, opponents="call", autoreset_mode="same_step")
    _, before = envs.reset(seed=0)
    *_, done, _, after = envs.step(np.zeros(64, int))
    assert np.array_equal(after["final_info"]["seat"][done], before["seat"][done])
    assert not np.array_equal(after["seat"][done], before["seat"][done])


def test_a_seed_with_a_reset_mask_restarts_those_tables_alone():
    envs, _ = native_and_sync(AutoresetMode.NEXT_STEP)
    wanted, others = envs.reset(seed=7)[0], envs.reset(seed=8)[0]
    found, _ = envs.reset(seed=7, options={"reset_mask": np.array([True, False, True])})
    assert np.array_equal(found, [wanted[0], others[1], wanted[2]])


def test_a_sync_environment_says_where_its_autoreset_mode_goes():
    assert gymnasium.make_vec("omaha_env/plo-v1", 2, "sync", autoreset_mode="next_step").reset()
    with pytest.raises(ValueError, match=r'vector_kwargs=\{"autoreset_mode": "SameStep"\}'):
        gymnasium.make_vec("omaha_env/plo-v1", 2, "sync", autoreset_mode="same_step")


def test_a_chunk_from_another_place_is_played_again(tmp_path):
    def result(folder, seed=0):
        return tournament(
            ["call", "maniac", "tight"], hands=2100, seed=seed, reruns=False, checkpoint=tmp_path / folder
        )

    right, _ = result("ours"), result("other", seed=1)
    for source, target in [
        ("ours/agents-0-2-from-1", "agents-0-2-from-2049"),
        ("ours/agents-0-1-from-1", "agents-1-2-from-1"),
        ("other/agents-0-2-from-1", "agents-0-2-from-1"),
    ]:
        shutil.copy(tmp_path / f"{source}.json", tmp_path / "ours" / f"{target}.json")
    assert result("ours").matrix == right.matrix


def test_and_so_is_one_of_the_first_release(tmp_path):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "tournament")
    shutil.copy(folder / "agents-0-1-from-1.json", folder / "agents-0-2-from-1.json")
    assert_as_stored(tournament(["pretrained", "call", "maniac"], "flo8", 20, 5, checkpoint=folder), "tournament.json")


def test_a_second_thread_is_refused_while_one_steps():
    class Slow:
        """Actions that are read while another thread tries its luck."""

        def __array__(self, *_, **__):
            (thread := threading.Thread(target=intrude)).start()
            thread.join()
            return np.ones(4, int)

    def intrude():
        for call in (tables.reset, lambda: tables.step(np.ones(4, int))):
            with pytest.raises(ValueError, match="another thread"):
                call()
            refused.append(call)

    tables, twin, refused = Tables("plo", 4, seed=0), Tables("plo", 4, seed=0), []
    tables.reset(), twin.reset()
    np.testing.assert_equal(tables.step(Slow()), twin.step(np.ones(4, int)))
    assert len(refused) == 2


def started(game):
    game.reset(seed=0)
    return game


@pytest.mark.parametrize(
    ("make", "move"),
    [
        (lambda: started(env("plo")), lambda game: game.step(0)),
        (lambda: started(Tables("plo", 2, seed=0)), lambda tables: tables.step([0, 1])),
        (lambda: started(SoloTables("plo", 2, seed=0)), lambda solo: solo.step([1, 1])),
    ],
    ids=["env", "tables", "solo"],
)
def test_what_is_unpickled_onto_read_only_memory_leaves_it_alone(make, move):
    buffers = []
    data = pickle.dumps(make(), 5, buffer_callback=buffers.append)
    frozen = [bytes(buffer.raw()) for buffer in buffers]
    before = [bytearray(each) for each in frozen]
    move(pickle.loads(data, buffers=frozen))
    assert buffers and frozen == before


def test_aces_under_the_gun_do_not_read_as_a_fold():
    advice = advise("tight", Rules(players=6), hole="AsAhKsKh", samples=5000)
    assert advice.break_even == pytest.approx(1 / 6) and advice.break_even < advice.equity < advice.pot_odds
    assert "needs 16.7% if all stay in" in str(advice) and "pot odds" not in str(advice)
    last_to_call = advise("tight", hand=play(Hand(Rules(players=3), seed=0), "r7 c"), samples=100)
    assert last_to_call.break_even == last_to_call.pot_odds
