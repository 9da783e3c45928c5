"""The terminal. Nothing printed here is read as markup, since much of it comes from a game."""

from typing import Callable

from rich.console import Console
from rich.status import Status
from rich.text import Text

from .text import printable

Say = Callable[[str], None]

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(words: str, style: str = "") -> None:
    console.print(Text(printable(words), style))


def meanwhile(words: str) -> Status:
    """Shows on a terminal for as long as its block lasts, and nowhere else."""
    return Console(stderr=True).status(Text(words))
