# The host, which runs an unmodified game with the shim of mk/shim.mk preloaded.
# It has no debug info unless CFLAGS asks, so that a game's stack shows no source but its own.
HOST := $(BUILD)/bin/doubletake-host
STATE_SOURCES := $(wildcard remote/host/state/*.c)
HOST_SOURCES := $(wildcard remote/host/*.c) $(STATE_SOURCES)
HOST_HEADERS := $(wildcard remote/*/*.h remote/*/*/*.h)
HOST_PACKAGES := vterm libdw glib-2.0
HOST_INCLUDES = $(patsubst -I%,-isystem%,$(shell pkg-config --cflags $(HOST_PACKAGES)))
HOST_FLAGS = $(filter-out -g,$(DT_FLAGS)) $(HOST_INCLUDES)
HOST_LIBS = $(DT_LIBS) $(shell pkg-config --libs $(HOST_PACKAGES)) -lutil

.PHONY: host sdl-host host-checked sdl-checked state-reader

host: $(HOST) $(SHIM) ## Build the host for unmodified games, and the shim
sdl-host: $(HOST) $(SDL_SHIM) ## Build the host and the shim for games on SDL2

$(HOST): $(HOST_SOURCES) $(HOST_HEADERS) $(BUILD)/lib/libdoubletake.a mk/host.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) $(CFLAGS) -o $@ $(HOST_SOURCES) $(BUILD)/lib/libdoubletake.a $(HOST_LIBS) \
		$(if $(filter -g%,$(CFLAGS)),,-Wl,--strip-debug)

# The tests drive this one. It lies one folder down, as the host expects, from the same shim.
$(BUILD)/tests/doubletake-host: $(HOST_SOURCES) $(HOST_HEADERS) $(DT_CHECKED) mk/host.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -o $@ $(HOST_SOURCES) $(DT_CHECKED) $(HOST_LIBS)

GUESTS := $(addprefix $(BUILD)/tests/guests/,waiter butler butler-sanitized heap heap-static lister)
GUEST = @mkdir -p $(@D) && $(CC) -std=c11 -D_GNU_SOURCE -g -Wall -Wextra -pthread -o $@ $<

$(BUILD)/tests/guests/%: tests/remote/host/%.c
	$(GUEST) -lncurses
$(BUILD)/tests/guests/%-sanitized: tests/remote/host/%.c
	$(GUEST) -fsanitize=address
$(BUILD)/tests/guests/%-static: tests/remote/host/%.c
	$(GUEST) -static

$(BUILD)/tests/guests/painter: tests/remote/host/painter.c
	$(GUEST) $(shell pkg-config --cflags --libs sdl2)

sdl-checked: host-checked $(SDL_SHIM) $(BUILD)/tests/guests/painter

state-reader: $(BUILD)/tests/remote/state/reader

$(BUILD)/tests/remote/state/reader: tests/remote/state/reader.c $(STATE_SOURCES) $(HOST_HEADERS) $(DT_CHECKED)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -o $@ $(filter %.c %.o,$^) $(HOST_LIBS)

host-checked: $(BUILD)/tests/doubletake-host $(SHIM) $(GUESTS)

# The game of fuzz/faults/mill, whose mistakes the shim's variations are to find.
MILL := $(wildcard fuzz/faults/mill/*.[ch]) $(BUILD)/lib/libdoubletake.a

.PHONY: mill
mill: $(BUILD)/tests/mill $(BUILD)/tests/mill-terminal $(SHIM)

$(BUILD)/tests/mill-terminal: MILL_FLAGS = -DTERMINAL
$(BUILD)/tests/mill $(BUILD)/tests/mill-terminal: $(MILL)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(DT_FLAGS) $(MILL_FLAGS) -O2 -pthread -o $@ $(filter-out %.h,$^) $(DT_LIBS) -lm
