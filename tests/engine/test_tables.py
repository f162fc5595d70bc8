import pickle
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
from scipy import stats

from omaha_env import Hand, Rules, Tables, equity, sample_actions
from omaha_env.engine.compiling import thread_pool
from omaha_env.engine.state import TABLE
from omaha_env.game.dealer import first_illegal
from tests.support import BUTTON_ON_SEAT_1

CALL = 1


def run(tables, steps=30):
    step, rng, steps_seen = tables.reset(), np.random.default_rng(0), []
    for _ in range(steps):
        steps_seen.append(step := tables.step(sample_actions(step.action_mask, rng)))
    return steps_seen


def same(first, second):
    return all(np.array_equal(a, b) for pair in zip(first, second, strict=True) for a, b in zip(*pair, strict=True))


def cards_dealt(tables):
    """Tables by places by 52: each seat's hole, the flop, the turn and the river."""
    tables.reset()
    holes = [tables.layout.split(tables.observe(np.full(len(tables), seat)))["hole"] for seat in range(2)]
    for _ in range(6):
        seen = tables.layout.split(tables.step(np.full(len(tables), CALL)).observation)
    return np.stack([*holes, seen["flop"], seen["turn"], seen["river"]], axis=1)


def test_state_is_under_a_kilobyte():
    assert TABLE.itemsize <= 1000


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_do_not_change_results(threads):
    options = {"features": True, "all_in_ev": True, "runouts": 8}
    assert same(
        run(Tables("plo8", 700, seed=0, threads=threads, **options)), run(Tables("plo8", 700, seed=0, **options))
    )


def test_cards_depend_on_neither_the_play_nor_the_number_of_tables():
    folding, calling = Tables("plo", 4, seed=0), Tables("plo", 9, seed=0)
    folding.reset()
    calling.reset()
    folding.step(np.zeros(4, int))
    for _ in range(8):
        step = calling.step(np.full(9, CALL))
    assert step.done.all()
    assert [folding.deal_at(index).holes for index in range(4)] == [calling.deal_at(index).holes for index in range(4)]
    assert calling.deal_at(0).button == 0


def test_dealing_is_uniform_by_card_and_position():
    counts = cards_dealt(Tables("plo", 40_000, seed=0)).sum(axis=0, dtype=float)
    assert stats.chisquare(counts, axis=1).pvalue.min() > 0.001


def test_neighbouring_seeds_tables_and_hands_are_unrelated():
    tables = Tables("plo", 10_001, seed=7)
    first, next_hand, next_seed = cards_dealt(tables), cards_dealt(tables), cards_dealt(Tables("plo", 10_001, seed=8))
    for other in (first[1:], next_hand[:-1], next_seed[:-1], next_seed[1:], np.roll(next_seed, 1, axis=0)[:-1]):
        shared = (first[:-1].sum(axis=1) * other.sum(axis=1)).sum(axis=1).astype(int)
        expected = stats.hypergeom(52, 13, 13).pmf(range(8))
        expected[-1] += 1 - expected.sum()
        assert stats.chisquare(np.bincount(np.minimum(shared, 7)), expected * len(shared)).pvalue > 0.001


def test_global_generators_are_never_touched():
    def states():
        return random.getstate(), pickle.dumps(np.random.get_state())  # noqa: NPY002

    before = states()
    run(Tables("plo", 8, seed=None, features=True)), equity([None, None], samples=10, seed=None)
    assert states() == before


def test_a_seed_restarts_and_a_pickle_carries_on():
    tables = Tables("plo", 200, seed=3, threads=2)
    first = tables.reset()
    assert not same([tables.reset()], [first])
    assert same([tables.reset(seed=3)], [first])
    assert same(run(pickle.loads(pickle.dumps(tables))), run(tables))


def test_chosen_tables_step_alone_and_can_wait_when_finished():
    tables = Tables("plo", 4, BUTTON_ON_SEAT_1, auto_reset=False, reward="chips")
    first = tables.reset()
    step = tables.step([0, CALL], indices=[1, 3])
    assert (step.actor.tolist(), step.done.tolist(), step.reward[0].tolist()) == ([-1, 0], [True, False], [1, -1])
    assert np.array_equal(tables.observe([1, 1], [0, 2]), first.observation[[0, 2]])
    with pytest.raises(ValueError, match="table 1: the hand is over"):
        tables.step(np.full(4, CALL))
    assert tables.reset(indices=[1]).actor.tolist() == [0]


def test_hands_that_the_blinds_finish_are_passed_over():
    rules = Rules(players=3, ante=1, stacks=(1, 2, 200))
    assert Hand(rules, seed=0, button=0).is_over
    assert (np.array([step.actor for step in run(Tables(rules, 2, seed=0))]) >= 0).all()
    with pytest.raises(ValueError, match="nobody would ever act"):
        Tables(Rules(stacks=1), 2, seed=0)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([1, 1, -1], "table 2: action -1 is illegal.*0 .fold., 1 .call 1., 2 .raise to 4."),
        ([1, 1, 7], "table 2"),
        ([1, 3, 1], "table 1"),
        ([1, 1, 2**40 + 1], "table 2"),
        ([1, 1, 2**70], "integers"),
        (np.array([1, 1, 2**64 - 1], np.uint64), "out of range"),
        ([1, 1, 1.5], "integers"),
        ([1, 1, np.nan], "integers"),
        ([True] * 3, "integers"),
        (["1"] * 3, "integers"),
        ([1, 1], r"shape \(3,\)"),
        ([[1], [1], [1]], "shape"),
        (None, "shape"),
    ],
)
def test_a_refused_batch_changes_no_table(actions, cause):
    tables = Tables("plo", 3, seed=0)
    tables.reset().action_mask[:] = 1  # scribbling on an output must not make an action legal
    before = pickle.dumps(tables)
    with pytest.raises(ValueError, match=cause):
        tables.step(actions)
    assert pickle.dumps(tables) == before


@pytest.mark.parametrize("indices", [[0, 0], [2, 1], [-1, 0], [1, 3]])
def test_bad_indices_are_refused(indices):
    tables = Tables("plo", 3, seed=0)
    tables.reset()
    with pytest.raises(ValueError, match="rising order"):
        tables.step([1, 1], indices)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Tables("plo", 1, seed=0).step([1]), "reset"),
        (lambda: Tables("plo", 0, seed=0), "from 1 to 1,000,000"),
        (lambda: Tables("plo", 10**9, seed=0), "from 1 to 1,000,000"),
        (lambda: Tables("plo", 1, seed=0, threads=0), "threads"),
        (lambda: Tables(Rules(stacks=10**7), 1, seed=0, exact=True), "limit of 1,000,000"),
        (lambda: Tables(Rules(stacks=10**5), 10**5, seed=0, exact=True), "mask entries"),
        (lambda: Tables("plo", 1, seed=0, pot_fractions=[0.5, float("nan")]), "pot_fractions"),
        (lambda: Tables("plo", 1, seed=0, stack_range=(50, 40)), "stack_range"),
        (lambda: Tables("plo", 1, seed=0, reward="dollars"), "big_blinds, chips"),
        (lambda: sample_actions(np.zeros((1, 3)), np.random.default_rng(0)), "not all zero"),
    ],
)
def test_bad_settings_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_sampling_follows_the_weights():
    counts = np.bincount(sample_actions(np.tile([0, 0.2, 0, 0.8, 0], (20_000, 1)), np.random.default_rng(0)))
    assert np.flatnonzero(counts).tolist() == [1, 3]
    assert stats.binomtest(counts[1], 20_000, 0.2).pvalue > 0.001


@pytest.mark.parametrize("keep", [lambda seen: seen, lambda seen: seen[5:9, :60].T, memoryview])
def test_a_large_batchs_memory_is_used_again_only_once_nothing_shows_it(keep):
    tables, rng = Tables("plo", 4000, seed=0), np.random.default_rng(0)
    step = tables.reset()
    kept, places = keep(step.observation), [step.observation.ctypes.data]
    expected = np.array(kept)
    for _ in range(6):
        step = tables.step(sample_actions(step.action_mask, rng))
        assert np.array_equal(step.observation, tables.current().observation)
        step.observation[:] = 9  # which must not show in a later step
        places.append(step.observation.ctypes.data)
    assert np.array_equal(kept, expected)
    assert len(set(places)) == 3 and places.count(places[0]) == 1


@pytest.mark.parametrize("plain", [False, True])
def test_features_kept_from_a_seats_last_turn_are_those_of_its_cards_now(plain):
    tables, rng = Tables("plo8", 200, seed=0, players=3, features=True, plain=plain), np.random.default_rng(0)
    step = tables.reset()
    for _ in range(40):
        step = tables.step(sample_actions(step.action_mask * [1, 9, 2, 1, 1, 1, 1], rng))
        assert np.array_equal(step.observation, tables.observe(step.actor))


@pytest.mark.parametrize("options", [{"players": 3, "plain": True}, {"players": 10, "threads": 2}], ids=str)
def test_a_large_batch_shows_the_same(options):
    tables, rng = Tables("plo", 7001, seed=0, auto_reset=False, **options), np.random.default_rng(0)
    step = tables.reset()
    assert np.array_equal(step.observation, tables.current().observation)
    for _ in range(2):
        step = tables.step(sample_actions(step.action_mask * [9, 1, 0, 0, 0, 0, 0], rng))
        assert np.array_equal(step.observation, tables.current().observation)


@pytest.mark.parametrize("width", [2, 7, 9, 16, 17])
def test_masks_are_drawn_from_as_any_other_weights_are(width):
    masks = (np.random.default_rng(width).random((3000, width)) < 0.5).astype(np.int8)
    masks[~masks.any(axis=1), -1] = 1
    quick, general = (sample_actions(each, np.random.default_rng(0)) for each in (masks, masks.astype(float)))
    assert np.array_equal(quick, general)
    masks[100] = 0
    with pytest.raises(ValueError, match="not all zero"):
        sample_actions(masks, np.random.default_rng(0))


@pytest.mark.parametrize("count", [64, 65, 127, 1000])
def test_helpers_that_spin_sleep_or_have_left_do_every_row_once(count, monkeypatch):
    monkeypatch.setattr(thread_pool, "_IDLE_SECONDS", 0.003)
    alone, shared = Tables("plo", count, seed=0), Tables("plo", count, seed=0, threads=3)
    rng, step = np.random.default_rng(count), alone.reset()
    shared.reset()
    for pause in rng.choice([0, 0, 0, 0.001, 0.003], 150):
        time.sleep(pause)
        actions = sample_actions(step.action_mask, rng)
        step = alone.step(actions)
        assert same([step], [shared.step(actions)])


def test_threads_may_look_at_the_same_tables_at_once():
    tables = Tables("plo", 600, seed=0, features=True, threads=2)
    seen = tables.reset().observation
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda _: np.array_equal(tables.current().observation, seen), range(150)))


def test_a_helper_stays_for_a_step_that_began_as_it_was_leaving(monkeypatch):
    in_use = [0, 1]

    def serve(queue, member, spins):
        queue[thread_pool._IN_USE] = in_use.pop()

    monkeypatch.setattr(thread_pool, "_serve", serve)
    monkeypatch.setattr(thread_pool, "_IDLE_SECONDS", 0)
    bell = threading.Event()
    bell.set()
    thread_pool.ThreadPool(2)._help(1, bell)
    assert not in_use


def test_ctrl_c_while_the_first_reset_compiles_loses_no_helper_and_starts_no_table(monkeypatch):
    tables = Tables("plo", 64, seed=0, threads=2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(thread_pool, "_serve", mock.Mock(side_effect=KeyboardInterrupt))
        tables.reset()
    with pytest.raises(ValueError, match="call reset"):
        tables.current()
    assert tables._threads._resting == {1}
    assert same(run(tables, 3), run(Tables("plo", 64, seed=0), 3))


def test_tables_step_where_numpy_makes_32_bit_integers_by_default(monkeypatch):
    """As NumPy 1 does on Windows."""
    expected, arange, full = run(Tables("plo", 4, seed=0), 3), np.arange, np.full
    monkeypatch.setattr(np, "arange", lambda end, dtype=np.int32: arange(end, dtype=dtype))
    monkeypatch.setattr(np, "full", lambda shape, value, dtype=np.int32: full(shape, value, dtype))
    assert same(run(Tables("plo", 4, seed=0), 3), expected)
    assert first_illegal(np.eye(2, dtype=np.int8), np.zeros(2, np.int64)) == 1
