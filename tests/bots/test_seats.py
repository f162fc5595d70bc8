"""No bot sees two seats of a deal, and the match's seed reaches every bot."""

import queue
import random
import threading

import numpy as np
import pytest

from omaha_agents import Agent, exploit, load, match, profile, tournament, train
from omaha_agents.evaluation import MatchError, replay_hand
from omaha_agents.play.seating import seat_copies
from omaha_env import Rules
from tests.bots.support import program
from tests.training.support import TINY

ONE_SEAT = "assert seats.setdefault('own', {}) == {}, 'it has seen another seat'"


class Spy:
    """It fails as soon as it is shown a second seat."""

    def __init__(self):
        self.seats = set()

    def decide(self, view):
        self.seats.add(view.seat)
        assert len(self.seats) == 1
        return "call"


class Chat(Spy):
    """Its memory lies beside things that have no copy, and leads back to itself."""

    def __init__(self):
        super().__init__()
        self.parts = {"lock": threading.Lock(), "replies": queue.Queue(), "seats": self.seats, "owner": self}

    def close(self):
        pass


class Conversation(Chat):
    def __exit__(self, *_):
        pass


class Relay:
    def __init__(self, ask):
        self.ask = ask

    def decide(self, view):
        return self.ask(view)


class HoleCounter:
    """In one deal it should meet one hand."""

    def __init__(self):
        self.holes = set()

    def act(self, seen):
        self.holes.add(seen["observation"][:52].tobytes())
        assert len(self.holes) == 1
        return 1


class BatchedCounter(Agent):
    def probabilities(self, observations, masks):
        self.holes = getattr(self, "holes", set()) | {row[:52].tobytes() for row in observations}
        assert len(self.holes) == 1
        return np.eye(self.menu.size)[np.ones(len(masks), int)]


@pytest.fixture(params=["class", "object", "client", "helper", "method", "globals", "module", "program"])
def spy(request, tmp_path, monkeypatch):
    (tmp_path / "spy.py").write_text(
        "seats = {}\nclass Bot:\n    def decide(self, view):\n"
        f"        {ONE_SEAT.format('view.seat', 'view.seat')}\n        return 'call'"
    )
    package = tmp_path / tmp_path.name
    package.mkdir()
    (package / "moves.py").write_text("CALL = 'call'")
    (package / "spy.py").write_text("from .moves import CALL\n" + (tmp_path / "spy.py").read_text())
    monkeypatch.syspath_prepend(tmp_path)
    return {
        "module": f"{package.name}.spy:Bot",
        "helper": Relay(Conversation().decide),
        "class": Spy,
        "object": Spy(),
        "client": Chat(),
        "method": Relay(Chat().decide),
        "globals": f"{tmp_path / 'spy.py'}:Bot",
        "program": program(tmp_path, ONE_SEAT.format(*["message['seat']"] * 2) + "; print('call')", "seats = {}"),
    }[request.param]


def test_each_copy_keeps_to_one_seat(spy):
    assert match([spy, spy], hands=8).agents[0].bb_per_100 == 0
    assert match([spy, "call"], hands=8, players=4, raw=True).hands == 8
    assert match([spy, "adaptive"], hands=4, session_hands=2).hands == 4
    assert replay_hand([spy, "call"], "plo", 2, players=4).hand.is_over


def test_nor_does_a_best_response_ask_one_about_both_seats_of_a_deal():
    class Placed(Spy):
        def decide(self, view):
            self.seats.add(view.position)
            assert len(self.seats) == 1
            return "call"

    assert exploit(Placed, Rules(stacks=6), hands=2, range_size=2).hands == 2


def test_nor_does_a_profile_show_one_both_seats():
    class Loyal(Spy):
        def decide(self, view):
            self.seats.add((view.seat, view.board))
            assert not view.board or (1 - view.seat, view.board) not in self.seats
            return "call"

    assert profile(Loyal, hands=40).agents[0].decisions


@pytest.mark.parametrize("bot", [HoleCounter, HoleCounter(), HoleCounter().act, BatchedCounter, BatchedCounter("plo")])
def test_bots_of_observations_meet_one_hand_of_a_deal(bot):
    assert match([bot, bot], hands=2).hands == match([bot, "call"], hands=2).hands == 2


def test_a_function_in_a_file_has_its_seats_own_globals(tmp_path):
    (tmp_path / "bot.py").write_text(
        "holes = set()\ndef act(seen):\n    holes.add(seen['observation'][:52].tobytes())\n"
        "    return 1 if len(holes) == 1 else 'it has seen another seat'"
    )
    assert match([f"{tmp_path / 'bot.py'}:act", "call"], hands=2).agents[0].bb_per_100 == 0


def test_copies_share_only_what_has_no_copy():
    bot = Chat()
    for twin in (each.bot for each in seat_copies(load(bot, "plo"), 2)):
        assert twin.parts["lock"] is bot.parts["lock"] and twin.parts["replies"] is bot.parts["replies"]
        assert twin.parts["seats"] is twin.seats is not bot.seats and twin.parts["owner"] is twin


def test_stateless_bots_are_not_copied():
    class Model(Spy):
        stateless = True

    for agent in (load(bot, "plo") for bot in ("equity", "pretrained", Model, lambda seen: 1)):
        assert seat_copies(agent, 2) == [agent, agent]


def test_an_agent_that_was_changed_after_loading_plays_as_it_now_is():
    class Fixed:
        move = "call"

        def decide(self, view):
            return self.move if view.to_call else "check"

    agent = load(Fixed, "plo")
    agent.bot.move = "fold"
    assert match([agent, "maniac"], hands=10).agents[0].bb_per_100 == -75


@pytest.mark.parametrize("kind", [random.Random, np.random.default_rng, np.random.RandomState])
def test_copies_do_not_repeat_each_others_random_numbers(kind):
    class Dice(Spy):
        def __init__(self):
            self.dice = kind(0)

    def draws(bot):
        return [each.bot.dice.random() for each in seat_copies(load(bot, "plo"), 3)]

    for bot in (Dice, Dice()):
        assert len(set(draws(bot))) == 3 and draws(bot) == draws(bot)


@pytest.mark.parametrize(
    "play",
    [
        lambda bot, seed: match([bot, "call"], hands=2, seed=seed),
        lambda bot, seed: tournament([bot, "call"], hands=2, seed=seed),
        lambda bot, seed: replay_hand([bot, "call"], "plo", 1, seed),
        lambda bot, seed: profile(bot, hands=4, seed=seed),
        lambda bot, seed: exploit(bot, Rules(stacks=6), 2, seed, range_size=2),
    ],
    ids=["match", "tournament", "replay", "profile", "exploit"],
)
def test_a_class_gets_seeds_that_follow_from_the_given_one(play):
    def seeds(seed):
        given = []

        class Seeded:
            def __init__(self, seed):
                given.append(seed)

            def decide(self, view):
                return "call"

        play(Seeded, seed)
        return given

    assert seeds(1) == seeds(1) and len(set(seeds(1))) == len(seeds(1)) > 2
    assert not {0, *seeds(1)} & set(seeds(2))


def test_so_does_a_program_and_a_runs_rival(tmp_path):
    log = tmp_path / "seeds"
    bot = program(tmp_path, "print('call')", f"print(os.environ['OMAHA_SEED'], file=open({str(log)!r}, 'a'))")
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def __init__(self, seed): self.seed = seed\n    def act(self, seen):\n"
        f"        if self.seed is not None: self.seed = print(self.seed, file=open({str(log)!r}, 'a'))\n"
        "        return 1"
    )
    matches = {"opponents": [bot, f"{tmp_path / 'bot.py'}:Bot"], "hands": 100}
    for seed in (1, 2, 1):
        train(TINY, tmp_path / "run", overwrite=True, steps=1, seed=seed, matches=matches)
    first, second, again = map(set, np.reshape(log.read_text().split(), (3, 4)))
    assert first == again and len(first | second) == 8


def test_a_bots_own_generator_repeats_on_workers_and_after_a_resume(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import random\nclass Bot:\n    def __init__(self, seed): self.dice = random.Random(seed)\n"
        "    def act(self, seen): return self.dice.choice(seen['action_mask'].nonzero()[0][:2].tolist())"
    )
    settings = {"agents": [f"{tmp_path / 'bot.py'}:Bot", "maniac"], "hands": 2100, "seed": 5, "reruns": False}
    whole = match(**settings)
    assert match(**settings, workers=2, checkpoint=tmp_path / "kept") == whole
    (tmp_path / "kept" / "agents-0-1-from-2049.json").unlink()
    assert match(**settings, checkpoint=tmp_path / "kept") == whole


def test_a_replay_has_the_bots_of_the_match():
    class Picky:
        def __init__(self, seed):
            self.seed = seed

        def decide(self, view):
            raise KeyError(self.seed)

    with pytest.raises(MatchError) as failure:
        match([Picky, "call"], hands=2, seed=3)
    with pytest.raises(MatchError) as again:
        replay_hand([Picky, "call"], "plo", failure.value.line, 3)
    assert again.value.fault == failure.value.fault
