"""Everything that doubletake keeps on disk, and reads back.

A campaign writes into one folder, its `--out`. `out_folder` claims that folder, which then holds:

    campaign.db      every case's result, committed a batch at a time (`database`)
    failures/ID/     one folder for each distinct bug (`failure_folder`)
    corpus.json      what was found and recorded, for the next campaign (`corpus`, `game_source`)
    recordings/      a few of the game's own recordings, as a regression suite (`recordings`)

Each of these files carries a version. Its reader passes it through `upgrade`, so the rest of the
harness sees only today's format. `notes` reads the one file that a game writes for us: a player's
replay, with the keys that the player pressed. `reach_facts` keeps coverage and progress in the
database.
"""
