"""Brings what an earlier release stored up to today's formats, so that no other code need know.

Version 1 stands for two releases. The first had no suspects, ticks or hosts, so any field that came
with those may be missing. Version 2 has every field. To change a format, raise its version, add a
step here, and freeze a sample under tests/harness/store/frozen/.
"""

from typing import Any

FAILURE_VERSION = 2
CAMPAIGN_VERSION = 2
SUMMARY_VERSION = 2  # It is only written, so it needs no step.


def _suspect_at(site: dict[str, Any], kind: str) -> dict[str, Any]:
    place = {"file": site.get("file", ""), "line": site.get("line", 0)}
    why = "draws" if kind == "desync" else "crashes"
    return {**place, "function": site.get("function"), "why": why}


def failure(record: dict[str, Any]) -> dict[str, Any]:
    """`record` is what failure.json holds. A damaged one is left for its reader to refuse."""
    if record["version"] == 1 and not record.get("suspects"):
        if isinstance(site := record.get("site"), dict):
            return {**record, "suspects": [_suspect_at(site, record.get("kind", ""))]}
    return record


def _about(about: dict[str, Any]) -> dict[str, Any]:
    """`traits` of None are measured when the campaign is resumed."""
    added = {
        "counts_play": "inventory" in about,
        "inventory": {},
        "broken": {},
        "uncapped": [],
        "slow": False,
        "turnless": [],
        "traits": None,
        "opening": None,
        "host": "",
        "notes": [],
    }
    return {**added, **about}


def _symptom(symptom: dict[str, Any]) -> dict[str, Any]:
    added = {"summary": "", "side": "b", "details": "", "checks": [], "neighbours": []}
    return {**added, "varied": False, **symptom}


def _ledger(ledger: dict[str, Any]) -> dict[str, Any]:
    bugs = {
        name: {"assumed": 0, **entry, "starts": [*map(_symptom, entry.get("starts", ()))]}
        for name, entry in ledger["bugs"].items()
    }
    return {"leads": [], **ledger, "bugs": bugs, "open": [*map(_symptom, ledger.get("open", ()))]}


def fact(name: str, value: Any, version: int) -> Any:
    """One of the facts in campaign.db."""
    if version == 1 and name == "about":
        return _about(value)
    if version == 1 and name == "ledger":
        return _ledger(value)
    return value
