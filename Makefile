PYTHON ?= python3
TORCH_FROM ?= --index-url https://download.pytorch.org/whl/cpu
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint requirements.lock

unfit = { rm -rf .venv; echo "$$($(PYTHON) -V 2>&1) $(1). Attendo runs on 64-bit Python 3.11 to 3.14; \
	name one, as in: make run PYTHON=python3.13" >&2; exit 1; }

.PHONY: run test quick lint lock

run: .venv/serving
	$(BIN)/attendo serve

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

quick: .venv/developing
	$(BIN)/pytest -m fast

lint: .venv/developing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || $(call unfit,is too old)
	@$(PYTHON) -m venv .venv || $(call unfit,cannot make a virtual environment)
	@$(PIP) --only-binary :all: onnxruntime || $(call unfit,has no onnxruntime that pip can fetch)

# Each of these files marks a set of extras as installed, at the versions of the lock file.
# PyPI's torch for Linux brings 3 GB of CUDA, so a local wheel and its CPU build are tried first.
.venv/serving: EXTRAS := train,plot
.venv/developing: EXTRAS := train,plot,postgres,dev
.venv/serving .venv/developing: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	-@$(PIP) --no-deps --no-index torch 2>/dev/null || $(PIP) --no-deps --retries 1 $(TORCH_FROM) torch
	$(PIP) --editable '.[$(EXTRAS)]'
	touch $@

# Without the local part of torch's version, so that any build of it will do.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock
