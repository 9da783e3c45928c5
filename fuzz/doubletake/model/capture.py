"""A capture is what the host saw at one point in a run of an unmodified game.

The host captures a game in real time after each frame, and any other after each step. A playback in
a terminal takes no steps, so it is captured whenever it has written something, and as it exits.
"""

from typing import NamedTuple, Sequence

from .observation import Checkpoint, number_in

# The occasions of a capture: the game waited for input, had written something, or was exiting.
WAIT, OUTPUT, EXIT = "wait", "output", "exit"

# Without a clock, two runs have diverged if one shows this many frames that the other never does.
# It was chosen by judgement as half a second, which is longer than a blink or a short message.
LOST_TICKS = 30
# A live game runs on for this many ticks with nothing held, so that its last input counts too.
IDLE_TICKS = LOST_TICKS + 10


class Capture(NamedTuple):
    ms: int  # Of virtual time.
    checkpoint: Checkpoint
    frame: str = ""  # The hash of its pixels, or of the terminal's cells.
    occasion: str = WAIT

    @property
    def clock(self) -> int:
        """The game's own count of ticks, or 0 if the target file names no clock."""
        return number_in(self.checkpoint, "turn") or 0


Captures = Sequence[Capture]
