# The host, which runs an unmodified game, and the shim, which is preloaded into any game.
# Neither has debug info unless CFLAGS asks, so that a game's stack shows no source but its own.
HOST := $(BUILD)/bin/doubletake-host
SHIM := $(BUILD)/lib/libdoubletake-shim.so
HOST_SOURCES := $(wildcard remote/host/*.c)
HOST_HEADERS := $(wildcard remote/host/*.h remote/shim/*.h) remote/library/doubletake.h
HOST_FLAGS = $(filter-out -g,$(DT_FLAGS)) $(shell pkg-config --cflags vterm)
HOST_LIBS = $(DT_LIBS) $(shell pkg-config --libs vterm) -lutil

.PHONY: host shim host-checked

host: $(HOST) $(SHIM) ## Build the host for unmodified games, and the shim
shim: $(SHIM)

$(HOST): $(HOST_SOURCES) $(HOST_HEADERS) $(BUILD)/lib/libdoubletake.a mk/host.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) $(CFLAGS) -o $@ $(HOST_SOURCES) $(BUILD)/lib/libdoubletake.a $(HOST_LIBS) \
		$(if $(filter -g%,$(CFLAGS)),,-Wl,--strip-debug)

# Bound at once, since the loader's lazy binding calls back into what the shim replaces.
$(SHIM): $(wildcard remote/shim/*.[ch]) mk/host.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra $(CFLAGS) -fPIC -fvisibility=hidden -shared \
		-Wl,-z,now -o $@ $(filter %.c,$^) $(LDFLAGS) -ldl -lpthread

# The tests drive this one. It lies one folder down, as the host expects, from the same shim.
$(BUILD)/tests/doubletake-host: $(HOST_SOURCES) $(HOST_HEADERS) $(DT_CHECKED) mk/host.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -o $@ $(HOST_SOURCES) $(DT_CHECKED) $(HOST_LIBS)

GUESTS := $(addprefix $(BUILD)/tests/guests/,waiter butler butler-sanitized heap heap-static)
GUEST = @mkdir -p $(@D) && $(CC) -std=c11 -D_GNU_SOURCE -g -Wall -Wextra -pthread -o $@ $<

$(BUILD)/tests/guests/%: tests/remote/host/%.c
	$(GUEST) -lncurses
$(BUILD)/tests/guests/%-sanitized: tests/remote/host/%.c
	$(GUEST) -fsanitize=address
$(BUILD)/tests/guests/%-static: tests/remote/host/%.c
	$(GUEST) -static

host-checked: $(BUILD)/tests/doubletake-host $(SHIM) $(GUESTS)
