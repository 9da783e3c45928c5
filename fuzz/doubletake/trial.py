"""A trial: one game, run twice, and what is made to differ between the runs.

Side a is always played live. Side b plays the same keys, or replays side a's recording.

The runs are compared at *points*. Point 2n comes right after the n-th key (point 0 is the start),
and point 2n + 1 after whatever a variation does before the next key, such as a visit to the
menu or a load. So a difference that is born at an odd point is the direct work of that event.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Mapping

from . import keys


@dataclass(frozen=True)
class Setting:
    """One check's part in one run. Values are plain JSON."""

    options: Mapping[str, Any] = field(default_factory=dict)
    events: Mapping[int, Any] = field(default_factory=dict)  # By the keys pressed so far.

    def __bool__(self) -> bool:
        return bool(self.options or self.events)


Variation = Mapping[str, Setting]  # By the check's name.


@dataclass(frozen=True)
class Trial:
    seed: int
    cheat: bool
    keys: tuple[str, ...]
    a: Variation = field(default_factory=dict)
    b: Variation = field(default_factory=dict)
    replayed: bool = False  # Side b replays side a's recording.

    @property
    def checks(self) -> frozenset[str]:
        return frozenset([*self.a, *self.b])

    @property
    def last_point(self) -> int:
        return 2 * len(self.keys) + 1

    def points(self) -> list[int]:
        """Every point at which something may have changed."""
        events = {n for side in (self.a, self.b) for s in side.values() for n in s.events}
        odd = {2 * n + 1 for n in events if n <= len(self.keys)}
        return sorted({*range(0, self.last_point, 2), *odd, self.last_point})

    def side(self, name: str) -> Variation:
        return self.a if name == "a" else self.b

    def with_setting(self, side: str, check: str, setting: Setting) -> "Trial":
        """An empty `setting` takes the check out of that side."""
        variation = {k: v for k, v in {**self.side(side), check: setting}.items() if v}
        return replace(self, a=variation) if side == "a" else replace(self, b=variation)

    def without(self, check: str) -> "Trial":
        return self.with_setting("a", check, Setting()).with_setting("b", check, Setting())

    def spliced(self, start: int, stop: int, new: tuple[str, ...] = ()) -> "Trial":
        """With `new` in place of keys[start:stop]. Events in between slide to the end of `new`."""

        def moved(n: int) -> int:
            return n if n <= start else max(n, stop) - stop + start + len(new)

        def follow(variation: Variation) -> Variation:
            return {
                check: Setting(s.options, {moved(n): s.events[n] for n in sorted(s.events)})
                for check, s in variation.items()
            }

        spliced = self.keys[:start] + new + self.keys[stop:]
        return replace(self, keys=spliced, a=follow(self.a), b=follow(self.b))

    def up_to(self, point: int) -> "Trial":
        """With nothing after the events that follow the key of `point`."""
        count = point // 2
        trial = replace(self, keys=self.keys[:count])
        for side in "ab":
            for check, setting in self.side(side).items():
                events = {n: event for n, event in setting.events.items() if n <= count}
                trial = trial.with_setting(side, check, Setting(setting.options, events))
        return trial

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": str(self.seed),
            "cheat": self.cheat,
            "keys": " ".join(self.keys),
            "replayed": self.replayed,
            **{side: _variation_to_json(self.side(side)) for side in "ab"},
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Trial":
        seed = int(data["seed"])
        if not 0 <= seed < 1 << 64:
            raise ValueError(f"the seed {seed} is not an unsigned 64-bit number")
        pressed = tuple(map(keys.canonical, data["keys"].split()))
        a, b = (_variation_from_json(data[side]) for side in "ab")
        return Trial(seed, bool(data["cheat"]), pressed, a, b, bool(data["replayed"]))


def _variation_to_json(variation: Variation) -> dict[str, Any]:
    return {
        check: {"options": s.options, "events": {str(n): s.events[n] for n in sorted(s.events)}}
        for check, s in sorted(variation.items())
    }


def _variation_from_json(data: Mapping[str, Any]) -> Variation:
    return {
        check: Setting(dict(s["options"]), {int(n): event for n, event in s["events"].items()})
        for check, s in data.items()
    }
