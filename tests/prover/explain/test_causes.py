"""Each cause is one finding, and its trace is true from the entry on."""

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
    assert found.trace[-1].place.line == line("COPIES", "Framed")
