"""Has a game's own `replay` command read its recordings, in processes that played nothing."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Sequence

from ..model.capture import EXIT
from ..model.game import Game
from ..model.outcome import Playback, Stop
from ..model.target import MAIN, Command, Target
from ..support.errors import Unavailable
from . import captures, endings, hosting
from .connect import with_home
from .launcher import Launcher
from .setup import Setup
from .stepping import SECONDS_PER_TICK

USUAL_FRAME_MS = 16  # That is 60 frames a second.
# The rest were chosen by judgement, as generous limits.
SECONDS_PER_STEP = 0.002  # Times the limit of one reply.
SPARE_TICKS = 600  # A playback that never exits gets this many more than it should need.
MAX_VERDICT_BYTES = 256 << 20
MAX_CHATTER_BYTES = 16 << 10


def _verifying(setup: Setup) -> Setup:
    return replace(setup, build=setup.game.verifier) if setup.build == MAIN else setup


def _read(output: Path) -> tuple[list[dict[str, Any]], str]:
    """Returns the JSON verdicts, and the end of the other lines."""
    verdicts, chatter = [], b""
    with output.open("rb") as lines:
        while line := lines.readline(MAX_VERDICT_BYTES):
            try:
                verdict = json.loads(line) if line.startswith(b"{") else None
            except (ValueError, RecursionError):
                verdict = None
            if verdict and "status" in verdict:
                verdicts.append(verdict)
            else:
                chatter = (chatter + line)[-MAX_CHATTER_BYTES:]
    output.unlink()
    return verdicts, chatter.decode(errors="replace")


def _run(
    launcher: Launcher, setup: Setup, words: list[str], seconds: float, folder: Path
) -> tuple[int | None, list[dict[str, Any]], str]:
    """Returns the exit status (None for a timeout), the JSON verdicts and the other output."""
    output, limits = launcher.scratch.new_path(".out"), setup.game.target.limits
    output.touch()
    process = launcher.start(with_home(launcher, setup), words, folder, stdout=output)
    try:
        status = process.wait(limits.start_seconds + seconds * launcher.timeout_scale)
        if status is None:
            launcher.on_hang(process)
    finally:
        log = process.close()
    hosting.raise_refusal(status, log)
    verdicts, chatter = _read(output)
    return status, verdicts, chatter + log


def _seconds(game: Game, steps: int) -> float:
    each = SECONDS_PER_TICK if game.facts.ticks_are_frames else SECONDS_PER_STEP
    return game.target.limits.reply_seconds * (1 + each * steps)


def _playback(target: Target, status: int | None, details: dict[str, Any], log: str) -> Playback:
    said = details.get("status")
    if status is None:
        stop = endings.of_silence("the replay command did not finish", log, log, target.ok_messages)
        return Playback("stopped", stop=stop, log=log)
    ended = endings.of_exit(status, target.ok_exit, log, "" if said else log, target.ok_messages)
    if not ended and said == "crash":
        ended = Stop(
            "crash", str(details.get("error") or "the replay command reports a crash"), log
        )
    if not ended:  # Its verdict counts, whatever its exit status.
        return Playback(
            said if said in ("desync", "unreadable", "incompatible") else "ok", details, log=log
        )
    # An interpreter exits with 1 on an uncaught exception too.
    crashed = ended.kind != "crash" or said == "crash" or (not said and endings.last_words(log))
    if status in target.desync_exit and not crashed:
        return Playback("desync", details, log=log)
    if status in target.incompatible_exit and not crashed:
        return Playback("incompatible", details, log=log)
    if said == "unreadable":
        return Playback("unreadable", details, log=log)
    return Playback("stopped", stop=ended, log=log)


def verify(
    launcher: Launcher, setup: Setup, file: Path, steps: int, more: Command = (), at: int = 0
) -> Playback:
    """Plays back a recording that is `steps` long. `more` arguments may name the step `at`."""
    setup = _verifying(setup)
    game, commands = setup.game.resolve(setup.build)
    if not commands.replay:
        raise Unavailable("the target file has no 'replay' command for this build.")
    words = game.target.expand(commands.replay + more, [file], seed=setup.seed, step=at)
    frames = steps * max(1, USUAL_FRAME_MS // (setup.frame_ms or USUAL_FRAME_MS))
    setup = replace(setup, most_ticks=2 * frames + SPARE_TICKS)
    folder = launcher.new_folder(setup.folder_name)
    status, verdicts, log = _run(launcher, setup, words, _seconds(game, frames), folder)
    playback = _playback(game.target, status, verdicts[-1] if verdicts else {}, log)
    if not game.facts.playback_observed:
        return playback
    seen = captures.read(folder)
    if not game.facts.ticks_are_frames:
        if game.traits.playback_overruns:
            seen = [capture for capture in seen if capture.occasion != EXIT]
        return replace(playback, captures=seen, state=captures.dump(folder))
    # A verifier may do without a window. A playback that gives up may exit as it always does.
    if playback.status == "ok" and status and not (seen or verdicts):
        return replace(playback, status="unreadable")
    return replace(playback, captures=seen)


def verify_all(
    launcher: Launcher, setups: Sequence[Setup], files: Sequence[Path], steps: int
) -> list[Playback]:
    """Verifies each file, in one command if that takes `{replays}`. The setups share a build."""
    together: dict[str, Playback] = {}
    if len(files) > 1:
        setup = _verifying(setups[0])
        game, commands = setup.game.resolve(setup.build)
        if "{replays}" in commands.replay and not game.facts.ticks_are_frames:
            words = game.target.expand(commands.replay, files, seed=setup.seed)
            seconds = _seconds(game, steps) * len(files)
            _, verdicts, log = _run(
                launcher, setup, words, seconds, launcher.new_folder(setup.folder_name)
            )
            if endings.reported(log, game.target.ok_messages):
                verdicts = []  # Only a process for each file can tell whose failure that is.
            for details in verdicts:
                if details["status"] in ("ok", "desync"):
                    together[str(details.get("file"))] = Playback(details["status"], details)
    return [
        together.get(str(file)) or verify(launcher, setup, file, steps)
        for setup, file in zip(setups, files)
    ]


def inspect(launcher: Launcher, setup: Setup, file: Path, steps: int, at: int) -> dict[str, Any]:
    """Returns the verdict with the state, draws and screen of step `at`, or {} if there is none."""
    arguments = setup.game.target.inspect_args
    return verify(launcher, setup, file, steps, arguments, at).details if arguments else {}
