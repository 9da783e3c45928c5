"""Errors that reach the user as a message and exit status 2, never as a traceback."""

import difflib
from typing import Iterable


class UserError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


class BuildError(UserError):
    """A build command failed. The message holds the compiler's words."""


class Unavailable(UserError):
    """A variation cannot be recreated here, so a run without it would prove nothing."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Words the remedy for a misspelt `word`: the nearest known one, or else a list of all."""
    names = list(known)
    by_lower = {name.lower(): name for name in names}
    near = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f"Did you mean '{by_lower[near[0]]}'?" if near else f"Choose from: {', '.join(names)}."
