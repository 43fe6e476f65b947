# Needs Python 3.11+, a C compiler and a JDK. Each target does its own set-up.

PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.installed
DEVELOPING := $(VENV)/.developing
PIP := "$(BIN)/python" -m pip --quiet --disable-pip-version-check
PYTEST := "$(BIN)/python" -m pytest -q -n auto --dist loadfile
EXTENSION := pyproject.toml setup.py ifverifier/loader/build_checker.py \
	$(wildcard native/include/* native/src/*.c native/src/*/* native/src/*/*/*)

export PATH := $(BIN):$(PATH)

.PHONY: demo test test-all test-slow lint native install clean

demo: $(INSTALLED)
	@bash examples/demo.sh

test: $(DEVELOPING)
	$(PYTEST) -m "not slow"

test-slow: $(DEVELOPING)
	$(PYTEST) -m slow

test-all: $(DEVELOPING)
	$(PYTEST)

lint: $(DEVELOPING)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

native:
	cmake -S . -B build/host -DCMAKE_BUILD_TYPE=Release
	cmake --build build/host

install: $(INSTALLED)

clean:
	rm -rf .venv build dist *.egg-info ifverifier/loader/_checker*.so

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(INSTALLED): $(EXTENSION) | $(VENV)/pyvenv.cfg
	$(PIP) install --editable .
	@touch $@

$(DEVELOPING): pyproject.toml | $(INSTALLED)
	$(PIP) install --editable ".[dev]"
	@touch $@
