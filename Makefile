# Each target does its own set-up. Written for GNU Make 3.81, which macOS ships.

BIN := .venv/bin
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
# python3 is often too old (3.9 on macOS) while a newer one is installed beside it.
PYTHON ?= $(shell for p in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do \
	$$p $(NEW_ENOUGH) 2>/dev/null && echo $$p && exit; done; echo python3)
# Without --prefer-binary, pip would compile a new release rather than take an older wheel.
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --prefer-binary -c constraints.txt
SYSTEM := sh scripts/system-libraries.sh

.PHONY: run test test-all test-versions test-windows lint benchmark wheels app app-windows

# Someone without sudo may still have enough for a window, and the launcher names what is missing.
run: .venv/compiled
	@$(SYSTEM) qt || true
	$(BIN)/mlpsim $(ARGS)

# The quick tier leaves out the tests that are marked slow.
test: TIER := -m "not slow"
test test-all: .venv/installed-dev
	@$(SYSTEM) qt xvfb xauth fonts-inter
	@$(BIN)/mlpsim compile
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(TIER) $(ARGS)

# The pinned versions that `test` uses are not the only ones that `pip install .` may choose.
test-versions: .venv/installed-dev
	@$(SYSTEM) qt xvfb xauth fonts-inter
	@UV=$(BIN)/uv PYTHON=$(BIN)/python sh scripts/test-versions.sh $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	@$(SYSTEM) libfann-dev
	$(BIN)/python -m benchmarks.epoch $(ARGS)

wheels: .venv/installed-dev
	@UV=$(BIN)/uv sh scripts/check-wheels.sh

# These three take minutes, and on Linux they need sudo. docs/application.md describes them.
app: .venv/installed-dev
	@$(SYSTEM) qt xvfb xauth binutils xz-utils
	@UV=$(BIN)/uv PYTHON=$(BIN)/python sh bundle/native.sh

app-windows: .venv/installed-dev
	@$(SYSTEM) xvfb xauth
	@UV=$(BIN)/uv xvfb-run -a -s '-screen 0 1920x1080x24' sh bundle/wine.sh build

test-windows: .venv/installed-dev
	@$(SYSTEM) xvfb xauth
	@UV=$(BIN)/uv xvfb-run -a -s '-screen 0 1920x1080x24' sh bundle/wine.sh test $(ARGS)

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

# The kernels are compiled again when their code has changed, so that the first press of Train never waits.
.venv/compiled: .venv/installed $(wildcard mlpsim/network/*.py mlpsim/network/kernels/*.py mlpsim/learning/cascade/*.py)
	$(BIN)/mlpsim compile
	@touch $@

# The tests import little of what is installed, so compiling all of it first would be wasted.
.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --no-compile -e '.[dev]'
	@touch $@ .venv/installed

# pip arrives last, so an environment that was left half made is made again.
$(BIN)/pip:
	@$(PYTHON) $(NEW_ENOUGH) 2>/dev/null || { \
		echo "mlpsim needs Python 3.11 or later, but found: $$($(PYTHON) --version 2>&1)"; \
		echo "Install a newer Python, or name one: make run PYTHON=/path/to/python3.12"; \
		exit 1; } >&2
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		$(SYSTEM) $$($(PYTHON) -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')
	$(PYTHON) -m venv .venv
