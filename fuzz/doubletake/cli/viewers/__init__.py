"""Shows a running game to a person, and takes their input.

    keyboard   keys from a terminal or a pipe      painter    a game's cells, in the terminal
    controls   keys and the mouse in a window      window     a game's pictures, with Tk
    browser    steps back and forth through a run  pace       keeps a game to its real speed

Three commands use these: `repro --watch` through `failure`, `watch` through `route`, and `record`
through `playing`.
"""
