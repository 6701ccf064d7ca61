# Every target sets up what it needs in .venv. Choose an interpreter with `make run PYTHON=/path/to/python`.

RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(RECENT)' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install -qq --disable-pip-version-check --no-compile -c constraints.txt

.PHONY: run test check pins

run: .venv/.run
	@$(BIN)/hoshi

test: .venv/.dev
	$(BIN)/pytest -n auto -q $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Moves every pin to the newest version that pyproject.toml allows.
pins:
	$(PYTHON) -m venv --clear .venv-pins
	.venv-pins/bin/python -m pip install -qq --disable-pip-version-check -e '.[dev]'
	.venv-pins/bin/python -m pip freeze --exclude-editable > constraints.txt
	rm -r .venv-pins

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Hoshi needs Python 3.11 or newer, and none is on the PATH." >&2; exit 1; }
	@$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Hoshi into .venv. This happens once, and takes about a minute." >&2
	@$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Hoshi and its test tools into .venv." >&2
	@$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.run
