"""Sorts a campaign's symptoms into distinct bugs. Results go in and rulings come out, with no I/O.

Symptoms are settled strictly in order, so that --jobs changes nothing. Questions about later ones
are asked early, to keep workers busy, but an answer only counts when its turn comes.
"""

from collections import Counter, deque
from dataclasses import dataclass, field, replace
from typing import Any, Iterator, Mapping, Sequence

from ..model.batch import Ruling
from ..model.bug import Bug, Explanation
from ..model.cause import Cause, Excuse, Glance, Identity, Symptom, bug_id
from ..model.moment import Moment
from ..support import typed

# A symptom that has led to one bug is then only counted, but for the cases with these ordinals.
ALWAYS_EXAMINED = 2
SAMPLE_EVERY = 128
# A symptom names only a whole variable, such as `game`, so bugs in its members look alike.
ALWAYS_EXAMINED_IF_MEMBER = 8
# One that has led to a known bug could hide a new one in a green run, so it is examined more.
ALWAYS_EXAMINED_IF_KNOWN = 32
SAMPLE_EVERY_IF_KNOWN = 8
OTHER_STARTS = 3
SHORT_ENOUGH = 4
START_SLACK = 8  # Steps.
GLANCE = "glance"  # In place of a question's name, asks for no more than that.


@dataclass
class Entry:
    """One distinct bug."""

    first_case: int
    first_seconds: float
    first_moment: Moment = field(metadata={"name": "first_point"})
    keys: int
    count: int = 0
    starts: list[Symptom] = field(default_factory=list)  # Of other cases, which failed soonest.
    identity: Identity | None = None
    recurred: bool = True
    assumed: int = 0  # Of its symptoms, those that only looked like it.
    culprit: str = ""  # As `Bug.culprit`.
    aliases: list[Identity] = field(default_factory=list)  # Other causes that came to the same.
    shows_at: str = ""  # Its first suspect's line, even if that is only a symptom.


@dataclass
class Lead:
    """What a symptom, with these checks in play, has led to."""

    symptom: str
    checks: list[str]
    bug: str
    seen: int = 0
    excuse: Excuse | None = None


@dataclass(frozen=True)
class Question:
    """What caused a symptom; or, given its `cause`, the whole explanation of the bug `name`."""

    serial: int
    symptom: Symptom
    cause: Cause | None = None
    name: str = ""


@dataclass
class _Open:
    serial: int
    symptom: Symptom
    seconds: float = 0.0
    unsound: bool = False  # The case's first run does not even replay.
    glance: Glance | None = None
    found: Cause | Excuse | None = None
    explanation: Explanation | None = None
    asked: set[str] = field(default_factory=set)  # The names of its questions.


@dataclass
class _Stored:
    bugs: dict[str, Entry] = field(default_factory=dict)
    leads: list[Lead] = field(default_factory=list)
    open: list[Symptom] = field(default_factory=list)
    # By case and bug, for a case whose other symptoms may still be open.
    counted: set[tuple[int, str]] = field(default_factory=set)


_READ = {Symptom: Symptom.from_json, Moment: Moment.from_json}
_WRITE: typed.Conversions = {Symptom: Symptom.to_json, Moment: Moment.to_json}


def _shows_at(bug: Bug) -> str:
    return f"{bug.suspects[0].file}:{bug.suspects[0].line}" if bug.suspects else ""


class Ledger:
    def __init__(
        self,
        stored: Any = None,
        kept: Mapping[str, Identity | None] = {},
        strict: bool = False,
        culprits: Mapping[str, str] = {},
        game: str = "",
    ) -> None:
        """`kept` are the bugs of --known, as they look today, and `culprits` are theirs.

        `strict` assumes none of them. `game` sets the ids apart from those of other games.
        """
        read = typed.load(_Stored, stored or {}, _READ)
        self.bugs, self._leads = read.bugs, read.leads
        self._kept, self._strict, self._game = kept, strict, game
        self._kept_culprits = {name: culprits.get(name, "") for name in kept if kept[name]}
        self._open = deque(_Open(*numbered) for numbered in enumerate(read.open))
        self._serial = len(self._open)
        self._counted = read.counted

    def to_json(self, cases: int) -> Any:
        """As of that many cases."""
        still_open = [item.symptom for item in self._open if item.symptom.case < cases]
        return typed.dump(_Stored(self.bugs, self._leads, still_open, self._counted), _WRITE)

    @property
    def backlog(self) -> int:
        return len(self._open)

    def is_settled(self, cases: int) -> bool:
        return not self._open or self._open[0].symptom.case >= cases

    def awaits_cause(self, question: Question) -> bool:
        return any(item.serial == question.serial and not item.found for item in self._open)

    def is_novel(self, symptom: Symptom) -> bool:
        """Whether no symptom like it has been ruled on."""
        return not self._lead(symptom)

    def add(self, symptoms: Sequence[Symptom], seconds: float) -> None:
        """Those of one batch."""
        unsound = {symptom.case for symptom in symptoms if not symptom.varied}
        # The case that fails soonest is the quickest to examine and to shrink.
        for symptom in sorted(symptoms, key=lambda symptom: symptom.failure.moment):
            self._open.append(_Open(self._serial, symptom, seconds, symptom.case in unsound))
            self._serial += 1

    # Asking.

    def _lead(self, symptom: Symptom) -> Lead | None:
        looks, present = symptom.looks, symptom.trial.checks
        leads = [x for x in self._leads if x.symptom == looks and present.issuperset(x.checks)]
        return max(leads, key=lambda lead: len(lead.checks)) if leads else None

    def _is_in_member(self, name: str) -> bool:
        own = self.bugs[name].identity
        return bool(own and own.sort == "desync" and any("." in part for part in own.traits))

    def _is_sampled(self, lead: Lead, ordinal: int) -> bool:
        if lead.bug in self._kept or lead.excuse:
            every = 1 if self._strict else SAMPLE_EVERY_IF_KNOWN
            return ordinal < ALWAYS_EXAMINED_IF_KNOWN or ordinal % every == 0
        first = ALWAYS_EXAMINED_IF_MEMBER if self._is_in_member(lead.bug) else ALWAYS_EXAMINED
        return ordinal < first or ordinal in (8, 32) or ordinal % SAMPLE_EVERY == 0

    def _familiar(self) -> list[Identity]:
        """The desyncs that a glance may find again. A known one could hide a new one."""
        entries = [entry for _, entry in self._new_entries()]
        found = (own for entry in entries for own in (entry.identity, *entry.aliases))
        return [own for own in found if own and own.sort == "desync" and not own.flaky]

    def _recognised(self, item: _Open) -> Cause | None:
        cause = item.glance and item.glance.cause
        if cause and any(map(cause.identity.is_like, self._familiar())):
            return (
                None if self._name(cause) in self._kept or self._to_explain(item, cause) else cause
            )
        return None

    def _first_question(self, item: _Open, ahead: Counter[object]) -> Question | None:
        """None if an earlier symptom that is still open will probably answer for this one."""
        if item.symptom.failure.kind == "desync":
            ahead[GLANCE] += 1
            if not item.glance and (ahead[GLANCE] > 1 or self._familiar()):
                return Question(item.serial, item.symptom, name=GLANCE)
        if cause := item.glance and item.glance.cause:
            ahead[GLANCE, cause.id] += 1
            if ahead[GLANCE, cause.id] > 1:
                return None
        return Question(item.serial, item.symptom)

    def _likely_questions(self) -> Iterator[tuple[_Open, Question]]:
        ahead: Counter[object] = Counter()
        for item in self._open:
            lead = self._lead(item.symptom)
            ahead[alike := id(lead) if lead else item.symptom.looks] += 1
            if lead and not self._is_sampled(lead, lead.seen + ahead[alike]):
                continue
            if not (lead or item.found or ahead[alike] <= ALWAYS_EXAMINED) or self._recognised(
                item
            ):
                continue
            if question := self._first_question(item, ahead):
                yield item, question
            if isinstance(cause := item.found, Cause) and (name := self._to_explain(item, cause)):
                ahead[name] += 1
                if ahead[name] == 1:
                    yield item, Question(item.serial, item.symptom, cause, name)

    def questions(self) -> Iterator[Question]:
        """Those not asked before, the most pressing first."""
        for item, question in self._likely_questions():
            if question.name not in item.asked:
                item.asked.add(question.name)
                yield question

    def answer(self, question: Question, answer: Glance | Cause | Excuse | Explanation) -> None:
        for item in (item for item in self._open if item.serial == question.serial):
            if isinstance(answer, Explanation):
                item.explanation = answer
            elif isinstance(answer, Glance):
                item.glance = answer
            else:
                item.found = answer

    # Ruling.

    def _new_entries(self) -> Iterator[tuple[str, Entry]]:
        return ((name, entry) for name, entry in self.bugs.items() if name not in self._kept)

    def _lookalike(self, cause: Cause) -> str | None:
        found = cause.identity
        for name, entry in self._new_entries():
            if entry.identity.is_like(found) if entry.identity else name == cause.id:
                return name
        for name, entry in self._new_entries():
            if own := entry.identity:
                # A desync that comes by chance shows in many parts of the state.
                by_chance = found.sort == "desync" and (own.flaky or found.flaky)
                if own.may_be(found) or (by_chance and own.id == found.id):
                    return name
        return None

    def _unused_id(self, *words: str) -> str:
        name = bug_id(self._game, *words)
        while name in self._kept or name in self.bugs:
            name = bug_id(self._game, name)
        return name

    def _name(self, cause: Cause) -> str:
        """The id of the bug that it is, or else of the new one that it would be."""
        found = cause.identity
        for name, kept in self._kept.items():
            if kept and (kept.is_like(found) or (kept.may_be(found) and not found.exact)):
                return name
        for name, entry in self.bugs.items():
            if any(map(found.is_like, entry.aliases)):
                return name
        return self._lookalike(cause) or self._unused_id(cause.id, cause.detail)

    def _renamed(self, name: str, cause: Cause, bug: Bug) -> str:
        """Now that it is explained: one mistake is one bug, whichever check met it."""
        if name in self.bugs or name in self._kept:
            return name
        culprits = {**self._kept_culprits, **{n: e.culprit for n, e in self.bugs.items()}}
        for other, culprit in culprits.items():
            if culprit and culprit == bug.culprit:
                return other
        # Fields are related after all if one line writes them, and no culprits say otherwise.
        for other, entry in self._new_entries():
            alike = entry.identity and entry.identity.id == cause.id and not cause.exact
            same_line = entry.shows_at and entry.shows_at == _shows_at(bug)
            if alike and same_line and not (entry.culprit and bug.culprit):
                return other
        # A vague cause's id would fit other bugs too.
        return name if cause.exact or not bug.culprit else self._unused_id(bug.kind, bug.culprit)

    def _to_explain(self, item: _Open, cause: Cause) -> str:
        # To differ once from a first run that had gone wrong is no second bug.
        if not cause.hits and item.unsound and item.symptom.varied:
            return ""
        entry = self.bugs.get(name := self._name(cause))
        return name if not entry or (cause.hits and not entry.recurred) else ""

    def settle(self, cases: int) -> Iterator[Ruling]:
        """Rules on the symptoms of the first so many cases, as far as the answers allow."""
        while not self.is_settled(cases) and (ruling := self._rule(self._open[0])):
            self._open.popleft()
            if ruling.bug:
                self._count(ruling)
            yield ruling
        if self.is_settled(cases):
            self._counted.clear()

    def _rule(self, item: _Open) -> Ruling | None:
        symptom, lead = item.symptom, self._lead(item.symptom)
        if lead and not self._is_sampled(lead, lead.seen + 1):
            lead.seen += 1
            return Ruling(symptom, lead.bug, lead.excuse, assumed=True)
        if symptom.failure.kind == "desync" and self._familiar() and not item.glance:
            return None
        found = self._recognised(item) or item.found
        name = self._to_explain(item, found) if isinstance(found, Cause) else ""
        if not found or (name and not item.explanation):
            return None
        if lead:
            lead.seen += 1
        if isinstance(found, Excuse):
            if found.part:
                self._add_lead(Lead(symptom.looks, [found.part.split(":")[0]], "", excuse=found))
            return Ruling(symptom, excuse=found)
        if not found.hits and item.unsound and symptom.varied:
            return Ruling(symptom)
        explanation = None
        if name and item.explanation:
            first, name = name, self._renamed(name, found, item.explanation.bug)
            if name == first or name not in self.bugs:
                explanation = self._file(name, item, found)
            if name != first:
                self.bugs[name].aliases.append(found.identity)
        needed = sorted(found.trial.checks & symptom.trial.checks)
        self._add_lead(Lead(symptom.looks, needed, name := name or self._name(found)))
        self._widen(name, found.identity)
        return Ruling(symptom, name, explanation=explanation)

    def _widen(self, name: str, found: Identity) -> None:
        """Fields that have come to differ together are related from then on."""
        entry = self.bugs[name]
        if found.sort == "desync" and name not in self._kept and entry.identity:
            causes = (own for own in (entry.identity, *entry.aliases) if own.id == found.id)
            if not {*found.traits} <= {trait for own in causes for trait in own.traits}:
                entry.aliases.append(found)

    def _add_lead(self, new: Lead) -> None:
        if not any(replace(lead, seen=0) == new for lead in self._leads):
            self._leads.append(new)

    def _file(self, name: str, item: _Open, cause: Cause) -> Explanation:
        assert item.explanation
        bug, symptom = replace(item.explanation.bug, id=name), item.symptom
        first = Entry(symptom.case, item.seconds, symptom.failure.moment, bug.keys)
        entry = self.bugs.setdefault(name, first)
        entry.keys, entry.recurred, entry.culprit = bug.keys, bool(cause.hits), bug.culprit
        entry.shows_at = _shows_at(bug)
        entry.identity = replace(cause.identity, flaky=bug.flaky)
        return replace(item.explanation, bug=bug)

    def _count(self, ruling: Ruling) -> None:
        entry, symptom = self.bugs[ruling.bug], ruling.symptom
        if (symptom.case, ruling.bug) in self._counted:
            return
        self._counted.add((symptom.case, ruling.bug))
        entry.count += 1
        entry.assumed += ruling.assumed
        failure = symptom.failure
        if entry.keys > SHORT_ENOUGH and failure.moment < entry.first_moment:
            trial = symptom.trial.up_to(failure.moment.steps + START_SLACK)
            start = replace(
                symptom, trial=trial, failure=replace(failure, details=""), neighbours=()
            )
            entry.starts = sorted([*entry.starts, start], key=lambda s: s.failure.moment)
            del entry.starts[OTHER_STARTS:]
