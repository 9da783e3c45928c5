# The host, which runs an unmodified game with the shim of mk/shim.mk preloaded.
# It has no debug info unless CFLAGS asks, so that a game's stack shows no source but its own.
HOST := $(BUILD)/bin/doubletake-host

# Each folder of remote/host/display/ is one display. A host that is built without one needs none
# of its libraries: `make sdl-host HOST_DISPLAYS=sdl` needs no libvterm.
HOST_DISPLAYS ?= $(notdir $(patsubst %/,%,$(wildcard remote/host/display/*/)))
terminal_DISPLAY_PACKAGES := vterm
sdl_DISPLAY_PACKAGES := libxxhash

STATE_SOURCES := $(addprefix remote/host/state/,choice.c memory.c reader.c) \
	$(wildcard remote/host/state/*/*.c)
HOST_FOLDERS := display $(addprefix display/,$(HOST_DISPLAYS)) process process/* search state state/*
HOST_SOURCES := $(wildcard remote/host/*.c $(HOST_FOLDERS:%=remote/host/%/*.c))
HOST_HEADERS := $(shell find remote -name '*.h')
HOST_PACKAGES := libdw libelf glib-2.0 $(foreach name,$(HOST_DISPLAYS),$($(name)_DISPLAY_PACKAGES))
HOST_INCLUDES = $(patsubst -I%,-isystem%,$(shell pkg-config --cflags $(HOST_PACKAGES)))
HOST_FLAGS = $(filter-out -g,$(DT_FLAGS)) $(HOST_INCLUDES)
HOST_LIBS = $(DT_LIBS) $(shell pkg-config --libs $(HOST_PACKAGES)) -lutil
HOST_OBJECTS := $(HOST_SOURCES:remote/host/%.c=$(BUILD)/objects/host/%.o)
HOST_CHECKED := $(HOST_SOURCES:remote/host/%.c=$(BUILD)/objects/host-checked/%.o)

.PHONY: host sdl-host host-objects values points host-checked sdl-checked toy-host state-reader

host: $(HOST) $(SHIM) ## Build the host for unmodified games, and the shim
sdl-host: $(HOST) $(SDL_SHIM) ## Build the host and the shim for games on SDL2
host-objects: $(HOST_OBJECTS) $(BUILD)/lib/libdoubletake.a

$(BUILD)/objects/host/%.o: remote/host/%.c $(HOST_HEADERS) mk/host.mk
	@echo "  CC    $<"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) $(CFLAGS) -c -o $@ $<

# Displays and readers register themselves, so they are linked as objects, and not from an archive.
$(HOST): $(HOST_OBJECTS) $(BUILD)/lib/libdoubletake.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -o $@ $^ $(HOST_LIBS) $(if $(filter -g%,$(CFLAGS)),,-Wl,--strip-debug)

# The state reader as a program of its own, for the search for suspects.
VALUES_SOURCES := remote/host/values/main.c remote/host/support.c $(STATE_SOURCES)

values: $(BUILD)/bin/doubletake-values

$(BUILD)/bin/doubletake-values: $(VALUES_SOURCES:remote/host/%.c=$(BUILD)/objects/host/%.o) \
		$(BUILD)/lib/libdoubletake.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -o $@ $^ $(HOST_LIBS)

# The program that lists a game's coverage points. It alone needs Capstone.
POINTS_SOURCES := $(wildcard remote/host/points/*.c) remote/host/support.c $(STATE_SOURCES)

points: $(BUILD)/bin/doubletake-points

$(BUILD)/bin/doubletake-points: $(POINTS_SOURCES:remote/host/%.c=$(BUILD)/objects/host/%.o) \
		remote/shim/base/x86.c $(BUILD)/lib/libdoubletake.a
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -o $@ $^ $(HOST_LIBS) -lcapstone

$(BUILD)/objects/host-checked/%.o: remote/host/%.c $(HOST_HEADERS) mk/host.mk
	@echo "  CC    $< (sanitized)"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -c -o $@ $<

# The tests drive these. They lie one folder down, as a host expects, from the same shim.
toy-host: $(BUILD)/tests/toy-host $(SHIM)

$(BUILD)/tests/toy-host: tests/remote/host/toy_display.c tests/remote/host/toy_reader.c
$(BUILD)/tests/doubletake-host $(BUILD)/tests/toy-host: $(HOST_CHECKED) $(DT_CHECKED)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -o $@ $^ $(HOST_LIBS)

GUESTS := $(addprefix $(BUILD)/tests/guests/,waiter butler butler-sanitized heap heap-static lister)
GUEST = @mkdir -p $(@D) && $(CC) -std=c11 -D_GNU_SOURCE -g -Wall -Wextra -pthread -o $@ $<

$(BUILD)/tests/guests/%: tests/remote/host/%.c
	$(GUEST) -lncurses
$(BUILD)/tests/guests/%-sanitized: tests/remote/host/%.c
	$(GUEST) -fsanitize=address
$(BUILD)/tests/guests/%-static: tests/remote/host/%.c
	$(GUEST) -static

SDL_GUESTS := $(addprefix $(BUILD)/tests/guests/,painter mosaic)
$(SDL_GUESTS): $(BUILD)/tests/guests/%: tests/remote/host/%.c
	$(GUEST) $(shell pkg-config --cflags --libs sdl2)

sdl-checked: host-checked $(SDL_SHIM) $(SDL_GUESTS)

STATE_PROGRAMS := $(addprefix $(BUILD)/tests/remote/state/,reader values)
state-reader: $(STATE_PROGRAMS)

$(BUILD)/tests/remote/state/reader: tests/remote/state/reader.c
$(BUILD)/tests/remote/state/values: remote/host/values/main.c remote/host/support.c
$(STATE_PROGRAMS): $(DT_CHECKED) \
		$(STATE_SOURCES:remote/host/%.c=$(BUILD)/objects/host-checked/%.o)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(HOST_FLAGS) -g $(DT_SANITIZE) -o $@ $^ $(HOST_LIBS)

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
