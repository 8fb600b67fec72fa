BIN := .venv/bin

.PHONY: setup test demo benchmark-setup

setup: .venv/.installed

# The pinned torch goes in first, so that the package's wider range finds it there.
.venv/.installed: pyproject.toml
	python3 -m venv .venv
	$(BIN)/pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/pip install --quiet --no-compile --group dev
	$(BIN)/pip install --quiet --no-compile --editable '.[obo,parquet,ray,serve,spacy,train]'
	touch $@

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

demo: setup
	$(BIN)/mentionary train examples/notes.txt --lexicon examples/drugs.csv --budget 30000 \
		--out build/demo --overwrite
	$(BIN)/mentionary tag examples/new_notes.txt --model build/demo --show
	$(BIN)/mentionary tag examples/meeting.txt --model people --show

benchmark-setup: setup
	$(BIN)/pip install --quiet --group benchmarks
