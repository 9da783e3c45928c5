# The shim, which is preloaded into any game. Its second build also stands between a game and SDL2.
# It has no debug info unless CFLAGS asks, so that a game's stack shows no source but its own.
SHIM := $(BUILD)/lib/libdoubletake-shim.so
SDL_SHIM := $(BUILD)/lib/libdoubletake-shim-sdl.so

SHIM_SOURCES := $(sort $(wildcard remote/shim/*.c remote/shim/*/*.c))
SHIM_HEADERS := $(wildcard remote/shim/*.h remote/shim/*/*.h) remote/library/doubletake.h
SHIM_FLAGS = -std=c11 -D_GNU_SOURCE -Wall -Wextra -fPIC -fvisibility=hidden \
	-include remote/shim/base/prelude.h
ALL_SHIM_OBJECTS := $(SHIM_SOURCES:remote/%.c=$(BUILD)/objects/%.o)
SDL_SHIM_OBJECTS := $(filter $(BUILD)/objects/shim/sdl/%,$(ALL_SHIM_OBJECTS))

.PHONY: shim shim-objects
shim: $(SHIM)
shim-objects: $(ALL_SHIM_OBJECTS)

$(SDL_SHIM_OBJECTS): SHIM_FLAGS += $(shell pkg-config --cflags sdl2)
$(ALL_SHIM_OBJECTS): $(BUILD)/objects/%.o: remote/%.c $(SHIM_HEADERS) mk/shim.mk
	@mkdir -p $(@D)
	@$(CC) $(SHIM_FLAGS) $(CFLAGS) -c -o $@ $<

# Bound at once, since the loader's lazy binding calls back into what the shim replaces.
$(SDL_SHIM): $(SDL_SHIM_OBJECTS)
$(SHIM) $(SDL_SHIM): $(filter-out $(SDL_SHIM_OBJECTS),$(ALL_SHIM_OBJECTS))
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -shared -Wl,-z,now -Wl,-z,defs -o $@ $^ $(LDFLAGS)
