"""The product on the purse and its loyalty applets, and the tutorial about them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from ifverifier import prove
from ifverifier.loader.checker import Status
from support.converter import convert
from support.java import jcardsim_jar
from support.packages import answer

ROOT = Path(__file__).parents[2]
PURSE = ROOT / "examples/purse"
POLICIES = [f"--policy={PURSE / applet}.policy" for applet in ("purse", "airline", "hotel")]


@pytest.fixture
def findings(run, compiled, tmp_path):
    def prove(form, rule="", *, status):
        extra = tmp_path / "extra.policy"
        extra.write_text(rule)
        command = ["ifverifier", "prove", compiled("purse", form), *POLICIES, "-p", extra]
        return json.loads(run(*command, "--format", "json", status=status))["findings"]

    return prove


def test_the_one_finding_goes_from_the_purse_through_the_airline_to_the_hotel(
    findings, marked_leaks
):
    [finding] = findings("leaking", status=1)
    assert (finding["kind"], finding["secret"]) == (
        "implicit",
        "com.example.purse.PurchaseLog.count",
    )
    applets = [step["class"].split(".")[2] for step in finding["trace"]]
    assert list(dict.fromkeys(applets))[:2] == ["purse", "airline"]
    assert "com.example.hotel" in finding["target"]
    assert marked_leaks("purse") <= {(step["class"], step["line"]) for step in finding["trace"]}


def test_the_airline_cannot_pass_the_secret_on(findings):
    assert findings("leaking", "com.example.airline shares with com.example.hotel;", status=1)


def test_the_checker_rejects_the_leaking_card(run, compiled, tmp_path):
    classes = compiled("purse", "leaking")
    run("ifverifier", "prove", classes, *POLICIES, "--force", "-o", tmp_path / "out", status=1)
    verdict = run("ifverifier", "check", tmp_path / "out", *POLICIES, status=1)
    assert "rejected com.example.purse.PurseApplet" in verdict


@pytest.mark.slow
def test_each_command_of_the_tutorial_ends_as_it_says(run, tmp_path):
    folder = shutil.copytree(PURSE, tmp_path / "purse", ignore=shutil.ignore_patterns("build"))
    page = (ROOT / "docs/tutorial-sharing.md").read_text()
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).replace("\\\n", "")
    printed = ""
    for line in script.splitlines():
        status = int(line.endswith("# status 1"))
        printed += run("env", f"API={jcardsim_jar()}", "sh", "-c", line, cwd=folder, status=status)
    assert "loaded 15 classes; no assumption is pending" in printed
    assert re.search(r"rejected .*AirlineService.logFull", printed)
    assert "unloaded 3 classes and loaded 3 classes; no assumption is pending" in printed


@pytest.mark.slow
@pytest.mark.parametrize("embed", [False, True])
def test_as_cap_files_it_has_the_same_verdicts(embed, compiled, tmp_path):
    """The airline is then proved alone, against what the other vendors publish."""
    policies = sorted(PURSE.glob("*.policy"))
    leaking, mended = (convert([compiled("purse", f)], tmp_path / f) for f in ("leaking", "mended"))
    (finding,) = prove(leaking.values(), policy=policies).findings
    assert finding.secret == "com.example.purse.PurchaseLog.count"
    card = tmp_path / "card"
    assert prove(mended.values(), policy=policies, output=card, embed=embed).ok
    assert answer(card).status is Status.OK
    options = {"policy": PURSE / "airline.policy", "classpath": card, "embed": embed}
    update = card / "com.example.airline.cap"
    for form in (leaking, mended):
        update.unlink()
        result = prove(form["com/example/airline"], output=update, force=True, **options)
        assert result.ok == (answer(card).status is Status.OK) == (form is mended)
