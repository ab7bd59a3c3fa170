PYTHON ?= python$(file < .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed

# Models and state stay in the checkout, where git ignores them.
export SOURCEPRINT_HOME ?= $(CURDIR)

.PHONY: demo serve test lint

demo: $(INSTALLED)
	$(BIN)/sourceprint demo

serve: $(INSTALLED)
	$(BIN)/sourceprint serve

# Three processes fill two cores, so the libraries' own threads would only wait for each other.
# Training jobs give way to other work, and would starve unless the rest were as nice.
test: $(INSTALLED)
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium
	$(BIN)/python -m compileall -q sourceprint dashboard handlers training
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
		nice -n 19 $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev,bench]'
	touch $@
