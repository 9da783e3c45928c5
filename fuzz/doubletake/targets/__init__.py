"""Target files, and building what they describe."""
