"""Sorts a policy's access rules into books."""

from collections.abc import Iterator, Sequence

from ifverifier.certificate.book import Book, On
from ifverifier.errors import InputError
from ifverifier.policy.access.model import ANYWHERE, Operation, Rule
from ifverifier.policy.access.paths import Paths
from ifverifier.policy.access.resolve import Resolver, in_order
from ifverifier.policy.access.survey import Survey
from ifverifier.policy.access.writer import Writer
from ifverifier.policy.imports import Complain, Imports
from ifverifier.policy.lookup import Lookup
from ifverifier.policy.statements import AccessStatement, Flag, Guard, Name, events_text
from ifverifier.program.access import ACC_INTERFACE

_SHAREABLE = "javacard/framework/Shareable"


def compile_rules(
    statements: Sequence[AccessStatement],
    lookup: Lookup,
    imports: Imports,
    unmatched: Complain,
    warn: Complain,
) -> tuple[list[Book], list[str]]:
    """The books, and the tests that they take on trust."""
    resolver, survey = Resolver(statements, Paths(lookup, imports)), Survey(lookup)
    files: dict[str, list[Rule]] = {}
    services: dict[str, list[Rule]] = {}
    for statement in statements:
        if isinstance(statement, Guard):
            resolver.guard(statement)
            continue
        rule, at = resolver.rule(statement), Name((), None, statement.file, statement.line)
        if service := _service(rule, lookup):
            # Its provider need never call it, and its clients may come later.
            services.setdefault(service, []).append(rule)
            continue
        files.setdefault(statement.file, []).append(rule)
        if isinstance(statement, Flag):
            if rule.flag and not survey.happens(Operation(rule.flag.field._replace(on=On.WRITE))):
                unmatched(at, f"the flag matches no event: nothing writes {rule.flag.field}")
        elif not any(map(survey.happens, rule.operations)):
            events = events_text(statement.events)
            unmatched(at, f"the rule matches no event: the code has no {events}")
        elif rule.until and not any(map(survey.happens, rule.until)):
            warn(at, "the code has none of the events that would end this rule's condition")
    books = [book for rules in files.values() for book in _books(rules, survey, None)]
    for service, rules in services.items():
        rules.sort(key=lambda rule: repr((rule.operations, in_order(n for n, _ in rule.needs))))
        books += _books(rules, survey, service)
    every = [rule for rules in (*files.values(), *services.values()) for rule in rules]
    return sorted(dict.fromkeys(books), key=Book.encoded), _trusted(every, lookup)


def _service(rule: Rule, lookup: Lookup) -> str | None:
    """The Shareable interface whose methods are all that the rule speaks of."""
    operations = (*rule.operations, *rule.until)
    places = [test.place for test in rule.tests]
    if rule.flag or any(each.receiver or each.within != ANYWHERE for each in operations):
        return None
    if any(each.parents or each.within != ANYWHERE for each in places):
        return None
    steps = [*(each.step for each in operations), *(step for each in places for step in each.last)]
    if any(each.on is not On.CALL for each in steps):
        return None
    named = {each.cls for each in steps}
    for name in named & lookup.classes.keys():
        is_interface = lookup.classes[name].access & ACC_INTERFACE
        if is_interface and named | {_SHAREABLE} <= set(lookup.lineage(name)):
            return name
    return None


def _books(rules: list[Rule], survey: Survey, service: str | None) -> Iterator[Book]:
    writer = Writer(survey)
    for rule in rules:
        after = writer.adding(rule)
        if after.excess():
            after = Writer(survey).adding(rule)
            if excess := after.excess():
                where = f"{rule.source.file}:{rule.source.line}"
                raise InputError(f"{where}: the rule needs over {excess}; split it")
            yield writer.book(service)
        writer = after
    yield writer.book(service)


def _trusted(rules: list[Rule], lookup: Lookup) -> list[str]:
    """The program's own fields and methods that are tested. Rules say nothing of who sets them."""
    flags = {rule.flag[:4] for rule in rules if rule.flag}
    found = set()
    for test in (test for rule in rules for test in rule.tests):
        for step in test.place.last:
            if step.on is On.CALL:
                if not lookup.is_platform(step.cls):
                    found.add(str(step))
                continue
            path = [*test.place.parents, step]
            at = max(index for index, each in enumerate(path) if each.on is On.READ)
            index = step.number if step.on is On.LOAD else None
            if len(path) - at > 2 or (path[at], index, test.compare, test.value) not in flags:
                found.add("".join(map(str, path[at:])))
    return sorted(found)
