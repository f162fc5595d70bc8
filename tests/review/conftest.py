import pytest

import omaha_agents
from omaha_env import Rules


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A raked hi-lo match at three seats, and the file of its hands."""
    path = tmp_path_factory.mktemp("review") / "hands.phhs"
    rules = Rules.preset("plo8", players=3, rake=0.05, rake_cap=6)
    return omaha_agents.match(["tight", "random", "call"], rules, 90, raw=True, save_hands=path), path
