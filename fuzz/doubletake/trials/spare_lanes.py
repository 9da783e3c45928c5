"""Lanes of a process that stays up, in which a run costs far less than in a process of its own.

The games in one process may affect each other, so what such a run shows is only ever a guess.
"""

from ..checks.plan import Plan
from ..drivers.connect import open_session
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model.target import MAIN


def _needs_own_process(plan: Plan) -> bool:
    usual = plan.build == MAIN and plan.folder_name == Setup.folder_name
    return not usual or any((plan.args, plan.environment, plan.shimmed, plan.home, plan.prelude))


class SpareLanes:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._last_taken: dict[bool, Session] = {}  # By the cheat, which holds for a process.

    def take(self, plan: Plan) -> Session | None:
        """One that has never been used, if the plan can do with that."""
        if _needs_own_process(plan):
            return None
        last = self._last_taken.get(plan.cheat)
        if not last or last.connection.gone or last.lane + 1 == plan.game.lanes:
            if last:
                last.close()
            last = open_session(self._launcher, plan)
        self._last_taken[plan.cheat] = lane = last.beside(last.lane + 1)
        return lane

    def close(self) -> None:
        for session in self._last_taken.values():
            session.close()
