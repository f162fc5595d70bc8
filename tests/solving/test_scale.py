"""Solving in other processes, and on a Ray cluster."""

import os
import tempfile
from unittest import mock

import numpy as np
import psutil
import pytest

from omaha_agents import solve
from omaha_agents.belief.walks.deals import Seating
from omaha_agents.evaluation.execution import ray_cluster
from omaha_agents.policies import Policy
from omaha_agents.solving.gradients import Lesson, Regularisation
from omaha_agents.solving.tables import TableMix
from omaha_agents.solving.updates import open_helpers
from omaha_env import ActionMenu, Rules
from tests.solving.support import TINY, UPDATE, random_layers


@pytest.fixture(scope="module")
def at_home(tmp_path_factory):
    return Policy.load(solve(TINY, tmp_path_factory.mktemp("run"))).layers


def test_workers_find_the_same_gradients_from_many_batches_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    rules = Rules(stacks=20)
    tables = TableMix(Seating(rules, 2), ActionMenu(rules), range(2, 3))

    def gradients(workers):
        with open_helpers(1, workers) as helpers:
            for seed, batches in enumerate((11, 3)):
                fast, slow = (random_layers(tables.menu, 2 * seed + each) for each in range(2))
                generators = np.random.default_rng(seed).spawn(batches)
                yield helpers.gradient(Lesson(tables, 1, fast, slow, Regularisation(0.02, 0.3), generators))

    for alone, shared in zip(list(gradients(1)), list(gradients(2)), strict=True):
        for name, layer in alone.items():
            assert np.abs(shared[name] - layer).max() < 1e-3 * np.abs(layer).max()
    assert not list(tmp_path.glob("omaha-*"))


def test_a_lost_worker_costs_no_saved_work_and_the_policy_is_the_same(at_home, tmp_path):
    earlier, seen = psutil.Process().children(), []

    def kill_the_workers(run):
        if run.steps == 3 * UPDATE:
            for child in {*psutil.Process().children()} - {*earlier}:
                if "LokyProcess" in " ".join(child.cmdline()):
                    child.kill()

    with pytest.raises(ChildProcessError, match="a worker process died"):
        solve(TINY, tmp_path, workers=2, watch=kill_the_workers)
    run = solve(tmp_path, resume=True, watch=lambda run: seen.append(run.steps))
    assert seen[0] == 2 * UPDATE
    np.testing.assert_equal(Policy.load(run).layers, at_home)


def test_a_cluster_of_two_nodes_carries_on_when_one_is_lost(at_home, tmp_path):
    with mock.patch.dict(os.environ, ray_cluster._NO_STATISTICS | ray_cluster._LOOPBACK_ONLY):
        ray = pytest.importorskip("ray")
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}, "object_store_memory": 2**27}
        node |= {"node_ip_address": "127.0.0.1", "include_dashboard": False}
        with ray_cluster.within_this_machine():
            cluster = Cluster(initialize_head=True, head_node_args=node)
            second = cluster.add_node(**node)

            def lose_a_node(run):
                if run.steps == 3 * UPDATE and second in cluster.worker_nodes:
                    assert [each["NodeManagerAddress"] for each in ray.nodes()] == ["127.0.0.1"] * 2
                    cluster.remove_node(second)

            try:
                run = solve(TINY, tmp_path, ray=cluster.address, watch=lose_a_node)
                assert not cluster.worker_nodes
            finally:
                cluster.shutdown()
    np.testing.assert_equal(Policy.load(run).layers, at_home)
