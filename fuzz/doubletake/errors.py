"""Errors that end a command with a message instead of a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
