"""Starts games, presses their keys and replays their recordings."""
