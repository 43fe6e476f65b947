"""The planter of bugs, on an applet whose lines say what can be planted in them."""

import json
from fnmatch import fnmatch
from pathlib import Path

import pytest

from benchmarks import planted
from benchmarks.bench import Bench
from benchmarks.planted.__main__ import main
from benchmarks.programs import Sources
from support.java import jcardsim_jar

pytestmark = pytest.mark.slow

APPLET = Path(__file__).with_name("applet")
POLICY, SOURCE = APPLET / "demo.policy", APPLET / "demo/Demo.java"


@pytest.fixture(scope="module")
def measure(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("planted"))

    def run(folder=APPLET, policy=POLICY, **draw):
        applet = Sources("demo", [folder], [policy], True)
        return planted.measure(bench, applet, planted.Draw(**draw), str(jcardsim_jar()))

    return run


@pytest.fixture(scope="module")
def result(measure):
    return measure()


def line_of(words):
    lines = SOURCE.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)


def test_bugs_are_planted_on_the_marked_lines_and_no_others(result):
    marked = [
        (number, kind)
        for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
        for pattern in line.partition(" // ")[2].split()
        for kind in planted.KINDS
        if fnmatch(kind, pattern)
    ]
    assert sorted((bug["line"], bug["kind"]) for bug in result["bugs"]) == sorted(marked)
    assert {kind for _, kind in marked} == set(planted.KINDS)


def test_a_bug_is_caught_only_by_a_finding(result):
    def outcomes(words):
        return {bug["outcome"] for bug in result["bugs"] if bug["line"] == line_of(words)}

    assert result["original_findings"] == 0
    assert outcomes("short length =") == outcomes("requirePin();") == {"caught"}
    assert outcomes("pin.isValidated()") == {"caught"}
    assert outcomes("flag-not-cleared") == outcomes("pin.check") == {"missed"}


def test_a_finding_of_the_original_catches_nothing(measure, tmp_path):
    (tmp_path / "lax.policy").write_text("secret demo.Demo.record, demo.Demo.work;")
    result = measure(policy=tmp_path / "lax.policy", kinds=["flag-not-cleared"])
    assert result["original_findings"] and [bug["outcome"] for bug in result["bugs"]] == ["missed"]


def test_a_seed_draws_the_same_however_the_source_was_saved(measure, tmp_path):
    (tmp_path / "Demo.java").write_bytes(
        b"\xef\xbb\xbf" + SOURCE.read_bytes().replace(b"\n", b"\r\n")
    )
    draw = {"most": 1, "kinds": ["offset-moved", "check-removed"]}
    drawn = measure(seed=1, **draw)["bugs"]
    assert [bug["sites"] for bug in drawn] == [3, 3]
    assert measure(tmp_path, seed=1, **draw)["bugs"] == drawn != measure(seed=2, **draw)["bugs"]


def test_the_command_reports_and_names_bad_input(tmp_path, capsys):
    api = ["--api", str(jcardsim_jar())]
    assert (
        main([str(APPLET), "-p", str(POLICY), "--kind=check-inverted", "--format=json", *api]) == 0
    )
    assert len(json.loads(capsys.readouterr().out)["bugs"]) == 2
    assert main([str(tmp_path), *api]) == 2
    assert "holds no Java source" in capsys.readouterr().err
    (tmp_path / "Broken.java").write_text("class Broken {")
    assert main([str(tmp_path), *api]) == 2
    assert "Broken.java:1" in capsys.readouterr().err
