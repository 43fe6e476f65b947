"""Made-up analyses, for testing how they are reported."""

from ifverifier.analyses.flow.lattice import Level
from ifverifier.prover.findings import (
    Finding,
    Place,
    Refusal,
    Released,
    Remedy,
    Secret,
    Step,
)
from ifverifier.report.model import Proved, Report
from ifverifier.report.sources import Sources

HOSTILE = "<script>alert(1)</script>\"'><img src=x>&amp;{{7*7}}[a](b)\x1b[2J\n\u202e\ud800é"


def place(line=9, method="run", file="bank/Vault.java", class_name="bank.Vault"):
    return Place(class_name, method, "(I)V", file, line, 4)


def finding(line=9, *, kind="value", method="run", target="the sink bank.Screen.print", follow=0):
    here = place(line, method)
    return Finding(
        kind,
        here,
        "bank.Vault.pin",
        target,
        "bank.Vault.run",
        (Step(place(4, "getPin"), "reads the pin"), Step(here, "passes it on")),
        tuple(Step(place(20 + n), f"consequence {n}") for n in range(follow)),
        (Remedy("Release it", 'declassify bank.Vault.getPin because "why";'),),
    )


def analysis(*findings, refusals=()):
    return Proved(
        Level.IMPLICIT,
        list(findings),
        list(refusals),
        entries=["bank.Vault.run"],
        secrets=[Secret("bank.Vault.pin", "policy"), Secret("bank.Vault.copy", "inferred")],
        releases=[
            Released("javacard.framework.OwnerPIN.check", None, "whether it matched", True),
            Released("bank.Vault.isOpen", "bank.Vault.run", "the door shows it"),
        ],
        unreached=["bank.Vault.neverCalled"],
        uncontracted=["java.awt.Toolkit.beep"],
        methods=5,
    )


def named(text):
    """An analysis in which every name is `text`."""
    where = Place(text, text, text, text, 1, 0)
    steps = (Step(where, text),)
    return Proved(
        Level.FAULTS,
        [Finding("implicit", where, text, text, text, steps, steps, (Remedy(text, text),))] * 2,
        [Refusal(text, text, text)],
        entries=[text],
        secrets=[Secret(text, "policy")],
        releases=[Released(text, text, text)],
        unreached=[text],
        uncontracted=[text],
    )


def report_of(result, roots=(), baseline=None):
    return Report.of(result, Sources(roots), baseline)
