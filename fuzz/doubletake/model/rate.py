"""How often a trial fails when it is run again and again."""

import enum
from dataclasses import dataclass

from .outcome import Failure, Outcome
from .trial import Trial


class Until(enum.Enum):
    """When a series of reruns may stop early, because its question has been answered."""

    END = enum.auto()  # "How often does it fail?"
    FAILURE = enum.auto()  # "Does it ever fail?"
    PASS = enum.auto()  # "Does it always fail?"


@dataclass(frozen=True)
class Rate:
    trial: Trial
    failures: tuple[Failure, ...]
    tries: int
    last: Outcome

    @property
    def hits(self) -> int:
        return len(self.failures)

    @property
    def failure(self) -> Failure:
        """The first of its failures, for a rate that is known to have one."""
        return self.failures[0]

    @property
    def always(self) -> bool:
        return self.hits == self.tries

    @property
    def wanders(self) -> bool:
        """Whether it failed at different steps, so that chance decides when and where it shows."""
        return len({failure.moment.steps for failure in self.failures}) > 1

    @property
    def by_chance(self) -> bool:
        return self.wanders or not self.always

    def always_at(self, steps: int) -> bool:
        """Whether every run failed after exactly that many steps."""
        return self.always and all(failure.moment.steps == steps for failure in self.failures)

    def followed_by(self, more: "Rate") -> "Rate":
        return Rate(self.trial, self.failures + more.failures, self.tries + more.tries, more.last)
