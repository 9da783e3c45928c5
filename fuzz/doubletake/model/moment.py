"""A position in a run."""

from typing import NamedTuple


class Moment(NamedTuple):
    """A position in a run, given by the steps that were taken and, if it matters, by a tick.

    Each step is followed by two moments. The first comes at once. The `late` one comes after the
    events of a variation, such as a visit to the menu or a load, so a difference that first shows
    at a late moment was caused directly by such an event.

    In real time, one step lasts many ticks. A moment may then name a single `tick` near its step,
    counted from the start of the run. Moments sort in the order in which a run reaches them, but
    one that has a tick can only be sorted among others that have one.
    """

    steps: int = 0
    late: bool = False
    tick: int | None = None

    def at_tick(self, tick: int | None) -> "Moment":
        """Returns the same step's moment with that tick, or with none."""
        return Moment(self.steps, self.late, tick)

    @property
    def earlier(self) -> "Moment":
        """The moment before this one, without a tick. The start has none, and gives itself."""
        if self.late or not self.steps:
            return Moment(self.steps)
        return Moment(self.steps - 1, True)

    def distance_to(self, other: "Moment") -> int:
        return abs(self.to_json() - other.to_json())

    def to_json(self) -> int:
        """Returns its place in the order of moments. Stored files give the tick its own field."""
        return 2 * self.steps + self.late

    @staticmethod
    def from_json(number: object) -> "Moment":
        if type(number) is not int or number < 0:
            raise TypeError
        return Moment(number // 2, bool(number % 2))


START = Moment()
