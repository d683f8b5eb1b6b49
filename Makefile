PYTHON ?= python3
BIN := .venv/bin
RUNS := .venv/.runs
READY := .venv/.ready

.PHONY: demo test test-slow lint wheel-check bench constraints

demo: $(RUNS)
	@$(BIN)/python -m examples.demo

test: $(READY)
	@$(BIN)/python -m compileall -q artnet pipelines spiders
	$(BIN)/pytest -n auto --maxprocesses 8 -m "not slow"

# Those with slow real servers, a browser or a large model.
test-slow: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4 -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Installs a built wheel and a git URL into empty environments, and checks the direction of imports.
wheel-check: $(READY)
	$(BIN)/python scripts/check_install.py

bench: $(READY)
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.replay

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/constraints
	build/constraints/bin/pip install -q -e ".[dev]"
	build/constraints/bin/pip freeze --exclude-editable > constraints.txt

$(RUNS): pyproject.toml constraints.txt setup.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ArtNet needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	@touch $@

$(READY): $(RUNS)
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	@touch $@
