PYTHON ?= python3
BIN := .venv/bin
SCHEDULES := parallelized semi-sequential piggybacked-parallelized piggybacked-semi-sequential star zigzag
DIAGRAM := $(BIN)/icssim run --users 4 --prolongations 2 --device generic-2009 --rtt 200ms

.PHONY: run test lint results bench notebooks stored-notebooks
.PRECIOUS: .venv/.%

run: .venv/.base
	$(BIN)/icssim run --schedule all --plot out/schedules.png

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

results: .venv/.base
	$(BIN)/icssim reproduce -o results
	$(BIN)/icssim run --schedule piggybacked-semi-sequential --prolongations 3 --plot docs/pictures/timeline.png > /dev/null
	$(BIN)/icssim run threshold-signing --plot docs/pictures/threshold-signing.png > /dev/null
	$(BIN)/icssim sweep --protocol frost,multisig --users 6,11,51,101 --set steps.threshold=2/3 \
		--device phone-big,phone-little --abort 2@0 --abort 3@0 --plot docs/pictures/quorums.png > /dev/null
	$(BIN)/icssim sweep --users 2 --device cortex-m4 --algorithm ml-dsa-44,falcon-512 \
		--channel ble-1m,lora-sf7,internet --plot docs/pictures/links.png > /dev/null
	$(BIN)/icssim sweep --schedule all --users 2..5 --rtt 20ms,100ms,600ms --plot docs/pictures/map.png > /dev/null
	$(BIN)/icssim break-even --vary rtt=1ms..500ms --schedule semi-sequential,piggybacked-semi-sequential \
		--plot docs/pictures/break-even.png > /dev/null
	$(BIN)/icssim validate --links --plot docs/pictures/links-validation.png
	for name in $(SCHEDULES); do $(DIAGRAM) --schedule $$name --plot docs/pictures/$$name.png > /dev/null || exit 1; done
	$(DIAGRAM) --schedule carousel --timing overlapped --plot docs/pictures/carousel.png > /dev/null
	$(DIAGRAM) --schedule broadcast --set link.broadcast=true --plot docs/pictures/broadcast.png > /dev/null

# Compiled first, as pip does for an install, so that no timed command compiles the source.
bench: .venv/.base
	$(BIN)/python -m compileall -q icssim
	$(BIN)/python benchmarks/run_speed.py
	$(BIN)/python benchmarks/engine_speed.py
	$(BIN)/python benchmarks/command_speed.py
	$(BIN)/python benchmarks/import_speed.py
	$(BIN)/python benchmarks/real_crypto.py
	$(BIN)/python benchmarks/search_quality.py

notebooks: .venv/.notebooks
	$(BIN)/jupyter lab --ip 127.0.0.1 notebooks

stored-notebooks: .venv/.dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter execute --timeout 300 --inplace notebooks/*.ipynb

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@
