"""A plan: one side of a trial, in the terms of the code that runs it. Checks fill it in."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Callable

from ..game import Game
from ..target import MAIN

if TYPE_CHECKING:
    from .run import Run

Action = Callable[["Run"], None]


@dataclass
class Plan:
    game: Game
    seed: int
    cheat: bool
    keys: tuple[str, ...] = ()
    build: str = MAIN
    later_build: str | None = None  # For processes after the first, if not the same.
    args: tuple[str, ...] = ()  # Added to the command that plays.
    environment: dict[str, str] = field(default_factory=dict)
    preload: list[str] = field(default_factory=list)
    folder_name: str = "work"
    window: dict[str, int | bool] = field(default_factory=lambda: {"draw": False})
    pace: str = ""  # The suffix of every key in a script, such as "@3x16"...
    paces: dict[int, str] = field(default_factory=dict)  # ...but of these, counted from 1.
    asides: dict[int, str] = field(default_factory=dict)  # Keys that must change nothing.
    view_radius: int | None = None  # Ask for this view after every key.
    only_last_look: bool = False
    prelude: list[Action] = field(default_factory=list)
    actions: defaultdict[int, list[Action]] = field(default_factory=lambda: defaultdict(list))
