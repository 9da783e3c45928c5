"""The distinct bugs of a campaign. It says which of them a cause belongs to, and names new ones."""

from dataclasses import dataclass, field, replace
from typing import Iterator, Mapping

from ..model.bug import Bug
from ..model.cause import Cause, Symptom
from ..model.identity import Identity, Match, bug_id, match
from ..model.moment import Moment

# A bug that is longer than SHORT_ENOUGH steps is shrunk again at the campaign's end, from a case
# that failed sooner. The three values are chosen by judgement.
SHORT_ENOUGH = 4
EARLY_CASES = 3  # How many such cases are kept...
EARLY_CASE_SLACK = 8  # ...and how many steps past its failure each one keeps.


@dataclass
class Entry:
    """One distinct bug, which is one row of the report."""

    first_case: int
    first_seconds: float
    first_moment: Moment
    keys: int
    identity: Identity
    aliases: list[Identity] = field(default_factory=list)  # Other causes that proved to be it.
    count: int = 0  # The cases that showed it.
    assumed: int = 0  # Those of them that were not diagnosed, and only looked like it.
    recurred: bool = True  # If not, it was seen once, and a better case may take its place.
    early_cases: list[Symptom] = field(default_factory=list)

    def add_case(self, symptom: Symptom, assumed: bool) -> None:
        self.count += 1
        self.assumed += assumed
        failure = symptom.failure
        if self.keys > SHORT_ENOUGH and failure.moment < self.first_moment:
            trial = symptom.trial.up_to(failure.moment.steps + EARLY_CASE_SLACK)
            short = replace(symptom, trial=trial, failure=replace(failure, details=""))
            self.early_cases.append(replace(short, neighbours=()))
            self.early_cases.sort(key=lambda case: case.failure.moment)
            del self.early_cases[EARLY_CASES:]


def with_suspects(identity: Identity, bug: Bug) -> Identity:
    """Adds what the explanation of the bug has found."""
    line = f"{bug.suspects[0].file}:{bug.suspects[0].line}" if bug.suspects else ""
    return replace(identity, flaky=bug.flaky, suspect_line=line, mistake=bug.culprit)


@dataclass
class BugList:
    entries: dict[str, Entry]  # By id.
    known: Mapping[str, Identity | None]  # The bugs of --known, as they look today.
    game: str  # Its name sets the ids apart from those of other games.

    def _candidates(self, found: Identity) -> Iterator[tuple[Match, str]]:
        for name, known in self.known.items():
            # A known bug could hide a new one in a green run, so it must match more closely.
            if known and (grade := match(known, found)) >= Match.SAME_CHANCE:
                if grade is Match.SAME or (known.flaky and found.flaky and not found.exact):
                    yield grade, name
        for name, entry in self.entries.items():
            if any(match(alias, found) is Match.SAME for alias in entry.aliases):
                yield Match.SAME, name
            elif name not in self.known:
                yield match(entry.identity, found), name

    def find(self, found: Identity) -> str | None:
        """Returns the id of the bug that matches best, and the earliest of those."""
        grade, name = max(self._candidates(found), key=lambda own: own[0], default=(Match.NO, ""))
        return name if grade >= Match.SAME_CHANCE else None

    def _unused_id(self, *words: str) -> str:
        name = bug_id(self.game, *words)
        while name in self.known or name in self.entries:
            name = bug_id(self.game, name)
        return name

    def id_for(self, cause: Cause) -> str:
        """Returns the id of the bug that it is, or else of the new one that it would be."""
        return self.find(cause.identity) or self._unused_id(cause.id, cause.detail)

    def needs_explaining(self, cause: Cause) -> bool:
        entry = self.entries.get(self.id_for(cause))
        return not entry or (cause.hits > 0 and not entry.recurred)

    def new_desyncs(self) -> list[Identity]:
        """Returns the steady desyncs that this campaign found, which a guess may recognise."""
        new = (entry for name, entry in self.entries.items() if name not in self.known)
        identities = (own for entry in new for own in (entry.identity, *entry.aliases))
        return [own for own in identities if own.sort == "desync" and not own.flaky]

    def file(self, cause: Cause, bug: Bug, symptom: Symptom, seconds: float) -> tuple[str, bool]:
        """Enters an explained bug. It returns the id, and whether to keep this explanation.

        Its suspects may show that it is a filed bug after all, which another check has met.
        """
        identity, name = with_suspects(cause.identity, bug), self.find(cause.identity)
        is_better = name is not None
        if not name:
            name = self.find(replace(identity, flaky=cause.flaky))
        if not name:
            # A vague signature would fit other bugs too, so the mistake gives the id if it can.
            by_mistake = bug.culprit and not cause.exact
            words = (bug.kind, bug.culprit) if by_mistake else (cause.id, cause.detail)
            name = self._unused_id(*words)
        is_kept = is_better or name not in self.entries
        first = Entry(symptom.case, seconds, symptom.failure.moment, bug.keys, identity)
        entry = self.entries.setdefault(name, first)
        if is_kept:
            entry.keys, entry.recurred, entry.identity = bug.keys, cause.hits > 0, identity
        if not is_better and (name in self.known or not is_kept):
            entry.aliases.append(cause.identity)
        return name, is_kept

    def relate(self, name: str, found: Identity) -> None:
        """Notes that a bug has shown in further fields, which are related to it from now on."""
        entry = self.entries[name]
        if found.sort == "desync" and name not in self.known:
            causes = (own for own in (entry.identity, *entry.aliases) if own.id == found.id)
            if not {*found.places} <= {place for own in causes for place in own.places}:
                entry.aliases.append(found)
