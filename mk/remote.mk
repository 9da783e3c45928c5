# libdoubletake: the libraries, their installation and their C tests.
CFLAGS ?= -O2
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

DT_VERSION := $(shell sed -n 's/^.define DT_VERSION "\(.*\)"/\1/p' remote/library/doubletake.h)
DT_SONAME := libdoubletake.so.$(firstword $(subst ., ,$(DT_VERSION)))
DT_SHARED := libdoubletake.so.$(DT_VERSION)
DT_PACKAGES := libczmq libzmq libcjson
DT_FLAGS = -std=c11 -D_GNU_SOURCE -g -Wall -Wextra -Iremote/library $(CPPFLAGS) \
	$(shell pkg-config --cflags $(DT_PACKAGES))
DT_LIBS = $(LDFLAGS) $(shell pkg-config --libs $(DT_PACKAGES))
DT_SOURCES := $(wildcard remote/library/*.c)
DT_OBJECTS := $(DT_SOURCES:remote/library/%.c=$(BUILD)/objects/library/%.o)

LDCONFIG ?= ldconfig

.PHONY: library install-library test-remote remote-toy bench-remote

library: $(BUILD)/lib/libdoubletake.a $(BUILD)/lib/$(DT_SHARED) ## Build libdoubletake, static and shared

$(BUILD)/objects/library/%.o: remote/library/%.c $(wildcard remote/library/*.h) mk/remote.mk
	@echo "  CC    $< (library)"
	@mkdir -p $(@D)
	@$(CC) $(DT_FLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -c -o $@ $<

$(BUILD)/lib/libdoubletake.a: $(DT_OBJECTS)
	@echo "  AR    $@"
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/lib/$(DT_SHARED): $(DT_OBJECTS)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -shared -Wl,-soname,$(DT_SONAME) -o $@ $^ $(DT_LIBS)

install: install-library install-game ## Install the library and the game; honours PREFIX and DESTDIR

install-library: library ## Install only the library, its header and its pkg-config file
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 remote/library/doubletake.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/lib/libdoubletake.a $(BUILD)/lib/$(DT_SHARED) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(DT_SHARED) "$(DESTDIR)$(LIBDIR)/$(DT_SONAME)"
	ln -sf $(DT_SONAME) "$(DESTDIR)$(LIBDIR)/libdoubletake.so"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(DT_VERSION)|' \
		-e 's|@LIBDIR@|$(patsubst $(PREFIX)/%,$${prefix}/%,$(LIBDIR))|' \
		-e 's|@INCLUDEDIR@|$(patsubst $(PREFIX)/%,$${prefix}/%,$(INCLUDEDIR))|' \
		remote/library/doubletake.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/doubletake.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/doubletake.pc"
	@# The loader finds /usr/local/lib only through its cache. A staged install is not there yet.
	if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin" $(LDCONFIG); fi

# The tests, and the toy game that pytest drives over sockets, run under ASan and UBSan.
DT_SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
DT_CHECKED := $(DT_SOURCES:remote/library/%.c=$(BUILD)/objects/library-checked/%.o)
DT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/remote/library/test_*.c))
.SECONDARY: $(DT_CHECKED)

$(BUILD)/objects/library-checked/%.o: remote/library/%.c $(wildcard remote/library/*.h) mk/remote.mk
	@echo "  CC    $< (library, sanitized)"
	@mkdir -p $(@D)
	@$(CC) $(DT_FLAGS) $(DT_SANITIZE) -c -o $@ $<

$(BUILD)/tests/remote/library/%: tests/remote/library/%.c $(wildcard tests/remote/library/*.h) $(DT_CHECKED)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	@$(CC) $(DT_FLAGS) $(DT_SANITIZE) -o $@ $< $(DT_CHECKED) $(DT_LIBS) -lcmocka

remote-toy: $(BUILD)/tests/remote/library/toy $(BUILD)/tests/remote/library/ticker

test-remote: $(DT_TESTS) ## Run the library's C tests under ASan and UBSan
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

$(BUILD)/tests/remote/library/bench: tests/remote/library/bench.c tests/remote/library/toy.h $(BUILD)/lib/libdoubletake.a
	@mkdir -p $(@D)
	@$(CC) $(DT_FLAGS) $(CFLAGS) -o $@ $< $(BUILD)/lib/libdoubletake.a $(DT_LIBS)

bench-remote: $(BUILD)/tests/remote/library/bench ## Time the library's own share of a key and of a screen
	@$<
