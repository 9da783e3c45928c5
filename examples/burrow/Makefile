CFLAGS ?= -O2 -g -Wall -Wextra

# Uses the installed libdoubletake. Inside its checkout, uses the sources there instead.
CHECKOUT := $(wildcard ../../remote/library/*.c)
ifdef CHECKOUT
DOUBLETAKE := -D_GNU_SOURCE -I../../remote/library $(CHECKOUT) \
	$(shell pkg-config --cflags --libs libczmq libzmq libcjson)
else
DOUBLETAKE := $(shell pkg-config --cflags --libs doubletake)
endif

burrow: burrow.c Makefile $(CHECKOUT)
	$(CC) $(CFLAGS) -o $@ $< $(DOUBLETAKE)
