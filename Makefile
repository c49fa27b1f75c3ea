# Needs only Python 3.11+ and make. Choose the interpreter with `make PYTHON=python3.13 …`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOCALE := probtree/notation/locale

.PHONY: figures test lint catalogue benchmark clean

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
	$(BIN)/pybabel -q extract --no-default-keywords -k message -k plural:1,2 -k pgettext:1c,2 --omit-header \
		--no-location --no-wrap --sort-output -o $(LOCALE)/probtree.pot probtree
	for po in $(LOCALE)/*.po; do \
		$(BIN)/pybabel -q update -i $(LOCALE)/probtree.pot -o $$po -l $$(basename $$po .po) --no-wrap \
			--ignore-obsolete --no-fuzzy-matching --ignore-pot-creation-date || exit 1; \
	done

benchmark: $(VENV)/.installed
	$(BIN)/python benchmarks/compare.py

clean:
	rm -rf $(VENV) benchmarks/.venv*

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q probtree
	touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
