# The harness's jobs, and the checks on the whole project. ARGS passes options on.
JOBS ?= $(shell nproc)
C_FILES = $(shell find game remote examples fuzz tests -name '*.[ch]' | sort)
PYTHON_SOURCE := fuzz/doubletake tests/bench scripts docs/images examples $(wildcard setup.py)
TIDY_FLAGS = $(GAME_FLAGS) $(DEVELOPER) $(call backend_flags,$(ALL_BACKENDS)) $(HOST_INCLUDES)

.PHONY: fuzz demo bench faults games soak test-long test-debian13 lint-c lint-python

fuzz: ## Build comedown, have a bot play 250 games, replay and compare them
	@$(SETUP) fuzz
	@$(PYTHON) scripts/fuzz.py run $(ARGS)

demo: ## Plant a bug in a scratch copy, find it and explain it
	@$(SETUP) fuzz
	@$(PYTHON) scripts/demo.py

# One command runs every benchmark. ONLY chooses some, as in `make bench ONLY="speed bots"`.
BENCH = $(PYTHON) tests/bench $(addprefix --only=,$(ONLY))

bench: ## Measure speed and memory (a few minutes), or ONLY=NAME; ARGS=--help lists all benchmarks
	@$(SETUP) fuzz
	@$(BENCH) $(ARGS)

# ARGS are meant for comedown's planted faults, unless another benchmark is named.
faults: ONLY ?= $(if $(ARGS),$(if $(findstring --only,$(ARGS)),,planted))
faults: ## Measure how well planted faults are found and explained (about an hour)
	@$(SETUP) checks
	@$(BENCH) --suite faults $(ARGS)

games: ## Play NetHack, Doom and others as Debian ships them (about an hour)
	@$(SETUP) games
	@$(BENCH) --suite games $(ARGS)

soak: ## Kill and resume campaigns of comedown, NetHack and Doom, 30 minutes each
	@$(SETUP) games
	@$(BENCH) --suite soak $(ARGS)

# Tests start the harness hundreds of times, so its bytecode is kept whatever the machine's habit.
# They also wait out timeouts, which one more worker makes use of.
PYTEST = PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX="$$(realpath -m $(BUILD))/pycache" \
	$(PYTHON) -m pytest -q -n $$(($(JOBS) + 1)) --dist loadfile

test: ## Run the tests, but for the longest
	@$(SETUP) test
	@$(MAKE) --no-print-directory -j$(JOBS) -Otarget all fuzz-build test-game test-remote
	$(PYTEST) -m "not long" $(ARGS)

test-long: ## Run the rest: whole campaigns, other processors, a full disk
	@$(SETUP) test checks
	$(PYTEST) -m long $(ARGS)

# The environment carries ARGS, so that its quotes arrive as they were typed.
test-debian13: export TEST_ARGS = $(ARGS)
test-debian13: ## Run the tests in a Debian 13 tree, which is kept; needs root
	@$(SETUP) debian13
	@scripts/debian13.sh make test JOBS=$(JOBS) ARGS="$$TEST_ARGS"

lint: ## Run the formatters' checks, the linters and mypy
	@$(SETUP) lint
	@$(MAKE) --no-print-directory lint-python lint-c

lint-python:
	black --check --quiet --diff .
	flake8
	mypy --strict $(PYTHON_SOURCE)
	shellcheck scripts/*.sh scripts/python .ci/run

lint-c:
	@echo "clang-format, clang-tidy and gcc -Werror, on $(words $(C_FILES)) files"
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 8 sh -c \
		'gcc -fsyntax-only -Werror $(TIDY_FLAGS) "$$@" && \
		{ said=$$(clang-tidy --quiet "$$@" -- $(TIDY_FLAGS) 2>&1) || { echo "$$said"; false; }; }' sh
