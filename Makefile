# Each target installs what it needs into .venv. Pass flags with ARGS, as in: make audit ARGS="--model haiku"
# The versions in constraints.txt have wheels for Python 3.11 to 3.14.
PYTHON ?= $(shell for p in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --system-certs --python .venv --constraint constraints.txt
ifneq ($(shell ldd --version 2>&1 | grep musl),)
INSTALL += --excludes no-musl-wheels.txt
endif
# Many tests start Python afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: audit forecast install install-dev install-clients test test-slow coverage lint benchmark

audit: .venv/installed
	$(BIN)/silab audit $(ARGS)

# Status 3 is a forecast that waits for its pasted reply, which silab has just explained.
forecast: .venv/installed
	$(BIN)/silab forecast examples/delay.yaml $(ARGS) || test $$? = 3

install: .venv/installed

install-dev: .venv/installed-dev

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto $(ARGS)

# Needs Node 20 or later and Chromium, and downloads the local model.
test-slow: install-clients
	$(MAKE) test ARGS="-m slow $(ARGS)"

# Too slow for CI. Processes that the tests start are measured too.
coverage: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --cov --cov-report term --cov-report html:build/coverage $(ARGS)

install-clients:
	cd tests/clients && npm install --no-package-lock --no-audit --no-fund --loglevel error

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.harness $(ARGS)

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "silab needs Python 3.11 to 3.14. Install one, or name it: make PYTHON=..." >&2; exit 2; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

# Libraries are compiled now, so that commands start quickly. Their own tests, which are large, are left as they are.
.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing silab into .venv. The first time takes a minute." >&2
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -qq -j 0 -x '/tests/' .venv/lib silab || true
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[dev]'
	@touch .venv/installed $@
