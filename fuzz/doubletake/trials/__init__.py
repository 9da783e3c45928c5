"""Playing a case, running it again, and judging two runs."""
