"""Each recipe passes the mended wallet and fails the leaking one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from support.devices import require

ROOT = Path(__file__).parents[2]
WALLET = ROOT / "examples/wallet"

both_forms = pytest.mark.parametrize(("form", "status"), [("mended", 0), ("leaking", 1)])


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


@pytest.fixture
def project(tmp_path):
    built = shutil.ignore_patterns("build", ".gradle")
    return shutil.copytree(WALLET, tmp_path / "wallet", ignore=built)


@pytest.mark.slow
@needs("ant")
@both_forms
def test_ant(run, project, form, status):
    log = run("ant", f"-Dform={form}", cwd=project, status=status)
    assert "Analysed" in log
    assert ("value leak" in log) == bool(status)


@pytest.mark.slow
@needs("mvn")
@both_forms
def test_maven(run, project, form, status):
    log = run("mvn", "-B", "-q", "package", f"-Dform={form}", cwd=project, status=status)
    assert "Analysed" in log
    assert ("value leak" in log) == bool(status)


@pytest.mark.slow
@needs("gradle")
@both_forms
def test_gradle(run, project, tmp_path, form, status):
    options = ["--offline", "--no-daemon", "--gradle-user-home", tmp_path / "home"]
    log = run("gradle", *options, "build", f"-Pform={form}", cwd=project, status=status)
    assert "Analysed" in log
    assert ("leaking/com/example/wallet/Receipt.java:16: value leak" in log) == bool(status)


@pytest.mark.slow
@both_forms
def test_the_ci_step_leaves_reports_either_way(run, compiled, project, form, status):
    run("sh", "ci.sh", compiled("wallet", form), "wallet.policy", cwd=project, status=status)
    sarif = json.loads((project / "build/reports/ifverifier.sarif").read_text())
    assert len(sarif["runs"][0]["results"]) == 2 * status
    assert "</html>" in (project / "build/reports/ifverifier.html").read_text()


@pytest.mark.slow
def test_the_ci_step_fails_only_on_findings_that_the_baseline_lacks(run, compiled, project):
    classes = compiled("wallet", "leaking")
    accept = ["--write-baseline", "ifverifier.baseline"]
    run("ifverifier", "prove", classes, "-p", "wallet.policy", *accept, cwd=project)
    run("sh", "ci.sh", classes, "wallet.policy", cwd=project)

    with (project / "wallet.policy").open("a") as policy:
        policy.write("secret com.example.wallet.WalletApplet.paymentLimit;\n")
    run("sh", "ci.sh", classes, "wallet.policy", cwd=project, status=1)


@pytest.mark.slow
@both_forms
def test_a_proved_cap_file_is_loaded_on_the_card(run, project, form, status):
    require("avr")
    log = run("sh", "ship.sh", f"{form}.cap", "wallet.policy", cwd=project, status=status)
    assert (project / "build/proved.cap").exists() == ("avr: " in log) == (not status)
    steps = (project / "ship.sh").read_text().split("\n\n")[-1]
    assert steps in (ROOT / "docs/recipes.md").read_text()


def test_the_page_quotes_the_tested_files():
    page = (ROOT / "docs/recipes.md").read_text()
    quoted = re.findall(r"```(?:xml|groovy)\n(.*?)```", page, re.DOTALL)
    for block, file in zip(quoted, ["build.xml", "pom.xml", "build.gradle"], strict=True):
        assert " ".join(block.split()) in " ".join((WALLET / file).read_text().split())
