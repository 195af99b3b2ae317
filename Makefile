PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP_INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run demo install test test-agents lint weights screenshots constraints

# These two open the app at once. If llama.cpp is not built yet, it compiles behind the app.
run: $(VENV)/runnable
	@$(BIN)/python install/llama.py --background
	@$(BIN)/memtui

demo: $(VENV)/runnable
	@$(BIN)/python install/llama.py --background
	@$(BIN)/memtui demo

install: $(VENV)/installed

# memtui and its dependencies, without llama.cpp.
$(VENV)/runnable: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "memtui needs Python 3.11 or later: make PYTHON=python3.12")'
	@echo "Installing memtui into $(VENV), once. This takes about half a minute."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python install/requirements.py > $(VENV)/requirements.txt
	@$(PIP_INSTALL) --no-compile --no-warn-conflicts -r $(VENV)/requirements.txt
	@$(PIP_INSTALL) --no-deps -e .
	@touch $@

# Everything: llama.cpp and the development tools too.
$(VENV)/installed: pyproject.toml constraints.txt
	@$(MAKE) --no-print-directory --silent $(VENV)/runnable
	@$(BIN)/python install/llama.py
	@echo "Installing the development tools."
	@$(PIP_INSTALL) -e '.[dev]'
	@touch $@

test: install
	$(BIN)/pytest

# The real Claude Code and Codex, against a scripted model on loopback. Needs npm. An install script would start one
# of them in your own home folder, so none is run.
AGENTS = @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
test-agents: install
	npm install --ignore-scripts --no-audit --no-fund --prefix .cache/agents $(AGENTS)
	$(BIN)/pytest tests/agents/test_real_agents.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# HISTORIES is the folder of labelled real turns that models/README.md describes.
weights: install
	@test -f "$(HISTORIES)/train.jsonl" || { echo "Name the folder with train.jsonl: make weights HISTORIES=FOLDER"; exit 1; }
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[train]'
	$(BIN)/memtui models pull
	for model in spotter judge foreign lessons; do $(BIN)/python models/train_$$model.py "$(HISTORIES)" || exit; done
	for model in relations relevance; do $(BIN)/python models/train_$$model.py || exit; done

screenshots: install
	$(BIN)/python -m screenshots.make

constraints:
	$(BIN)/python -m pip list --format=freeze --exclude memtui --exclude pip --exclude setuptools \
		| grep -v '^tree.sitter' > constraints.txt
