"""`prove`'s report for scripts."""

from dataclasses import asdict

from ifverifier.prover.findings import Finding, Place, Step
from ifverifier.report import claim
from ifverifier.report.model import Report, headline
from ifverifier.report.sources import Sources
from ifverifier.report.verdict import chain_as_json
from ifverifier.report.words import dump


def render(report: Report) -> str:
    analysis, sources = report.analysis, report.sources
    return dump(
        {
            "ok": report.ok,
            "conclusion": " ".join([f"{report.conclusion}.", *claim.scope(analysis)]),
            "protected": claim.protected(analysis) or None,
            "flows": analysis.level.name.lower(),
            "findings": [_finding(finding, sources) for finding in report.findings],
            "accepted": [_finding(finding, sources) for finding in report.accepted],
            "chains": [chain_as_json(chain) for chain in analysis.chains],
            "refusals": [
                {"class": refusal.class_name, "method": refusal.method, "reason": refusal.reason}
                for refusal in analysis.refusals
            ],
            "entries": analysis.entries,
            "secrets": [asdict(secret) for secret in analysis.secrets],
            "keys": analysis.keys,
            "pins": analysis.pins,
            "exposed": analysis.exposed,
            "would_leak": analysis.would_leak,
            "releases": [asdict(release) for release in analysis.releases],
            "rules": [asdict(rule) for rule in analysis.rules],
            "trusted": analysis.trusted,
            "unreached": analysis.unreached,
            "uncontracted": analysis.uncontracted,
            "methods": analysis.methods,
            "output": str(report.output) if report.output else None,
        }
    )


def _finding(finding: Finding, sources: Sources) -> dict[str, object]:
    about: dict[str, object] = {"secret": finding.secret, "target": finding.target}
    if finding.kind == "access":
        about |= {
            "secret": None,
            "operation": finding.target,
            "missing": finding.secret or None,
            "commands": finding.commands,
            "rule": finding.rule and asdict(finding.rule),
        }
    return {
        "kind": finding.kind,
        **_place(finding.place, sources),
        "message": headline(finding),
        **about,
        "entry": finding.entry,
        "trace": [_step(step, sources) for step in finding.trace],
        "consequences": [_step(step, sources) for step in finding.consequences],
        "remedies": [asdict(remedy) for remedy in finding.remedies],
    }


def _step(step: Step, sources: Sources) -> dict[str, object]:
    return {**_place(step.place, sources), "text": step.text}


def _place(place: Place, sources: Sources) -> dict[str, object]:
    return {
        "class": place.class_name,
        "method": place.method,
        "descriptor": place.descriptor,
        "file": place.file,
        "line": place.line,
        "offset": place.offset,
        "source": sources.line(place),
    }
