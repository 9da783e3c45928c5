"""Keeps statistics on how well each choice of tactics has served one goal.

A case's **lead** is its score minus the recent mean, in standard deviations. Each choice that the
case made is credited with that lead.
"""

import math
from dataclasses import dataclass, field
from typing import Mapping

from .tactics import Advice, Choices

FADING = 0.997  # Old cases count less, since the late game may call for other choices.
BASELINE_MEMORY = 40
DOUBT = 4  # A choice starts as if it had done no better than the rest in this many cases.
MAX_QUESTIONS = 500
MOST_LENT = 30  # The general experience counts for at most this many cases.
MAX_LEAD = 3.0

# By choice: how many cases made it, and their mean lead in standard deviations.
Record = dict[str, tuple[float, float]]


@dataclass
class Experience:
    cases: int = 0
    mean: float = 0.0  # Of recent scores.
    variance: float = 0.0
    records: dict[str, Record] = field(default_factory=dict)  # By question.

    def learn(self, choices: Choices, score: float, credit: Mapping[str, float]) -> None:
        self.cases = min(self.cases + 1, BASELINE_MEMORY)
        self.mean += (score - self.mean) / self.cases
        self.variance += ((score - self.mean) ** 2 - self.variance) / self.cases
        lead = (score - self.mean) / math.sqrt(self.variance + 0.01)
        lead = max(-MAX_LEAD, min(lead, MAX_LEAD))
        for question, choice in choices.items():
            if question in self.records or len(self.records) < MAX_QUESTIONS:
                record = self.records.setdefault(question, {})
                for other, (count, mean) in record.items():
                    if count > 1:
                        count *= FADING
                        record[other] = count if count > 1 else 1.0, mean
                count, mean = record.get(choice, (0.0, 0.0))
                mean += (lead + credit.get(question, 0.0) - mean) / (count + 1)
                record[choice] = count + 1, mean

    def advice(self, general: "Experience") -> Advice:
        """Estimates each choice's merit. With few cases of its own, it leans on `general`."""
        advice = {}
        for question in {**general.records, **self.records}:
            own = _leads(self.records.get(question, {}))
            lent = _leads(general.records.get(question, {})) if general is not self else {}
            advice[question] = {
                choice: _merit(*own.get(choice, (0, 0)), *lent.get(choice, (0, 0)))
                for choice in {**lent, **own}
            }
        return advice


def _leads(record: Record) -> Record:
    # Some questions come up only in cases that do well, so choices are held against each other.
    cases = sum(count for count, _ in record.values()) or 1
    usual = sum(count * mean for count, mean in record.values()) / cases
    return {choice: (count, mean - usual) for choice, (count, mean) in record.items()}


def _merit(count: float, lead: float, lent_count: float, lent_lead: float) -> tuple[float, float]:
    lent_count = min(lent_count, MOST_LENT)
    weight = count + lent_count + DOUBT
    return (count * lead + lent_count * lent_lead) / weight, weight**-0.5
