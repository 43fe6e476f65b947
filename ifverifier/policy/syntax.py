"""The parser of the policy language. No word is reserved: a package may be called `secret`."""

import re
from itertools import product, starmap

from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.format import MIXED
from ifverifier.errors import InputError
from ifverifier.policy.access.syntax import AccessParser
from ifverifier.policy.statements import (
    MAX_CELLS,
    Calls,
    Declassify,
    Event,
    Import,
    Name,
    Path,
    Policy,
    Require,
)

_KEYWORDS = (
    "secret", "public", "infer", "entry", "source", "sink", "flows", "declassify", "outside",
    "import", "require", "guard", "flag", "never", "bounded", "limit",
)  # fmt: skip
_RELATIONS = (("shares", "with"), ("strict", "secret"), ("isolated", "from"))
_LEVELS = {level.name.lower(): level for level in Level}


def parse_statements(text: str, file: str, policy: Policy) -> None:
    """Adds the statements of one file to `policy`."""
    _Parser(text, file, policy).parse()


class _Parser(AccessParser):
    def __init__(self, text: str, file: str, policy: Policy) -> None:
        super().__init__(text, file)
        self.policy = policy

    def parse(self) -> None:
        while self.peek().kind != "end":
            if not self.accept(";"):
                self.statement()
                self.expect(";")

    def statement(self) -> None:
        policy = self.policy
        if self.starts_with_domain():
            self.sharing()
            return
        match self.expect(*_KEYWORDS, what="a statement"):
            case "secret":
                policy.secrets += self.several(self.sliced)
            case "public":
                policy.public += self.several(self.sliced)
            case "infer":
                self.expect("secrets")
                policy.infer = True
            case "entry":
                policy.entries += self.several(self.method)
            case "source":
                self.source()
            case "sink":
                policy.sinks += self.several(self.method)
            case "flows":
                level = _LEVELS[self.expect(*_LEVELS)]
                policy.level = max(level, policy.level or level)
            case "declassify":
                self.declassify()
            case "limit":
                self.limit()
            case "outside":
                policy.outside += self.several(lambda: self.name("a package"))
            case "import":
                name = self.name("a class, or a package and .*", wildcard=True)
                policy.imports.append(Import(name, self.accept(".*")))
            case "require":
                policy.access.append(self.require())
            case "guard":
                policy.access.append(self.guard())
            case "flag":
                policy.access.append(self.flag())
            case "never":
                policy.access.append(self.never())
            case "bounded":
                policy.bounded += self.several(self.release)

    def sliced(self) -> Name:
        """A field, or some cells of its array."""
        name = self.field()
        if not self.accept("["):
            return name
        first = self.number()
        last = self.number() if self.accept("..") else first
        self.expect("]", what="'..' or ']'")
        if not 0 <= first <= last < MAX_CELLS:
            raise self.refusal(
                f"a slice gives its first cell and its last, up to {MAX_CELLS - 1}: [0..15]"
            )
        return name._replace(cells=(first, last + 1))

    def release(self) -> Name:
        """A method, or the field that holds a PIN, which may be an element."""
        name = self.member("release")
        while self.accept("["):
            index = "" if self.peek().text == "]" else self.number()
            self.expect("]")
            name = name._replace(parts=(*name.parts[:-1], f"{name.parts[-1]}[{index}]"))
        return name._replace(types=self.parameters())

    def starts_with_domain(self) -> bool:
        second, third = self.peek(1).text, self.peek(2).text
        if second in (".", ",") or (second, third) in _RELATIONS:
            return True
        return self.peek().text not in _KEYWORDS and second.startswith(
            ("share", "strict", "isolate")
        )

    def sharing(self) -> None:
        owners = self.several(self.domain)
        what = "'shares with', 'strict secret' or 'isolated from'"
        relation = self.expect("shares", "strict", "isolated", what=what)
        if relation == "strict":
            self.expect("secret")
            self.policy.strict += owners
        elif relation == "isolated":
            self.expect("from")
            self.policy.isolated += product(owners, self.several(lambda: self.name("a package")))
        else:
            self.expect("with")
            readers = self.several(self.domain)
            self.policy.shares += [(owner, reader) for owner in owners for reader in readers]

    def source(self) -> None:
        methods = self.several(self.method)
        callers, places = self.calls()
        if not callers:
            self.policy.sources += methods
        self.policy.site_sources += starmap(Calls, product(methods, callers, places))

    def calls(self) -> tuple[list[Name], list[int]]:
        """What follows `in` and `at`. With no `at`, the one place is 0."""
        callers = self.several(self.method) if self.accept("in") else []
        if not self.accept("at"):
            return callers, [0]
        if not callers:
            raise self.refusal("`at` counts the calls in one method, so it needs `in`")
        return callers, self.several(self.place)

    def place(self) -> int:
        text = self.peek().text
        if not (re.fullmatch("[1-9][0-9]*", text) and int(text) < MIXED):
            raise self.error(f"the number of a call, from 1 to {MIXED - 1},")
        self.at += 1
        return int(text)

    def declassify(self) -> None:
        line = self.peek(-1).line
        is_read = self.keyword("read")
        methods = self.several(self.field if is_read else self.method)
        callers, places = self.calls()
        if is_read and not callers:
            raise self.refusal("say where the field is read, as in `in Class.method`")
        of, of_some = self.cells() if not is_read and self.accept("of") else ((), False)
        if of and not callers:
            raise self.refusal("`of` speaks of the calls in one method, so it needs `in`")
        through = self.exits() if self.accept("through") else ()
        if self.accept("after"):
            events = tuple(
                Event("read" if is_read else "call", Path(each), tuple(callers)) for each in methods
            )
            rule = Require(self.file, line, events, self.conditions(), "declassify")
            self.policy.access.append(rule)
        self.expect("because", what="'because' and a reason")
        quoted = self.take("string", "a reason in double quotes")
        reason = re.sub(r'\\(["\\])', r"\1", quoted.text[1:-1]).strip()
        if not reason:
            raise InputError(f"{self.file}:{quoted.line}: a release needs a reason")
        within: list[Name | None] = [*callers]
        releases = self.policy.released_reads if is_read else self.policy.releases
        releases += [
            Declassify(method, caller, reason, at, of, of_some, through)
            for method, caller, at in product(methods, within or [None], places)
        ]

    def limit(self) -> None:
        named = self.some_calls()
        self.expect("to")
        cells = self.cells()
        self.policy.limits += (Declassify(e.method, e.within, "", e.at, *cells) for e in named)

    def cells(self) -> tuple[tuple[Name, ...], bool]:
        """What follows `of` or `to`, and whether it starts with `some`."""
        is_part = self.keyword("some")
        return tuple(self.several(self.sliced)), is_part

    def exits(self) -> tuple[Calls, ...]:
        """What follows `through`."""
        ways = self.some_calls()
        while self.accept("or"):
            ways += self.some_calls()
        return tuple(ways)

    def some_calls(self) -> list[Calls]:
        methods = self.several(self.method)
        callers, places = self.calls()
        if not callers:
            raise self.refusal("say where that is called, as in `in Class.method`")
        return list(starmap(Calls, product(methods, callers, places)))

    def domain(self) -> Name:
        return self.name("a class or package")

    def field(self) -> Name:
        return self.member("field")
