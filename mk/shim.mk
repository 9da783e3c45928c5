# The shim, which is preloaded into any game. Its second build also stands between a game and SDL2.
# It has no debug info unless CFLAGS asks, so that a game's stack shows no source but its own.
SHIM := $(BUILD)/lib/libdoubletake-shim.so
SDL_SHIM := $(BUILD)/lib/libdoubletake-shim-sdl.so
ALL_SHIM_FILES := $(sort $(shell find remote/shim -name '*.[ch]'))

.PHONY: shim
shim: $(SHIM)

# Bound at once, since the loader's lazy binding calls back into what the shim replaces.
$(SDL_SHIM): $(filter remote/shim/sdl/%,$(ALL_SHIM_FILES)) remote/library/doubletake.h
$(SDL_SHIM): SHIM_FLAGS = $(shell pkg-config --cflags sdl2)
$(SHIM) $(SDL_SHIM): $(filter-out remote/shim/sdl/%,$(ALL_SHIM_FILES)) mk/shim.mk
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra $(CFLAGS) -fPIC -fvisibility=hidden -shared \
		$(SHIM_FLAGS) -Wl,-z,now -o $@ $(filter %.c,$^) $(LDFLAGS) -ldl -lpthread
