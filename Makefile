PYTHON ?= $(shell tools/find-python)
BIN := .venv/bin
INPUTS := pyproject.toml constraints.txt package.json

.PHONY: run test lint pins

# Options go in ARGS: make run ARGS="--port 8080"
run: .venv/.app
	$(BIN)/kpweb serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. The file that it writes has versions only.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version $$(cat .python-version) --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/pyvenv.cfg: .python-version
	"$(or $(PYTHON),$(error Python $(shell cat $<) is needed. Install it, and try again))" -m venv --clear .venv

.venv/.app: $(INPUTS) .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: $(INPUTS) .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/.app
