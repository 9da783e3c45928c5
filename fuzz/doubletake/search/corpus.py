"""The corpus of one seed: the positions that are worth returning to, and how one is picked.

    area     one value of each level number, such as the third floor
    stage    a change of a progress number within an area, such as picking up its key
    entry    the best route to one place within a stage

Each stage has its own places, so picking up a key makes every place new again. A stage takes only
routes that came through its first entry. Two routes that made different maps of one floor are
therefore never mixed. Apart from these, the corpus lists the positions that ran new code.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Iterator, Sequence

from .numbers import Event, family_of
from .routes import Route

# docs/search.md promises these limits.
MAX_ENTRIES, MAX_NOVELTIES, MAX_AREAS = 6000, 600, 200
MAX_STAGES = 12  # Of one family in one area.

ANY_AREA_SHARE = 0.1  # The other picks go to the highest areas.
AREA_PATIENCE, STAGE_PATIENCE = 400, 20  # After so many picks in vain, it is picked half as often.
STUCK = 150  # After so many picks in vain, an area takes another way in.
ARRIVAL_WEIGHT = 2.0  # Of an area's first stages, beside 1 for any other family.
EXIT_WEIGHT = 3.0  # It is added for each time that a family led into a new area, up to three.
SHORTER_BY = 8  # Steps or ticks. A smaller gain is not worth the loss of a snapshot.
BETTER_SUPPLIES, DETOUR = 0.1, 150  # That much more in reserve makes up for so long a detour.
KEPT_PLACES = 16  # Of a stage whose places are dropped.

ARRIVAL = ""  # The family of the stages that begin as their area is entered.
Levels = tuple[tuple[str, float], ...]  # Names and values, sorted.


@dataclass(eq=False, slots=True)
class Entry:
    route: Route
    supplies: float = 0.0
    picks: int = 0

    @property
    def weight(self) -> float:
        return 1 / (1 + self.picks) ** 2

    def is_beaten_by(self, length: int, supplies: float) -> bool:
        gain = supplies - self.supplies
        if abs(gain) < BETTER_SUPPLIES:
            return length + SHORTER_BY <= self.route.length
        return gain > 0 and length <= self.route.length + DETOUR


@dataclass(eq=False)
class Stage:
    number: str = ARRIVAL  # The progress number that began it, and the value that it came to.
    value: float = 0
    changed: frozenset[str] = frozenset()  # All that have changed since the area was entered.
    places: dict[int, Entry] = field(default_factory=dict)
    picks: int = 0
    in_vain: int = 0  # Picks since its last new place.

    @property
    def promise(self) -> float:
        return 1 / (1 + self.in_vain / STAGE_PATIENCE)

    def thin(self, most: int) -> None:
        """Keeps the places that were picked least, and among those the latest."""
        ranked = sorted(reversed(self.places.items()), key=lambda pair: pair[1].picks)
        self.places = dict(reversed(ranked[:most]))


@dataclass(eq=False)
class Area:
    levels: Levels = ()
    families: dict[str, list[Stage]] = field(default_factory=dict)
    seen: dict[tuple[str, float], None] = field(default_factory=dict)  # Values of progress numbers.
    picks: Counter[str] = field(default_factory=Counter)  # By family.
    in_vain: int = 0

    def stages(self) -> Iterator[Stage]:
        return (stage for stages in self.families.values() for stage in stages)

    def add(self, stage: Stage) -> Stage:
        stages = self.families.setdefault(family_of(stage.number), [])
        if len(stages) == MAX_STAGES:
            stages.remove(min(stages, key=lambda own: own.promise))
        stages.append(stage)
        return stage


@dataclass(slots=True)
class Position:
    """Where a route is, in the corpus's terms. With no stage, its places are not kept."""

    area: Area
    stage: Stage | None = None
    changed: frozenset[str] = frozenset()


@dataclass
class Corpus:
    seed: int
    cheat: bool
    areas: dict[Levels, Area] = field(default_factory=dict)
    novelties: list[tuple[Entry, Levels]] = field(default_factory=list)
    exits: Counter[str] = field(default_factory=Counter)  # By the family that they came from.

    def begin(self, route: Route) -> None:
        """Adds a position at which the game's levels are not known yet."""
        area = self.areas.setdefault((), Area())
        area.add(Stage(places={0: Entry(route)}))

    def entries(self) -> Iterator[Entry]:
        for area in self.areas.values():
            for stage in area.stages():
                yield from stage.places.values()
        yield from (entry for entry, _ in self.novelties)

    # Picking.

    def ranked_areas(self, rng: Random | None = None) -> list[Area]:
        """Returns the areas, the highest first. Several level numbers take turns at leading."""
        names = [*dict.fromkeys(name for levels in self.areas for name, _ in levels)]
        if rng:
            rng.shuffle(names)

        def height(area: Area) -> list[float]:
            levels = dict(area.levels)
            return [levels.get(name, -math.inf) for name in names]

        usable = (a for a in self.areas.values() if any(stage.places for stage in a.stages()))
        return sorted(usable, key=height, reverse=True)

    def _pick_area(self, rng: Random) -> Area:
        areas = self.ranked_areas(rng)
        if rng.random() >= ANY_AREA_SHARE:
            for area in areas:
                if rng.random() < 1 / (1 + area.in_vain / AREA_PATIENCE):
                    return area
        return rng.choices(areas, [1 / (1 + area.picks.total()) for area in areas])[0]

    def pick_place(self, rng: Random) -> tuple[Entry, Position]:
        """Families take turns, so that the fifty values of a score do not crowd out one key."""
        area = self._pick_area(rng)
        stages, weights = [], []
        for family, all_stages in area.families.items():
            own = [stage for stage in all_stages if stage.places]
            weight = ARRIVAL_WEIGHT if family == ARRIVAL else 1
            weight += EXIT_WEIGHT * min(3, self.exits[family])
            weight *= max((s.promise for s in own), default=0) / math.sqrt(1 + area.picks[family])
            shares = [s.promise * (1 + len(s.changed)) / (STAGE_PATIENCE + s.picks) for s in own]
            stages += own
            weights += [weight * share / sum(shares) for share in shares]
        (stage,) = rng.choices(stages, weights)
        entries = [*stage.places.values()]
        (entry,) = rng.choices(entries, [1 / (1 + own.picks) ** 2 for own in entries])
        area.picks[family_of(stage.number)] += 1
        area.in_vain += 1
        stage.picks += 1
        stage.in_vain += 1
        entry.picks += 1
        return entry, Position(area, stage, stage.changed)

    def pick_novelty(self, rng: Random) -> tuple[Entry, Position]:
        ((entry, levels),) = rng.choices(self.novelties, [own.weight for own, _ in self.novelties])
        entry.picks += 1
        return entry, Position(self.areas.get(levels) or Area(levels))

    # Keeping.

    def advance(self, at: Position, events: Sequence[Event]) -> bool:
        """Moves a position on by the changes of one move. Returns whether they began a stage."""
        before = at.area
        levels = {**dict(before.levels), **{e.name: e.new for e in events if e.is_level}}
        has_arrived = levels != dict(before.levels)
        if has_arrived:
            key = tuple(sorted(levels.items()))
            if key not in self.areas and at.stage:
                self.exits[family_of(at.stage.number)] += 1
            at.area, at.stage = self.areas.setdefault(key, Area(key)), None
            at.changed = frozenset()
        area, others = at.area, [event for event in events if not event.is_level]
        fresh = [event for event in others if (event.name, event.new) not in area.seen]
        for name, old, new, _ in others:
            area.seen[name, new] = None
            if old is not None and not has_arrived:
                area.seen[name, old] = None
        if has_arrived:
            if not area.families or area.in_vain > STUCK:
                area.in_vain = min(area.in_vain, STUCK // 2)
                at.stage = area.add(Stage())
            return bool(at.stage)
        return self._change_stage(at, others, fresh)

    def _change_stage(self, at: Position, events: Sequence[Event], fresh: Sequence[Event]) -> bool:
        """A value is progress if it is new, or if it never came with all else that has changed."""
        rises = [event for event in events if event.old is None or event.new > event.old]
        at.changed |= {family_of(event.name) for event in rises}
        if not fresh and rises and not any(at.changed <= s.changed for s in at.area.stages()):
            fresh = rises
        if fresh:
            # The family that has been picked least is the likeliest to be a key, and not a score.
            event = min(fresh, key=lambda own: at.area.picks[family_of(own.name)])
            at.stage = at.area.add(Stage(event.name, event.new, at.changed))
        elif at.stage and any(event.name == at.stage.number for event in events):
            at.stage = None
        return bool(fresh)

    def add_novelty(self, route: Route, at: Position) -> None:
        if len(self.novelties) >= MAX_NOVELTIES:
            self.novelties.remove(max(self.novelties, key=lambda pair: pair[0].picks))
        self.novelties.append((Entry(route), at.area.levels))

    def drop(self, at: Position) -> None:
        """Forgets a stage whose routes lead elsewhere now, as they may in another build."""
        if at.stage:
            at.stage.places.clear()
        at.area.families = {
            family: kept
            for family, stages in at.area.families.items()
            if (kept := [stage for stage in stages if stage.places])
        }
        at.area, at.stage = self.areas[()], None

    def forget_places(self) -> None:
        """Drops most places, once they are told apart in another way."""
        for area in self.areas.values():
            for stage in area.stages():
                stage.thin(KEPT_PLACES)
                stage.places = {-n: entry for n, entry in enumerate(stage.places.values(), 1)}

    def trim(self) -> None:
        """Keeps within the limits. The lowest areas and the stalest stages lose their places."""
        areas = self.ranked_areas()
        kept = {*areas[: MAX_AREAS - 1], *areas[-1:]}
        self.areas = {levels: area for levels, area in self.areas.items() if area in kept}
        room = MAX_ENTRIES
        for area in areas:
            for stage in sorted(area.stages(), key=lambda own: own.in_vain):
                if len(stage.places) > (most := max(1, room // 3)):
                    stage.thin(most)
                room -= len(stage.places)
