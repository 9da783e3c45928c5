"""Talks to games: sessions, their processes, and replay commands."""
