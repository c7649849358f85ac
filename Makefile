# `make run` and `make test` need only Python 3.11 to 3.14 and make. Pass options as ARGS="...".

SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(SUPPORTED)' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt

# Compiling only what gets imported takes a minute off the install, provided that Python may keep the result.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint format settings pins

run: .venv/run.stamp
	$(BIN)/fieldwalk serve --profile recommended $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

format: .venv/dev.stamp
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

# Rewrite docs/settings.md from the settings' docstrings.
settings: .venv/dev.stamp
	$(BIN)/python -m docs.settings > docs/settings.md

# Bring constraints.txt in line with pyproject.toml. ARGS=--upgrade moves to the newest releases.
pins: .venv/dev.stamp
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Fieldwalk needs Python 3.11 to 3.14; name one with PYTHON=..." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv; this takes a minute or two, once."
	$(INSTALL) --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the test tools into .venv; this takes a few minutes, once."
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/run.stamp
