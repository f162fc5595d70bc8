"""Start-up, caches and child processes."""

import shutil

import pytest

from tests.support import ROOT, python

CHILDREN = """
import multiprocessing, sys
import numpy as np
from omaha_env import Tables, equity

def work(tables):
    total = sum(tables.step(np.ones(512, int)).reward[:, 0].sum() for _ in range(16))
    return total, equity(["AsKsQdJd", None], threads=2).shares

def inherited(queue):
    queue.put(work(tables))

tables = Tables("plo", 512, seed=0, threads=2)
tables.reset()
if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    work(tables) if sys.argv[1] == "fork" else None  # so that the helper threads are running
    queue = context.Queue()
    child = context.Process(target=inherited, args=(queue,))
    child.start()
    with context.Pool(1) as pool:
        assert queue.get(timeout=200) == pool.apply(work, (tables,)) == work(tables)
    child.join()
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_children_get_the_same_results_after_threads_have_run(tmp_path, method):
    (tmp_path / "children.py").write_text(CHILDREN)
    result = python(tmp_path / "children.py", method)
    assert result.returncode == 0, result.stderr


FORKS = """
import os, signal, threading, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from omaha_env import Tables, evaluate

def in_a_child(check):
    if not (child := os.fork()):
        signal.alarm(200)
        os._exit(not check())
    assert os.waitpid(child, 0)[1] == 0

def keep_calling():
    while not stop.is_set():
        tables.step(calls)

def are_whole():
    return len({tables.hand_at(index).street for index in (0, 2000, 4095)}) == 1 and tables.step(calls)

def compile_slowly():
    with global_compiler_lock:
        compiling.set()
        time.sleep(0.2)

stop, compiling, calls = threading.Event(), threading.Event(), np.ones(4096, int)
tables = Tables("plo", 4096, seed=0)
tables.reset()
assert are_whole()
with ThreadPoolExecutor() as pool:
    caller = pool.submit(keep_calling)
    try:
        for _ in range(10):
            in_a_child(are_whole)
    finally:
        stop.set()
    caller.result()
    pool.submit(compile_slowly)
    compiling.wait()
    in_a_child(lambda: evaluate("As2sKdKh", "3c4d8h").low)
"""


def test_a_fork_while_another_thread_steps_or_compiles_harms_neither_side():
    result = python("-c", FORKS)
    assert result.returncode == 0, result.stderr


def test_the_game_imports_neither_the_agents_nor_torch():
    result = python("-c", "import sys, omaha_env; print(sorted({'omaha_agents', 'torch'} & set(sys.modules)))")
    assert result.stdout == "[]\n"


@pytest.fixture
def installed_copy(tmp_path):
    for folder in ("omaha_env", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def low_in(folder, **env):
    code = "from omaha_env import evaluate; print(evaluate('As2sKdKh', '3c4d8h').low)"
    result = python("-B", "-c", code, cwd=folder, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_an_edit_to_a_called_function_is_never_missed(installed_copy):
    cache = str(installed_copy / "cache")
    assert low_in(installed_copy, NUMBA_CACHE_DIR=cache) == "(8, 4, 3, 2, 1)"
    assert list((installed_copy / "cache").rglob("*.nbc"))
    bits = installed_copy / "omaha_env" / "engine" / "bits.py"
    bits.write_text(bits.read_text().replace("(RANKS * suit) & ALL_RANKS", "(RANKS * suit) & 0"))
    assert low_in(installed_copy, NUMBA_CACHE_DIR=cache) == "None"


KERNELS = {
    "mine/__init__.py": "",
    "mine/top/__init__.py": "",
    "mine/top/main.py": "from omaha_env.kernels import entry\nfrom ..other import middle\n"
    "@entry\ndef answer():\n    return middle.twice()\n",
    "mine/other/__init__.py": "",
    "mine/other/middle.py": "from omaha_env.kernels import compiled\nfrom mine.sizes import SIZE\n"
    "from theirs import one\n@compiled\ndef twice():\n    return 2 * SIZE + one()\n",
    "mine/sizes.py": "SIZE = 10\n",
    "theirs.py": "from omaha_env.kernels import inlined\n@inlined\ndef one():\n    return 1\n",
}


def test_nor_is_an_edit_in_another_folder_or_package_or_to_a_constant(tmp_path):
    def answer():
        code = "from mine.top.main import answer; print(answer(), sum(answer.stats.cache_hits.values()))"
        return python("-B", "-c", code, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")}).stdout.split()

    for name, text in KERNELS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [answer(), answer()] == [["21", "0"], ["21", "1"]]
    (tmp_path / "mine/sizes.py").write_text("SIZE = 20\n")
    assert answer() == ["41", "0"]
    (tmp_path / "theirs.py").write_text(KERNELS["theirs.py"].replace("return 1", "return 3"))
    assert answer() == ["43", "0"]


def test_it_runs_with_nowhere_to_write_and_leaves_its_own_folder_alone(installed_copy):
    nowhere, before = str(installed_copy / "configs" / "plo.toml" / "cache"), set(installed_copy.rglob("*"))
    assert low_in(installed_copy, NUMBA_CACHE_DIR=nowhere, XDG_CACHE_HOME=nowhere, HOME=nowhere) == "(8, 4, 3, 2, 1)"
    assert set(installed_copy.rglob("*")) == before
