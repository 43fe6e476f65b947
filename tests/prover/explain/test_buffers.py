"""A finding about a buffer names the write, the bytes and what sees them, and how to mend it."""

import json

import pytest

from ifverifier import prove, show
from ifverifier.analyses.ranges.format import Safe
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.prover.explain import trials
from ifverifier.report import html, ranges, sarif, text
from ifverifier.report import json as as_json
from ifverifier.report.model import Report
from ifverifier.report.sources import Sources
from ifverifier.report.words import Style

WRAP = 'declassify Cipher.doFinal in Wrapped.process because "a backup";'


@pytest.fixture
def applet(classes, tmp_path):
    def applet(name, policy="flows faults;", **options):
        (tmp_path / "policy").write_text(policy)
        inputs = [classes / f"{name}.class", classes / "Keyed.class"]
        return prove(inputs, policy=tmp_path / "policy", **options)

    return applet


@pytest.fixture
def at(line):
    return lambda comment: line(comment, "Buffers")


def test_it_names_the_call_the_bytes_and_the_send(applet, at):
    (found,) = applet("HalfWiped").findings
    assert found.sight.text == (
        f"getKey at line {at('half: get')} puts a secret in bytes 0 to 15 of the APDU buffer, "
        f"and setOutgoingAndSend at line {at('half: send')} may send them."
    )
    assert (found.sight.kind, found.sight.first, found.sight.last) == ("sent", 0, 15)
    assert found.place.line == at("half: get")
    assert found.sight.place == found.trace[-1].place


def test_a_wipe_comes_before_the_release_of_a_key(applet):
    (found,) = applet("HalfWiped").findings
    wipe, release = found.remedies
    assert wipe.text.startswith("Wipe them before setOutgoingAndSend") and not wipe.statement
    assert "getKey" in release.statement


def test_so_does_advice_where_the_buffer_cannot_be_followed(applet):
    (found,) = applet("Allocating").findings
    assert found.remedies[0].text.startswith("Get the key into a transient array of its own")
    assert "getKey" in found.remedies[-1].statement


def test_it_names_the_call_whose_failure_skips_the_wipe(applet, at):
    (found,) = applet("Unguarded").findings
    assert found.sight.text.endswith(
        f"bytes 16 to 31 of work, and they are still there if init at line {at('unguarded: init')} "
        "fails."
    )
    assert [each.statement for each in found.remedies] == ["secret Keyed.work;", None]
    assert "`finally`" in found.remedies[1].text


def test_a_staged_key_is_still_there_at_the_end(applet, at):
    (found,) = applet("Forgetful").findings
    assert found.secret == "the key material given to javacard.security.AESKey.setKey"
    assert (found.place.line, found.sight.kind) == (at("forgetful: set"), "returns")
    assert found.sight.place.line == at("forgetful: end")


def test_a_source_and_its_setter_are_one_finding(applet, at):
    analysis = applet("Drawn")
    (found,) = analysis.findings
    assert found.place.line == at("drawn: draw")
    assert [each.place.line for each in found.alike] == [at("drawn: set")]
    assert found.sight.text.endswith(f"These bytes become a key at line {at('drawn: set')}.")
    assert all("setKey" in each.statement for each in found.remedies if each.statement)
    assert [each.name for each in analysis.secrets if each.origin == "material"] == [
        f"javacard.security.RandomData.generateData at Buffers.java:{at('drawn: draw')}, "
        f"a key from line {at('drawn: set')}"
    ]


def test_all_that_is_done_with_a_decrypted_command_is_one_finding(applet):
    (found,) = applet("Channelled").findings
    assert len(found.alike) == 2
    first = found.remedies[0]
    assert "Cipher.doFinal in Channelled.open" in first.statement and first.left == 0
    assert applet("Channelled", first.statement).ok


def test_the_secrets_that_one_call_leaves_for_one_send_are_one_finding(applet):
    (found,) = applet("Deriving", "secret Deriving.chain, Keyed.work;").findings
    assert {found.secret, found.alike[0].secret} == {
        "javacard.security.AESKey.getKey",
        "Deriving.chain",
    }


def test_a_trace_goes_back_through_the_buffer(applet, at):
    (found,) = applet("Peeking", "secret Peeking.code;").findings
    copy, test, _ = found.trace[found.lead_in :]
    assert found.secret == "Peeking.code"
    assert (copy.place.line, test.place.line) == (at("peeking: copy"), at("peeking: test"))
    assert "puts it in a buffer" in copy.text and "reads it from that buffer" in test.text


def test_a_trace_goes_back_through_a_parameter_and_a_second_hole(applet):
    (found,) = applet("Probing").findings
    assert found.secret == "javacard.security.AESKey.getKey"
    assert "park" in {each.place.method for each in found.trace}


def test_the_encryption_is_released_and_not_the_key(applet):
    (found,) = applet("Wrapped").findings
    assert found.remedies[0].statement.startswith("declassify javacardx.crypto.Cipher.doFinal in")


def test_a_trial_that_keeps_the_marks_finds_that_release_too(applet, monkeypatch):
    monkeypatch.setattr(trials, "_MOST_MARKED", 0)
    (found,) = applet("Wrapped").findings
    assert applet("Wrapped", found.remedies[0].statement.replace("...", "a backup")).ok
    assert "doFinal" in found.remedies[0].statement


@pytest.mark.parametrize("name", ["HalfWiped", "Unguarded", "Forgetful", "Wrapped", "Peeking"])
def test_each_statement_leaves_the_leaks_that_it_says(applet, name):
    policy = "secret Peeking.code;" if name == "Peeking" else "flows faults;"
    remedies = [each for each in applet(name, policy).findings[0].remedies if each.statement]
    assert remedies
    for remedy in remedies:
        stated = remedy.statement.replace('"..."', '"it is meant"')
        assert len(applet(name, policy + stated).findings) == remedy.left == 0


def test_a_release_covers_the_bytes_that_it_reads_and_not_those_beside(applet):
    release = 'declassify Util.arrayCompare in Compared.process because "a check";'
    analysis = applet("Compared", f"secret Compared.code, Compared.other; {release}")
    assert analysis.ok and analysis.releases[0].secrets == ("Compared.code",)
    assert applet("Wrapped", WRAP).releases[0].secrets == ("javacard.security.AESKey.getKey",)


def test_the_release_of_a_source_covers_its_key_material(applet):
    release = 'declassify RandomData.generateData in Drawn.process because "a transport key";'
    (covered,) = applet("Drawn", release).releases[0].secrets
    assert covered == "the key material from javacard.security.RandomData.generateData"


def test_every_format_has_the_sentence(applet):
    report = Report.of(applet("Drawn"), Sources([]))
    sentence = report.findings[0].sight.text
    for written in (text.render(report, Style()), sarif.render(report), html.render(report)):
        assert sentence in written
    sight = json.loads(as_json.render(report))["findings"][0]["sight"]
    assert (sight["kind"], sight["first"], sight["last"]) == ("sent", 0, 15)
    assert "Calls whose output becomes a key: 1" in text.render(report, Style())


def test_show_lists_the_marks(applet, tmp_path):
    assert applet("Wrapped", WRAP, output=tmp_path / "proved").ok
    view = next(each for each in show(tmp_path / "proved") if each.name == "Wrapped")
    marks = [each.partition(": ")[2] for each in view.ranges if each.startswith("process at ")]
    assert [each.partition(";")[0] for each in marks if "hidden" in each] == [
        "writes operand 1 hidden",
        "reads operand 1 hidden",
    ]
    assert view.sizes["ranges"] > 0


@pytest.mark.parametrize("safe", Safe)
def test_show_has_words_for_each_way_of_being_safe(safe):
    assert len(list(ranges._marks(Marks.decoded(Marks(safe).encoded())))) == 1
