PYTHON ?= python3
BIN := .venv/bin
NEWEST_PYTHON := 3.14
IN_PARALLEL := -n auto --dist worksteal

# The tests that depend most on the versions of Python and of libraries, and what they need.
# vcrpy cannot itself record through urllib3 1.26, and Kinto is left out for its size.
COMPATIBILITY_TOOLS := aiohttp h2 hypothesis pytest pytest-xdist requests trustme
COMPATIBILITY_TESTS := -n 2 -p no:cacheprovider -k "not kinto and not installed_vcrpy" \
	tests/core tests/providers tests/traffic/test_clients.py tests/traffic/test_sdks.py \
	tests/traffic/test_transports.py tests/cassette/test_file.py tests/cassette/test_import.py \
	tests/runner/test_loop.py tests/runner/test_tools.py tests/authoring/test_init.py \
	tests/acceptance/test_recording.py

.PHONY: demo test test-slow test-services test-urllib3-1 test-lowest test-newest-python
.PHONY: pytest compile coverage lint portability record

demo: .venv/.demo
	$(BIN)/replayeval run

test: .venv/.dev
	$(MAKE) --jobs 2 --no-print-directory lint pytest

pytest: compile
	$(BIN)/pytest $(IN_PARALLEL) -m "not slow"

test-slow: compile
	$(BIN)/pytest $(IN_PARALLEL) -m slow

coverage: compile
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest $(IN_PARALLEL)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

# The processes that tests start write no bytecode, and would each compile the source again.
compile: .venv/.dev
	$(BIN)/python -m compileall -q -x starter src

# The presets against real servers, which micromamba installs from conda-forge on first use.
test-services: .venv/.services
	$(BIN)/pytest tests/services

# botocore and requests still allow urllib3 1.26, whose internals differ.
test-urllib3-1: .venv/.dev
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --upgrade --target .venv/urllib3-1 "urllib3<2"
	PYTHONPATH=.venv/urllib3-1 $(BIN)/pytest tests/traffic -k "urllib3 or requests or boto3"

# Every dependency at the lowest version that pyproject.toml allows, beside urllib3 1.26.
# Libraries that old raise warnings of their own, so here a warning is no error.
test-lowest:
	$(PYTHON) -m venv .venv/lowest
	$(PYTHON) scripts/lowest_versions.py > .venv/lowest/constraints.txt
	.venv/lowest/bin/python -m pip install --quiet --constraint .venv/lowest/constraints.txt \
		--editable ".[aws]" "urllib3<2" $(COMPATIBILITY_TOOLS)
	.venv/lowest/bin/pytest -W default $(COMPATIBILITY_TESTS)

test-newest-python: .venv/newest/bin/python
	$< -m pip install --quiet --editable ".[aws,mcp,pydantic-ai]" $(COMPATIBILITY_TOOLS)
	$< -m pytest $(COMPATIBILITY_TESTS) tests/runner/test_mcp.py tests/runner/test_pydantic_agent.py

lint: .venv/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# No test runs on these systems, but the type stubs know what each of them lacks.
portability: .venv/.dev
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin

# Against Kinto and the scripted model, or the real provider if its key is set.
record: .venv/.dev
	rm -rf cassettes example/cassettes example/*/cassettes
	$(BIN)/python -m example.live replayeval record
	for suite in example/conversation.py:suite example/*/replayeval.yaml; do \
		$(BIN)/python -m example.live replayeval record $$suite || exit; \
	done
	$(BIN)/python scripts/record_starter.py

.venv/newest/bin/python:
	python$(NEWEST_PYTHON) -m venv .venv/newest 2>/dev/null || micromamba create --quiet --yes \
		--prefix $(CURDIR)/.venv/newest --channel conda-forge python=$(NEWEST_PYTHON) pip

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.services: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[test-services]"
	touch $@
