"""Makes a finding of each operation that can be reached without what a rule demands."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property

from ifverifier.analyses.access.breaches import Breach, Site
from ifverifier.analyses.access.plugin import Access
from ifverifier.certificate.book import MAX_CONDITIONS, Book, Does, On
from ifverifier.program import ir
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name
from ifverifier.prover.commands.dispatch import Dispatch, is_process
from ifverifier.prover.commands.naming import is_dispatched, listed, names_of
from ifverifier.prover.commands.routes import Arrival, arrivals
from ifverifier.prover.explain.wording import field_name, place_of
from ifverifier.prover.findings import AccessRule, Finding, Place, Remedy, Step, all_of
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program

_DEMANDS = (Does.REQUIRES, Does.SETS_FLAG)
_MISUSES = {
    Does.GUARDS: "Use the flag's array only by index, or with Util.getShort, setShort and the "
    "fills. Code that gets hold of it could set the flag unseen.",
    Does.TAKES_NEW: "Give the field a new object of its own. A flag's array must be transient, "
    "unless the flag is declared `persistent`.",
    Does.KEEPS_CONSTANT: "Make the field final, and give it its value where it is declared.",
    Does.KILLS: "Do this in a command's own code. The method that was interrupted cannot know "
    "that its condition has ended.",
}
"""The remedies for what is wrong whichever conditions hold."""


def findings_of_breaches(program: Program, analyses: Iterable[Access]) -> list[Finding]:
    """One for each operation and rule, however many ways lead there."""
    dispatch = Dispatch(program)
    groups: dict[object, list[Breach]] = {}
    for access in analyses:
        ways = _Ways(dispatch, access)
        for breach in access.breaches():
            key = (
                breach.way[-1],
                rule_of(breach.book, breach.entry),
                _missing(breach),
                breach.cause,
            )
            groups.setdefault(key, []).extend(ways.like(breach))
    return sorted((_folded(dispatch, group) for group in groups.values()), key=_order)


class _Ways:
    """The analysis gives one way to an operation. A maintainer must hear of every command that has
    one, or would mend the first and think the work done."""

    def __init__(self, dispatch: Dispatch, access: Access) -> None:
        self._dispatch, self._access = dispatch, access
        self._arrivals = cache(self._from_entry)

    @cached_property
    def _held(self) -> dict[Body, dict[int, tuple[int, int]]]:
        return self._access.held

    def _held_at(self, body: Body, offset: int, on_entry: int) -> int | None:
        found = self._held.get(body, {}).get(offset)
        return found[0] | found[1] & on_entry if found else None

    def _from_entry(self, entry: Body) -> list[Arrival]:
        return list(arrivals(self._dispatch, entry, self._access.book.start, self._held_at))

    def like(self, breach: Breach) -> list[Breach]:
        (first, _), last = breach.way[0], breach.way[-1]
        entry, rule = self._dispatch.program.providers[first], breach.book.entries[breach.entry]
        if breach.cause or not (is_process(first) and isinstance(entry, Body)):
            return [breach]
        found, named = [], 0
        for each in (each for each in self._arrivals(entry) if each.body.method is last.method):
            held = self._held_at(each.body, last.offset, each.held)
            commands = each.commands & each.visit.reached.get(last.offset, 0)
            *_, stored = None, *each.visit.arguments.get(last.offset, ())
            clears = isinstance(stored, int) and not rule.test.passes(rule.value, stored)
            if held is None or (rule.does is Does.SETS_FLAG and clears):
                continue
            if breach.missing & ~held and commands & ~named:
                named |= commands
                found.append(breach._replace(way=(*each.calls, last)))
        return found or [breach]


def rule_of(book: Book, entry: int) -> AccessRule | None:
    if not book.sources:  # It was read back from a library's certificate.
        return None
    file, line, text = book.sources[entry]
    demands = book.entries[entry].does in _DEMANDS
    return AccessRule(text, file, line, _words(book, book.entries[entry].mask * demands))


def stated_rules(books: Iterable[Book]) -> list[AccessRule]:
    """A book also guards OwnerPIN's validated flag, which is no statement of the policy."""
    rules = {
        rule
        for book in books
        for at, each in enumerate(book.entries)
        if each.does is Does.REQUIRES or (each.does in _DEMANDS and each.on in (On.WRITE, On.STORE))
        if (rule := rule_of(book, at))
    }
    return sorted(rules, key=lambda rule: (rule.file or "", rule.line or 0, rule.text))


def place_at(program: Program, site: Site) -> Place:
    method, body = site.method, program.providers.get(site.method)
    if isinstance(body, Body):
        return place_of(body, site.offset)
    owner = java_name(method.owner.name)
    return Place(owner, method.name, method.descriptor, None, None, site.offset)


def _finding(dispatch: Dispatch, breach: Breach) -> Finding:
    program = dispatch.program
    way, entry = breach.way, breach.way[0].method
    reaching, missing = dispatch.along(way), _missing(breach)
    commands = names_of(entry, reaching[-1])
    deed, operation = _operation(program, way[-1])
    found = Finding(
        "access",
        place_at(program, way[-1]),
        missing,
        operation,
        str(entry),
        (),
        remedies=_remedies(breach),
        commands=commands,
        rule=rule_of(breach.book, breach.entry),
        cause=breach.cause,
    )
    texts = [*(f"calls {callee.method}" for callee in way[1:]), deed + found.lack]
    if is_process(entry) and reaching[-1] and is_dispatched(reaching[-1]):
        at = reaching.index(reaching[-1])
        texts[at] = f"for {listed(commands)}, {texts[at]}"
    places = (place_at(program, site) for site in way)
    return replace(found, trace=tuple(map(Step, places, texts)))


def _missing(breach: Breach) -> str:
    return all_of(_words(breach.book, breach.missing))


def _words(book: Book, conditions: int) -> tuple[str, ...]:
    words = book.conditions
    return tuple(
        words[bit] if bit < len(words) else f"condition {bit} of a proved library's rules"
        for bit in range(MAX_CONDITIONS)
        if conditions >> bit & 1
    )


def _operation(program: Program, site: Site) -> tuple[str, str]:
    """What the code does there, as a verb and as a noun."""
    body = program.providers.get(site.method)
    if not isinstance(body, Body):
        return "runs code that was proved before", str(site.method)
    instruction = next(each for each in body.routine.instructions if each.offset == site.offset)
    if isinstance(instruction, ir.Invoke):
        name = f"{java_name(instruction.method.owner.name)}.{instruction.method.name}"
        return f"calls {name}", name
    if isinstance(instruction, ir.FieldAccess):
        key = body.fields[site.offset].key
        name = field_name(key) if key else instruction.field.name
        verb = "write" if isinstance(instruction, ir.Put) else "read"
        return f"{verb}s {name}", f"a {verb} of {name}"
    if isinstance(instruction, ir.Return):
        return "returns", f"the return from {site.method}"
    if isinstance(instruction, ir.ArrayStore):
        return "stores in an array", "a store to a flag"
    return "comes to this instruction", f"an instruction of {site.method}"


def _remedies(breach: Breach) -> tuple[Remedy, ...]:
    book, entry = breach.book, breach.way[0].method
    does, rule = book.entries[breach.entry].does, rule_of(book, breach.entry)
    if not breach.missing:
        return (Remedy(_MISUSES.get(does, _MISUSES[Does.GUARDS])),)
    if rule and rule.is_never:
        text = "Leave one of the two to another command, or do them in the other order."
        if not is_process(entry):
            text += " An entry that can run in the middle of a command may do neither."
        return (Remedy(text),)
    remedies = []
    for condition in _words(book, breach.missing):
        test, _, ending = condition.partition(" until ")
        text = f"Test {test} on every path that leads here, and go on only if it succeeds."
        if does is Does.SETS_FLAG:
            verb = "Return" if book.entries[breach.entry].on is On.RETURN else "Store"
            text = f"{verb} a value that sets the flag only where {test} has succeeded."
        remedies.append(text + f" It must be tested again after {ending}." * bool(ending))
    if entry.name == "install":
        remedies.append(f"If installing may do this, add `or inside {entry}` to the condition.")
    return tuple(map(Remedy, remedies))


def _folded(dispatch: Dispatch, group: list[Breach]) -> Finding:
    """The shortest way of a command stands for all. The others show where they part from it."""
    group.sort(key=lambda each: (not is_process(each.way[0].method), len(each.way)))
    reaching: dict[Member, int] = {}
    for each in group:
        entry = each.way[0].method
        reaching[entry] = reaching.get(entry, 0) | dispatch.along(each.way)[-1]
    commands = dict.fromkeys(name for pair in reaching.items() for name in names_of(*pair))
    first, *others = (_finding(dispatch, each) for each in group)
    own = {step.place for step in first.trace}
    parting = (next((s for s in each.trace if s.place not in own), None) for each in others)
    steps = tuple(dict.fromkeys(filter(None, parting)))
    return replace(first, commands=tuple(commands), consequences=steps)


def _order(finding: Finding) -> tuple[object, ...]:
    place = finding.place
    return place.class_name, place.line or 0, place.method, place.offset, finding.secret
