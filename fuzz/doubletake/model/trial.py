"""A trial: one game, run twice, and what is made to differ between the runs.

Side a is always played live. Side b takes the same steps, or replays side a's recording.
"""

import base64
import re
from dataclasses import dataclass, field, replace
from typing import Any, Iterator, Mapping

from . import script
from .moment import Moment
from .step import Steps
from .target import State


@dataclass(frozen=True)
class Setting:
    """What one check changes in one run. Options hold throughout, and events come between steps.

    All values are plain JSON, because failure folders store them.
    """

    options: Mapping[str, Any] = field(default_factory=dict)
    events: Mapping[int, Any] = field(default_factory=dict)  # By the steps taken so far.

    def __bool__(self) -> bool:
        return bool(self.options or self.events)

    def without(self, *names: str) -> "Setting":
        """Returns the setting without those options."""
        options = {name: value for name, value in self.options.items() if name not in names}
        return Setting(options, self.events)


Variation = Mapping[str, Setting]  # By the check's name.


@dataclass(frozen=True)
class Demo:
    """A game's own recording. Some games go by its suffix."""

    name: str
    data: bytes

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "data": base64.b64encode(self.data).decode()}

    @staticmethod
    def from_json(data: Any) -> "Demo":
        if not re.fullmatch(r"(?!\.+$)[^/\0]+", data["name"]):
            raise ValueError(f"{data['name']!r} is no name for a demo")
        return Demo(data["name"], base64.b64decode(data["data"]))


@dataclass(frozen=True)
class Trial:
    seed: int
    cheat: bool
    steps: Steps
    a: Variation = field(default_factory=dict)
    b: Variation = field(default_factory=dict)
    replayed: bool = False  # Side b replays side a's recording.
    demo: Demo | None = None  # Both sides play this back, and the steps only let ticks pass.
    state: State | None = None  # What is compared, if that was found and not named by the user.

    @property
    def checks(self) -> frozenset[str]:
        return frozenset([*self.a, *self.b])

    @property
    def end(self) -> Moment:
        return Moment(len(self.steps), late=True)

    def moments(self) -> list[Moment]:
        """Returns every moment at which something may have changed."""
        events = {Moment(n, True) for *_, setting in self.settings() for n in setting.events}
        every = {*map(Moment, range(len(self.steps) + 1)), *events, self.end}
        return sorted(moment for moment in every if moment <= self.end)

    def side(self, name: str) -> Variation:
        return self.a if name == "a" else self.b

    def settings(self) -> Iterator[tuple[str, str, Setting]]:
        """Yields each setting, after its side and the name of its check."""
        return ((side, *item) for side in "ab" for item in self.side(side).items())

    def with_setting(self, side: str, check: str, setting: Setting) -> "Trial":
        """An empty `setting` takes the check out of that side."""
        variation = {k: v for k, v in {**self.side(side), check: setting}.items() if v}
        return replace(self, a=variation) if side == "a" else replace(self, b=variation)

    def without(self, check: str) -> "Trial":
        return self.with_setting("a", check, Setting()).with_setting("b", check, Setting())

    def unvaried(self, replayed: bool = False) -> "Trial":
        """Returns a trial of the same steps with no variation on either side."""
        return replace(self, a={}, b={}, replayed=replayed)

    def twice_a(self) -> "Trial":
        """Returns the trial that plays run a twice, to see whether the game repeats at all."""
        return replace(self, b=self.a, replayed=False)

    def replaying_b(self) -> "Trial":
        """Returns the trial that compares run b with its own recording."""
        return replace(self, a=self.b, b={}, replayed=True)

    def spliced(self, start: int, stop: int, new: Steps = ()) -> "Trial":
        """Puts `new` in place of steps[start:stop]. Events in between move to the end of `new`."""

        def moved(n: int) -> int:
            return n if n <= start else max(n, stop) - stop + start + len(new)

        def follow(variation: Variation) -> Variation:
            return {
                check: Setting(s.options, {moved(n): s.events[n] for n in sorted(s.events)})
                for check, s in variation.items()
            }

        spliced = self.steps[:start] + new + self.steps[stop:]
        return replace(self, steps=spliced, a=follow(self.a), b=follow(self.b))

    def up_to(self, count: int) -> "Trial":
        """Keeps that many steps, and the events that follow the last of them."""
        trial = replace(self, steps=self.steps[:count])
        for side, check, setting in self.settings():
            events = {n: event for n, event in setting.events.items() if n <= count}
            trial = trial.with_setting(side, check, Setting(setting.options, events))
        return trial

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": str(self.seed),
            "cheat": self.cheat,
            "keys": script.spell(self.steps),
            "replayed": self.replayed,
            **{side: _variation_to_json(self.side(side)) for side in "ab"},
            **({"demo": self.demo.to_json()} if self.demo else {}),
            **({"state": _state_to_json(self.state)} if self.state else {}),
        }

    @staticmethod
    def from_json(data: Any) -> "Trial":
        """Raises ValueError."""
        try:
            if not 0 <= (seed := int(data["seed"])) < 1 << 64:
                raise ValueError(f"the seed {seed} is not an unsigned 64-bit number")
            a, b = (_variation_from_json(data[side]) for side in "ab")
            steps = script.parse(data["keys"])
            demo = Demo.from_json(data["demo"]) if "demo" in data else None
            state = _state_from_json(data["state"]) if "state" in data else None
            cheat, replayed = bool(data["cheat"]), bool(data["replayed"])
            return Trial(seed, cheat, steps, a, b, replayed, demo, state)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"not a trial: {error!r}") from None


def _state_to_json(state: State) -> dict[str, Any]:
    return {"fields": [*state.fields], "clock": state.clock, "ignore": [*state.ignore]}


def _state_from_json(data: Any) -> State:
    fields, ignore = (tuple(map(str, data[name])) for name in ("fields", "ignore"))
    return State(fields, str(data["clock"]), ignore)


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
