PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run demo install test test-agents lint weights screenshots constraints

run: install
	@$(BIN)/memtui

demo: install
	@$(BIN)/memtui demo

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "memtui needs Python 3.11 or later: make PYTHON=python3.12")'
	@test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python -c 'import llama_cpp' 2>/dev/null || \
		echo "Installing. llama.cpp compiles from source, once: about 7 minutes on two cores, less on more."
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $(CMAKE_ARGS)" $(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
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

weights: install
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[train]'
	for model in spotter phrases relations relevance; do $(BIN)/python models/train_$$model.py || exit; done

screenshots: install
	$(BIN)/python -m screenshots.make

constraints:
	$(BIN)/python -m pip list --format=freeze --exclude memtui --exclude pip --exclude setuptools \
		| grep -v '^tree.sitter' > constraints.txt
