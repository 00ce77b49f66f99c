PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install
TORCH := $(PIP) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
# Only the checks of the desk's JavaScript need Node.
NODE_MODULES := $(if $(shell command -v npm),node_modules/.package-lock.json)

.PHONY: install run test check

install: .venv/installed

# On Linux, TORCH_INDEX names an index with PyTorch's small CPU build; see the README.
.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(TORCH) $$(grep '^torch==' requirements.txt) || $(BIN)/python tools/why_no_torch.py $(TORCH_INDEX)
	$(PIP) -r requirements.txt
	$(BIN)/python -m compileall -q bioid_core bioid_app db
	touch $@

# bconv checks an export. It asks for an older lxml than ours, and works with ours.
.venv/installed-dev: .venv/installed
	$(PIP) -r requirements.txt -e ".[dev]"
	$(PIP) --no-deps 'bconv>=1.2'
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

run: .venv/installed
	$(BIN)/bioid app $(ARGS)

test: .venv/installed-dev $(NODE_MODULES)
	$(if $(NODE_MODULES),npm test,@echo "Node is not installed, so the JavaScript's tests are skipped.")
	$(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

check: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check
