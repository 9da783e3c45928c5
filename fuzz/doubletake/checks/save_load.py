"""A save, with or without a load into a fresh or a used process. Then play goes on."""

import difflib
import itertools
import re
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Iterator

from ..driving.link import Refused, Stopped
from ..driving.plan import Plan
from ..driving.run import Run
from ..fingerprints import normalize
from ..keys import canonical
from ..trial import Setting
from .base import Check, Subject, shortened

SAVE_ONLY = {"load": "none"}
FRESH = {"load": "fresh"}
IN_PLACE = {"load": "used"}
RARE_SAVES = 2
_WORDS = {
    "none": "a save",
    "fresh": "a save, loaded in a new process",
    "used": "a save, loaded in the same process",
}


def _save_and_load(load: str, detour: str, run: Run) -> None:
    # One path for all of a run's saves, as a player's save slot has.
    slot: Path = run.notes.setdefault("slot", run.launcher.scratch.new_path(".save"))
    if not run.in_play():
        return
    try:
        run.op("save", path=str(slot))
    except Refused as refusal:
        # A game may have moments at which it cannot be saved.
        run.recording.doubt = f"the game refused to save: {refusal.reason}"
        return
    if load == "none":
        return
    if load == "fresh" or not _survives(detour, run):
        run.move_to_new_process()
    again = run.launcher.scratch.new_path(".save")
    try:
        run.op("load", path=str(slot))
        run.op("save", path=str(again))
    except Refused as refusal:
        reason = refusal.reason.replace(str(slot), "the save")
        # A release that has given up the old replays may have given up the old saves too.
        if run.plan.later_build is None or not run.plan.game.rules_changed:
            run.complain("the game refuses its own save", reason)
        raise Stopped(None) from None  # Whatever differs from here on says nothing more.
    _compare(slot, again, run)


def _survives(detour: str, run: Run) -> bool:
    try:
        run.press(detour)
    except Stopped as stopped:
        if stopped.stop:
            raise
        return False
    return True


def _compare(first: Path, second: Path, run: Run) -> None:
    if not (first.is_file() and second.is_file()):
        run.complain("the game says that it saved, but wrote no file")
        return
    saves = run.plan.game.target.saves
    old, new = first.read_bytes(), second.read_bytes()
    second.unlink()
    if old == new or (old := normalize(old, saves.tags)) == (new := normalize(new, saves.tags)):
        return
    old_text, new_text = (data.decode(errors="replace") for data in (old, new))
    summary = "a save, loaded and saved again, has another fingerprint"
    if run.plan.later_build is not None:
        versions = [re.findall(saves.version, text)[:1] for text in (old_text, new_text)]
        if versions[0] != versions[1]:
            return
        summary = "the save's fingerprint moved without a new version"
    run.complain(summary, _first_changes(old_text.splitlines(), new_text.splitlines()))


def _first_changes(old: list[str], new: list[str]) -> str:
    same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(old, new)))
    window = slice(max(0, same - 2), same + 40)
    lines = difflib.unified_diff(old[window], new[window], lineterm="", n=2)
    return "\n".join([f"from line {same + 1}:", *itertools.islice(lines, 3, 15)])


class SaveLoad(Check):
    name = "save-load"
    capabilities = ("save", "load")
    share = 0.25

    def is_due(self, subject: Subject) -> bool:
        return bool(subject.rarities)  # The fields of a rare state are the likeliest to be lost.

    def vary(self, subject: Subject, rng: Random) -> Setting:
        looks = subject.looks
        rare = [look for pair in subject.rarities if (look := subject.looks_while(*pair))]
        load = rng.choice(("fresh", "used") if rare else ("none", "fresh", "used", "used"))
        if rare:
            moments = [rng.choice(rng.choice(rare)) for _ in range(RARE_SAVES)]
        else:
            # Early states still hold defaults; late ones hold what took long to reach.
            shares = [rng.betavariate(0.7, 0.6) for _ in range(2 if load == "used" else 1)]
            moments = [looks[round((len(looks) - 1) * share)] for share in shares]
        events: dict[int, Any] = {n: {"load": load} for n in moments}
        for n in events if load == "used" else ():
            events[n]["detour"] = " ".join(subject.keys[n : n + rng.randint(0, 60)])
        return Setting(events=events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        for n, event in setting.events.items():
            if event["load"] not in _WORDS:
                raise ValueError(f"unknown kind of load: {event['load']!r}")
            detour = " ".join(map(canonical, event.get("detour", "").split()))
            plan.actions[n].append(partial(_save_and_load, event["load"], detour))

    def describe(self, setting: Setting) -> str:
        return "; ".join(
            f"after key {n}, {_WORDS[event['load']]}"
            + (f" after {event['detour']}" if event.get("detour") else "")
            for n, event in sorted(setting.events.items())
        )

    def milder(self, setting: Setting) -> Iterator[Setting]:
        loads = {event["load"] for event in setting.events.values()}
        if loads != {"none"}:
            yield Setting(events=dict.fromkeys(setting.events, SAVE_ONLY))
        if "used" in loads:
            yield Setting(events=dict.fromkeys(setting.events, FRESH))
        if len(setting.events) > 1:
            yield from (Setting(events={n: event}) for n, event in setting.events.items())

    def smaller(self, setting: Setting) -> Iterator[Setting]:
        for n, event in setting.events.items():
            for detour in shortened(event.get("detour", "")):
                yield Setting(events={**setting.events, n: {**event, "detour": detour}})

    def facet(self, setting: Setting) -> str:
        loads = {event["load"] for event in setting.events.values()}
        if "used" in loads and len(setting.events) > 1:
            return "second load"
        return "stale load" if "used" in loads else "load" if "fresh" in loads else "saving"

    def names_field(self, setting: Setting) -> bool:
        # A load that keeps old values shows in whichever field the detour happened to change.
        return self.facet(setting) == "load"

    def extra_keys(self, setting: Setting) -> int:
        return sum(len(event.get("detour", "").split()) for event in setting.events.values())
