# comedown. Each build has its own folder, and is redone when its sources or its flags change.
CFLAGS ?= -O2
CLANG ?= clang
# Packing a point's two halves into a vector costs the rules 5% more than it saves.
GAME_FLAGS := -std=c11 -D_GNU_SOURCE -g -Wall -Wextra -fno-tree-slp-vectorize -Igame -Iremote/library
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
DEVELOPER := -DCOMEDOWN_CHEATS -DCOMEDOWN_INVARIANTS

# A backend is built if its libraries are there. WINDOW=0 and the like leave one out.
have = $(shell pkg-config --exists $(1) 2>/dev/null && echo 1 || echo 0)
WINDOW_PACKAGES := sdl2 SDL2_ttf
TERMINAL_PACKAGES := ncursesw
REMOTE_PACKAGES := libczmq libzmq
WINDOW ?= $(call have,$(WINDOW_PACKAGES))
TERMINAL ?= $(call have,$(TERMINAL_PACKAGES))
REMOTE ?= $(call have,$(REMOTE_PACKAGES))
READER ?= 1
WINDOW_SOURCES := $(wildcard game/frontends/window/*.c)
TERMINAL_SOURCES := $(wildcard game/frontends/terminal/*.c)
READER_SOURCES := $(wildcard game/frontends/reader/*.c)
REMOTE_SOURCES := $(wildcard game/frontends/remote/*.c remote/library/*.c)
ALL_BACKENDS := WINDOW TERMINAL READER REMOTE
BACKENDS := $(foreach b,$(ALL_BACKENDS),$(if $(filter 1,$($(b))),$(b)))

CORE_SOURCES := $(wildcard game/sim/*.c game/store/*.c) game/verify.c
COMMON_SOURCES := $(sort $(CORE_SOURCES) $(wildcard game/*.c game/ui/*.c game/frontends/*.c))
COMMIT := $(or $(if $(wildcard .git),$(shell git rev-parse --short HEAD 2>/dev/null)),unknown)

packages = $(strip $(foreach b,$(1),$($(b)_PACKAGES)))
package_flags = $(if $(call packages,$(2)),$(shell pkg-config $(1) $(call packages,$(2))))
backend_flags = $(1:%=-DCOMEDOWN_%) $(call package_flags,--cflags,$(1))
# Writes text to the target only if it differs, so that what depends on it is redone just then.
remember = mkdir -p $(@D); echo '$(strip $(1))' | cmp -s - $@ || echo '$(strip $(1))' > $@

# $(call game_build,NAME,PROGRAM,COMPILER,FLAGS,BACKENDS,CJSON)
# CJSON is a library flag, or an archive to be made first.
define game_build
$(1)_DIR := $(BUILD)/objects/$(1)
$(1)_OBJECTS := $$(patsubst %.c,$$($(1)_DIR)/%.o,$(COMMON_SOURCES) $(foreach b,$(5),$($(b)_SOURCES)))
$(1)_COMPILE = $(3) $(GAME_FLAGS) $$(CPPFLAGS) $(4) \
	$$(eval $(1)_BACKEND_FLAGS ?= $$(call backend_flags,$(5)))$$($(1)_BACKEND_FLAGS)
$(1)_LIBS = $$(LDFLAGS) -Wl,--as-needed,-z,now $$(call package_flags,--libs,$(5)) $(6) -lm

$(2): $$($(1)_OBJECTS) $$($(1)_DIR)/link-flags $(filter %.a,$(6))
	@echo "  LINK  $$@"
	@mkdir -p $$(@D)
	@$$($(1)_COMPILE) -o $$@.new $$($(1)_OBJECTS) $$($(1)_LIBS) && mv $$@.new $$@

$$($(1)_DIR)/%.o: %.c $$($(1)_DIR)/flags
	@echo "  CC    $$< ($(1))"
	@mkdir -p $$(@D)
	@$$($(1)_COMPILE) $$(OWN_FLAGS) -MMD -MP -c -o $$@ $$<

$$($(1)_DIR)/game/store/build_info.o: OWN_FLAGS = -DBUILD_NAME='"$(1)"' -DBUILD_COMMIT='"$(COMMIT)"'
$$($(1)_DIR)/game/store/build_info.o: $(BUILD)/objects/commit

$$($(1)_DIR)/flags: FORCE
	@$$(call remember,$$($(1)_COMPILE))

$$($(1)_DIR)/link-flags: FORCE
	@$$(call remember,$$($(1)_OBJECTS) $$($(1)_LIBS))

-include $$(wildcard $$($(1)_OBJECTS:.o=.d) $$($(1)_DIR)/tests/*/*.d $$($(1)_DIR)/tests/*/*/*.d)
endef

CJSON_I686 := $(BUILD)/cjson/i686-linux-gnu/libcjson.a
CJSON_ARM64 := $(BUILD)/cjson/aarch64-linux-gnu/libcjson.a
HEADLESS := $(filter READER,$(BACKENDS)) REMOTE
# cJSON's header is the same everywhere; a cross compiler may not look where it is.
CROSS := -O2 -static -idirafter /usr/include

$(eval $(call game_build,dev,$(BUILD)/comedown,$(CC),$(CFLAGS) $(DEVELOPER),$(BACKENDS),-lcjson))
$(eval $(call game_build,ship,$(BUILD)/ship/comedown,$(CC),$(CFLAGS),$(filter-out REMOTE,$(BACKENDS)),-lcjson))
$(eval $(call game_build,fuzz,$(BUILD)/fuzz/comedown,$(CC),$(CFLAGS) $(DEVELOPER),$(HEADLESS),-lcjson))
$(eval $(call game_build,sanitize,$(BUILD)/sanitize/comedown,$(CC),$(SANITIZE) $(DEVELOPER),$(HEADLESS),-lcjson))
$(eval $(call game_build,clang,$(BUILD)/clang/comedown,$(CLANG),-O2,,-lcjson))
$(eval $(call game_build,i686,$(BUILD)/i686/comedown,i686-linux-gnu-gcc,$(CROSS),,$(CJSON_I686)))
$(eval $(call game_build,arm64,$(BUILD)/arm64/comedown,aarch64-linux-gnu-gcc,$(CROSS),,$(CJSON_ARM64)))

.PHONY: FORCE ship fuzz-build sanitize-build clang-build i686-build arm64-build
.PHONY: run replay install-game

all: $(BUILD)/comedown ## Build the game, with every backend whose library is there
ship: $(BUILD)/ship/comedown ## Build the game for players: no remote backend, no cheats
fuzz-build: $(BUILD)/fuzz/comedown
sanitize-build: $(BUILD)/sanitize/comedown
clang-build: $(BUILD)/clang/comedown
i686-build: $(BUILD)/i686/comedown
arm64-build: $(BUILD)/arm64/comedown

# Names what is missing, before a compiler does so less clearly.
$(fuzz_DIR)/flags $(sanitize_DIR)/flags: | remote-prerequisites
.PHONY: remote-prerequisites
remote-prerequisites:
	@lacks() { echo "$$1 is missing. On Debian: sudo apt-get install $$2" >&2; status=1; }; \
	command -v $(firstword $(CC)) >/dev/null || lacks "A C compiler" "gcc libc6-dev"; \
	command -v pkg-config >/dev/null || { lacks pkg-config pkgconf; exit 1; }; \
	pkg-config --exists $(REMOTE_PACKAGES) || lacks czmq libczmq-dev; \
	pkg-config --exists libcjson || lacks cJSON libcjson-dev; \
	exit $${status:-0}

$(BUILD)/objects/commit: FORCE
	@$(call remember,$(COMMIT))

$(BUILD)/cjson/%/libcjson.a:
	@scripts/cross-cjson.sh $* $@

run: $(BUILD)/comedown ## Play; ARGS="--seed 7" passes options
	@$< $(ARGS)

replay: $(BUILD)/comedown ## Watch the last game
	@$< $(ARGS) "$${XDG_STATE_HOME:-$$HOME/.local/state}/comedown/replays/last.replay"

install-game: $(BUILD)/ship/comedown
	install -D $< $(DESTDIR)$(PREFIX)/bin/comedown

include mk/game-tests.mk
