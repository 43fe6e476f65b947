"""`prove`'s report in SARIF 2.1.0, for code-scanning services and editors."""

import hashlib
from collections import Counter
from dataclasses import asdict, astuple, replace
from pathlib import Path
from urllib.parse import quote

from ifverifier import __version__
from ifverifier.prover.findings import Finding, Place, Refusal, Step
from ifverifier.report import claim, json
from ifverifier.report.baseline import identity
from ifverifier.report.kinds import KINDS, Kind
from ifverifier.report.model import Report, headline, refused_name, released_name, stated
from ifverifier.report.sources import Sources
from ifverifier.report.words import dump
from ifverifier.text import printable

Json = dict[str, object]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_REFUSAL = Kind(
    "cannot be analysed",
    "cannot-analyse",
    "Code that cannot be analysed soundly is refused.",
    "Nothing is proved until this is mended. The message gives the cause.",
    "5.0",
)
_RULES = [*KINDS.values(), _REFUSAL]


def render(report: Report) -> str:
    """Accepted findings are left out: GitHub ignores `suppressions`, and would show them."""
    analysis, results = report.analysis, []
    seen: Counter[tuple[object, ...]] = Counter(map(identity, report.accepted))
    found = [(identity(each), _finding(each, report.sources)) for each in report.findings]
    refused = [(astuple(each), _refusal(each, report.sources)) for each in analysis.refusals]
    for key, result in (*found, *refused):
        seen[key] += 1
        digest = hashlib.sha256(ascii(tuple(key)).encode()).hexdigest()
        result["partialFingerprints"] = {
            "primaryLocationLineHash": f"{digest[:16]}:{seen[key]}",
            "crossing/v1": f"{digest[:32]}:{seen[key]}",
        }
        results.append(result)
    notes = [f"{report.conclusion}.", *claim.scope(analysis)]
    for release in analysis.releases:
        covered = claim.coverage(release)
        notes.append(
            f"Release: {released_name(release)}: {release.reason}" + f" ({covered})" * bool(covered)
        )
    notes += (f"Access rule: {stated(each)}" for each in analysis.rules)
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    if warning := path_warning(report):
        notifications.append({"level": "warning", "message": _message(warning)})
    driver = {"name": "ifverifier", "semanticVersion": __version__, "rules": [*map(_rule, _RULES)]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {
            "protected": claim.protected(analysis) or None,
            "releases": [json.release(each, report.sources) for each in analysis.releases],
            "keyed": analysis.keyed,
            "rules": [asdict(rule) for rule in analysis.rules],
            "trusted": analysis.trusted,
            "exposed": analysis.exposed,
            "would_leak": analysis.would_leak,
            "accepted": len(report.accepted),
        },
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def path_warning(report: Report) -> str | None:
    """A service shows a result beside the code only if its path starts at the repository's root."""
    paths = [(each.place, report.sources.path(each.place)) for each in report.findings]
    for place, path in paths:
        if path is None or path.is_absolute():
            return (
                f"{place.file or place.class_name}: its source is not under the current folder, so "
                "the SARIF paths are not the repository's; run in its root, with --source-path"
            )
    here = Path.cwd()
    root = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
    if paths and root != here:
        return f"the SARIF paths are not the repository's; run in its root, {root}"
    return None


def _rule(kind: Kind) -> Json:
    return {
        "id": kind.rule,
        "shortDescription": {"text": kind.meaning},
        "fullDescription": {"text": f"{kind.meaning} {kind.help}"},
        "help": {"text": kind.help, "markdown": kind.help},
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["security"], "security-severity": kind.severity},
    }


def _finding(finding: Finding, sources: Sources) -> Json:
    sentences = [headline(finding)]
    if finding.rule:
        sentences.append(f"The rule: {stated(finding.rule)}")
    if finding.sight:
        sentences.append(finding.sight.text)
    for remedy in finding.remedies:
        statements = " ".join((remedy.statement or "").split("\n"))
        sentences.append(remedy.text.rstrip(".") + f": `{statements}`" * bool(statements))
    result = _result(KINDS[finding.kind], ". ".join(s.rstrip(".") for s in sentences) + ".")
    result["locations"] = [_location(finding.place, sources)]
    if finding.trace:
        steps = [{"location": _step(step, sources)} for step in finding.trace]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    result["relatedLocations"] = [
        {"id": number, **_step(step, sources)} for number, step in enumerate(finding.consequences)
    ]
    return result


def _refusal(refusal: Refusal, sources: Sources) -> Json:
    """A refusal has no line, so it is shown at the top of its class's source, if that is found."""
    name = refused_name(refusal)
    file = refusal.class_name.partition("$")[0].replace(".", "/") + ".java"
    place = Place(refusal.class_name, refusal.method or "", "", file, None, 0)
    location = _location(place if sources.path(place) else replace(place, file=None), sources)
    location["logicalLocations"] = [{"fullyQualifiedName": name}]
    return {**_result(_REFUSAL, f"{name}: {refusal.reason}"), "locations": [location]}


def _result(kind: Kind, text: str) -> Json:
    index = _RULES.index(kind)
    return {"ruleId": kind.rule, "ruleIndex": index, "level": "error", "message": _message(text)}


def _step(step: Step, sources: Sources) -> Json:
    return {**_location(step.place, sources), "message": _message(step.text)}


def _location(place: Place, sources: Sources) -> Json:
    path = sources.path(place)
    if path and path.is_absolute():
        uri = path.as_uri()
    else:
        uri = _uri(str(path or place.file or _class_file(place.class_name)))
    physical = {"artifactLocation": {"uri": uri}, "region": _region(place, sources)}
    logical = {"fullyQualifiedName": f"{place.class_name}.{place.method}", "kind": "member"}
    return {"physicalLocation": physical, "logicalLocations": [logical]}


def _region(place: Place, sources: Sources) -> Json:
    """The line's text, as a class file has no columns. Without debug data, the file's start."""
    number = place.line or 1
    region: Json = {"startLine": number, "startColumn": 1, "endLine": number}
    if (path := sources.path(place)) and (text := sources.line(place)):
        line = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")[number - 1]
        region["startColumn"] = len(line) - len(line.lstrip()) + 1
        region["endColumn"] = len(line.rstrip()) + 1
        region["snippet"] = {"text": text}
    return region


def _class_file(class_name: str) -> str:
    return class_name.replace(".", "/") + ".class"


def _uri(path: str) -> str:
    """Always relative, so that a class cannot name a scheme or a host."""
    return quote(path.lstrip("/"), errors="backslashreplace")


def _message(text: str) -> Json:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
