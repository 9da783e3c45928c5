"""Hashes a save file so that only a real change of its format or contents changes the hash.

Many saves hold labels that mean nothing, such as the random ids in a Godot scene. `labels` numbers
those in order of appearance, and hashes the result. `visible_diff` shows what changed when a hash
no longer matches. This package needs nothing but the standard library.
"""
