"""The policy that certificates carry, as rules to prove their classes under."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import deepcopy
from typing import TypeVar

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.families import FamilyKind
from ifverifier.analyses.flow.signature import FOLDED, HANDLES_SECRETS, Signature
from ifverifier.certificate.format import RESULT_SEEN, Role, Type
from ifverifier.containers.classfile import ClassFile, Method, parameter_list
from ifverifier.migration.claimant import AssumedCall, Claimant
from ifverifier.platform import platform
from ifverifier.policy import MethodName, Observed, Release, Rules, streams
from ifverifier.policy.handed import handed_out
from ifverifier.policy.lookup import Lookup
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy
from ifverifier.program.names import package_of
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import Key, MethodSymbol

_T = TypeVar("_T")
_REASON = "its certificate of format 1 says so"
_PARAMETER_PORTS = RESULT_SEEN.bit_length() - 1


def with_carried(
    base: Rules,
    claimants: Collection[Claimant],
    classes: Mapping[str, ClassFile],
    *,
    permissions: bool,
) -> Rules:
    """`base`, and all that the claimants restrict: labels, entries, sources and sinks. With
    `permissions`, their releases and readers too. `classes` are all those at hand."""
    rules = deepcopy(base)
    contracts = platform().with_outside(rules.outside)
    hierarchy, lookup = Hierarchy(classes, contracts), Lookup(classes, contracts)
    if permissions and all(each.certificate.named_only for each in claimants):
        rules.observed = rules.observed or Observed()
    for claimant in claimants:
        _add_declared(rules, claimant)
    for role, named in ((Role.SOURCE, rules.sources), (Role.SINK, rules.sinks)):
        named += _platform_methods(role, claimants, hierarchy)
    if permissions:
        rules.releases = _unique((*rules.releases, *_releases(claimants)))
        rules.shares = _unique((*rules.shares, *_shares(claimants)))
    rules.shares += _unnamed_domains(claimants, hierarchy, rules)

    # What a policy's names have come to imply since format 1.
    rules.entries = _unique((*rules.entries, *handed_out(lookup, rules.entries).methods))
    reached = [each for source in rules.sources for each in streams.reached(lookup, source)]
    rules.sources, rules.sinks = _unique((*rules.sources, *reached)), _unique(rules.sinks)
    rules.loose_sources, rules.loose_sinks = (
        _unique(each._replace(owner="") for each in named if streams.is_overridable(lookup, each))
        for named in (rules.sources, rules.sinks)
    )
    return rules


def _unique(items: Iterable[_T]) -> list[_T]:
    return list(dict.fromkeys(items))


def _name(owner: str, method: Method | MethodSymbol) -> MethodName:
    return MethodName(owner, method.name, parameter_list(method.type.parameters))


def _add_declared(rules: Rules, claimant: Claimant) -> None:
    cls, certificate = claimant.cls, claimant.certificate
    for field, (label, _) in zip(cls.fields, certificate.labels, strict=True):
        key = (cls.name, field.name, field.descriptor)
        if label and key not in rules.public:
            rules.labels[key] = max(label, rules.labels.get(key, label))
    if certificate.strict:
        rules.strict.append(cls.name)
    lists = {Role.ENTRY: rules.entries, Role.SOURCE: rules.sources, Role.SINK: rules.sinks}
    for method, own in zip(cls.methods, certificate.methods, strict=True):
        name = _name(cls.name, method)
        for role, named in lists.items():
            if own.roles & role:
                named.append(name)
        if rules.observed and own.ports:
            secret = (at for at in range(_PARAMETER_PORTS) if own.ports >> at & 1)
            rules.observed.secret_parameters.update((name, at) for at in secret)
            if own.ports & RESULT_SEEN:
                rules.observed.seen_results.add(name)
    for site, made, claim in claimant.lambdas:
        if claim.released:
            parameters = parameter_list(made.type.parameters)
            rules.entries.append(MethodName(site.type.result.element, made.key[0], parameters))


def _releases(claimants: Iterable[Claimant]) -> Iterator[Release]:
    """A released call is released only in the method that makes it, which any floor allows that
    allowed the old certificate."""
    for claimant in claimants:
        cls = claimant.cls
        for method, own in zip(cls.methods, claimant.certificate.methods, strict=True):
            if own.roles & Role.RELEASE:
                yield Release(_name(cls.name, method), None, _REASON)
        for callee, _, claim, caller in claimant.calls:
            if claim.released and caller:
                yield Release(_name(callee.owner.name, callee), _name(cls.name, caller), _REASON)


def _shares(claimants: Collection[Claimant]) -> Iterator[tuple[str, str]]:
    """The readers that each family names. An owner that is at hand speaks for itself."""
    present = {each.certificate.domain for each in claimants}
    for certificate in (each.certificate for each in claimants):
        labelled = {label.family for label in certificate.labels}
        for node, family in enumerate(certificate.families, nodes.FIRST_FAMILY):
            if family.kind is not FamilyKind.CODE and family.readers:
                owner, *others = family.readers
                if node in labelled or owner == certificate.domain or owner not in present:
                    yield from ((owner, reader) for reader in others)


def _unnamed_domains(
    claimants: Iterable[Claimant], hierarchy: Hierarchy, rules: Rules
) -> list[tuple[str, str]]:
    """A class stays in its domain though the applet or the rule that made it one is not at hand.
    To share with itself makes a domain, and permits nothing."""
    known, claimed = {name for pair in rules.shares for name in pair}, set()
    for claimant in claimants:
        cls = _find(hierarchy, claimant.cls.name)
        if cls and cls.flags & (Is.APPLET | Is.SHAREABLE) and not cls.flags & Is.ABSTRACT:
            known.add(package_of(cls.name))
        if claimant.certificate.domain is not None:
            claimed.add(claimant.certificate.domain)
    return [(domain, domain) for domain in sorted(claimed - known)]


def _platform_methods(
    role: Role, claimants: Collection[Claimant], hierarchy: Hierarchy
) -> Iterator[MethodName]:
    """The platform's sources or sinks. They have no certificate to say so, but a caller assumed
    more of each than its contract, or any override at hand, accounts for."""
    shows: Callable[[Signature, AssumedCall], bool] = _gives if role is Role.SOURCE else _outputs
    overrides: dict[Key, list[Signature]] = {}
    for key, roles, signature in (one for each in claimants for one in each.implementations()):
        if not roles & role:
            overrides.setdefault(key, []).append(signature)
    for call in (one for each in claimants for one in each.calls):
        callee, assumed = call.callee, call.assumption.signature
        if not (assumed and shows(assumed, call)):
            continue
        if named := _find(hierarchy, callee.owner.name):
            contract = hierarchy.select(named, callee.key, named=True)[0][0].contract
            is_dispatched = call.dispatch in (Operator.VIRTUAL, Operator.INTERFACE)
            others = overrides.get(callee.key, []) if is_dispatched else []
            if contract and not any(shows(each, call) for each in (contract, *others)):
                yield _name(named.name, callee)


def _gives(signature: Signature, _: AssumedCall) -> bool:
    """Rule [source] leaves this mark: something takes a value from `IO^s`."""
    reads = (value & nodes.implicit(nodes.IO_SECRET) for _, value in signature.rows)
    return bool(signature.flags & HANDLES_SECRETS) and any(reads)


def _outputs(signature: Signature, call: AssumedCall) -> bool:
    """Rule [sink] leaves this mark: `IO^p` takes every argument, and an object's secret part."""
    seen, has_this = signature.row(nodes.IO), call.dispatch is not Operator.STATIC
    wanted = 0
    for position, each in enumerate(call.callee.type.parameters, has_this):
        at = 0 if signature.flags & FOLDED else position
        wanted |= nodes.explicit(nodes.value_node(at))
        if depth_of(each) is Type.DEEP:
            wanted |= nodes.explicit(nodes.secret_node(at))
    return seen is not None and not wanted & ~seen


def _find(hierarchy: Hierarchy, name: str) -> Class | None:
    try:
        return hierarchy.find(name)
    except Unresolved:
        return None
