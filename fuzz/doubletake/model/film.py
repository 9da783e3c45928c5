"""A film: what the host saw each time that it looked at an unmodified game.

It looks at a game in a window after each frame, and at one in a terminal after each key. A playback
in a terminal takes no keys, so it is looked at whenever it has written something, and as it exits.
"""

from typing import NamedTuple, Sequence

from .observation import Checkpoint, number_in

# Why the game had stopped when the host looked.
WAIT, OUTPUT, EXIT = "wait", "output", "exit"

# With no clock, two runs have parted if one shows this many frames that the other never does.
# That is half a second: longer than a blink or a short message.
LOST_TICKS = 30
# So that the last input counts too, a live game runs on for this many, with nothing held.
IDLE_TICKS = LOST_TICKS + 10


class Take(NamedTuple):
    ms: int  # Of virtual time.
    checkpoint: Checkpoint
    frame: str = ""  # The hash of its pixels, or of the terminal's cells.
    occasion: str = WAIT

    @property
    def clock(self) -> int:
        """The game's own count of ticks; 0 if the target file names none."""
        return number_in(self.checkpoint, "turn") or 0


Film = Sequence[Take]
