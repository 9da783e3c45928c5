"""Finds and explains desyncs in deterministic games."""
