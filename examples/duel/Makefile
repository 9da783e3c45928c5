CFLAGS ?= -O2 -g -Wall -Wextra
GAME := rules.c match.c show.c
HEADERS := $(GAME:.c=.h)

# Uses the installed libdoubletake. Inside its checkout, uses the sources there instead.
CHECKOUT := $(wildcard ../../remote/library/*.c)
ifdef CHECKOUT
DOUBLETAKE = -D_GNU_SOURCE -I../../remote/library $(CHECKOUT) \
	$(shell pkg-config --cflags --libs libczmq libzmq libcjson)
else
DOUBLETAKE = $(shell pkg-config --cflags --libs doubletake)
endif

duel: window.c $(GAME) $(HEADERS) Makefile
	$(CC) $(CFLAGS) -o $@ $< $(GAME) $(shell pkg-config --cflags --libs sdl2)

# The second is for a peer whose machine has another compiler.
duel-clang: CC := clang
duel-ported duel-clang: ported.c $(GAME) $(HEADERS) Makefile $(CHECKOUT)
	$(CC) $(CFLAGS) -o $@ $< $(GAME) $(DOUBLETAKE)
