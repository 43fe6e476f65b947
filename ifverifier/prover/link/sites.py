"""Rule [call-site]: the calls and reads that the policy treats apart from others like them."""

from collections.abc import Iterator

from ifverifier.policy import MethodName, Release
from ifverifier.policy.rules import SiteSource
from ifverifier.policy.sites import gives, numbered_calls, numbered_reads, releases, selects
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.linker import Linker
from ifverifier.prover.link.roles import Roles


def mark_sources(body: Body, linker: Linker) -> None:
    """Once the linker is closed, gives each call that a `source ... in` names a link of its own."""
    rules = linker.roles.sources_in(body.method)
    everywhere = [rule for rule in rules if not rule.ordinal]
    for call, ordinal in numbered_calls(body.routine) if rules else ():
        key = call.method.number, call.dispatch is Operator.SPECIAL
        link = body.calls[call.offset].link
        assert link is not None
        if linker.reaches(link, _names(everywhere, call, ordinal)) and not link.released:
            # One claim of the method serves all such calls, however many they are.
            body.links[key] = linker.as_source(link)
            body.calls[call.offset] = body.calls[call.offset]._replace(link=body.links[key])
        elif linker.reaches(link, _names(rules, call, ordinal)):
            body.assume_at(call.offset, linker.as_source(link))


def _names(rules: list[SiteSource], call: ir.Invoke, ordinal: int) -> list[MethodName]:
    fitting = (rule for rule in rules if selects(rule.ordinal, ordinal))
    return [rule.method for rule in fitting if rule.method.covers(*call.method.key)]


def released_calls(body: Body, roles: Roles) -> Iterator[tuple[Release, int]]:
    """Each release, with the offset of each call at which it holds."""
    for call, ordinal in numbered_calls(body.routine) if roles.has_releases else ():
        link = body.calls[call.offset].link
        assert link is not None and link.named is not None and link.resolved is not None
        found: list[Release] = []
        if link.released:
            found += roles.releases(link.named, link.resolved, body.method, ordinal)
            found += roles.releases(link.named, link.resolved, None)
        for member in (each.provider.member for each in link.implementations):
            if member and roles.is_released(member):
                found += roles.releases(member.owner, member, None)
        yield from ((release, call.offset) for release in dict.fromkeys(found))


def limited_calls(body: Body, roles: Roles) -> Iterator[tuple[Release, int]]:
    """Each `limit`, and each release with `of`, with the offset of each call that it names."""
    yield from (each for each in released_calls(body, roles) if each[0].of)
    rules = roles.limits_in(body.method)
    for call, ordinal in numbered_calls(body.routine) if rules else ():
        link = body.calls[call.offset].link
        assert link is not None and link.named is not None
        fitting = (
            e for e in rules if selects(e.ordinal, ordinal) and e.method.covers(*call.method.key)
        )
        receivers = link.named, *link.named.subtypes
        found = [e for e in fitting if any(gives(e.method, each) for each in receivers)]
        # A statement may know one method by the names of several classes.
        for rule in {(each.of, each.of_some): each for each in reversed(found)}.values():
            yield rule, call.offset


def released_reads(body: Body, roles: Roles) -> Iterator[tuple[Release, int]]:
    """Rule [released-read]. Each rule, with the offset of each read that it names."""
    rules = roles.reads_released_in(body.method)
    for read, ordinal in numbered_reads(body.routine) if rules else ():
        key = body.fields[read.offset].key
        for rule in rules:
            if key and key[:2] == rule.method[:2] and selects(rule.ordinal, ordinal):
                yield rule, read.offset


def position(body: Body, offset: int) -> tuple[int, int]:
    """The N that `declassify C.m in ... at N` needs for a call, and how many such calls there are.
    C is the class that declares the callee, and m has no parameter types. Likewise for a read."""
    if use := body.fields.get(offset):
        reads = (read.offset for read, _ in numbered_reads(body.routine))
        offsets = [each for each in reads if body.fields[each].key == use.key]
    else:
        link = body.calls[offset].link
        assert link is not None and link.named is not None and link.resolved is not None
        owner = link.named if link.resolved.is_outside else link.resolved.owner
        offsets = list(_calls_of(body, MethodName(owner.name, link.resolved.name)))
    return sum(each <= offset for each in offsets), len(offsets)


def _calls_of(body: Body, name: MethodName) -> Iterator[int]:
    for call, _ in numbered_calls(body.routine):
        link = body.calls[call.offset].link
        if link and link.named and link.resolved and releases(name, link.named, link.resolved):
            yield call.offset
