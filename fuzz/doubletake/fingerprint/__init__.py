"""A hash of a save that overlooks its meaningless labels."""
