from dataclasses import replace
from pathlib import Path

from ifverifier.prover.findings import Refusal, Remedy, Step
from ifverifier.report import text
from ifverifier.report.words import Style
from support.reports import HOSTILE, analysis, finding, named, place, report_of

SOURCES = Path(__file__).parents[1] / "cli/programs/leaking"


def render(result, colour=False, **options):
    return text.render(report_of(result, **options), Style(colour))


def test_a_finding_has_its_place_way_source_and_remedy():
    lines = render(analysis(finding()), roots=[SOURCES]).splitlines()
    assert lines[0].endswith(
        "bank/Vault.java:9: value leak: bank.Vault.pin flows into the sink bank.Screen.print"
    )
    assert "  2. passes it on (Vault.run, Vault.java:9)" in lines
    assert "     | Screen.print(pin + guess);" in lines
    assert '       declassify bank.Vault.getPin because "why";' in lines
    assert lines[-1] == "1 leak."


def test_consequences_are_folded():
    printed = render(analysis(finding(follow=200)))
    places = "Vault.java:20, Vault.java:21, Vault.java:22"
    assert f"  It bears on 200 more lines: {places} and 197 more\n" in printed


def test_places_that_are_alike_are_named_apart_from_what_follows():
    printed = render(analysis(replace(finding(follow=2), alike=(finding(21), finding(40)))))
    assert "  The same at Vault.java:21, Vault.java:40\n" in printed
    assert "  It bears on 1 more line: Vault.java:20\n" in printed


def test_only_the_headline_and_the_statements_have_packages():
    step = Step(place(), "calls javacard.framework.Util.arrayCopy")
    remedy = Remedy("If a.b.Card.<init> may be known", "declassify a.b.Card.<init>;")
    printed = render(analysis(replace(finding(), trace=(step,), remedies=(remedy,))))
    assert "1. calls Util.arrayCopy (" in printed and "If Card.<init> may" in printed
    assert "bank.Vault.pin flows" in printed and "declassify a.b.Card.<init>;" in printed


def test_the_summary_names_what_the_verdict_rests_on():
    printed = render(analysis())
    for expected in (
        "Entries: 1\n  bank.Vault.run",
        "Secrets: 1\n  bank.Vault.pin",
        "Inferred secrets: 1\n  bank.Vault.copy",
        'Releases: 1\n  bank.Vault.isOpen in bank.Vault.run: "the door shows it"',
        "Built-in releases: 1\n  javacard.framework.OwnerPIN.check",
        "no entry reaches: 1\n  bank.Vault.neverCalled",
        "outside world: 1\n  java.awt.Toolkit.beep",
    ):
        assert expected in printed
    assert printed.endswith("\nNo leak.\n")


def test_a_long_list_is_cut_but_counted():
    printed = render(replace(analysis(), entries=[f"E.m{n}" for n in range(5000)]))
    assert "Entries: 5,000" in printed and "and 4,990 more" in printed


def test_a_refusal_is_named():
    printed = render(analysis(refusals=[Refusal("old.Code", "run", "it uses jsr")]))
    assert "old.Code.run: cannot be analysed: it uses jsr" in printed
    assert "No leak" not in printed


def test_without_debug_data_the_place_is_an_offset():
    bare = replace(finding(), place=place(line=None, file=None))
    assert render(analysis(bare)).startswith("bank.Vault, bytecode 4: value leak")


def test_names_cannot_control_the_terminal():
    printed = render(named(HOSTILE))
    assert printed.replace("\n", "").isprintable()
    assert printed.count("\n") == render(named("plain")).count("\n")
    assert "\\x1b[2J\\n\\u202e\\ud800é" in printed
    assert "\x1b[2J" not in render(named(HOSTILE), colour=True)
