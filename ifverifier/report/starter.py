"""The starter policy that `init` prints. It guesses secrets, and never releases one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ifverifier.containers.classfile import ClassFile, Field
from ifverifier.policy import FieldKey, Policy, Rules
from ifverifier.policy.statements import MAX_NAME_PARTS, MAX_TEXT
from ifverifier.policy.syntax import parse_statements
from ifverifier.program.access import ACC_FINAL, ACC_STATIC, ACC_SYNTHETIC
from ifverifier.program.names import java_name
from ifverifier.program.types import STRING_TYPE
from ifverifier.prover.access.offers import Offers
from ifverifier.prover.findings import Analysis
from ifverifier.prover.infer.uses import Usage
from ifverifier.report.guess import Guess, guess_all
from ifverifier.report.model import headline, method_of, refused_name
from ifverifier.report.words import count
from ifverifier.text import printable

_NAMEABLE = re.compile(r"[\w$]+(\.[\w$]+)+")
_ENTRIES_LISTED = 20


class Candidate(NamedTuple):
    owner: str
    name: str
    type: str
    guess: Guess


def survey(
    classes: Mapping[str, ClassFile], annotated: Rules, usage: Mapping[FieldKey, Usage]
) -> list[Candidate]:
    """The fields that a policy could label: not constants, nor those that annotations settle."""
    fields = {
        key: field
        for cls in classes.values()
        for field in cls.fields
        if (key := (cls.name, field.name, field.descriptor)) not in annotated.labels
        and key not in annotated.public
        and not _is_fixed(field)
        and _is_nameable(f"{java_name(cls.name)}.{field.name}")
    }
    guessed = guess_all(fields, usage)
    return [
        Candidate(java_name(key[0]), field.name, str(field.type), guessed[key])
        for key, field in fields.items()
    ]


def _is_fixed(field: Field) -> bool:
    constant = field.access & ACC_STATIC and field.access & ACC_FINAL
    plain = not field.type.is_reference or field.type == STRING_TYPE
    return bool(field.access & ACC_SYNTHETIC or (constant and plain))


def _is_nameable(name: str) -> bool:
    short = len(name) <= MAX_TEXT and name.count(".") < MAX_NAME_PARTS
    return short and _NAMEABLE.fullmatch(name) is not None


def guesses(fields: Iterable[Candidate]) -> Policy:
    """The statements that the starter policy leaves switched on."""
    policy = Policy()
    parse_statements("\n".join(_fields(fields)), "the starter policy", policy)
    return policy


def render(fields: Sequence[Candidate], analysis: Analysis, offers: Offers) -> str:
    lines = [
        "# A starter policy, from `ifverifier init`. Review each line, and use it with -p.",
        "",
        "# Which flows count: explicit (copies only), implicit (branches too), or faults.",
        "flows faults;",
        "",
        "# Secrets. Those switched on are guesses, from how the code uses them. Remove the # from",
        "# any other that must not get out: a stored file or record looks like any other data.",
        "# What a Java Card key or PIN object holds is secret even without a label.",
        *_fields(fields),
        "",
        "# Make further fields secret wherever that avoids a leak, and list them:",
        "# infer secrets;",
        "",
        *_entries(analysis),
        "",
        *_rules(offers),
        *_findings(analysis),
    ]
    return "".join(printable(line) + "\n" for line in lines)


def _fields(fields: Iterable[Candidate]) -> Iterator[str]:
    for owner, group in groupby(fields, lambda field: field.owner):
        own = list(group)
        width = max(len(field.name) for field in own) + len(f"# secret {owner}.;")
        yield ""
        for field in own:
            statement = f"{'' if field.guess.is_secret else '# '}secret {owner}.{field.name};"
            note = ", ".join(filter(None, (field.type.rpartition(".")[2], field.guess.why)))
            yield printable(f"{statement:<{width}}  # {note}")


def _entries(analysis: Analysis) -> Iterator[str]:
    yield "# Only what entries do is judged. Name more with `entry Class.method;`. Found now:"
    yield from (f"#   {entry}" for entry in analysis.entries[:_ENTRIES_LISTED])
    if len(analysis.entries) > _ENTRIES_LISTED:
        yield f"#   and {len(analysis.entries) - _ENTRIES_LISTED:,} more"


def _rules(offers: Offers) -> Iterator[str]:
    if any(offers):
        yield "# Access rules. These hold today, so `prove` will find a change that breaks one."
        yield "# They say nothing of what is unguarded today: `ifverifier access` shows that."
        yield from offers.imports
        yield ""
    for comment, rules in (
        ("The sensitive operations that a PIN guards.", offers.operations),
        ("The methods that return only after a PIN was tested.", offers.checks),
        ("The orders that the card's API demands.", offers.orders),
    ):
        if rules:
            yield f"# {comment}"
            yield from (line for rule in rules for line in rule.replace("; ", ";\n").split("\n"))
            yield ""


def _findings(analysis: Analysis) -> Iterator[str]:
    for refusal in analysis.refusals:
        yield f"# {refused_name(refusal)} cannot be analysed: {refusal.reason}"
    if analysis.ok and not analysis.secrets:
        yield "# With this policy nothing is secret, so nothing is proved."
    elif analysis.ok:
        yield "# None of these secrets leaks. A field with no label is taken to be public."
    elif analysis.findings:
        found = count(len(analysis.findings), "leak")
        yield f"# This policy finds {found}. Mend the code, or switch on a statement that is true."
    for finding in analysis.findings:
        line = f", line {finding.place.line}" if finding.place.line else ""
        yield ""
        yield f"# {method_of(finding.place)}{line}: {headline(finding)}"
        for remedy in finding.remedies:
            yield f"#   {remedy.text}"
            yield from (f"# {line}" for line in (remedy.statement or "").split("\n") if line)
