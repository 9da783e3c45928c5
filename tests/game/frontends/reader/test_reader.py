"""The reader backend, through pipes and a terminal."""

import collections
import math
import os
import pty
import random
import re
import signal
import termios

KEYS = {
    "northwest": "y",
    "north": "k",
    "northeast": "u",
    "west": "h",
    "east": "l",
    "southwest": "b",
    "south": "j",
    "southeast": "n",
}


def place(words):
    """The offset that words such as "3 north 2 east" describe."""
    far = {way: int(count) for count, way in re.findall(r"(\d+) (north|south|west|east)", words)}
    return far.get("east", 0) - far.get("west", 0), far.get("south", 0) - far.get("north", 0)


def steps(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


MONSTERS = ["Anxiety", "Depression", "Hunger", "Shadows", "Voices"]
OFFSETS = {way: place(re.sub("(north|south|west|east)", r" 1 \1", way)) for way in KEYS}


class Listener:
    """Plays by ear: it knows only the lines that the game says."""

    def __init__(self, process):
        self.process, self.random = process, random.Random(1)
        self.at, self.visits = (0, 0), collections.Counter()
        self.saved_will, self.heading = 0, (9, 0)

    def ask(self, keys):
        """All that is said up to the answer to a last question, `o`."""
        self.process.stdin.write(keys + "o\n")
        lines = []
        while (line := self.process.stdout.readline()) and not line.startswith("Open:"):
            lines.append(line)
        self.open = re.findall(r"(\w+)(?: \((.*?)\))?[,.]", line.removeprefix("Open: none."))
        for way in re.findall(r"\b((?:North|South|West|East)\w*)\.", "".join(lines)):
            self.at = self.next_to(way.lower())
            self.visits[self.at] += 1
        return "".join(lines)

    def next_to(self, way):
        return self.at[0] + OFFSETS[way][0], self.at[1] + OFFSETS[way][1]

    def choose(self):
        heard = self.ask("sfm")
        if way := re.search(r"Go (\w+)", heard):
            return KEYS[way[1]]
        seen = re.findall(rf"({'|'.join(MONSTERS)}) ([^.]*)", heard)
        will = int(re.search(r"Will (\d)", heard)[1])
        if will < self.saved_will:  # a patient player goes back to the last save
            self.visits.clear()
            self.heading = self.random.choice([(9, 0), (0, 9), (-9, 0), (0, -9)])
            return "\033c"
        if will > self.saved_will and not seen:
            self.saved_will = will
            return "\033sr"
        if prey := sorted((what, way) for way, what in self.open if what in MONSTERS):
            return KEYS[prey[0][1]]
        x, y = next((place(words) for name, words in seen if name == "Anxiety"), self.heading)

        def cost(option):
            way, what = option
            # Whoever steps next to the other is struck first.
            exposed = any(steps(OFFSETS[way], place(words)) == 1 for _, words in seen)
            unwise = what not in ("", "Food")
            boredom = 2 * self.visits[self.next_to(way)] + self.random.random()
            return exposed, 20 * unwise + math.dist(OFFSETS[way], (x, y)) + boredom

        return KEYS[min(self.open, key=cost)[0]]


def test_a_whole_game_can_be_won_by_ear(comedown):
    args = "--backend reader --seed 5 --invincible --checkpoints digest --replay-file a.replay"
    listener = Listener(comedown.start(*args.split()))
    for _ in range(40_000):
        if "You won" in listener.ask(listener.choose()):
            break
    else:
        raise AssertionError(listener.ask("sf"))
    listener.process.communicate("q", timeout=20)
    assert (
        "You won" in comedown.read_aloud("--exit-after", "--replay-full-speed", "a.replay").stdout
    )


def test_each_turn_is_a_plain_line_of_what_changed(comedown):
    said = comedown.read_aloud("--seed", 3, keys="ekkkmif").stdout
    assert said.isascii() and said.replace("\n", "").isprintable()
    lines = said.splitlines()
    assert "Dose 3 north, pulls within 1." in lines[1]
    assert lines[2] == "You have no Food. Withdrawal 15."
    assert lines[3] == "North. Withdrawal 14. Food 4 north 1 east."
    assert lines[5].startswith("A Dose pulls you. North. Used Dose. High 69.")
    assert [line.split(":")[0] for line in lines[6:]] == ["Monsters and people", "Items", "Friend"]


def test_it_plays_the_same_game_as_the_remote_backend(comedown):
    keys = "\033[C\033OB\033[1;2D\r\n\033[1;5Cs?\033[C\033\033\n\033e2k\033"
    comedown.read_aloud("--seed", 7, "--replay-file", "a.replay", keys=keys)
    bot = comedown.serve("--seed", 7)
    played = bot.ask("play", keys=["Right Down Shift+Left Ctrl+Right E D2 Up ?"])
    assert comedown.verify("a.replay") == played["checkpoints"][0][1]
    assert '"Ctrl+Right"' in (comedown.folder / "a.replay").read_text()


def test_a_closed_pipe_ends_the_game_in_good_order(comedown):
    game = comedown.start("--backend", "reader", "--seed", 3, "--save-file", "a.save")
    game.stdout.readline()
    game.stdout.close()
    os.write(game.stdin.fileno(), b"l")
    assert game.wait(20) == 0
    assert game.stderr.read() == ""
    assert (comedown.folder / "a.save").exists()


def test_kill_9_leaves_a_replay_up_to_the_last_key(comedown):
    game = comedown.start("--backend", "reader", "--seed", 3)
    Listener(game).ask("llhh")
    game.kill()
    game.wait(20)
    last = comedown.state / "comedown/replays/last.replay"
    assert comedown.verify(last)["step"] == 4
    assert last.read_text().count('"digest"') == 5


def test_a_terminal_gives_single_keys_and_is_restored(comedown):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    game = comedown.start("--backend", "reader", "--seed", 3, stdin=theirs)
    game.stdout.readline(), game.stdout.readline()
    os.write(ours, b"l")
    assert game.stdout.readline().startswith("East.")
    game.send_signal(signal.SIGTERM)
    assert game.wait(20) == 0
    assert termios.tcgetattr(theirs) == before
    os.close(ours), os.close(theirs)
