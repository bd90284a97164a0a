VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version $(VERSION) --custom-compile-command "make lock"

.PHONY: run demo test fuzz lint lock

# For example: make run ARGS="--port 8080"
run: $(VENV)/installed
	exec $(BIN)/cerebro up $(ARGS)

# An invented company, in a data folder of its own.
demo: $(VENV)/installed
	exec $(BIN)/cerebro up --demo $(ARGS)

# The tests start many commands, and without its bytecode each would compile the product again.
test: export PYTHONDONTWRITEBYTECODE :=
test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder $(ARGS)

# Schemathesis, at length, against a server of its own. ARGS="--seed N" repeats a run.
fuzz: $(VENV)/installed-dev
	CEREBRO_FUZZ="--phases coverage,fuzzing --max-examples 100 $(ARGS)" $(BIN)/pytest --capture no tests/api/test_contract.py

# Django's settings make a data folder, so the checks are given one of their own.
lint: export CEREBRO_HOME := $(VENV)/lint-home
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cerebro makemigrations --check --dry-run

# Run after changing the dependencies in pyproject.toml. ARGS=--upgrade moves the pins forward.
lock: | $(VENV)/installed-dev
	$(LOCK) $(ARGS) --output-file requirements.txt
	$(LOCK) $(ARGS) --extra dev --constraint requirements.txt --no-annotate --output-file requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c '' || { echo "Cerebro needs Python $(VERSION). Install it, or name it with: make PYTHON=PATH"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Cerebro into $(VENV)..."
	$(PIP) --requirement requirements.txt --editable .
	@touch $@

$(VENV)/installed-dev: requirements-dev.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Cerebro and its development tools into $(VENV)..."
	$(PIP) --requirement requirements-dev.txt --editable .
	@touch $@ $(VENV)/installed
