"""Unmodified games, in a terminal and on SDL2: `make games`."""
