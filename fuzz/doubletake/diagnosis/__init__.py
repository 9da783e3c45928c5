"""From "these two runs differ" to a few keys, a field and a source line."""
