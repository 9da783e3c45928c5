"""A target that has been built and asked what it can do."""

from dataclasses import dataclass, field
from typing import Any, Mapping

from .errors import Unavailable
from .target import MAIN, Build, Target

PREVIOUS = "(previous release)"  # The build that --against adds.


@dataclass(frozen=True)
class Mark:
    name: str
    labels: tuple[str, ...]
    climbs: bool


@dataclass(frozen=True)
class Game:
    target: Target
    built: tuple[str, ...] = (MAIN,)
    unbuilt: Mapping[str, str] = field(default_factory=dict)  # Why, by the build's name.
    sanitized: frozenset[str] = frozenset()
    verifier: str = MAIN  # The build that the `replay` check verifies in.
    capabilities: frozenset[str] = frozenset()
    lanes: int = 1
    marks: tuple[Mark, ...] = ()
    previous: "Game | None" = None
    rules_changed: bool = False  # This build declares the previous one's replays incompatible.
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def can(self, *capabilities: str) -> bool:
        return self.capabilities.issuperset(capabilities)

    @property
    def scripted(self) -> bool:
        """Whether one request can press many keys in many games."""
        return self.can("script", "lanes", "reset", "view", "checkpoint")

    @property
    def comparable(self) -> bool:
        """Whether two live runs can be compared."""
        return self.can("checkpoint") or self.target.compare_screens

    def resolve(self, name: str) -> tuple["Game", Build]:
        """The commands of the build `name`, and the game that they belong to."""
        if name == PREVIOUS and self.previous:
            return self.previous.resolve(MAIN)
        if name not in self.built:
            reason = self.unbuilt.get(name, "the target file does not declare it")
            raise Unavailable(f"the build '{name}' is not available: {reason}")
        return self, self.target.builds[name]
