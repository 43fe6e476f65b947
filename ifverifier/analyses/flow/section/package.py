"""A package has one flow section for all its classes, in which a domain is an AID."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ifverifier.analyses.flow.families import domain_name
from ifverifier.analyses.flow.section.model import Certificate, FieldLabel, MethodCertificate
from ifverifier.certificate.envelope import TooLarge
from ifverifier.containers.cap import CapClass, Package
from ifverifier.containers.cap.model import CapField
from ifverifier.containers.model import Code, Method

_domains = re.compile(r"[^.;]+").sub


def merged(
    package: Package, parts: Mapping[str, Certificate], claimed: Iterable[CapField] = ()
) -> tuple[list[CapField], Certificate]:
    """Of its classes' certificates, by name. Returns the fields that it lists too: those that are
    `claimed` in the range section, and then those that have labels."""
    first = next(iter(parts.values()))
    whole = replace(first, initialisers={}, fields={}, assumptions={}, callbacks={})
    labels = dict.fromkeys(claimed, FieldLabel())
    methods: dict[Method, MethodCertificate] = {}
    for name, cls in package.classes.items():
        part = parts[name]
        pairs = zip(cls.fields, part.labels, strict=True)
        labels |= {field: label for field, label in pairs if label.label and field.place}
        methods |= dict(zip(cls.methods, part.methods, strict=True))
        whole.fields |= part.fields
        whole.assumptions |= part.assumptions
        whole.callbacks |= part.callbacks
    whole.labels = list(labels.values())
    whole.methods = [_placed(methods[each], each.code) for _, each in package.members]

    def spelt(domain: str) -> str:
        if text := package.spelt_domain(domain):
            return text
        raise TooLarge(
            f"a card knows {domain_name(domain)} only as a package's AID; give that CAP file, or"
            " name the package as in `aid_A000000001`"
        )

    return list(labels), _with_domains(whole, spelt)


def part_for(cls: CapClass, whole_class: CapClass, whole: Certificate) -> Certificate:
    """The inverse of `merged`. Raises ValueError if a domain is no AID."""
    labels = dict(zip(whole_class.fields, whole.labels, strict=True))
    methods = dict(zip(whole_class.methods, whole.methods, strict=True))
    used = cls.symbols.by_number
    return replace(
        _with_domains(whole, cls.package.named_domain),
        labels=[labels.get(each, FieldLabel()) for each in cls.fields],
        methods=[methods[each] for each in cls.methods],
        fields={number: each for number, each in whole.fields.items() if number in used},
        assumptions={number: each for number, each in whole.assumptions.items() if number in used},
    )


def _with_domains(certificate: Certificate, spelt: Callable[[str], str]) -> Certificate:
    def family_text(text: str) -> str:
        return _domains(lambda domain: spelt(domain[0]), text)

    families = [each._replace(text=family_text(each.text)) for each in certificate.families]
    domain = certificate.domain and spelt(certificate.domain)
    return replace(certificate, domain=domain, families=families)


def _placed(method: MethodCertificate, code: Code | None) -> MethodCertificate:
    """The checker takes in one step what was lowered to several instructions."""
    if code is None:
        return method
    proof = replace(
        method.proof,
        branches={code.start_of(at): each for at, each in method.proof.branches.items()},
    )
    sites = {code.start_of(at): each for at, each in method.sites.items()}
    return replace(method, proof=proof, sites=sites)
