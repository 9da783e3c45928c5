# comedown's C tests. Each tests/game/*/test_*.c is a cmocka program, linked with the helpers and
# with all of the sanitized game but its main().
GAME_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/game/*/test_*.c))
GAME_TEST_SUPPORT := $(sanitize_DIR)/tests/game/arena.o $(sanitize_DIR)/tests/game/ui/rig.o

.PHONY: test-game

# An archive, so that a test takes only the parts that it uses.
$(sanitize_DIR)/libgame.a: $(filter-out %/main.o,$(sanitize_OBJECTS)) $(GAME_TEST_SUPPORT)
	@rm -f $@ && $(AR) qcs $@ $^

$(GAME_TESTS): $(BUILD)/%: $(sanitize_DIR)/%.o $(sanitize_DIR)/libgame.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(sanitize_COMPILE) -o $@ $^ $(sanitize_LIBS) -lcmocka

test-game: $(GAME_TESTS) ## Run the game's C tests under ASan and UBSan
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

# The save format's tripwire.
.PHONY: save-samples accept-save-format parser-seeds fuzz-parsers
SAMPLES := $(BUILD)/tests/game/store/samples

$(BUILD)/tests/game/store/libcore.a: $(CORE_SOURCES:%.c=$(fuzz_DIR)/%.o)
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(SAMPLES): $(fuzz_DIR)/tests/game/store/samples.o $(BUILD)/tests/game/store/libcore.a
	@echo "  LINK  $@"
	@$(fuzz_COMPILE) -o $@ $^ -lcjson

save-samples: $(SAMPLES)

accept-save-format: $(SAMPLES) ## Accept an intended change to the save format or the rules
	@PYTHONPATH=fuzz $(PYTHON) tests/game/store/tripwire.py $(SAMPLES)

# libFuzzer. Each NAME_fuzzer.c starts from NAME_seeds/ and NAME.dict beside it, if they exist, and
# keeps its corpus and findings in $(BUILD)/parsers/.
SECONDS ?= 600
FUZZERS := $(patsubst %_fuzzer.c,%,$(wildcard tests/*/*/*_fuzzer.c))
PARSERS ?= $(notdir $(FUZZERS))
CHOSEN_FUZZERS := $(foreach name,$(PARSERS),$(or $(filter %/$(name),$(FUZZERS)),$(name)))
LIBFUZZER := $(SANITIZE) -fsanitize=fuzzer-no-link $(DEVELOPER)
$(eval $(call game_build,parsers,$(BUILD)/parsers/comedown,$(CLANG),$(LIBFUZZER),REMOTE,-lcjson))
.PRECIOUS: $(parsers_DIR)/%.o

PARSER_SOURCES := $(CORE_SOURCES) $(wildcard remote/library/*.c) \
	$(addprefix remote/host/,support.c process/transcript.c) \
	$(addprefix remote/host/display/terminal/,emulator.c escape_filter.c row.c)
$(parsers_DIR)/remote/host/%.o: OWN_FLAGS = $(HOST_INCLUDES)

$(parsers_DIR)/libparsers.a: $(PARSER_SOURCES:%.c=$(parsers_DIR)/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

# A reader registers itself, and nothing else names it, so an archive would leave it out.
$(BUILD)/parsers/tests/remote/state/memory_fuzzer: $(STATE_SOURCES:%.c=$(parsers_DIR)/%.o)

$(BUILD)/parsers/%_fuzzer: $(parsers_DIR)/%_fuzzer.o $(parsers_DIR)/libparsers.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(parsers_COMPILE) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(filter %.a,$^) \
		$(parsers_LIBS) $(HOST_LIBS)

# The frozen files are seeds too; a replay is cut short just after its load.
parser-seeds:
	@mkdir -p $(BUILD)/parsers/save-corpus $(BUILD)/parsers/replay-corpus
	@cp tests/game/store/frozen/*.json $(BUILD)/parsers/save-corpus
	@for file in tests/game/store/frozen/*.replay; do \
		head -n 48 $$file > $(BUILD)/parsers/replay-corpus/$${file##*/}; done

fuzz-parsers: $(CHOSEN_FUZZERS:%=$(BUILD)/parsers/%_fuzzer) parser-seeds
fuzz-parsers: ## Fuzz the readers of replays, saves, requests, output and memory, for SECONDS each
	@set -e; for from in $(CHOSEN_FUZZERS); do \
		name=$${from##*/}; to=$(BUILD)/parsers/$$name; mkdir -p $$to-corpus; \
		echo "  FUZZ  $$name, for $(SECONDS) seconds"; \
		$(BUILD)/parsers/$${from}_fuzzer -max_total_time=$(SECONDS) -timeout=20 \
			-verbosity=0 -print_funcs=0 -print_final_stats=1 \
			-artifact_prefix=$$to- $$(test ! -f $$from.dict || echo -dict=$$from.dict) \
			$$to-corpus $$(test ! -d $${from}_seeds || echo $${from}_seeds); \
	done
