# Every target sets up what it needs in .venv, given Python 3.11 or later, Rust and a C compiler.
PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin
RUN := PATH="$(BIN):$$PATH" VIRTUAL_ENV="$(CURDIR)/$(VENV)" PYO3_PYTHON="$(BIN)/python"
SOURCES := $(shell find rust -name '*.rs' -o -name Cargo.toml) Cargo.toml Cargo.lock

.PHONY: demo test lint bench browser

demo: $(VENV)/built
	mkdir -p build
	$(BIN)/localergm fit --dataset sampson --within "edges + mutual + ttriple" \
		--between "edges + mutual" --max-blocks 5 --seed 1 --report build/sampson.html

test: $(VENV)/built $(VENV)/group-test
	cargo test --locked --package localergm-core
	$(RUN) OPENBLAS_NUM_THREADS=1 pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/built $(VENV)/group-test $(VENV)/group-lint
	cargo fmt --check
	$(RUN) cargo clippy --locked --all-targets -- --deny warnings
	$(RUN) ruff format --check
	$(RUN) ruff check
	$(RUN) mypy
	$(RUN) python -m mypy.stubtest localergm._core

# Without these packages and a chromium on PATH, `make test` skips the browser tests.
browser: $(VENV)/group-browser

# For example: make bench JOBS="sampling --slow"
bench: $(VENV)/built $(VENV)/group-test $(VENV)/group-bench
	$(RUN) python tests/benchmarks/run.py $(JOBS)

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

$(VENV)/group-%: pyproject.toml $(VENV)/created
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

$(VENV)/built: pyproject.toml $(SOURCES) $(VENV)/created
	$(RUN) maturin develop --release --locked
	touch $@
