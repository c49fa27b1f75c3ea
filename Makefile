# Needs only Python 3.11+ and make. Choose the interpreter with `make PYTHON=python3.13 …`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOCALE := probtree/notation/locale

.PHONY: figures test lint catalogue benchmark site serve web-lint web-test clean

figures: $(VENV)/.installed
	$(BIN)/probtree build trees -o output --format svg,png
	$(BIN)/probtree schema -o docs/probtree.schema.json

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

catalogue: $(VENV)/.test
	$(BIN)/pybabel -q extract --no-default-keywords -k message -k quoting -k plural:1,2 -k pgettext:1c,2 --omit-header \
		--no-location --no-wrap --sort-output -o $(LOCALE)/probtree.pot probtree
	for po in $(LOCALE)/*.po; do \
		$(BIN)/pybabel -q update -i $(LOCALE)/probtree.pot -o $$po -l $$(basename $$po .po) --no-wrap \
			--ignore-obsolete --no-fuzzy-matching --ignore-pot-creation-date || exit 1; \
	done

benchmark: $(VENV)/.installed
	$(BIN)/python benchmarks/compare.py

# Only these four targets need Node.js.
site: web/build/.libraries
	node web/pack/pack.mjs probtree
	npm --prefix web run --silent build

serve: site
	npm --prefix web run serve

web-lint: site
	npm --prefix web run --silent lint

web-test: site
	npm --prefix web run --silent test

clean:
	rm -rf $(VENV) benchmarks/.venv* site web/build web/node_modules

web/node_modules/.installed: web/package.json
	cd web && npm install --no-audit --no-fund
	touch $@

# For Pyodide's Python, whose version and platform are in web/node_modules/pyodide/pyodide-lock.json.
WHEELS := $(PYTHON) -m pip install --quiet --no-deps --no-compile --only-binary :all: --ignore-requires-python \
	--python-version 3.14 --target web/build/wheels

web/build/.libraries: web/node_modules/.installed $(wildcard web/pack/*.*)
	rm -rf web/build
	$(WHEELS) --platform pyemscripten_2026_0_wasm32 --requirement web/pack/requirements.txt
	$(WHEELS) --platform manylinux2014_x86_64 pyyaml==6.0.5
	node web/pack/pack.mjs libraries
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q probtree
	touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
