"""`prove`'s report for scripts."""

from dataclasses import asdict

from ifverifier.prover.findings import Finding, Place, Refusal, Released, Sight, Step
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
            "findings": [finding(each, sources) for each in report.findings],
            "accepted": [finding(each, sources) for each in report.accepted],
            "chains": [chain_as_json(chain) for chain in analysis.chains],
            "refusals": [refusal(each) for each in analysis.refusals],
            "entries": analysis.entries,
            "secrets": [asdict(secret) for secret in analysis.secrets],
            "keys": analysis.keys,
            "pins": analysis.pins,
            "exposed": analysis.exposed,
            "would_leak": analysis.would_leak,
            "releases": [release(each, sources) for each in analysis.releases],
            "keyed": analysis.keyed,
            "rules": [asdict(rule) for rule in analysis.rules],
            "trusted": analysis.trusted,
            "unreached": analysis.unreached,
            "uncontracted": analysis.uncontracted,
            "methods": analysis.methods,
            "output": str(report.output) if report.output else None,
        }
    )


def finding(found: Finding, sources: Sources) -> dict[str, object]:
    about: dict[str, object] = {"secret": found.secret, "target": found.target}
    if found.kind == "access":
        about |= {
            "secret": None,
            "operation": found.target,
            "missing": found.secret or None,
            "rule": found.rule and asdict(found.rule),
        }
    return {
        "kind": found.kind,
        **place_of(found.place, sources),
        "message": headline(found),
        **about,
        "entry": found.entry,
        "commands": found.commands,
        "sight": found.sight and sight(found.sight, sources),
        "trace": [step(each, sources) for each in found.trace],
        "alike": [place_of(each.place, sources) for each in found.alike],
        "consequences": [step(each, sources) for each in found.consequences],
        "remedies": [asdict(remedy) for remedy in found.remedies],
    }


def sight(seen: Sight, sources: Sources) -> dict[str, object]:
    about = {"kind": seen.kind, "first": seen.first, "last": seen.last, "text": seen.text}
    return {**about, **place_of(seen.place, sources)}


def release(released: Released, sources: Sources) -> dict[str, object]:
    return asdict(released) | {"sites": [place_of(site, sources) for site in released.sites]}


def refusal(refused: Refusal) -> dict[str, object]:
    return {"class": refused.class_name, "method": refused.method, "reason": refused.reason}


def step(taken: Step, sources: Sources) -> dict[str, object]:
    return {**place_of(taken.place, sources), "text": taken.text}


def place_of(place: Place, sources: Sources) -> dict[str, object]:
    return {
        "class": place.class_name,
        "method": place.method,
        "descriptor": place.descriptor,
        "file": place.file,
        "line": place.line,
        "offset": place.offset,
        "source": sources.line(place),
    }
