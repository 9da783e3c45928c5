"""The corpus of one seed: the positions that are worth returning to, and how one is picked.

    area     one value of each level number, such as the third floor
    map      all the places that were found after one arrival in an area
    stage    the places that were found after a change of a progress number, such as a key
    entry    the best route to one place of a map or a stage

Each stage has its own places, so picking up a key makes every place new again. A game may make
another floor each time, so an area that leads nowhere is entered anew and gets another map. Apart
from these, the corpus lists the positions that ran new code.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Callable, Container, Iterator, Sequence

from .edges import edge_weight
from .numbers import ROWS, Event, family_of
from .routes import Route

# docs/search.md promises these limits.
MAX_ENTRIES, MAX_NOVELTIES, MAX_AREAS = 6000, 600, 200
MAX_STAGES = 12  # Of one family in one area.
MAX_VALUES = 3000  # Of progress numbers, in one area.

ANY_AREA_SHARE = 0.06  # The other picks go to the highest areas.
AREA_PATIENCE, STAGE_PATIENCE = 600, 20  # After so many picks in vain, it is picked half as often.
STUCK = 100  # An area is entered anew after so many picks in vain, for each map that it has.
WAY_IN_SHARE = 0.3  # Of the picks of an area that is stuck.
# Of an area's picks: once its maps have stopped growing, and while they do. In real time nothing
# guides a burst, so a stage needs many more of them to get anywhere.
MAP_SHARES, MAP_SHARES_IN_REAL_TIME = (0.5, 0.85), (0.2, 0.5)
MAP_CLAIM = 0.3  # In real time, the maps also compete for the other picks with this weight.
EXIT_WEIGHT = 3.0  # It is added for each time that a family led into a new area, up to three.
NEW_CODE_PICKS = 10  # Most new code opens nothing, and a switch seldom opens anything far away.
SHORTER_BY = 8  # Steps or ticks. A smaller gain is not worth the loss of a snapshot.
BETTER_SUPPLIES, DETOUR = 0.1, 150  # That much more in reserve makes up for so long a detour.
DEAD_END_PICKS, DEAD_END_PLACES = 6, 2  # An area with no more places after so many picks.
MOST_SPOTS, SPOT_CELLS = 8, 4  # Changes within so many places of each other are at one spot.
CANDIDATES = 64  # In real time, so many places are drawn and then weighed by their surroundings.
KEPT_PLACES = 16  # Of a stage whose places are dropped.

MAP = ""  # A map is a stage too, of this family.
NEW_CODE = "(new code)"  # The family of the stages that `Keeper` begins where new code has run.
IN_PLAY = Event("", None, 1, True)  # To be in play at all counts as a level, above the menus.
Levels = tuple[tuple[str, float], ...]  # Names and values, sorted.


@dataclass(eq=False, slots=True)
class Entry:
    route: Route
    supplies: float = 0.0
    picks: int = 0
    visits: int = 0  # By bursts that came through. Few come to the edge of what is known.

    @property
    def weight(self) -> float:
        return 1 / ((1 + self.picks) ** 2 * min(1 + self.visits, 4 << min(self.picks, 4)))

    def is_beaten_by(self, length: int, supplies: float) -> bool:
        gain = supplies - self.supplies
        if abs(gain) < BETTER_SUPPLIES:
            return length + SHORTER_BY <= self.route.length
        return gain > 0 and length <= self.route.length + DETOUR


@dataclass(eq=False)
class Stage:
    number: str = MAP  # The progress number that began it, and the value that it came to.
    value: float = 0
    changed: frozenset[str] = frozenset()  # All that have changed since the area was entered.
    places: dict[int, Entry] = field(default_factory=dict)
    picks: int = 0
    in_vain: int = 0  # Picks since its last new place.
    map_number: int = 0  # That of the map on which it lies.
    effort: int = 0  # The area's picks until its family first changed. A key is hard to come by.
    # Of a map: where each key has led from each place.
    links: dict[int, dict[str, int]] = field(default_factory=dict)

    @property
    def promise(self) -> float:
        return 1 / (1 + self.in_vain / STAGE_PATIENCE)

    @property
    def freshness(self) -> float:
        if self.number == NEW_CODE:
            return 1 / (1 + (self.picks / NEW_CODE_PICKS) ** 3)
        return (1 + len(self.changed)) / (STAGE_PATIENCE + self.picks)

    def place_of(self, entry: Entry) -> int | None:
        return next((place for place, own in self.places.items() if own is entry), None)

    def pick(self, rng: Random) -> Entry:
        entries = [*self.places.values()]
        return rng.choices(entries, [own.weight for own in entries])[0]

    def pick_at_edge(self, rng: Random, on_map: Container[int]) -> Entry:
        odds = [1 / (1 + entry.picks) for entry in self.places.values()]
        drawn = rng.choices([*self.places], odds, k=CANDIDATES)
        (place,) = rng.choices(drawn, [edge_weight(own, self.places, on_map) for own in drawn])
        return self.places[place]

    def remove(self, entry: Entry) -> None:
        self.places = {place: own for place, own in self.places.items() if own is not entry}

    def thin(self, most: int) -> None:
        """Keeps the places that were visited least, and among those the latest."""
        ranked = sorted(reversed(self.places.items()), key=lambda pair: -pair[1].weight)
        self.places = dict(reversed(ranked[:most]))
        self.links = {place: own for place, own in self.links.items() if place in self.places}


@dataclass(eq=False)
class Area:
    levels: Levels = ()
    families: dict[str, list[Stage]] = field(default_factory=dict)
    seen: dict[tuple[str, float], None] = field(default_factory=dict)  # Values of progress numbers.
    picks: Counter[str] = field(default_factory=Counter)  # By family.
    in_vain: int = 0
    way_in: tuple[Entry, Levels] | None = None  # A position just before it, in another area.
    # Where each family has changed. A key lies at one spot, but a cache fills anywhere.
    spots: dict[str, list[int]] = field(default_factory=dict)

    def spread_of(self, name: str) -> int:
        return max(1, len(self.spots.get(family_of(name), ())))

    def rarity_of(self, name: str) -> tuple[int, int]:
        return self.spread_of(name), len(self.families.get(family_of(name), ()))

    def effort_for(self, name: str) -> int:
        stages = self.families.get(family_of(name), ())
        return min((stage.effort for stage in stages), default=self.picks.total())

    def claim_of(self, family: str, real_time: bool) -> float:
        """In real time there are too few picks for all, so they go to what took longest to find."""
        if not real_time:
            return 1 / math.sqrt(1 + self.picks[family])
        if family == NEW_CODE:  # Its stages have nothing in common, so each counts by itself.
            stages = self.families[family]
            return len(stages) * sum(stage.freshness for stage in stages)
        return (STAGE_PATIENCE + self.effort_for(family)) / (STAGE_PATIENCE + self.picks[family])

    def note_spot(self, family: str, place: int) -> None:
        spots = self.spots.setdefault(family, [])
        gaps = (divmod(place - spot + SPOT_CELLS * (ROWS + 1), ROWS) for spot in spots)
        is_known = any(0 <= min(gap) and max(gap) <= 2 * SPOT_CELLS for gap in gaps)
        if not is_known and len(spots) < MOST_SPOTS:
            spots.append(place)

    def stages(self) -> Iterator[Stage]:
        return (stage for stages in self.families.values() for stage in stages)

    @property
    def maps(self) -> list[Stage]:
        return self.families.get(MAP, [])

    @property
    def is_stuck(self) -> bool:
        return self.in_vain > STUCK * len(self.maps)

    @property
    def is_dead_end(self) -> bool:
        places = {place for stage in self.stages() for place in stage.places}
        return self.picks.total() >= DEAD_END_PICKS and len(places) <= DEAD_END_PLACES

    def map_of(self, stage: Stage) -> Stage | None:
        return next((own for own in self.maps if own.map_number == stage.map_number), None)

    def map_with(self, place: int | None) -> Stage | None:
        """Returns the map on which a player has probably arrived. The first comes with the seed."""
        is_first = len(self.levels) == 1
        return next((own for own in self.maps if is_first or place in own.places), None)

    def add(self, stage: Stage) -> Stage:
        stages = self.families.setdefault(family_of(stage.number), [])
        if len(stages) == MAX_STAGES:
            stages.remove(min(stages, key=lambda own: own.promise))
        stages.append(stage)
        return stage

    def add_map(self) -> Stage:
        return self.add(Stage(map_number=1 + max((own.map_number for own in self.maps), default=0)))

    def keep_only(self, is_wanted: Callable[[Stage], bool]) -> None:
        self.families = {
            family: kept
            for family, stages in self.families.items()
            if (kept := [*filter(is_wanted, stages)])
        }


@dataclass(slots=True)
class Position:
    """Where a route is, in the corpus's terms. Its places are kept in its map and in its stage."""

    area: Area
    stage: Stage | None = None
    changed: frozenset[str] = frozenset()
    map: Stage | None = None

    def stages(self) -> list[Stage]:
        return [own for own in dict.fromkeys((self.map, self.stage)) if own]


@dataclass
class Corpus:
    seed: int
    cheat: bool
    areas: dict[Levels, Area] = field(default_factory=dict)
    novelties: list[tuple[Entry, Levels]] = field(default_factory=list)
    exits: Counter[str] = field(default_factory=Counter)  # By the family that they came from.

    def begin(self, route: Route) -> None:
        """Adds a position at which the game's levels are not known yet."""
        self.areas.setdefault((), Area()).add_map().places[0] = Entry(route)

    def entries(self) -> Iterator[Entry]:
        for area in self.areas.values():
            for stage in area.stages():
                yield from stage.places.values()
            if area.way_in:
                yield area.way_in[0]
        yield from (entry for entry, _ in self.novelties)

    def is_stuck_at_start(self, patience: float) -> bool:
        """Says whether it has raised no level, and has found no place in so many picks."""
        first = self.areas.get(((IN_PLAY.name, IN_PLAY.new),))
        return bool(first and len(self.areas) == 2 and first.in_vain > patience)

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
        if rng.random() < ANY_AREA_SHARE:
            return rng.choices(areas, [1 / (1 + area.picks.total()) for area in areas])[0]
        played = [area for area in areas if area.levels] or areas
        for area in played:
            if rng.random() < 1 / (1 + area.in_vain / AREA_PATIENCE):
                return area
        return rng.choice(played)

    def _pick_stage(self, area: Area, rng: Random, real_time: bool) -> Stage:
        """Families take turns, so that the fifty values of a score do not crowd out one key."""
        maps = [own for own in area.maps if own.places]
        stages, weights = [], []
        least, most = MAP_SHARES_IN_REAL_TIME if real_time else MAP_SHARES
        if not maps or rng.random() > least + (most - least) * max(own.promise for own in maps):
            for family, all_stages in area.families.items():
                own = [stage for stage in all_stages if stage.places and family != MAP]
                weight = (1 + EXIT_WEIGHT * min(3, self.exits[family])) / len(all_stages)
                weight *= max((s.promise for s in own), default=0)
                weight *= area.claim_of(family, real_time) / area.spread_of(family) ** 2
                shares = [stage.promise * stage.freshness for stage in own]
                stages += own
                weights += [weight * share / sum(shares) for share in shares]
        if not stages or (
            real_time and maps and rng.random() * sum(weights, MAP_CLAIM) < MAP_CLAIM
        ):
            stages, weights = maps, [own.promise**2 for own in maps]
        return rng.choices(stages, weights)[0]

    def pick_place(self, rng: Random, real_time: bool = False) -> tuple[Entry, Position]:
        area = self._pick_area(rng)
        area.in_vain += 1
        if area.way_in and area.way_in[1] and area.is_stuck:
            if rng.random() < WAY_IN_SHARE / (1 + area.way_in[0].picks / STAGE_PATIENCE):
                return self._outside_stages(*area.way_in)
        stage = self._pick_stage(area, rng, real_time)
        on_map = area.map_of(stage)
        entry = stage.pick_at_edge(rng, (on_map or stage).places) if real_time else stage.pick(rng)
        area.picks[family_of(stage.number)] += 1
        stage.picks += 1
        stage.in_vain += 1
        entry.picks += 1
        return entry, Position(area, stage, stage.changed, on_map)

    def pick_novelty(self, rng: Random) -> tuple[Entry, Position]:
        (novelty,) = rng.choices(self.novelties, [own.weight for own, _ in self.novelties])
        return self._outside_stages(*novelty)

    def _outside_stages(self, entry: Entry, levels: Levels) -> tuple[Entry, Position]:
        entry.picks += 1
        return entry, Position(self.areas.get(levels) or Area(levels))

    # Keeping.

    def advance(self, at: Position, events: Sequence[Event], place: int | None = None) -> bool:
        """Moves a position on by the changes of one move. Returns whether they began a stage."""
        before = at.area
        levels = {**dict(before.levels), **{e.name: e.new for e in events if e.is_level}}
        has_arrived = levels != dict(before.levels)
        if has_arrived:
            key = tuple(sorted(levels.items()))
            if key not in self.areas and at.stage:
                self.exits[family_of(at.stage.number)] += 1
            at.area, at.stage, at.map = self.areas.setdefault(key, Area(key)), None, None
            at.changed = frozenset()
        area, others = at.area, [event for event in events if not event.is_level]
        fresh = [event for event in others if (event.name, event.new) not in area.seen]
        for name, old, new, _ in others:
            area.seen[name, new] = None
            if place is not None and name != NEW_CODE and new:  # A death clears it anywhere.
                area.note_spot(family_of(name), place)
            if old is not None and not has_arrived:
                area.seen[name, old] = None
        if not has_arrived:
            return self._change_stage(at, others, fresh)
        # Arrival at a known place is no sign of another map. The first map comes with the seed.
        is_known = len(levels) == 1 or any(place in own.links for own in area.maps)
        if not area.maps or (area.is_stuck and not is_known and place is not None):
            area.in_vain = 0
            at.stage = at.map = area.add_map()
        return bool(at.stage)

    def _change_stage(self, at: Position, events: Sequence[Event], fresh: Sequence[Event]) -> bool:
        """A value is progress if it is new, or if it never came with all else that has changed."""
        rises = [event for event in events if event.old is None or event.new > event.old]
        at.changed |= {family_of(event.name) for event in rises}
        if not fresh and rises and not any(at.changed <= s.changed for s in at.area.stages()):
            fresh = rises
        if at.stage and at.stage is not at.map:  # What is found anywhere must not hide a key.
            most = 2 * at.area.spread_of(at.stage.number)
            fresh = [event for event in fresh if at.area.spread_of(event.name) <= most]
        if fresh:
            # The family with the fewest spots and stages is the likeliest to be a key.
            event = min(fresh, key=lambda own: at.area.rarity_of(own.name))
            on = at.map.map_number if at.map else 0
            effort = at.area.effort_for(event.name)
            stage = Stage(event.name, event.new, at.changed, map_number=on, effort=effort)
            at.stage = at.area.add(stage)
        elif at.stage and any(event.name == at.stage.number for event in events):
            at.stage = None
        return bool(fresh)

    def add_novelty(self, route: Route, at: Position) -> None:
        if len(self.novelties) >= MAX_NOVELTIES:
            self.novelties.remove(max(self.novelties, key=lambda pair: pair[0].picks))
        self.novelties.append((Entry(route), at.area.levels))

    # Forgetting.

    def drop(self, at: Position) -> None:
        """Forgets a stage whose routes lead elsewhere now, as they may in another build."""
        at.area.keep_only(lambda stage: stage is not at.stage)
        at.area, at.stage, at.map = self.areas[()], None, None

    def forget_places(self) -> None:
        """Drops most places, once they are told apart in another way."""
        for area in self.areas.values():
            for stage in area.stages():
                stage.thin(KEPT_PLACES)
                stage.places = {-n: entry for n, entry in enumerate(stage.places.values(), 1)}

    def fatal_levels(self) -> Iterator[str]:
        """Yields each level number whose rise has led to a dead end."""
        for area in self.areas.values():
            if area.way_in and area.is_dead_end:
                risen = (name for name, value in area.levels if (name, value) not in area.way_in[1])
                yield from (name for name in risen if name != IN_PLAY.name)

    def revise(self, is_level: Callable[[str], bool], is_noise: Callable[[str], bool]) -> bool:
        """Drops what rests on a misjudged number. Returns whether it had passed for a level."""
        before = {*self.areas}
        for levels, area in [*self.areas.items()]:
            if all(is_level(name) for name, _ in levels if name != IN_PLAY.name):
                area.keep_only(lambda stage: stage.number == MAP or not is_noise(stage.number))
                area.seen = {own: None for own in area.seen if not is_noise(own[0])}
                continue
            del self.areas[levels]
            rest = tuple(own for own in levels if own[0] == IN_PLAY.name or is_level(own[0]))
            if rest not in self.areas:
                area.levels, self.areas[rest] = rest, area
        self.novelties = [own for own in self.novelties if own[1] in self.areas]
        for area in self.areas.values():
            if area.way_in and area.way_in[1] not in self.areas:
                area.way_in = None
        return before != {*self.areas}

    def trim(self) -> None:
        """Keeps within the limits. The lowest areas and the stalest stages lose their places."""
        areas = self.ranked_areas()
        kept = {*areas[: MAX_AREAS - 1], *areas[-1:]}
        self.areas = {levels: area for levels, area in self.areas.items() if area in kept}
        room = MAX_ENTRIES
        for area in areas:
            area.seen = dict.fromkeys([*area.seen][-MAX_VALUES:])
            for stage in sorted(area.stages(), key=lambda own: (own.number != MAP, own.in_vain)):
                if len(stage.places) > (most := max(1, room // 3)):
                    stage.thin(most)
                room -= len(stage.places)
            if room < 0 and area.levels:  # Only its maps stay, with one place each.
                area.keep_only(lambda stage: stage.number == MAP)
