"""Has a game's own `replay` command read its recordings, in processes that played nothing."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

from ..errors import Unavailable
from ..target import MAIN, Command
from .launcher import Launcher
from .plan import Plan
from .process import Stop, abnormal_exit

SECONDS_PER_KEY = 0.002  # Times the limit of one reply.
MAX_VERDICT_BYTES = 256 << 20


@dataclass(frozen=True)
class Verdict:
    status: str  # ok, desync, unreadable, incompatible, or stopped
    details: dict[str, Any] = field(default_factory=dict)  # The JSON verdict, if there was one.
    stop: Stop | None = None
    log: str = ""


def verifying_build(plan: Plan) -> str:
    return plan.game.verifier if plan.build == MAIN else plan.build


def _run(
    launcher: Launcher, plan: Plan, build: str, command: Command, files: Sequence[Path], step: int
) -> tuple[int | None, list[dict[str, Any]], str]:
    """The exit status (None for a timeout), the JSON verdicts and the other output."""
    target = plan.game.resolve(build)[0].target
    words = target.expand(command, files, seed=plan.seed, step=step)
    output = launcher.scratch.new_path(".out")
    seconds = target.limits.reply_seconds * (1 + SECONDS_PER_KEY * len(plan.keys)) * len(files)
    process = launcher.start(plan, build, words, stdout=output)
    try:
        status = process.wait(target.limits.start_seconds + seconds * launcher.patience)
        if status is None:
            launcher.on_hang(process)
    finally:
        log = process.close()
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
                chatter = (chatter + line)[-16384:]
    output.unlink()
    return status, verdicts, chatter.decode(errors="replace") + log


def verify(
    launcher: Launcher, plan: Plan, file: Path, more_args: Command = (), step: int = 0
) -> Verdict:
    build = verifying_build(plan)
    game, commands = plan.game.resolve(build)
    if not commands.replay:
        raise Unavailable("the target file has no 'replay' command for this build.")
    status, verdicts, log = _run(launcher, plan, build, commands.replay + more_args, [file], step)
    details = verdicts[-1] if verdicts else {}
    if status is None:
        return Verdict("stopped", stop=Stop("hang", "the replay command did not finish", log))
    stop = abnormal_exit(status, log)
    if status == 0:
        return Verdict("desync" if details.get("status") == "desync" else "ok", details, log=log)
    if status in game.target.desync_exit and stop.kind == "crash":
        return Verdict("desync", details, log=log)
    if status in game.target.incompatible_exit:
        return Verdict("incompatible", details, log=log)
    if details.get("status") == "unreadable":
        return Verdict("unreadable", details, log=log)
    return Verdict("stopped", stop=stop, log=log)


def verify_all(launcher: Launcher, plans: Sequence[Plan], files: Sequence[Path]) -> list[Verdict]:
    """As `verify` for each, in one command if it takes `{replays}`. The plans share a build."""
    together: dict[str, Verdict] = {}
    if len(files) > 1:
        longest = max(plans, key=lambda plan: len(plan.keys))
        build = verifying_build(longest)
        command = longest.game.resolve(build)[1].replay
        if "{replays}" in command:
            for details in _run(launcher, longest, build, command, files, 0)[1]:
                if details["status"] in ("ok", "desync"):
                    together[str(details.get("file"))] = Verdict(details["status"], details)
    return [
        together.get(str(file)) or verify(launcher, plan, file) for plan, file in zip(plans, files)
    ]


def inspect(launcher: Launcher, plan: Plan, file: Path, step: int) -> dict[str, Any]:
    """The verdict with the state, draws and screen of a step; {} if the build cannot tell."""
    arguments = plan.game.target.inspect_args
    return verify(launcher, plan, file, arguments, step).details if arguments else {}
