PYTHON ?= python3
ROOT ?= .
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
EXTENSION := editors/vscode
NODE_READY := $(EXTENSION)/node_modules/.installed

.PHONY: run test test-clients test-windows test-extension lint lint-extension extension format clean

run: $(READY)
	@$(BIN)/palace open --root "$$ROOT"

test: $(READY)
	$(BIN)/pytest -q -n auto --dist worksteal

test-clients: $(READY)
	tests/clients/run

test-windows:
	tests/windows/run

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-extension: $(NODE_READY)
	cd $(EXTENSION) && npm run --silent check

extension: $(NODE_READY)
	mkdir -p dist
	cd $(EXTENSION) && npm run --silent package

# Needs code-server and chromium on PATH. It runs where only loopback exists.
test-extension: extension $(READY)
	unshare --map-root-user --net sh -c 'ip link set lo up && node --test $(EXTENSION)/test/extension.test.mjs'

format: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

clean:
	rm -rf $(VENV) .mypy_cache .pytest_cache .ruff_cache .import_linter_cache dist $(EXTENSION)/dist $(EXTENSION)/node_modules

# Without cached bytecode, every start of `palace` would compile it afresh.
unexport PYTHONDONTWRITEBYTECODE
# Through the environment, a folder's name needs no quoting.
export ROOT

# Debian and Ubuntu ship a Python that cannot put pip in a new environment; the system's pip can fill it.
$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	@echo "Installing into $(VENV), once…" >&2
	@if command -v uv >/dev/null 2>&1; then \
		uv venv -q --allow-existing --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" $(VENV) && \
		uv pip install -q --compile-bytecode --python $(BIN)/python -e '.[dev]'; \
	elif $(PYTHON) -m venv $(VENV) >/dev/null 2>&1; then \
		$(BIN)/python -m pip install -q --no-compile --disable-pip-version-check -e '.[dev]'; \
	elif $(PYTHON) -m pip --version >/dev/null 2>&1; then \
		$(PYTHON) -m venv --without-pip $(VENV) && $(PYTHON) -m pip --python $(BIN)/python install -q --no-compile -e '.[dev]'; \
	else \
		echo "This Python has neither ensurepip nor pip. Install python3-venv, or uv, and run make again." >&2; exit 2; \
	fi
	@touch $@

$(NODE_READY): $(EXTENSION)/package.json
	cd $(EXTENSION) && npm install --no-audit --no-fund --silent
	@touch $@
