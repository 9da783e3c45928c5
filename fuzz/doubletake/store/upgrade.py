"""Converts what an earlier release stored into today's formats. No other module knows an old one.

Version 1 covers two releases, 1.0 and 1.1. Release 1.0 had no suspects, ticks or unmodified games,
so a file of version 1 may lack any field that came with those. Version 2 has every field.

To change a format, raise its version, add the conversion here, and freeze a sample under
tests/harness/store/frozen/.
"""

from pathlib import Path
from typing import Any

from ..fingerprint import labels

FAILURE_VERSION = 2
CAMPAIGN_VERSION = 2
CORPUS_VERSION = 2
RECORDINGS_VERSION = 1
SUMMARY_VERSION = 2  # summary.json is only written, so it needs no conversion.

# A failure folder of version 1 may hold these files too. They are ours to delete.
RETIRED_FAILURE_FILES = ("uncommitted.diff",)
# A campaign of version 1 kept its git working trees in this folder of --out.
RETIRED_TREES = "builds"

Record = dict[str, Any]


def _renamed(record: Any, **new_names: str) -> Any:
    """Renames keys, given as old=new. A damaged record passes through, for its reader to refuse."""
    if not isinstance(record, dict):
        return record
    return {new_names.get(name, name): value for name, value in record.items()}


def _suspect_at(site: Record, kind: str) -> Record:
    return {
        "file": site.get("file", ""),
        "line": site.get("line", 0),
        "function": site.get("function"),
        "why": "draws" if kind == "desync" else "crashes",
    }


def failure(record: Record) -> Record:
    """Upgrades the contents of failure.json."""
    if record["version"] > 1:
        return record
    record = _renamed(record, point="moment", stills="screenshots")
    kind, site, screenshots = record.get("kind", ""), record.get("site"), record.get("screenshots")
    if isinstance(screenshots, list):
        record["screenshots"] = [_renamed(shot, point="moment") for shot in screenshots]
    if isinstance(site, dict) and not record.get("suspects"):
        record["suspects"] = [_suspect_at(site, kind)]
    # Release 1.0 told hangs apart by their function alone, and misread some stack frames.
    record["loose_signature"] = record.get("naming", 1) == 1 and kind != "desync"
    return record


def _archive(archive: Any) -> Any:
    return _renamed(archive, trips="routes", lore="experience")


def corpus(record: Record) -> Record:
    """Upgrades the contents of corpus.json."""
    if record["version"] > 1:
        return record
    return {**record, "archive": _archive(record.get("archive"))}


def _settings(settings: Record) -> Record:
    added = dict.fromkeys(("program", "typed_in", "unconfined", "blame_seconds"))
    return {**added, **_renamed(settings, turns="steps")}


def _about(about: Record) -> Record:
    host = about.get("host", "")
    added = {
        "counts_play": "inventory" in about,  # Both came with the same release.
        "inventory": {},
        "broken": {},
        "uncapped": [],
        "slow": False,
        "turnless": [],
        "traits": None,  # They are measured when the campaign is resumed.
        "opening": None,
        "unmodified": bool(host),
        "own_window": host == "sdl",
        "notes": [],
    }
    return {**added, **about}


def _symptom(symptom: Record) -> Record:
    added = {
        "summary": "",
        "side": "b",
        "details": "",
        "checks": [],
        "varied": False,
        "neighbours": [],
    }
    return {**added, **_renamed(symptom, point="moment")}


def _ledger_entry(name: str, entry: Record) -> Record:
    # Release 1.0 kept no identity, but its ids were the hashes of the signatures.
    identity = _renamed(entry.get("identity") or {"id": name, "sort": ""}, traits="places")
    suspect = {"mistake": entry.get("culprit", ""), "suspect_line": entry.get("shows_at", "")}
    return {
        "assumed": 0,
        **_renamed(entry, first_point="first_moment"),
        "identity": identity | suspect,
        "aliases": [_renamed(alias, traits="places") for alias in entry.get("aliases", ())],
        "early_cases": [_symptom(symptom) for symptom in entry.get("starts", ())],
    }


def _ledger(ledger: Record) -> Record:
    leads = ledger.get("leads", ())
    return {
        **ledger,
        "bugs": {name: _ledger_entry(name, entry) for name, entry in ledger["bugs"].items()},
        "buckets": [_renamed(lead, symptom="dedup_key", excuse="false_alarm") for lead in leads],
        "open": [_symptom(symptom) for symptom in ledger.get("open", ())],
    }


def fact(name: str, value: Any, version: int) -> Any:
    """Upgrades one row of the table `facts` in campaign.db."""
    conversions = {"settings": _settings, "about": _about, "archive": _archive, "ledger": _ledger}
    if version == 1 and name in conversions:
        return conversions[name](value)
    return value


def trees_in(out: Path) -> Path | None:
    """Returns the folder of working trees that an unfinished campaign of version 1 left there."""
    trees = out.resolve() / RETIRED_TREES
    return trees if (trees / "candidate").is_dir() or (trees / "previous").is_dir() else None


def fingerprinted_texts(save: bytes, tags: str | None) -> list[bytes]:
    """Returns each text whose hash a stored list of fingerprints may hold for `save`."""
    texts = [labels.normalize(save, tags)]
    if (tags or labels.detect(save)) == "godot":
        # Release 1.0 overlooked the ids of resources, but hashed those of nodes.
        texts.append(labels.rewrite(save, labels.godot_resource_labels(save)))
    return texts
