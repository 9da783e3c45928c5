"""Keeps a game whose time is virtual to the speed at which it would really run."""

import time

# Both were chosen by judgement, and are in seconds.
LATE = 1 / 60
LONGEST_GAP = 0.1  # Between two pictures, however late they are. More delay is never made up for.


class Pace:
    def __init__(self) -> None:
        self._began: float | None = None
        self._shown = 0.0

    def wait_for(self, seconds: float) -> bool:
        """Sleeps until that time of the game's. Returns whether there is time to show a picture."""
        now = time.monotonic()
        if self._began is None:
            self._began = now - seconds
        early = self._began + seconds - now
        if early < -LATE and now < self._shown + LONGEST_GAP:
            return False
        self._began += max(0.0, -early - LONGEST_GAP)
        time.sleep(max(0.0, early))
        self._shown = time.monotonic()
        return True
