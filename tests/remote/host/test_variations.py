"""Each of the shim's variations, through each call of the C library that it covers."""

import subprocess

import pytest

import support

SHIM = support.preloadable(support.BUILD / "lib/libdoubletake-shim.so")
# A variable, two of its values, and the ways of fuzz/faults/mill that must tell them apart.
VARIATIONS = [
    ("TIES", None, 1, "qsort qsort_r"),
    ("LISTING", None, 1, "readdir readdir64 scandir glob nftw"),
    ("LISTING", 2, 4, "readdir scandir glob nftw fts"),
    ("PID", 0, 1, "getpid"),
    ("BYTES", 1, 2, "getrandom getentropy syscall urandom urandom-stream arc4random"),
    ("RAND", None, 1, "rand random drand48"),
    ("ROUNDING", None, 2, "rounding"),
    ("DENORMALS", None, 1, "denormal"),
    ("CORES", 3, 16, "sysconf get_nprocs affinity"),
    ("FIRST", 0, 1, "pthread late-look c11-thread condition semaphore"),
    ("FIRST", 0, 2, "two-workers"),
    ("STACK", 0, 165, "unset-slot"),
    ("READING", 20, 5000, "short-budget ample-budget clock timespec_get getrusage"),
]
CORRECT = "total-order sorted-scandir sorted-glob seeded-rand own-modes every-core set-slots"


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    for name in "a bb ccc d/e d/ff d/ggg skipped/h i jj".split():
        (folder / "top" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "top" / name).touch()
    (folder / "top/broken").symlink_to("nowhere")
    (folder / "top/d/up").symlink_to("..")
    return folder


def printed(folder, *command, **settings):
    variables = {f"DOUBLETAKE_{name}": str(v) for name, v in settings.items() if v is not None}
    environment = {"LD_PRELOAD": str(SHIM), "LD_BIND_NOW": "1", **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"") and done.stdout
    return done.stdout.decode().split()


@pytest.fixture(scope="module")
def numbers(tree):
    support.make("mill")
    mill = support.BUILD / "tests/mill"
    return lambda way, **settings: printed(tree, mill, way, "top", "print", **settings)


@pytest.mark.parametrize(
    "name, one, other, way", [(*row[:3], way) for row in VARIATIONS for way in row[3].split()]
)
def test_a_variation_shows_a_mistake_in_every_run(numbers, name, one, other, way):
    first, second = ([numbers(way, **{name: value}) for _ in range(2)] for value in (one, other))
    assert first[0] == first[1] != second[0] == second[1]


@pytest.mark.parametrize("way", [*CORRECT.split(), "patient-wait"])
def test_correct_code_gets_the_same_under_all_of_them(numbers, way):
    for column in (1, 2):
        assert numbers(way, **{row[0]: row[column] for row in VARIATIONS}) == numbers(way)


def test_the_same_items_are_always_sorted_alike(numbers):
    assert len({*numbers("qsort", TIES=2)}) == 1


@pytest.mark.parametrize("seed", [1, 2])
def test_a_listing_holds_all_that_it_did_in_another_order(guests, tree, seed):
    usual, varied = (printed(tree, guests / "lister", LISTING=own) for own in (None, seed))
    assert usual != varied and sorted(usual) == sorted(varied)
    plain, deep = ([line for line in varied if line.startswith(f"nftw:{n}:top/d")] for n in (0, 8))
    assert plain[0].split(":")[2] == deep[-1].split(":")[2] == "top/d"


def test_a_hosted_game_keeps_its_date_when_its_entropy_is_varied(butler):
    usual, varied = (
        butler("time", "pid", "entropy", **settings)
        for settings in ({}, {"DOUBLETAKE_PID": "1", "DOUBLETAKE_BYTES": "1"})
    )
    assert [usual.press(key) == varied.press(key) for key in "ABC"] == [True, False, False]
