"""The folders of failures that are confirmed, but whose diagnosis is not finished.

They are written early, so that an interrupt loses nothing. Each goes once its symptom has been
resolved, unless the finished folder has taken its place.
"""

from pathlib import Path
from typing import Container

from ..model.bug import Explanation
from ..model.cause import Symptom
from ..model.game import Game
from ..store import failure_folder


class Drafts:
    def __init__(self, failures: Path, game: Game, filed: Container[str]) -> None:
        """`filed` are the ids of the finished bugs, now and later."""
        self._failures, self._game, self._filed = failures, game, filed
        failure_folder.recover(failures)
        self._cases = {bug.id: bug.origin.case or 0 for bug in failure_folder.written_in(failures)}
        self._latest: dict[tuple[int, str], str] = {}  # Ids, by a symptom's case and dedup key.

    @property
    def folders(self) -> list[Path]:
        return [self._failures / name for name in self._cases if name not in self._filed]

    def keep(self, symptom: Symptom, draft: Explanation) -> None:
        """It replaces an earlier draft of the same symptom."""
        name, key = draft.bug.id, (symptom.case, symptom.dedup_key)
        if name in self._filed:
            return
        failure_folder.write(self._failures / name, draft, self._game)
        self._cases[name] = symptom.case
        earlier, self._latest[key] = self._latest.get(key, name), name
        if earlier != name:
            self._discard(earlier)

    def discard(self, cases: Container[int]) -> None:
        for name in [name for name, case in self._cases.items() if case in cases]:
            self._discard(name)

    def _discard(self, name: str) -> None:
        self._cases.pop(name, None)
        if name not in self._filed:
            failure_folder.remove(self._failures / name)
