"""A campaign keeps a few of the game's own recordings, which together cover what it reached."""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from typing import Iterable, Sequence

from .capture import Capture, Captures

MOST_RECORDINGS, MOST_BYTES = 50, 32 << 20  # docs/campaigns.md promises these limits.
LEVEL_WEIGHT = 20  # A value of a level counts for so many points of code. Chosen by judgement.


@dataclass(frozen=True)
class Recording:
    """One that played back without a fault, with all that is needed to test it again."""

    case: int
    name: str  # The one that the game gave it. Some games go by its suffix.
    seed: int
    cheat: bool
    length: int  # In steps, or in frames.
    killed: bool  # As in `Transcript`.
    data: bytes
    # What the host saw of the live game, packed. An unmodified game's playback may check nothing.
    captures: bytes = b""

    @property
    def size(self) -> int:
        return len(self.data) + len(self.captures)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def pack(captures: Captures) -> bytes:
    return zlib.compress(json.dumps(captures).encode()) if captures else b""


def unpack(packed: bytes) -> Captures:
    return [Capture(*row) for row in json.loads(zlib.decompress(packed))] if packed else ()


def to_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@dataclass(frozen=True)
class Footprint:
    """What the game of one recording is known to have reached."""

    case: int
    size: int  # The recording's, in bytes.
    code: int  # One bit for each point.
    levels: frozenset[str]  # Such as "Dlvl=3".


def bits_of(points: Sequence[int]) -> int:
    bits = bytearray(max(points, default=0) // 8 + 1)
    for point in points:
        bits[point // 8] |= 1 << point % 8
    return int.from_bytes(bits, "little")


class Covered:
    """The union of some footprints."""

    def __init__(self, footprints: Iterable[Footprint] = ()) -> None:
        self.code = 0
        self.levels: set[str] = set()
        for footprint in footprints:
            self.add(footprint)

    def add(self, footprint: Footprint) -> None:
        self.code |= footprint.code
        self.levels |= footprint.levels

    def gain(self, footprint: Footprint) -> int:
        points = (footprint.code & ~self.code).bit_count()
        return points + LEVEL_WEIGHT * len(footprint.levels - self.levels)


def greedy_cover(footprints: Iterable[Footprint]) -> list[Footprint]:
    """Takes the one that adds most, until none adds anything or the limits are reached."""
    left, covered, room = [*footprints], Covered(), MOST_BYTES
    chosen: list[Footprint] = []
    while len(chosen) < MOST_RECORDINGS:
        left = [own for own in left if own.size <= room and covered.gain(own)]
        if not left:
            break
        chosen.append(best := max(left, key=lambda own: (covered.gain(own), -own.case)))
        covered.add(best)
        room -= best.size
    return sorted(chosen, key=lambda own: own.case)
