"""How a run ends: what stopped it, and what its process left behind."""

import contextlib
from pathlib import Path
from typing import Iterator

from ..drivers import endings
from ..drivers.connection import Refused, Stopped
from ..drivers.session import Session
from ..model.outcome import Transcript
from .following import OutOfStep

NOT_QUIT = "the game did not quit, so its recording could not be replayed"
NOT_WRITTEN = "the game wrote no recording where 'reset' asked for one"
NO_RECORDING = "the game wrote no recording"
EMPTY = "the game's recording was empty"
TORN = "the game was killed while its recording was half written"
NAME_QUIT_KEYS = ". Under [keys], name the 'quit' keys, so that it can finish the file"
# A file of a multiple of one of these sizes ends where a buffer did: stdio's, or libstdc++'s.
BUFFER_BYTES = 4096, 8191


@contextlib.contextmanager
def noting_stops(*transcripts: Transcript) -> Iterator[None]:
    """Notes in the transcripts whatever ends their runs inside the block."""
    try:
        yield
    except Stopped as stopped:
        for transcript in transcripts:
            transcript.stop, transcript.ended = stopped.stop, not stopped.stop
    except Refused as refusal:
        for transcript in transcripts:
            transcript.refusal = str(refusal)
    except OutOfStep as lost:
        for transcript in transcripts:
            transcript.lost = str(lost)


def _flaw_of(recording: Path, killed: bool) -> str:
    """Returns why an unmodified game's recording cannot be played back."""
    remedy = NAME_QUIT_KEYS if killed else ""
    if not recording.exists():
        return NO_RECORDING + remedy
    if not recording.is_file():
        return ""
    if not (size := recording.stat().st_size):
        return EMPTY + remedy
    return TORN + remedy if killed and any(size % own == 0 for own in BUFFER_BYTES) else ""


def conclude(runs: list[tuple[Session, Transcript]], quit: bool = True) -> None:
    """Ends a process whose games have been played, and notes their recordings."""
    session, first = runs[0]
    complete = first.ended
    if quit and not first.over:
        with noting_stops(*(transcript for _, transcript in runs)):
            complete = session.quit()
    log = session.close()
    reported = endings.reported(log, session.target.ok_messages)
    for session, transcript in runs:
        transcript.log, transcript.stop = log, transcript.stop or reported
        transcript.recording = session.recording() if complete else None
        if not transcript.recording:
            transcript.unrecorded = NOT_WRITTEN if complete else NOT_QUIT
        transcript.killed = not (transcript.ended or session.target.keys.quit)
        if transcript.recording and session.game.facts.unmodified:
            transcript.unrecorded = _flaw_of(transcript.recording, transcript.killed)
            if transcript.unrecorded:
                transcript.recording = None
        transcript.captures = [*transcript.captures, *session.captures()]
        transcript.left_out = session.left_out()
