"""A prover that marks a helper's operand where it must not is caught by the checker."""

from dataclasses import replace

from ifverifier.images.reasons import REASONS
from ifverifier.prover.ranges import marking
from ifverifier.prover.ranges.marking import Marker
from ifverifier.prover.ranges.walks import Walk
from support.cases import case


def reason_against(name):
    program = replace(case(f"buffers/leak/{name}").compiled())  # With no analysis of its own yet.
    assert not program.analysis.findings
    _, outcome = program.check(floor=True)
    return REASONS[outcome.status, outcome.reason].name


def test_a_hidden_operand_that_the_callee_knows_as_the_apdu_buffer(monkeypatch):
    monkeypatch.setattr(marking, "lent_the_buffer", lambda *_: frozenset())
    monkeypatch.setattr(Marker, "_passes", lambda self, body, _: body in self.marking.helpers)
    assert reason_against("SharedHelperGetsTheBuffer") == "MARK"


def test_a_shown_operand_that_the_callee_writes(monkeypatch):
    monkeypatch.setattr(Walk, "_may_show", lambda _, event, *rest: bool(event.inner))
    assert reason_against("WipedBytesGoToAHelper") == "MARK"
