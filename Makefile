# Needs only Python 3.11+ and make. Each target sets up .venv with what it uses.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint extras constraints

demo: .venv/.installed
	$(BIN)/claimlock demo demo

test: .venv/.installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Adds the built-in model's engine and the embeddings.
extras: .venv/.installed-local .venv/.installed-embeddings

# Pins the newest versions that pyproject.toml allows, resolved apart from .venv.
constraints:
	$(PYTHON) -m venv --clear .tools/pins
	.tools/pins/bin/python -m pip install --quiet --editable '.[dev,embeddings,local]'
	.tools/pins/bin/python -m pip list --format freeze --exclude claimlock --exclude pip \
		--exclude setuptools > .tools/pins/constraints.txt
	mv .tools/pins/constraints.txt constraints.txt
	rm -rf .tools/pins

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'Claimlock needs Python 3.11 or later: try `make PYTHON=python3.11`'; exit 2; }
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ .venv/.installed
