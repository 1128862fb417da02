PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: setup test test-postgresql test-install demo lint messages lock

setup: $(INSTALLED)
	$(BIN)/python -m scoring.engine.precompile
	$(BIN)/python -m itembank.engine.embedding

test: setup
	$(BIN)/python -m pytest $(PYTEST_ARGS)

# The tests that use a database or a browser, on a PostgreSQL and a Redis of their own.
test-postgresql: setup
	$(BIN)/python -m tests.services $(BIN)/python -m pytest --database-only $(PYTEST_ARGS)

# Installs the wheel, and the last commit from git, into an empty environment and uses each.
test-install: $(INSTALLED)
	$(BIN)/python -m pytest -m install tests/journeys/test_install.py $(PYTEST_ARGS)

demo: setup
	$(BIN)/evenmark demo $(DEMO_ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# After a change to a string or its translation. Needs GNU gettext. APP=scoring does one app.
messages: $(INSTALLED)
	$(BIN)/python scripts/messages.py $(APP)

# For maintainers, after a change of dependencies. Needs uv on the PATH.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --quiet --output-file requirements.lock

$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Evenmark needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12 setup")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	touch $@
