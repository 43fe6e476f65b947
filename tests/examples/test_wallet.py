"""The product on the wallet, and the demo."""

import json
import shutil
from pathlib import Path

import pytest

from ifverifier.containers.cap.matching import names_from
from ifverifier.containers.classfile import read_inputs
from ifverifier.packages import read_packages
from support.devices import require

EXAMPLES = Path(__file__).parents[2] / "examples"
POLICY = EXAMPLES / "wallet/wallet.policy"


@pytest.fixture(scope="module")
def demo(run, tmp_path_factory):
    """What the demo printed, and the folder of its files."""
    root = tmp_path_factory.mktemp("a fresh clone")
    shutil.copytree(EXAMPLES, root / "examples")
    return run("bash", root / "examples/demo.sh"), root / "build/demo"


def classes_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.class")}


def test_the_findings_are_the_two_marked_lines(run, compiled, marked_leaks):
    classes = compiled("wallet", "leaking")
    report = run("ifverifier", "prove", classes, "-p", POLICY, "--format", "json", status=1)
    findings = json.loads(report)["findings"]
    assert [finding["kind"] for finding in findings] == ["value", "implicit"]
    assert {(finding["class"], finding["line"]) for finding in findings} == marked_leaks("wallet")


def test_the_readme_shows_what_its_first_command_prints(run):
    page = (EXAMPLES.parent / "README.md").read_text(encoding="utf-8")
    command = next(line for line in page.splitlines() if line.startswith("ifverifier "))
    shown = page.partition("```text\n")[2].partition("```")[0]
    printed = run(*command.split(), status=1, cwd=EXAMPLES.parent)
    assert shown and printed.startswith(shown) and printed.endswith("2 leaks.\n")


def test_the_checker_rejects_the_leaking_wallet(run, compiled, tmp_path):
    classes = compiled("wallet", "leaking")
    run("ifverifier", "prove", classes, "-p", POLICY, "--force", "-o", tmp_path / "out", status=1)
    assert "rejected" in run("ifverifier", "check", tmp_path / "out", "-p", POLICY, status=1)


def test_the_demo_finds_proves_loads_and_rejects(demo):
    _, found, skipped, proved, loaded, rejected, *_ = demo[0].split("\n== ")
    assert "value leak" in found and "implicit leak" in found
    assert "paymentLimit" in skipped and "Cardholder.pin" in skipped and "setLimit" in skipped
    assert "Wrote 8 classes" in proved
    assert "loaded 8 classes; no assumption is pending" in loaded
    assert "rejected com.example.wallet.Receipt" in rejected


def test_the_demo_ends_with_a_proved_cap_file_on_the_card(demo):
    require("avr")
    _, refused, loaded = demo[0].split("\n== ")[-1].split("\n$ ")
    assert "rejected com.example.wallet" in refused and "avr: " in refused
    assert "rejected" not in loaded and "avr: " in loaded


@pytest.mark.parametrize("form", ["leaking", "mended"])
def test_the_cap_files_have_the_code_of_the_sources(compiled, form):
    """If this fails, convert the sources again, and keep only the files that end in `.cap`."""
    (package,) = read_packages([EXAMPLES / f"wallet/{form}.cap"]).packages
    assert names_from(package, read_inputs([compiled("wallet", form)]).classes)


@pytest.mark.parametrize("form", ["leaking", "mended"])
def test_the_declarations_in_api_give_the_same_classes_as_the_real_api(demo, compiled, form):
    assert classes_in(demo[1] / form) == classes_in(compiled("wallet", form))


@pytest.mark.parametrize(("folder", "in_clear"), [("proved", False), ("tampered", True)])
def test_only_the_tampered_class_sends_the_balance(demo, blank_card, folder, in_clear):
    card = blank_card(demo[1] / folder)
    aid, key, balance = bytes.fromhex("F000000010"), bytes(16), (12345).to_bytes(2)
    card.ask("install", "com.example.wallet.WalletApplet", aid, bytes(12) + key + key)
    card.select(aid)
    card.do(0x30, balance + card.ask("encrypt", key, bytes(2) + balance + bytes(12)))
    assert (balance in card.do(0x50, expect=16)) == in_clear
