"""The list of benchmarks. Each names its module, which is imported only if it is to run."""

from typing import NamedTuple

from doubletake.support.errors import UserError, suggest


class Suite(NamedTuple):
    target: str  # The make target that runs it.
    packages: str  # The group of scripts/setup.sh that it needs.
    modules: dict[str, str]  # By benchmark. They are in the folder of the suite's name.


SUITES = {
    "harness": Suite(
        "bench",
        "fuzz",
        {
            "speed": "speed",
            "profile": "profile",
            "waiting": "waiting",
            "victory": "victory",
            "screens": "screens",
            "long-game": "long_game",
            "bots": "bots",
            "fingerprint": "fingerprint",
        },
    ),
    "faults": Suite(
        "faults",
        "checks",
        {
            "planted": "planted",
            "ported": "variations",
            "hosted": "variations",
            "duel": "variations",
            "depth": "depth",
        },
    ),
    "games": Suite(
        "games",
        "games",
        {
            "speed": "speed",
            "state": "state",
            "search": "search",
            "campaigns": "campaigns",
            "faults": "terminal_faults",
            "doom": "doom",
            "sdl-games": "sdl_games",
            "duel": "duel",
            "window-faults": "window_faults",
        },
    ),
    "soak": Suite(
        "soak",
        "games",
        {"kills": "kills", "comedown": "night", "nethack": "night", "doom": "night"},
    ),
}


def _look_up(word: str, usual_suite: str) -> list[tuple[str, str]]:
    """The benchmarks that `word` stands for, each with its suite."""
    if word in SUITES[usual_suite].modules:
        return [(usual_suite, word)]
    every = [(suite, name) for suite in SUITES for name in SUITES[suite].modules]
    if word in SUITES:
        return [(suite, name) for suite, name in every if suite == word]
    found = [(suite, name) for suite, name in every if word in (name, f"{suite}/{name}")]
    if not found:
        known = dict.fromkeys([*SUITES, *(name for _, name in every)])
        raise UserError(f"no benchmark is called '{word}'. {suggest(word, known)}")
    if len(found) > 1:
        full_names = " or ".join("/".join(benchmark) for benchmark in found)
        raise UserError(f"several benchmarks are called '{word}'. Choose {full_names}.")
    return found


def choose(words: list[str], usual_suite: str) -> tuple[str, list[str]]:
    """The suite and the benchmarks that `--only` asks for. With no words, all of `usual_suite`."""
    chosen = [benchmark for word in words for benchmark in _look_up(word, usual_suite)]
    if not chosen:
        return usual_suite, list(SUITES[usual_suite].modules)
    suites = sorted({suite for suite, _ in chosen})
    if len(suites) > 1:
        raise UserError(f"those benchmarks are in {' and '.join(suites)}. Run one suite at a time.")
    return suites[0], list(dict.fromkeys(name for _, name in chosen))
