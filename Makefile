# Each target installs what it needs into .venv. Pass flags with ARGS, as in: make audit ARGS="--model haiku"
PYTHON ?= $(shell for p in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: audit install test test-slow lint benchmark

audit: .venv/installed
	$(BIN)/silab audit $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto $(ARGS)

# Needs Node 20 or later and Chromium, and downloads the local model.
test-slow: .venv/installed-dev
	cd tests/clients && npm install --no-package-lock --no-audit --no-fund --loglevel error
	$(BIN)/pytest -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.harness $(ARGS)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "silab needs Python 3.11 or later." >&2; exit 2; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing silab into .venv. The first time takes a minute or two." >&2
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch .venv/installed $@
