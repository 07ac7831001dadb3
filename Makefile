PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint chromium benchmark

run: .venv/installed
	$(BIN)/peoplelikeme serve $(ARGS)

test: lint chromium
	$(BIN)/pytest --quiet --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: chromium
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Debian's Chromium where we may install it, otherwise Playwright's own.
chromium: .venv/installed-for-tests
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && grep -qx ID=debian /etc/os-release && apt-get update -qq \
			&& apt-get install -qq -y --no-install-recommends chromium fonts-dejavu-core; } \
		|| $(BIN)/playwright install --with-deps chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[test]'
	touch $@ .venv/installed
