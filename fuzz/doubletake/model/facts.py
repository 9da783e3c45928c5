"""Facts about a game that decide how it can be tested.

A game's `hello` lists the requests that it answers, and `Game.can` tests for those. The facts here
say what the answers mean: whether a tick is a frame, for example, or whether a checkpoint knows the
state. `drivers/facts.py` works them out. Other code asks for the fact that it depends on, and never
which host runs the game, so a new display or state reader changes nothing there.

The defaults describe a game that was ported to the protocol.
"""

import enum
from dataclasses import dataclass


class Evidence(enum.Enum):
    """What a game's checkpoints are made of."""

    STATE = "state"  # Its own variables.
    CELLS = "cells"  # The text on its screen.
    PIXELS = "pixels"  # The picture in its window.


@dataclass(frozen=True)
class Facts:
    evidence: Evidence = Evidence.STATE

    # A tick is one frame that the game draws, and its rules may advance any number of times in it.
    # Otherwise a tick, if the game has ticks, is exactly one advance of the rules.
    ticks_are_frames: bool = False

    # It draws every frame through a graphics library, into a window whose size is in pixels.
    own_window: bool = False

    # Its clock, date, process id and random bytes are virtual and follow from the seed, and its
    # addresses are the same in every run.
    virtual_system: bool = False

    # Its runs are sampled from outside after every step or frame. So are those of its replay
    # command, which can therefore be compared with the live game without any help from it.
    playback_observed: bool = False

    # It has no request to save or load. The target file's 'save' and 'load' keys do both.
    saves_by_keys: bool = False

    # It has no request for a new game, but the target file's 'new_game' keys can start one.
    new_game_by_keys: bool = False

    # Nothing says what a key does, or whether a menu is open, so bots must find out by trying.
    unknown_controls: bool = False

    # It was not written for doubletake. It keeps none of the protocol's promises, so experiments
    # must find out how it behaves, and only porting it can add a capability.
    unmodified: bool = False
