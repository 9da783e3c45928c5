"""Starts games and talks to them. Only this package and targets/ know which host runs a game.

A game either serves the wire protocol itself, because it was ported, or runs unmodified under the
host, which serves the protocol for it. Code above this package sees no difference. It calls
`connect.open_session`, plays through the `Session`, and asks the game's facts and capabilities.

Before a campaign
    sniffing.py    guesses the display of a program that has no target file
    handshake.py   asks a game what it can do, and facts.py works out what follows from that
    native.py      builds the host and the shim

Starting a process
    setup.py       says how it is to be started, and launcher.py starts it
    sandbox.py, hosting.py and home.py give it its sandbox, its host and its home

Playing, from the bottom up
    connection.py  carries messages, and notices when the game dies or hangs
    client.py      sends single requests, and checks the replies
    stepping.py    sends a script by keys, by scripts or by ticks
    session.py     begins, plays, saves and quits a game
    by_keys.py     has adapters for a game that can save or start anew only by its keys
    snapshots.py   keeps a ported game's positions in its own snapshots, or else in its saves

Afterwards
    endings.py and last_message.py tell a failure from a normal end
    replays.py     runs the game's own replay command
    captures.py    reads what the host saw of a run
    values.py      has the host's state reader list a process's values, for blame
"""
