"""Each cause is one finding, and its trace is true from the entry on."""

import pytest

from ifverifier.prover.explain import crossings
from ifverifier.report import baseline
from ifverifier.report.model import headline


def test_all_that_follows_one_comparison_is_one_finding(analyse, line):
    (found,) = analyse("secret Token.code;").findings
    assert (found.kind, found.target) == ("implicit", "the status word")
    after = {line("DECIDES") + n for n in (3, 4, 5)}
    assert after <= {step.place.line for step in found.consequences}


def test_a_trace_starts_at_the_command(analyse, line):
    (found,) = analyse("secret Token.code;").findings
    assert found.commands == ("INS 20",)
    call, read = found.trace[:2]
    assert (call.place.method, call.text) == ("process", "for INS 20, calls Token.verify")
    assert (found.lead_in, read.place.line) == (1, line("DECIDES"))


def test_a_secret_that_is_handed_to_one_field_twice_is_one_finding(analyse, line):
    (found,) = analyse("secret Token.file;").findings
    places = [each.place.line for each in (found, *found.alike)]
    assert (found.kind, places) == ("reference", [line("HANDS"), line("AGAIN")])
    assert headline(found) == "Token.file shares an object with the public field Token.outgoing"
    assert found.trace[-1].text.endswith("writes Token.outgoing, which is public")


def test_a_copy_is_traced_to_the_write_that_copies(analyse, line):
    (found,) = analyse("secret Framed.secret, Framed.length;", "Framed").findings
    assert (found.kind, found.secret) == ("value", "Framed.secret")
    assert found.trace[-2].place.line == line("COPIES", "Framed")


MANY = "secret Many.pin; entry Many.far, Many.farther, Many.near, Many.safe;"


@pytest.mark.parametrize("work", [0, 2, 5, 10, 20, 40])
def test_every_leaking_entry_is_reported_however_little_is_traced(analyse, monkeypatch, work):
    monkeypatch.setattr(crossings, "_MOST_WORK", work)
    findings = analyse(MANY, "Many").findings
    entries = {each.entry for found in findings for each in (found, *found.alike)}
    assert entries == {"Many.far", "Many.farther", "Many.near"}
    assert baseline.entries_of(findings).total() >= len(entries)


def test_the_plainest_leak_is_traced_first(analyse, monkeypatch):
    monkeypatch.setattr(crossings, "_MANY_LEAKS", 1)
    monkeypatch.setattr(crossings, "_MOST_WORK", 2)
    traced, rest = analyse(MANY, "Many").findings
    assert (traced.entry, traced.secret) == ("Many.near", "Many.pin")
    assert "was not traced" in rest.trace[0].text


@pytest.mark.parametrize("work", [6, 8, 10, 12, 1000])
def test_inference_does_not_take_untraced_leaks_for_few(analyse, monkeypatch, work):
    """With the label, `show` leaks in four places. Left untraced, they would count as one."""
    monkeypatch.setattr(crossings, "_MOST_WORK", work)
    policy = "secret Many.a, Many.b; entry Many.keep, Many.show; sink Many.send; infer secrets;"
    analysis = analyse(policy, "Many")
    assert [each.name for each in analysis.secrets] == ["Many.a", "Many.b"]


def test_a_digest_is_not_said_to_take_in_the_array_that_it_fills(analyse):
    assert analyse("secret Token.hashed;").ok
