PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test check

install: .venv/installed

# On Linux, TORCH_INDEX names an index with PyTorch's small CPU build; see the README.
.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) torch==2.13.0 \
		|| $(BIN)/python -m pip install torch
	$(BIN)/python -m pip install -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@

run: .venv/installed
	$(BIN)/bioid app $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
