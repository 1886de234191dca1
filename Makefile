PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-services test-urllib3-1 pytest lint portability record

demo: .venv/.demo
	$(BIN)/replayeval run

test: .venv/.dev
	$(MAKE) --jobs 2 --no-print-directory lint pytest

# Compiled first, since the processes that tests start write no bytecode.
pytest: .venv/.dev
	$(BIN)/python -m compileall -q -x starter src
	$(BIN)/pytest -n auto --dist worksteal

# The presets against real servers, which micromamba installs from conda-forge on first use.
test-services: .venv/.services
	$(BIN)/pytest tests/services

# botocore and requests still allow urllib3 1.26, whose internals differ.
test-urllib3-1: .venv/.dev
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --upgrade --target .venv/urllib3-1 "urllib3<2"
	PYTHONPATH=.venv/urllib3-1 $(BIN)/pytest tests/traffic -k "urllib3 or requests or boto3"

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
	rm -rf cassettes example/*/cassettes
	$(BIN)/python -m example.live replayeval record
	for suite in example/*/replayeval.yaml; do \
		$(BIN)/python -m example.live replayeval record $$suite || exit; \
	done
	$(BIN)/python scripts/record_starter.py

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
