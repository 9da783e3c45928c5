"""Reads target files, and builds the games that they describe.

A target file is the TOML file in which a user says how to build, start and replay a game.
target_file.py turns one into a `Target`, and program.py writes one for a game that is only named on
the command line. displays.py lists what its `host` key can name. building.py runs the build
commands and returns a `Game`. inventory.py hashes the game's files, so that a change is noticed.
"""
