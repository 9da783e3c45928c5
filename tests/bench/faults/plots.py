"""What the benchmark plants, and the campaigns that it runs on each."""

from dataclasses import dataclass

from .. import catalogue
from ..catalogue import Patch

CASES = 250
SECONDS = 60

ALL, TIMED, CLASSIC, AGAINST = "all", "timed", "classic", "against"
_BUDGET = ("--cases", str(CASES))
ARGUMENTS = {
    ALL: (*_BUDGET, "--check", "all"),
    TIMED: ("--hours", str(SECONDS / 3600), "--fail-fast"),
    # Only whether it finds anything is asked of it, so it need not go on or shrink.
    CLASSIC: (*_BUDGET, *"--bot classic --check replay --fail-fast --shrink-seconds 0".split()),
    AGAINST: (*_BUDGET, "--check", "all", "--against", "HEAD"),
}
# With --tiny, these follow the arguments of every campaign, and so override them.
TINY = "--cases 4 --steps 40 --check replay --shrink-seconds 0 --blame-seconds 0".split()

FAULTS, DEEP, TOGETHER, HARMLESS, RULES = "faults", "deep", "together", "harmless", "rules"
SECTIONS = (FAULTS, DEEP, TOGETHER, HARMLESS, RULES)
# Of three kinds, and all within reach of one campaign.
TRIO = ("help-draws-rng", "tolerance-unsaved", "radius-from-window")


@dataclass(frozen=True)
class Plot:
    """One scratch copy of the game, and one row of a table."""

    name: str
    section: str
    patches: tuple[Patch, ...]

    @property
    def single_fault(self) -> bool:
        return self.section in (FAULTS, DEEP)

    @property
    def method(self) -> str:
        """The campaign that every seed gets."""
        return AGAINST if self.section in (HARMLESS, RULES) else ALL

    def seeds(self, asked: list[int]) -> list[int]:
        return asked if self.single_fault else asked[:1]


def plots() -> list[Plot]:
    return [
        *(Plot(p.name, DEEP if p.deep else FAULTS, (p,)) for p in catalogue.faults()),
        Plot(TOGETHER, TOGETHER, tuple(map(catalogue.named, TRIO))),
        *(Plot(patch.name, HARMLESS, (patch,)) for patch in catalogue.harmless()),
        *(Plot(patch.name, RULES, (patch,)) for patch in catalogue.rules()),
    ]
