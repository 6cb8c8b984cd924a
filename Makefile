# Each target does its own set-up in .venv, and redoes only what is out of date.
PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/pyvenv.cfg
INSTALLED := .venv/.installed
PEERS := .venv/.bench
SPARK := .venv/.spark
DOWHY := .venv/dowhy
LOWEST := .venv/lowest
UV := $(BIN)/uv
MODULES := js/node_modules/.package-lock.json
EXTENSION := causalwidgets/labextension
BUILT := $(EXTENSION)/static/style.js
STANDALONE := causalwidgets/static/card.js
LINK := .venv/share/jupyter/labextensions/causalwidgets
JS_SOURCES := $(shell find js/src js/style 2>/dev/null) $(wildcard js/*.json js/*.cjs js/*.mjs)
# Jupyter otherwise refuses to start for root, the usual user of a container.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

.PHONY: help setup lab test test-lowest test-spark lint bench check-install
.DELETE_ON_ERROR:

help:
	@echo "make lab            open JupyterLab on the first tutorial (options for it go in ARGS)"
	@echo "make test           run the tests (options for pytest go in ARGS)"
	@echo "make test-lowest    run the tests on Python 3.11 with the lowest versions that pyproject.toml allows"
	@echo "make test-spark     test estimates on PySpark in local mode (needs Java 17 or later)"
	@echo "make lint           run the linters, the type checkers and the import check"
	@echo "make bench          measure time and memory, beside pyAgrum, y0 and DoWhy (options go in ARGS)"
	@echo "make check-install  install a wheel and a git URL in new environments, and try each in JupyterLab"

setup: $(INSTALLED) $(BUILT) $(STANDALONE)

lab: setup
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m jupyterlab notebooks/01-first-five-minutes.ipynb $(AS_ROOT) $(ARGS)

test: setup
	$(BIN)/python -m pytest $(ARGS)

# The environment is made anew each time, since it holds a copy of the extension.
test-lowest: $(UV) $(BUILT) $(STANDALONE)
	$(UV) venv --quiet --clear --no-python-downloads --python 3.11 $(LOWEST)
	SKIP_JUPYTER_BUILDER=1 $(UV) pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[dev]"
	PATH="$(CURDIR)/$(LOWEST)/bin:$$PATH" $(LOWEST)/bin/python -m pytest $(ARGS)

test-spark: $(SPARK)
	$(BIN)/python -m pytest tests/check_spark.py $(ARGS)

lint: $(INSTALLED) $(MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache
	cd js && npm run --silent lint && npm run --silent typecheck

bench: $(PEERS) $(DOWHY)/.installed
	DOWHY_PYTHON=$(DOWHY)/bin/python $(BIN)/python -m benchmarks $(ARGS)

check-install: setup
	CI=true $(BIN)/python -m pytest tests/browser/check_install.py $(ARGS)

$(VENV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "Python 3.11 or later is needed, and '$(PYTHON)' is missing or older. To name another: make PYTHON=python3.12"; \
	  exit 1; }
	@$(PYTHON) -m venv .venv || { \
	  rm -f $@; echo "Python cannot make a virtual environment. On Debian or Ubuntu: apt install python3-venv"; exit 1; }

# Installs the package with one extra. The extension is linked, not copied, so that JupyterLab finds each new build.
define install
rm -rf $(LINK)
mkdir -p $(EXTENSION) $(dir $(LINK))
SKIP_JUPYTER_BUILDER=1 $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$(1)]"
rm -rf $(LINK)
ln -s ../../../../$(EXTENSION) $(LINK)
touch $@
endef

$(INSTALLED): pyproject.toml | $(VENV)
	$(call install,dev)

$(PEERS): pyproject.toml | $(VENV)
	$(call install,bench)

$(SPARK): $(INSTALLED)
	$(call install,spark)

$(UV): | $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.8"

# DoWhy holds SciPy back to an old version, so it has an environment of its own.
$(DOWHY)/.installed: | $(VENV)
	$(BIN)/python -m venv $(DOWHY)
	$(DOWHY)/bin/python -m pip install --quiet --disable-pip-version-check "dowhy>=0.14" psutil
	touch $@

$(MODULES): js/package.json js/package-lock.json
	@node -e 'const [a, b] = process.versions.node.split("."); process.exit(a > 20 || (a == 20 && b >= 19) ? 0 : 1)' \
	  2>/dev/null && command -v npm >/dev/null || { \
	  echo "Node.js 20.19 or later, with npm, is needed to build the JupyterLab extension. See https://nodejs.org"; \
	  exit 1; }
	cd js && npm ci --no-audit --no-fund
	touch $@

$(BUILT): $(MODULES) $(JS_SOURCES)
	cd js && npm run build
	touch $@

# The build above makes this too.
$(STANDALONE): | $(BUILT)
	test -f $@ || (cd js && node standalone.mjs)
