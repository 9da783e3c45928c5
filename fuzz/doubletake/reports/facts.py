"""What every report says of one bug: what differs, which keys, and the rest of the evidence."""

import itertools
from dataclasses import dataclass
from typing import Sequence

from .. import checks
from ..model import script
from ..model.bug import Bug
from ..model.frames import Frame, culprit
from ..model.outcome import DIFFERENCES
from ..model.step import Hold, Steps
from ..model.target import MAX_SEED, Rectangle
from ..support.text import plural
from . import screens, suspects, words

MAX_LAST_WORDS = 3  # Lines. So short an output is a message, such as an assertion's.
HOLDS = "+K holds K down, -K lets it go, and *N lets N ticks pass"

Lines = list[tuple[str, str]]  # Each with its label.


@dataclass(frozen=True)
class KeyList:
    label: str
    note: str
    steps: Steps
    failing: int | None = None  # The step, counted from 1, at which the bug shows.

    @property
    def legend(self) -> str:
        return HOLDS if any(isinstance(step, Hold) for step in self.steps) else ""


def _when(bug: Bug, masks: Sequence[Rectangle]) -> str:
    when = f"key {bug.moment.steps}" if bug.moment.steps else "the start"
    when = f"after {when}" if bug.moment.late else f"at {when}"
    if bug.tick is not None:
        when = f"at tick {bug.tick}" if bug.trial.demo else f"{when}, tick {bug.tick}"
    if bug.turn is not None:
        when += f" (turn {bug.turn})"
    if bug.kind not in DIFFERENCES and bug.side == "b":
        when += ", in run b"
    elif bug.screenshots and screens.compare(bug.nearest_screenshot(), masks).off_screen:
        when += ", off screen"
    if bug.lasts:
        when += "; the difference lasts"
    # It heals in the whole case. A replay's end and a spread are those of the shrunk keys.
    elif bug.lasts is not None and not (bug.trial.replayed or bug.spread):
        when += "; the difference heals later, if play goes on"
    return when


def symptom(bug: Bug, masks: Sequence[Rectangle]) -> Lines:
    lines = [("What", bug.summary), ("When", _when(bug, masks))]
    if number := bug.unrecorded:
        key = "".join(f" ({script.spell_step(s)})" for s in bug.trial.steps[number - 1 : number])
        lines.append(("Lost", f"key {number}{key} is the first whose effect the recording lacks"))
    if bug.flaky:
        lines.append(("Flaky", f"recurred in {bug.hits} of {plural(bug.tries, 'rerun')}"))
    return lines


def spread(bug: Bug) -> Lines:
    if not bug.spread:
        return []
    # Beside a line to mend, this would read as advice to hide the bug.
    harmless = bug.spread.reaches_play is False and not bug.culprit
    remedy = ". If no rule reads that, leave it out of the checkpoint" * harmless
    return [("Spread", words.spread(bug.spread) + remedy)]


def key_lists(bug: Bug) -> list[KeyList]:
    """In the order in which they are pressed."""
    trial, earlier = bug.trial, checks.keys_before(bug.trial)
    only_those = bool(earlier) and not trial.steps
    lists = [KeyList("Keys" if only_those else "First", whose, steps) for whose, steps in earlier]
    if trial.demo or only_those:
        return lists
    note = f"{len(trial.steps):,} in all" if trial.steps else "none"
    if (more := bug.keys - len(trial.steps)) > 0:
        note = f"{len(trial.steps) or 'none'}, besides the {more:,} that the variation adds"
    return [*lists, KeyList("Keys", note, trial.steps, bug.moment.steps)]


def side(bug: Bug, name: str) -> str:
    """What one side of the trial does."""
    how = "plays the keys" if bug.trial.steps else "starts a game"
    how = "replays run a's recording" if name == "b" and bug.trial.replayed else how
    how = "plays the demo back" if bug.trial.demo else how
    variation = checks.describe(bug.trial.side(name))
    return how + (f", with {' | '.join(variation)}" if variation else "")


def runs(bug: Bug) -> Lines:
    trial = bug.trial
    lines = [("Demo", trial.demo.name)] if trial.demo else []
    lines += [(f"Run {name}", side(bug, name)) for name in ("ab" if bug.side == "b" else "a")]
    return [*lines, ("Seed", f"{trial.seed}" + (", with cheats" if trial.cheat else ""))]


def hints(bug: Bug) -> Lines:
    lines = []
    if advice := suspects.advice(bug):
        lines.append(("Advice", advice))
    if bug.kind not in DIFFERENCES and not bug.trial.steps and bug.trial.seed in (0, MAX_SEED):
        remedy = "give the range of seeds in the target file, as in seeds = [1, 2147483647]"
        lines.append(("Hint", f"if this seed has a special meaning, {remedy}"))
    return lines


def commit(bug: Bug) -> Lines:
    if not (name := bug.origin.provenance.get("commit")):
        return []
    dirty = ", with uncommitted changes" if bug.origin.provenance.get("dirty") else ""
    return [("Commit", f"{str(name)[:7]}{dirty}")]


def _own_frame(bug: Bug) -> int | None:
    """The index of the innermost frame that is the game's. A stripped one's read name+0x1234."""
    own = bug.site or culprit(bug.stack)
    for index, frame in enumerate(bug.stack):
        if (frame.file, frame.line) == (own.file, own.line) if own else "+0x" in frame.function:
            return index
    return None


def stack(bug: Bug) -> tuple[list[Frame], list[Frame]]:
    """The libraries' frames that the game called, if any frame is known as its own; the rest."""
    own = _own_frame(bug) or 0
    return bug.stack[:own], bug.stack[own:]


def in_brief(inner: Sequence[Frame]) -> str:
    more = len(inner) - 1
    return inner[-1].function + f", and {plural(more, 'frame')} inside it" * bool(more)


def output(bug: Bug) -> list[str]:
    """A game that draws in the terminal leaves mostly blank lines."""
    return [line for line in bug.details.splitlines() if line.strip()]


def last_words(bug: Bug) -> list[str]:
    return lines if len(lines := output(bug)) <= MAX_LAST_WORDS else []


def source(bug: Bug, reach: int, others: bool = True) -> Lines:
    """The first suspect with its lines of source, and the others briefly."""
    lines = []
    for first in bug.suspects[:1]:
        texts = words.place(first), suspects.meaning(bug, first), *suspects.listing(first, reach)
        lines += [("Source", text) for text in texts]
    for other in bug.suspects[1:] if others else ():
        lines.append(("Also", f"{words.place(other)}. {suspects.meaning(bug, other)}"))
    return lines


def keys(bug: Bug, width: int | None = None) -> Lines:
    """Those that do not fit in `width` are left out at the start, as the last ones matter most."""
    lines = []
    for found in key_lists(bug):
        spelt, skipped = [*map(script.spell_step, found.steps)], 0
        while width and len(" ".join(spelt[skipped:])) > width and skipped + 1 < len(spelt):
            skipped = max(skipped + 1, len(spelt) - width)
        text = f"({skipped:,} more in keys.txt) " * bool(skipped) + " ".join(spelt[skipped:])
        if found.failing is None:
            lines.append((found.label, f"{found.note}: {text}"))
        else:
            lines.append((found.label, text or found.note))
        lines += [(found.label, f"({found.legend})")] * bool(found.legend)
    return lines


def as_text(bug: Bug, masks: Sequence[Rectangle]) -> str:
    found = symptom(bug, masks), spread(bug), source(bug, 3), hints(bug)
    parts = *found, keys(bug), runs(bug), commit(bug)
    lines = []
    for label, group in itertools.groupby(itertools.chain(*parts), key=lambda line: line[0]):
        lines.append(f"{label}: " + "\n  ".join(text for _, text in group))
    lines += [words.difference(found) for found in bug.differences[:12]]
    lines += [f"  in {words.place(frame)}" for frame in bug.stack]
    return "\n".join([*lines, *output(bug)])
