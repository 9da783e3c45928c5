"""A position in a run."""

from typing import NamedTuple


class Moment(NamedTuple):
    """Each step is followed by two moments: at once, and `late`, after a variation's events.

    So a difference that is born at a late moment is the direct work of an event, such as a visit
    to the menu or a load. Moments sort in the order in which a run reaches them.
    """

    steps: int = 0
    late: bool = False

    @property
    def earlier(self) -> "Moment":
        """The moment before this one. The start has none, and stays."""
        if self.late or not self.steps:
            return Moment(self.steps)
        return Moment(self.steps - 1, True)

    def distance_to(self, other: "Moment") -> int:
        return abs(self.to_json() - other.to_json())

    def to_json(self) -> int:
        return 2 * self.steps + self.late

    @staticmethod
    def from_json(number: object) -> "Moment":
        if type(number) is not int or number < 0:
            raise TypeError
        return Moment(number // 2, bool(number % 2))


START = Moment()
