PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL = $(BIN)/python -m pip install --quiet $(PIP_OPTIONS)

.PHONY: example test coverage lint docs constraints

example: .venv/.installed
	$(BIN)/rocreport build configs/phq9.yaml

test: .venv/.dev-installed
	$(BIN)/pytest -n auto $(PYTEST_OPTIONS)

coverage:
	$(MAKE) test PYTEST_OPTIONS="--cov --cov-report=term --cov-report=html"

# mypy's incremental cache misses a change to a package that satisfies a Protocol.
lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --no-incremental
	$(BIN)/lint-imports --no-cache

docs: .venv/.dev-installed
	$(BIN)/python docs/generate.py
	$(BIN)/python docs/screenshot.py

# An upgrade in place can leave versions that conflict, so this starts from an empty environment.
constraints:
	rm -rf .venv
	$(MAKE) .venv/.dev-installed
	$(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip > .ci/constraints.txt

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) --editable .
	touch $@

.venv/.dev-installed: .venv/.installed
	$(PIP_INSTALL) --editable '.[parquet,dask]' --group dev
	touch $@
