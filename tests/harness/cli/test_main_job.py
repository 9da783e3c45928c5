"""The main job, on the clean game."""

import json

import pytest

from harness_support import campaign, cases_of, fuzz, query, start, summary_of, toy


def test_250_of_250_cases_pass_under_every_default_check(tmp_path):
    done = fuzz(cwd=tmp_path)
    assert done.returncode == 0, done.output
    assert "250 of 250 cases passed" in done.stdout and "\x1b" not in done.stdout
    (out,) = (tmp_path / "campaigns").iterdir()
    summary = summary_of(out)
    assert (summary["passed"], summary["failures"], summary["complete"]) == (250, [], True)
    assert summary["checks"]["replay"] == 250 and len(summary["checks"]) == 12
    assert summary["skipped"].keys() == {
        "interruptions",
        "float",
        "rollback",
        "peer",
        "cross-build",
    }
    assert f"Seed {summary['seed']}" in done.stdout
    assert not (out / "failures").exists()

    seeds = {seed for (seed,) in query(out, "SELECT seed FROM cases")}
    assert {"0", str(2**64 - 1)} <= seeds
    assert set(query(out, "SELECT DISTINCT cheat FROM cases")) == {(0,), (1,)}
    assert set(query(out, "SELECT DISTINCT bot FROM cases")) == {("classic",), ("explorer",)}
    assert query(out, "SELECT sum(turns) FROM cases") == [(summary["turns"],)]
    assert query(out, "SELECT max(turns) FROM cases")[0][0] > 1000
    assert summary["marks"]["ending"]["exhaustion"] > 0


def test_two_campaigns_side_by_side_give_the_same_cases_whatever_their_jobs(tmp_path):
    flags = ["--seed", 5, "--cases", 170, "--steps", 60]
    runs = [start("run", *flags, "--jobs", n, "--out", tmp_path / str(n)) for n in (1, 2)]
    assert [(run.communicate() and run.returncode) for run in runs] == [0, 0]
    assert cases_of(tmp_path / "1") == cases_of(tmp_path / "2")
    assert query(tmp_path / "1", "SELECT count(*), max(turns) FROM cases") == [(170, 60)]
    campaign(tmp_path / "other", None, "--cases 8 --steps 60", expect=0)
    assert cases_of(tmp_path / "other") != cases_of(tmp_path / "1")[:8]


@pytest.mark.long
def test_every_build_agrees_with_the_fuzz_build(tmp_path):
    summary = campaign(tmp_path, None, "--check all --strict --cases 64 --steps 200", expect=0)
    assert summary["skipped"].keys() == {"interruptions", "rollback", "peer"}
    assert summary["checks"]["cross-build"] == 64
    assert set(summary["builds"]) == {"main", "sanitize", "ship", "clang", "i686", "arm64"}
    assert "-O2" in json.dumps(summary["builds"]["main"]["compilers"])


def test_a_failed_build_shows_the_compilers_words(tmp_path):
    (tmp_path / "broken.c").write_text("int main(void) { return undeclared_thing; }\n")
    target = toy(tmp_path, more='build = ["cc", "{root}/broken.c"]')
    done = fuzz("run", "--target", target, "--out", tmp_path / "out")
    assert done.returncode == 2 and "undeclared_thing" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "arguments, words",
    [
        ("0", "--cases must be above 0"),
        ("run --check timming", "Did you mean 'timing'?"),
        ("run --bot clasic", "Did you mean 'classic'?"),
        ("run --seed -1", "--seed must be from 0"),
        ("run --hours nan", "--hours must be above 0"),
        ("run --jobs 0", "--jobs"),
        ("run --case 5", "Did you mean '--cases'?"),
        ("run --against=", "--against is empty"),
        ("run --resume", "--resume needs the --out"),
        ("run --ref no-such-ref", "no-such-ref"),
        ("run --target nowhere.toml", "No such file"),
        ("rerpo", "Did you mean 'repro'?"),
        ("report .", "holds no campaign.db"),
        ("repro .", "no failure"),
        ("triage nowhere.replay", "no such file"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(tmp_path, arguments, words):
    done = fuzz(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr
