"""Records what a campaign tests, and checks that a resumed one still tests the same.

The record is the JSON value `about` in campaign.db. The reports read it too.
"""

import time
from dataclasses import asdict, replace
from typing import Any, Iterable

from ..checks import Selection
from ..drivers import sandbox
from ..model import script
from ..model.game import Found, Game, Traits
from ..model.step import Opening
from ..model.target import Target
from ..support import git
from ..support.errors import UserError
from ..targets import building, inventory
from .settings import Settings


def _notes(game: Game) -> list[str]:
    notes = []
    if sandbox.is_unconfined(game.target):
        notes.append("The game ran unconfined, with an empty home, and could change your files.")
    if game.facts.virtual_system and not sandbox.without_aslr():
        notes.append("This machine keeps address randomization (ASLR) on, so runs may not repeat.")
    if game.found:
        clock = f", with {game.found.clock} as its clock" if game.found.clock else ""
        notes.append(f"Its variables were found{clock}. A difference counts once it is on screen.")
    if game.traits.has_spare_room:
        notes.append(
            "An array in the heap has elements that are never set, so only the first element of "
            "each was compared. Under [state], say what counts them in 'arrays'."
        )
    return notes


def _opening_to_json(opening: Opening) -> dict[str, Any]:
    steps, *proof = map(script.spell, (opening.steps, *opening.proof))
    return {"steps": steps, "controls": opening.controls, "proof": proof}


def describe(game: Game, settings: Settings, selection: Selection) -> dict[str, Any]:
    against = None
    if game.previous:
        commit = game.previous.provenance["commit"]
        against = {"ref": settings.against, "commit": commit, "rules_changed": game.rules_changed}
    return {
        **game.provenance,
        "game": game.target.name,
        "target_text": game.target.text,
        "began": time.strftime("%Y-%m-%d %H:%M:%S %Z"),
        "against": against,
        "verifier": game.verifier,
        "hashes": building.hashes(game),
        "inventory": {} if settings.ref else inventory.take(game.target),
        "counts_play": True,
        "checks": list(selection.enabled),
        "skipped": selection.skipped,
        "marks": {mark.name: list(mark.labels) for mark in game.marks},
        "broken": game.broken,
        "uncapped": sorted(game.uncapped),
        "slow": game.slow,
        "turnless": game.turnless,
        "traits": asdict(game.traits),
        "found": game.found and asdict(game.found),
        "opening": game.opening and _opening_to_json(game.opening),
        "unmodified": game.facts.unmodified,
        "own_window": game.facts.own_window,
        "notes": [*game.doubts, *_notes(game)],
    }


def as_begun(game: Game, about: Any) -> Game:
    """Gives `game` the results of the experiments that were made when the campaign began."""
    if opening := about["opening"]:
        steps, *proof = map(script.parse, (opening["steps"], *opening["proof"]))
        game = replace(game, opening=Opening(steps, tuple(opening["controls"]), tuple(proof)))
    if found := about.get("found"):
        game = replace(game, found=Found(found["clock"], Traits(**found["traits"])))
    # A part of a check that was skipped stays skipped, even if it could run now.
    broken = {part: why for part, why in about["skipped"].items() if ":" in part}
    broken.update(about["broken"])
    return replace(
        game,
        broken=broken,
        uncapped=game.uncapped.union(about["uncapped"]),
        slow=about["slow"],
        turnless=tuple(about["turnless"]),
        traits=Traits(**(about["traits"] or {})),
    )


def _changed(what: str) -> UserError:
    return UserError(
        f"{what} changed since this campaign began, so its results say nothing of today's game. "
        "Put that back, or start another campaign with a new --out; --ref pins a commit."
    )


def require_same_source(about: Any, target: Target) -> None:
    if about["target_text"] != target.text:
        raise _changed("the target file")


def require_same_known(stored: Iterable[str], kept: Iterable[str]) -> None:
    if {*stored} != {*kept}:
        raise _changed("the folder of --known")


def require_same_refs(about: Any, target: Target, settings: Settings) -> None:
    previous = about["against"] and about["against"]["commit"]
    for ref, commit in ((settings.ref, about["commit"]), (settings.against, previous)):
        if ref and git.commit(building.repository_of(target), ref) != commit:
            raise _changed(f"the commit that {ref} names")


def require_same_game(about: Any, game: Game) -> None:
    if any(about["hashes"].get(name) != hashes for name, hashes in building.hashes(game).items()):
        raise _changed("the binary")
    if name := inventory.changed(game.target, about["inventory"]):
        raise _changed(f"the game's file {name}")


def require_same_tools(about: Any, selection: Selection) -> None:
    if about["skipped"].keys() != selection.skipped.keys():
        raise _changed("the tools")
