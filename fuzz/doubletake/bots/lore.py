"""How well each choice of tactics has served one purpose."""

import math
from dataclasses import dataclass, field
from typing import Mapping

from .tactics import Advice, Choices

FADING = 0.997  # For each later case, since the late game may call for other choices.
BASELINE_MEMORY = 40
DOUBT = 4  # A choice starts as if it had done no better than the rest in this many cases.
MAX_QUESTIONS = 500
MAX_MERIT = 3.0


@dataclass
class Lore:
    cases: int = 0
    mean: float = 0.0  # Of recent scores.
    variance: float = 0.0
    # By question and choice: how many cases made it, and their mean lead in standard deviations.
    records: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)

    def learn(self, choices: Choices, score: float, credit: Mapping[str, float]) -> None:
        self.cases = min(self.cases + 1, BASELINE_MEMORY)
        self.mean += (score - self.mean) / self.cases
        self.variance += ((score - self.mean) ** 2 - self.variance) / self.cases
        lead = (score - self.mean) / math.sqrt(self.variance + 0.01)
        lead = max(-MAX_MERIT, min(lead, MAX_MERIT))
        for question, choice in choices.items():
            if question in self.records or len(self.records) < MAX_QUESTIONS:
                record = self.records.setdefault(question, {})
                record.update({c: (max(1.0, n * FADING), mean) for c, (n, mean) in record.items()})
                count, mean = record.get(choice, (0.0, 0.0))
                mean += (lead + credit.get(question, 0.0) - mean) / (count + 1)
                record[choice] = count + 1, mean

    def advice(self) -> Advice:
        return {question: _merits(record) for question, record in self.records.items()}


def _merits(record: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    # Some questions come up only in cases that do well, so choices are held against each other.
    usual = sum(n * mean for n, mean in record.values()) / sum(n for n, _ in record.values())
    return {
        choice: ((mean - usual) * n / (n + DOUBT), (n + DOUBT) ** -0.5)
        for choice, (n, mean) in record.items()
    }
