PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint lock

run: .venv/serving
	$(BIN)/attendo serve

test: lint
	$(BIN)/pytest

quick: .venv/developing
	$(BIN)/pytest -m fast

lint: .venv/developing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each file in .venv marks a set of extras as installed, at the versions of the lock file.
.venv/serving: EXTRAS := train,plot
.venv/developing: EXTRAS := train,plot,postgres,dev
.venv/serving .venv/developing: pyproject.toml requirements.lock
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[$(EXTRAS)]'
	touch $@

# Without the local part of torch's version, so that any build of it will do.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock
