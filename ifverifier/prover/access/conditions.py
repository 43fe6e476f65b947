"""Asks the access analysis about rules that no policy has stated yet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ifverifier.analyses.access.books import refuse_unseen
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.book import MAX_CONDITIONS, Book, Does
from ifverifier.errors import InputError
from ifverifier.policy import Policy, bind
from ifverifier.policy.syntax import parse_statements
from ifverifier.program import ir
from ifverifier.program.names import java_name
from ifverifier.prover.link.body import Body

ANY_PIN = "PIN"
_VERDICTS = ("check", "isValidated")
_EVERY_CONDITION = (1 << MAX_CONDITIONS) - 1


def _compiled(
    flows: Flows, rules: Sequence[str], imports: Sequence[str] = ()
) -> Iterator[tuple[Book, Sequence[str]]]:
    """Each with the rules that its line numbers count. A rule that the policy language refuses is
    left out: a field may have a name that cannot be written there, for instance."""
    program, policy = flows.program, Policy()
    classes = {cls.name: cls.file for cls in program.classes if cls.file}
    try:
        parse_statements("\n".join([*rules, *imports]), "", policy)
        books = bind(policy, classes, program.hierarchy.platform, strict=True).books
    except InputError:
        if half := len(rules) // 2:
            yield from _compiled(flows, rules[:half], imports)
            yield from _compiled(flows, rules[half:], imports)
        return
    yield from ((book, rules) for book in books)


def that_hold(flows: Flows, rules: Sequence[str], imports: Sequence[str] = ()) -> list[str]:
    """Those of the rules that prove, together. One that is broken could hide that another is, so
    the rest are tried again."""
    # Each book costs a walk of the program, and a refused rule would split the others into many.
    accepted = {rule for _, lines in _compiled(flows, rules, imports) for rule in lines}
    rules = [rule for rule in rules if rule in accepted]
    while True:
        held, broken = set[str](), set[str]()
        for book, lines in _compiled(flows, rules, imports):
            texts = [lines[(source.line or 0) - 1] for source in book.sources]
            held.update(lines)
            access = Access(flows, book).run()
            broken.update(texts[each.entry] for each in access.breaches())
            refuse_unseen(access)
        if flows.program.refusals:
            return []
        if not broken and len(held) == len(rules):
            return list(rules)
        rules = [rule for rule in rules if rule in held - broken]


def pin_books(flows: Flows, pins: Sequence[str]) -> Iterator[Book]:
    """Books with a condition for each way to test each PIN, and which demand nothing. A condition
    is compiled only as part of a rule, so any event that the code has will do for that."""
    links = (link for body in flows.program.bodies for link in body.links.values())
    if not any(link.resolved and link.resolved.name in _VERDICTS for link in links):
        return
    events = (
        f"return in {java_name(body.method.owner.name)}"
        for body in flows.program.bodies
        if any(isinstance(each, ir.Return) for each in body.routine.instructions)
    )
    event = next(events, None)
    tests = [test for pin in (*pins, ANY_PIN) for test in (pin, f"{pin}.check")]
    for book, _ in _compiled(flows, [f"require {event} after {test};" for test in tests]):
        kept = tuple(each for each in book.entries if each.does is not Does.REQUIRES)
        yield replace(book, entries=kept, sources=())


def _in_full(condition: str, pins: Sequence[str]) -> str:
    """A policy with imports writes `Card.pin`. It would be listed beside `bank.Card.pin`."""
    pin = condition.removesuffix(".check")
    meant = [each for each in pins if "." in pin and f".{each}".endswith(f".{pin}")]
    return meant[0] + condition[len(pin) :] if len(meant) == 1 else condition


class Conditions:
    """The conditions of several books, with one bit for each."""

    def __init__(self, analyses: Sequence[Access], pins: Sequence[str]) -> None:
        self._held, self._pins = [each.held for each in analyses], (*pins, ANY_PIN)
        self._names = {
            at * MAX_CONDITIONS + bit: _in_full(name, pins)
            for at, book in enumerate(each.book for each in analyses)
            for bit, name in enumerate(book.conditions)
            if not book.start >> bit & 1  # That something has not happened yet is no test.
        }

    def at(self, body: Body, offset: int, on_entry: int) -> int | None:
        """What holds before an instruction, given what did when its method began. None if the
        instruction cannot be reached."""
        held = 0
        for at, of_book in enumerate(self._held):
            found, shift = of_book.get(body, {}).get(offset), at * MAX_CONDITIONS
            if found is None:
                return None
            surely, kept = found
            held |= ((surely | kept & on_entry >> shift) & _EVERY_CONDITION) << shift
        return held

    def names(self, held: int) -> tuple[str, ...]:
        """As a policy writes them, without those that follow from others."""
        names = {name for bit, name in self._names.items() if held >> bit & 1}
        kept: list[str] = []
        for name in sorted(names, key=lambda name: (name.count(" or "), name)):
            if not any(self._implies(other, name) for other in kept):
                kept = [other for other in kept if not self._implies(name, other)] + [name]
        return tuple(sorted(kept))

    def _implies(self, stronger: str, weaker: str) -> bool:
        """As `pin.check` implies `pin`, and that `pin or inside Card.install`."""
        if " until " in stronger or " until " in weaker:
            return False
        ways = self._tests(weaker)
        return all(ways & self._following(test) for test in self._tests(stronger))

    def _tests(self, condition: str) -> set[str]:
        return {_in_full(test, self._pins) for test in condition.split(" or ")}

    def _following(self, test: str) -> set[str]:
        pin = test.removesuffix(".check")
        if pin not in self._pins:
            return {test}
        return {test, pin, ANY_PIN, ANY_PIN + test[len(pin) :]}
