"""The speed and memory of the harness, measured on comedown: `make bench`."""
