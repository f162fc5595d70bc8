"""One seed gives one result, wherever it is played."""

import os
import threading
from functools import cache

import numpy as np
import pytest

from omaha_agents import Agent, match, tournament
from omaha_agents.evaluation import MatchError


class Whimsical(Agent):
    plain = True

    def probabilities(self, observations, masks):
        weights = masks * self.rng.random(masks.shape)
        return weights / weights.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """A bot in a file, a lambda, and one that draws on its own generator; several chunks, and an early stop."""
    (file := tmp_path_factory.mktemp("league") / "bot.py").write_text(
        "from omaha_agents.baselines.simple import RandomAgent as Bot"
    )
    agents = {"file": f"{file}:Bot", "lambda": lambda _: 1, "whimsical": Whimsical}
    agents["lambda"].plain = True
    return cache(lambda **where: tournament(agents, "flo8", 20_000, reruns=False, precision=50, **where).to_dict())


def test_workers_change_nothing(league):
    result = league(workers=2)
    assert result["hands"] == 3 * 8192
    assert result == league()


def test_ray_changes_nothing(league):
    ray = pytest.importorskip("ray")
    from omaha_agents.evaluation.execution.ray_cluster import connected_ray

    with connected_ray(True, cpus=2):
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        # The API server is the part of Ray that would ask other hosts.
        assert "dashboard" not in ray._private.worker.global_worker.node.all_processes
        assert league(ray=True) == league()
        with pytest.raises(MatchError, match=r"illegal action 99.* in hand \d+"):
            match(["call", lambda _: 99], hands=10, ray=True)
    assert not ray.is_initialized()


def test_a_failure_in_a_worker_is_reported_as_at_home():
    def message(workers):
        with pytest.raises(MatchError) as caught:
            match(["call", lambda observation: [np.nan] * 7], hands=10, workers=workers)
        return str(caught.value)

    assert message(2) == message(1)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ChildProcessError, match="a worker process died"):
        match(["call", lambda _: os._exit(1)], hands=10, workers=2)


def test_a_bot_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be sent to another process"):
        match(["call", lambda _: lock.locked() + 1], workers=2)
