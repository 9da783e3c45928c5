"""Errors, files, processes, git and the console. Nothing here knows a game."""
