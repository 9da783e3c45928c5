"""A load, a rollback or a new game: the memory around it, and who touches a value during it.

Nothing says which of a game's functions save and load. But the clock is surely among what they
handle. So the code that makes it leap is the code that restores, and the code that adds one to it
is a tick.
"""

from dataclasses import dataclass, replace
from typing import Iterable, Sequence

from ...checks import CHECKS, NEW_GAME
from ...model.bug import Bug
from ...model.moment import START, Moment
from ...model.observation import number_in
from ...model.step import Hold, press
from . import matching
from .memory import Leaf, Memory
from .prober import MANY_HITS, Hit, Prober, Span, hits_of, other_side
from .stretch import WATCHPOINTS

IDLE_FRAMES = 4  # Enough to see what every frame reads. Chosen by judgement.


def functions_in(hits: Iterable[Hit]) -> set[str]:
    return {call.function for hit in hits for call in hit.stack}


def _route(hit: Hit) -> tuple[str, ...]:
    return tuple(call.function for call in hit.stack)


def spans_of(leaves: Iterable[Leaf | None]) -> list[Span]:
    spans = {leaf.path: {**leaf.span_to_watch(), "most": MANY_HITS} for leaf in leaves if leaf}
    return [*spans.values()][:WATCHPOINTS]


@dataclass(frozen=True)
class Restoration:
    prober: Prober
    bug: Bug
    moment: Moment  # Just after it.
    side: str
    is_new_game: bool  # Otherwise it brings back what was saved.
    before: Memory  # That side's values just before it. For a new game they are unknown.
    restored: Memory
    expected: Memory  # The other side's values.
    clock: Leaf | None

    @classmethod
    def last_of(cls, prober: Prober, bug: Bug) -> "Restoration | None":
        effects = [(side, CHECKS[name].effects(own)) for side, name, own in bug.trial.settings()]
        found = [
            (moment, side, own.restorer == NEW_GAME)
            for side, own in effects
            for moment in own.restorations
            if moment <= bug.moment
        ]
        if not found or bug.trial.replayed:
            return None
        moment, side, is_new_game = max(found)
        with prober.run(bug.trial, other_side(side)) as run:
            expected = run.memory_at(moment)
        with prober.run(bug.trial, side) as run:
            before = {} if moment == START else run.memory_at(moment.earlier)
            restored = run.memory_at(moment)
        turn = number_in(run.transcript.checkpoints.get(moment), "turn")
        clock = matching.clock(prober.target, restored, turn)
        return cls(prober, bug, moment, side, is_new_game, before, restored, expected, clock)

    def hits(self, leaves: Sequence[Leaf | None], reads: bool = False) -> list[Hit]:
        """Watches restored values all through it, in the process that they end up in."""
        spans, trial = spans_of(leaves), self.bug.trial
        early = spans if self.moment == START and not reads else ()
        with self.prober.run(trial, self.side, early=early) as run:
            if not early:
                run.watch_from(self.moment.earlier, spans, reads)
                run.watch_after_move(spans, reads)
            run.advance(self.moment)
            hits = hits_of(run.launcher.probed[-1])
        # A value that has used up its hits may have lost its last.
        counts = (sum(hit.path == span["path"] for hit in hits) for span in spans)
        return hits if max(counts, default=0) < MANY_HITS else []

    def restoring(self, hits: Sequence[Hit]) -> list[Hit]:
        """Returns those of the writes that it makes itself, and no tick. The clock's are needed."""
        ticks, leaps, value = list[Hit](), list[Hit](), None
        if self.clock and (earlier := self.before.get(self.clock.path)):
            value = earlier.shown
        for hit in hits:
            if self.clock and hit.path == self.clock.path:
                is_tick = value and value.isdigit() and hit.value == str(int(value) + 1)
                (ticks if is_tick or (not value and hit.value == "1") else leaps).append(hit)
                value = hit.value
        if not leaps:
            ticking = {hit.stack[0].function for hit in ticks}
            return [hit for hit in hits if ticking.isdisjoint(_route(hit))]
        own = functions_in(leaps[-1:]) - functions_in(ticks) or {leaps[-1].stack[0].function}
        return [hit for hit in hits if not own.isdisjoint(_route(hit))]

    def last_written_by_ticks(self, leaves: Sequence[Leaf]) -> set[str]:
        """Returns the paths of those values that the game has changed since, as it ran on."""
        hits = self.hits([self.clock, *leaves])
        restoring, last = self.restoring(hits), {hit.path: hit for hit in hits}
        return {path for path, hit in last.items() if hit not in restoring}

    def reads_to_save(self, paths: Sequence[str]) -> tuple[list[Hit], list[Hit]]:
        """Returns the reads of these values that only the saving run makes, and the usual ones."""
        prober, trial, start = self.prober, self.bug.trial, self.moment.earlier
        with prober.run(trial, self.side) as run:
            run.watch_from(start, spans_of(map(self.before.get, paths)), reads=True)
            saving = run.launcher.probed[-1]
            run.advance(self.moment)
            hits = hits_of(saving)
        # The other run takes one more step, to show what drawing and the rules read.
        step = (
            Hold((), IDLE_FRAMES)
            if prober.judge.game.real_time
            else press(prober.target.keys.moves[0])
        )
        cut = trial.up_to(self.moment.steps)
        longer = replace(cut, steps=(*cut.steps, step))
        with prober.run(longer, other_side(self.side)) as run:
            run.watch_from(start, spans_of(map(self.expected.get, paths)), reads=True)
            run.advance(longer.end)
            usual = hits_of(run.launcher)
        routes = {*map(_route, usual)}
        return [hit for hit in hits if _route(hit) not in routes], usual
