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
