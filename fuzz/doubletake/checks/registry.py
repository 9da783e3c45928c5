"""All checks, by name."""

from .base import Check
from .cross_build import CrossBuild
from .entropy import Entropy
from .environment import Environment
from .float_modes import FloatModes
from .heap import Heap
from .interruptions import Interruptions
from .leftovers import Leftovers
from .observer import Observer
from .order import Order
from .peer import Peer
from .replay import Replay
from .rollback import Rollback
from .save_load import SaveLoad
from .threads import Threads
from .timing import Timing
from .ui_keys import UiKeys
from .window import Window

# The simplest variation comes first. Diagnosis takes checks out of a failing trial from the end of
# this list, so a bug that several checks can show is filed under the simplest of them.
_KINDS = (
    Replay,
    Timing,
    Window,
    UiKeys,
    Interruptions,
    Observer,
    Order,
    Entropy,
    Threads,
    Heap,
    FloatModes,
    Environment,
    SaveLoad,
    Leftovers,
    Rollback,
    Peer,
    CrossBuild,
)
CHECKS: dict[str, Check] = {kind.name: kind() for kind in _KINDS}


def add(check: Check) -> None:
    CHECKS[check.name] = check
