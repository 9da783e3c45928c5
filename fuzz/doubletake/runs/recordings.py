"""Whether a playback that passed could have failed. If not, the case was not checked by it."""

import re
from dataclasses import replace
from typing import Iterator, NamedTuple

from ..drivers.launcher import Launcher
from ..model.outcome import Playback, Transcript
from ..model.ticks import count_ticks
from ..model.trial import Trial
from . import compare
from .judge import Judge
from .record import Record

NOTHING_RECORDED = "the recording was missing or empty"
LATER_GAME = "the recording held only a later game, which had overwritten the first"
NOT_GROWING = "the recording was the same as after the first few keys"
CANNOT_FAIL = (
    "the playback was not seen to follow the game, and it passed with a forged recording too. Make "
    "the 'replay' command play to the end without a key and exit with 1 on a desync, or name the "
    "game's state and its clock under [state]"
)
# Both are chosen by judgement.
FIRST_STEPS = 12  # So few that a game seldom ends in them.
TELLING_BYTES = 64  # A shorter recording may be like another game's by chance.


def with_other_numbers(recording: bytes) -> Iterator[bytes]:
    """Yields forgeries with other digits: in the second half, to spare a header, and all over."""
    for spared in (len(recording) // 2, 0):
        rest = re.sub(rb"[1-8]", lambda digit: bytes([digit[0][0] + 1]), recording[spared:])
        if rest != recording[spared:]:
            yield recording[:spared] + rest


def _forgeries(recording: bytes) -> Iterator[bytes]:
    yield from with_other_numbers(recording)
    # A binary file has few digits. Its own bytes in another order are likelier to be read.
    middle = slice(len(recording) // 4, len(recording) * 3 // 4)
    yield recording[: middle.start] + recording[middle][::-1] + recording[middle.stop :]


def is_rejected(judge: Judge, launcher: Launcher, record: Record, forgery: bytes) -> bool:
    """Whether a playback of `forgery` fails against the record's first run."""
    (forged := launcher.new_recording(judge.game.target)).write_bytes(forgery)
    playback = judge.replay(launcher, record.trial, replace(record.first, recording=forged))
    return bool(compare.of_replay(record.first, playback, record.trial, judge.game))


def _contents(live: Transcript) -> bytes:
    return live.recording.read_bytes() if live.recording and live.recording.is_file() else b""


class _Start(NamedTuple):
    """The recording of a game that quits after a trial's first few steps."""

    recording: bytes
    played: bytes  # Without the ticks that passed while a game in real time was quitting.


def _of_start(judge: Judge, launcher: Launcher, trial: Trial) -> _Start:
    count = min(FIRST_STEPS, len(trial.steps) // 2)
    live = judge.play(launcher, trial.up_to(count), "a")
    start = _contents(live)
    # It grows slowly, so that it does not pass the end of a short first game unnoticed.
    while len(start) < TELLING_BYTES and count < (more := count * 3 // 2) <= len(trial.steps) // 2:
        longer = judge.play(launcher, trial.up_to(more), "a")
        if len(_contents(longer)) < len(start):
            break
        count, live, start = more, longer, _contents(longer)
    if judge.game.real_time and live.captures:
        ticks = count_ticks(trial.steps[:count])
        return _Start(start, start[: len(start) * ticks // len(live.captures)])
    return _Start(start, start)


def _holds(whole: bytes, start: _Start) -> bool:
    """Whether the middle of the short recording is in the whole. A header or an end may differ."""
    first, last = len(start.played) // 3, len(start.played) * 5 // 6
    return start.played[first:last] in whole[: last + TELLING_BYTES]


def grows(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """Whether a recording holds that of the game's start, which a compressed one does not."""
    whole, start = _contents(short.first), _of_start(judge, launcher, short.trial)
    return bool(start.recording) and len(whole) > len(start.recording) and _holds(whole, start)


def _lacks_play(judge: Judge, launcher: Launcher, record: Record) -> str:
    if not judge.game.traits.recording_grows:
        return ""
    whole, start = _contents(record.first), _of_start(judge, launcher, record.trial)
    if whole == start.recording:
        return NOT_GROWING
    return "" if _holds(whole, start) else LATER_GAME


def _cannot_fail(judge: Judge, launcher: Launcher, record: Record) -> str:
    if not (recording := _contents(record.first)):  # It may be a folder, which is not forged.
        return record.first.unrecorded
    forgeries = _forgeries(recording)
    is_tested = any(is_rejected(judge, launcher, record, forgery) for forgery in forgeries)
    return "" if is_tested else CANNOT_FAIL


def shortfall(
    judge: Judge, launcher: Launcher, record: Record, live: Transcript, playback: Playback
) -> str:
    """Returns why a playback that passed proves nothing, or "" if it does prove something.

    The experiments are made once for a case, on its first run's recording.
    """
    file = live.recording
    if not judge.game.facts.playback_observed:
        is_empty = not file or not file.exists() or (file.is_file() and not file.stat().st_size)
        return NOTHING_RECORDED if is_empty and not playback.details else ""
    alignment = compare.align(live, playback, judge.game)
    if alignment and alignment.is_of_later_game:
        return LATER_GAME
    is_followed = bool(alignment and alignment.is_whole)
    if alignment and is_followed and alignment.covers_start:
        return ""
    experiments = [_lacks_play] if is_followed else [_lacks_play, _cannot_fail]
    for experiment in experiments:
        if experiment not in record.experiments:
            record.experiments[experiment] = experiment(judge, launcher, record)
        if why := record.experiments[experiment]:
            return why
    return ""
