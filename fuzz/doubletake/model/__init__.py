"""The values that the rest of the harness passes around. Nothing here runs a game or reads a file.

They are listed here in the order in which a campaign comes to them:

    target.py, game.py, facts.py   What a target file says, and what the built game can do.
    case.py                        One game that a bot is to play.
    step.py, script.py, ticks.py   Its input. keys.py has the names of the keys.
    moment.py                      A position in a run.
    observation.py, screen.py      What a game shows. capture.py is what the host saw.
    trial.py                       A game to run twice, and what differs between the two runs.
    outcome.py, rate.py            What came of running it once, and of running it many times.
    alignment.py                   Which capture of a playback goes with which of the live game.
    difference.py, divergence.py   The fields in which two runs first differ.
    cause.py, identity.py          A failure before and after diagnosis, and when two are one bug.
    bug.py, suspect.py, frames.py  A bug as its failure folder holds it.
    batch.py                       What a worker reports of a batch of cases.
"""
