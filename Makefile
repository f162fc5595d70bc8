# Every target sets up what it needs. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo-$(shell date +%H%M%S)
TEST_WORKERS ?= 2
NEWEST_PYTHON ?= 3.14

.PHONY: demo policies test lint bounds bench oracle trainers install-check oldest newest

# Play the baselines, solve for a minute or two, and see how that bot does beside the shipped one.
demo: .venv/with-train
	$(BIN)/omaha tournament equity tight maniac call --game plo8 --hands 4000
	$(BIN)/omaha solve plo --minutes 1.5 --threads 2 --out $(DEMO)
	$(BIN)/omaha tournament $(DEMO) pretrained equity tight --hands 4000

# In this order, since the later recipes start from the earlier ones' policies.
GAMES := plo plo8 plo5 big-o plo6 courchevel courchevel8 nlo nlo8 flo flo8
policies: .venv/with-train
	set -e; for name in $(GAMES) $(GAMES:=-ring); do \
		$(BIN)/omaha solve pretrained-$$name --workers 2 --resume; \
		cp runs/pretrained-$$name/policy.npz agents/omaha_agents/policies/shipped/v2/$$name.npz; \
	done

# Tests start many processes, which would each compile the sources where Python is told to write no bytecode.
test: .venv/with-test
	$(BIN)/python -m compileall -q omaha_env agents
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n $(TEST_WORKERS) --dist worksteal

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The property tests again, with every index in compiled code checked.
bounds: .venv/with-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q tests/engine/test_properties.py tests/engine/test_features.py \
		tests/solving/test_policy.py tests/solving/test_walk.py::test_the_gradient_leads_to_a_better_strategy_on_other_deals

bench: .venv/with-bench .venv/with-train
	$(BIN)/python -m benchmarks

oracle: .venv/with-test
	$(BIN)/python -m tests.oracles --hands 100000

# Their pins conflict with ours, so the other trainers have an environment of their own.
trainers:
	$(PYTHON) -m venv .venv-trainers
	.venv-trainers/bin/pip install -q -r examples/requirements.txt -e .
	.venv-trainers/bin/python examples/self_play.py --steps 1000000 --hands 1000
	.venv-trainers/bin/python examples/clone_bot.py --saved 4000 --hands 1000
	.venv-trainers/bin/python examples/train_torchrl.py --steps 20000 --hands 1000
	.venv-trainers/bin/python examples/train_maskable_ppo.py --steps 200000 --hands 1000
	.venv-trainers/bin/python examples/train_tianshou.py --steps 20000 --hands 1000
	.venv-trainers/bin/python examples/train_rllib.py --steps 20000 --hands 1000

# Install as users do, from a wheel and from git, outside the checkout.
install-check:
	PYTHON=$(PYTHON) .ci/install-check

# The core tests on the oldest dependencies that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv .venv-oldest
	$(PYTHON) .ci/oldest.py > .venv-oldest/constraints.txt
	.venv-oldest/bin/pip install -q -c .venv-oldest/constraints.txt -e . pytest
	.venv-oldest/bin/pytest -q tests/engine tests/envs tests/agents

# The core tests on the newest Python that the dependencies support. It comes from conda-forge if it is not installed.
newest:
	.ci/newest $(NEWEST_PYTHON)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: set PYTHON=" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e '.[$*]'
	@touch $@
