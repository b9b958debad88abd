PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
	--constraints constraints.txt

.PHONY: demo install test lint constraints browser

demo: .venv/.product browser
	$(BIN)/reelpulse demo

install: .venv/.dev browser

# Three on two cores, since many tests wait for a server.
test: install
	$(BIN)/pytest --numprocesses=3 --dist=worksteal

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint dbt_project expectations reports storage

# Pins every dependency by name and version, keeping the pins that still fit.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --extra vision --universal \
		--python-version 3.11 --no-header --no-annotate --output-file constraints.txt

browser: .venv/.product
	@scripts/install_browser.sh $(BIN)/python

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/uv
	$(PIP_INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.product
	$(PIP_INSTALL) --editable '.[dev,vision]'
	touch $@
