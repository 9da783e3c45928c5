# comedown's C tests. Each tests/game/test_*.c is a cmocka program, linked with the other files of
# that folder and with all of the sanitized game but its main().
GAME_TESTS := $(patsubst tests/game/%.c,$(BUILD)/tests/game/%,$(wildcard tests/game/test_*.c))
GAME_TEST_SUPPORT := $(patsubst %.c,$(sanitize_DIR)/%.o, \
	$(filter-out tests/game/test_%,$(wildcard tests/game/*.c)))

.PHONY: test-game
.PRECIOUS: $(sanitize_DIR)/%.o

# An archive, so that a test takes only the parts that it uses.
$(sanitize_DIR)/libgame.a: $(filter-out %/main.o,$(sanitize_OBJECTS)) $(GAME_TEST_SUPPORT)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/game/%: $(sanitize_DIR)/tests/game/%.o $(sanitize_DIR)/libgame.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(sanitize_COMPILE) -o $@ $^ $(sanitize_LIBS) -lcmocka

test-game: $(GAME_TESTS) ## Run the game's C tests under ASan and UBSan
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

# The save format's tripwire.
.PHONY: save-samples accept-save-format parser-seeds fuzz-parsers
SAMPLES := $(BUILD)/tests/saves/samples

$(BUILD)/tests/saves/libcore.a: $(CORE_SOURCES:%.c=$(fuzz_DIR)/%.o)
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(SAMPLES): $(fuzz_DIR)/tests/saves/samples.o $(BUILD)/tests/saves/libcore.a
	@echo "  LINK  $@"
	@$(fuzz_COMPILE) -o $@ $^ -lcjson

save-samples: $(SAMPLES)

accept-save-format: $(SAMPLES) ## Accept an intended change to the save format or the rules
	@PYTHONPATH=fuzz $(PYTHON) tests/saves/tripwire.py $(SAMPLES)

# libFuzzer. Each tests/parsers/NAME_fuzzer.c starts from NAME_seeds/ and NAME.dict, if they exist,
# and keeps its corpus and findings in $(BUILD)/parsers/.
SECONDS ?= 600
PARSERS ?= $(patsubst tests/parsers/%_fuzzer.c,%,$(wildcard tests/parsers/*_fuzzer.c))
LIBFUZZER := $(SANITIZE) -fsanitize=fuzzer-no-link $(DEVELOPER)
$(eval $(call game_build,parsers,$(BUILD)/parsers/comedown,$(CLANG),$(LIBFUZZER),REMOTE,-lcjson))
.PRECIOUS: $(parsers_DIR)/%.o

$(parsers_DIR)/libparsers.a: $(patsubst %.c,$(parsers_DIR)/%.o,$(CORE_SOURCES) $(wildcard remote/library/*.c))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/parsers/%_fuzzer: $(parsers_DIR)/tests/parsers/%_fuzzer.o $(parsers_DIR)/libparsers.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(parsers_COMPILE) -fsanitize=fuzzer -o $@ $^ $(parsers_LIBS)

# The frozen files are seeds too; a replay is cut short just after its load.
parser-seeds:
	@mkdir -p $(BUILD)/parsers/save-corpus $(BUILD)/parsers/replay-corpus
	@cp tests/saves/frozen/*.json $(BUILD)/parsers/save-corpus
	@for file in tests/saves/frozen/*.replay; do \
		head -n 48 $$file > $(BUILD)/parsers/replay-corpus/$${file##*/}; done

fuzz-parsers: $(PARSERS:%=$(BUILD)/parsers/%_fuzzer) parser-seeds ## Fuzz the replay, save and request parsers, for SECONDS each
	@set -e; for name in $(PARSERS); do \
		from=tests/parsers/$$name; to=$(BUILD)/parsers/$$name; mkdir -p $$to-corpus; \
		echo "  FUZZ  $$name, for $(SECONDS) seconds"; \
		$${to}_fuzzer -max_total_time=$(SECONDS) -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
			-artifact_prefix=$$to- $$(test ! -f $$from.dict || echo -dict=$$from.dict) \
			$$to-corpus $$(test ! -d $${from}_seeds || echo $${from}_seeds); \
	done
