"""Words the facts of one bug for every report: what differs, when, and the keys that lead there.

Most functions return labelled lines, such as ("When", "at step 3"). Each report lays those out in
its own way.
"""

import itertools
from dataclasses import dataclass
from typing import Sequence

from .. import checks
from ..model import script
from ..model.bug import Bug
from ..model.frames import Frame, innermost_own
from ..model.outcome import DIFFERENCES
from ..model.step import Hold, Steps
from ..model.target import MAX_SEED, Rectangle
from ..support.text import plural
from . import screens, suspects, words

MAX_LAST_WORDS = 3  # An output of so few lines is a message, such as an assertion's.
HOLDS = "+K holds K down, -K lets it go, and *N lets N ticks pass"

Lines = list[tuple[str, str]]  # Each is a label and a text.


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
    when = f"step {bug.moment.steps}" if bug.moment.steps else "the start"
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
    # `lasts` is about the original trial, so it could seem to contradict these two.
    elif bug.lasts is not None and not (bug.trial.replayed or bug.spread):
        when += "; the difference heals later, if play goes on"
    return when


def symptom(bug: Bug, masks: Sequence[Rectangle]) -> Lines:
    lines = [("What", bug.summary), ("When", _when(bug, masks))]
    if number := bug.unrecorded:
        step = f"step {number}"
        if 0 < number <= len(bug.trial.steps):
            step += f" ({script.spell_step(bug.trial.steps[number - 1])})"
        lines.append(("Lost", f"{step} is the first whose effect the recording lacks"))
    if (state := bug.trial.state) and state.ignore:
        lines.append(
            ("Noise", f"set aside, as harmless runs differ in it too: {', '.join(state.ignore)}")
        )
    if bug.flaky:
        lines.append(("Flaky", f"recurred in {bug.hits} of {plural(bug.tries, 'rerun')}"))
    return lines


def spread(bug: Bug) -> Lines:
    if not bug.spread:
        return []
    text = words.spread(bug.spread)
    # If a line is to blame, this remedy would read as advice to hide the bug.
    if bug.leaves_play_alone and not bug.culprit:
        text += ". If no rule reads that, leave it out of the checkpoint"
    return [("Spread", text)]


def key_lists(bug: Bug) -> list[KeyList]:
    """Returns the lists of keys that reproduce the bug, in the order in which they are pressed."""
    trial, earlier = bug.trial, checks.keys_before(bug.trial)
    only_those = bool(earlier) and not trial.steps
    lists = [KeyList("Keys" if only_those else "First", whose, steps) for whose, steps in earlier]
    if trial.demo or only_those:
        return lists
    note = f"{len(trial.steps):,} in all" if trial.steps else "none"
    more = bug.keys - len(trial.steps)
    if more > 0:
        note = f"{len(trial.steps) or 'none'}, besides the {more:,} that the variation adds"
    return [*lists, KeyList("Keys", note, trial.steps, bug.moment.steps)]


def side(bug: Bug, name: str) -> str:
    """Says what run "a" or run "b" does."""
    if bug.trial.demo:
        how = "plays the demo back"
    elif name == "b" and bug.trial.replayed:
        how = "replays run a's recording"
    else:
        how = "plays the keys" if bug.trial.steps else "starts a game"
    variation = checks.describe(bug.trial.side(name))
    return how + (f", with {' | '.join(variation)}" if variation else "")


def runs(bug: Bug) -> Lines:
    trial = bug.trial
    lines = [("Demo", trial.demo.name)] if trial.demo else []
    lines += [(f"Run {name}", side(bug, name)) for name in bug.sides]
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
    name = bug.origin.provenance.get("commit")
    if not name:
        return []
    dirty = ", with uncommitted changes" if bug.origin.provenance.get("dirty") else ""
    return [("Commit", f"{str(name)[:7]}{dirty}")]


def _own_frame(bug: Bug) -> int:
    """Returns the index of the innermost frame of the game's own code, or 0 if none is known."""
    own = bug.site or innermost_own(bug.stack)
    for index, frame in enumerate(bug.stack):
        if own and (frame.file, frame.line) == (own.file, own.line):
            return index
        if not own and "+0x" in frame.function:  # A stripped game's frames read name+0x1234.
            return index
    return 0


def stack(bug: Bug) -> tuple[list[Frame], list[Frame]]:
    """Splits the stack in two: the libraries' frames that the game called, and the rest."""
    own = _own_frame(bug)
    return bug.stack[:own], bug.stack[own:]


def in_brief(inner: Sequence[Frame]) -> str:
    """Sums up the libraries' frames by the function that the game called."""
    called, more = inner[-1].function, len(inner) - 1
    return f"{called}, and {plural(more, 'frame')} inside it" if more else called


def output(bug: Bug) -> list[str]:
    """Returns the game's output without blank lines, of which a terminal game leaves many."""
    return [line for line in bug.details.splitlines() if line.strip()]


def last_words(bug: Bug) -> list[str]:
    lines = output(bug)
    return lines if len(lines) <= MAX_LAST_WORDS else []


def source(bug: Bug, reach: int, others: bool = True) -> Lines:
    """Shows the first suspect with `reach` lines of source around it, and the others briefly."""
    if not bug.suspects:
        return []
    first, *rest = bug.suspects
    texts = words.place(first), suspects.meaning(bug, first), *suspects.listing(first, reach)
    lines = [("Source", text) for text in texts]
    if others:
        lines += [("Also", f"{words.place(one)}. {suspects.meaning(bug, one)}") for one in rest]
    return lines


def _spelt(steps: Steps, width: int | None) -> str:
    """Spells the steps. If they do not fit in `width`, it keeps the last, which matter most."""
    spelt, skipped = [script.spell_step(step) for step in steps], 0
    while width and len(" ".join(spelt[skipped:])) > width and skipped + 1 < len(spelt):
        skipped = max(skipped + 1, len(spelt) - width)
    text = " ".join(spelt[skipped:])
    return f"({skipped:,} more in keys.txt) {text}" if skipped else text


def keys(bug: Bug, width: int | None = None) -> Lines:
    lines = []
    for found in key_lists(bug):
        text = _spelt(found.steps, width)
        if found.failing is None:
            lines.append((found.label, f"{found.note}: {text}"))
        else:
            lines.append((found.label, text or found.note))
        if found.legend:
            lines.append((found.label, f"({found.legend})"))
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
