"""Groups symptoms that look alike, so that only a sample of each group need be diagnosed.

One shallow bug can fail thousands of cases in a night. Once a symptom has been diagnosed, later
ones with the same dedup key are put down to the same bug, and only a few are diagnosed to make
sure.
"""

from dataclasses import dataclass, replace

from ..model.cause import FalseAlarm, Symptom
from .bug_list import BugList

# Which symptoms of a bucket are diagnosed, by their number in it. All are chosen by judgement.
FIRST_FEW = 2
SPOT_CHECKS = 8, 32
THEN_EVERY = 128
# A symptom names only a whole variable, such as `game`, so bugs in its members look alike.
FIRST_FEW_IF_MEMBER = 8
# A known bug or a false alarm could hide a new bug in a green run, so more are diagnosed.
FIRST_FEW_IF_KNOWN, THEN_EVERY_IF_KNOWN = 32, 8


@dataclass
class Bucket:
    dedup_key: str
    checks: list[str]  # The checks that its bug needs. A symptom without them is another's.
    bug: str  # The id of that bug. It is empty for a false alarm.
    seen: int = 0  # How many symptoms have followed the first.
    false_alarm: FalseAlarm | None = None


@dataclass
class Buckets:
    all: list[Bucket]
    bugs: BugList
    strict: bool  # No symptom is put down to a known bug without a diagnosis.

    def find(self, symptom: Symptom) -> Bucket | None:
        present = symptom.trial.checks
        alike = (bucket for bucket in self.all if bucket.dedup_key == symptom.dedup_key)
        fitting = [bucket for bucket in alike if present.issuperset(bucket.checks)]
        return max(fitting, key=lambda bucket: len(bucket.checks)) if fitting else None

    def add(self, new: Bucket) -> None:
        if not any(replace(bucket, seen=0) == new for bucket in self.all):
            self.all.append(new)

    def is_sampled(self, bucket: Bucket, later: int) -> bool:
        """Whether the symptom that comes `later` after those seen so far must be diagnosed."""
        number = bucket.seen + later
        if bucket.false_alarm or bucket.bug in self.bugs.known:
            return self.strict or number < FIRST_FEW_IF_KNOWN or number % THEN_EVERY_IF_KNOWN == 0
        identity = self.bugs.entries[bucket.bug].identity
        in_member = identity.sort == "desync" and any("." in place for place in identity.places)
        first = FIRST_FEW_IF_MEMBER if in_member else FIRST_FEW
        return number < first or number in SPOT_CHECKS or number % THEN_EVERY == 0
