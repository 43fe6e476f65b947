"""The parser of `require`, `guard`, `flag` and `never`. Each starts after its keyword."""

import re

from ifverifier.errors import InputError
from ifverifier.policy.statements import (
    MAX_NAME_PARTS,
    Condition,
    Event,
    Flag,
    Guard,
    Name,
    Never,
    Path,
    Require,
    Term,
)
from ifverifier.policy.words import Words

_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,8}|0[bB][01]{1,32}|0|[1-9][0-9]{0,9}")
_LITERALS = {"true": 1, "false": 0, "null": 0}
_TERM_WORDS = ("start", "inside", "not", "and", "or")
_MAX_INDEX = 0x7FFF


class AccessParser(Words):
    def require(self) -> Require:
        line, events = self.peek(-1).line, self.events()
        self.expect("after")
        return Require(self.file, line, events, self.conditions())

    def never(self) -> Never:
        line, events = self.peek(-1).line, self.events()
        self.expect("after")
        return Never(self.file, line, events, self.events())

    def guard(self) -> Guard:
        line, name, condition = self.peek(-1).line, self.defined(), self.condition()
        if self.peek().text == "and":
            raise self.refusal("a guard takes only `or`; join two guards by `and` in the rule")
        return Guard(
            self.file, line, name, condition, self.events() if self.accept("until") else ()
        )

    def flag(self) -> Flag:
        line, name, test = self.peek(-1).line, self.defined(), self.term()
        self.expect("set", what="'set after'")
        self.expect("after")
        return Flag(self.file, line, name, test, self.conditions(), self.accept("persistent"))

    def defined(self) -> str:
        if self.peek().text in _TERM_WORDS:
            raise self.refusal(
                f"`{self.peek().text}` has a meaning in conditions; use another name"
            )
        name = self.take("word", "a name").text
        self.expect("=")
        return name

    def conditions(self) -> tuple[Condition, ...]:
        found = [self.condition()]
        while self.accept("and"):
            found.append(self.condition())
        if self.peek().text == "until":
            raise self.refusal("`until` belongs to a guard: guard NAME = ... until ...;")
        return tuple(found)

    def condition(self) -> Condition:
        """Brackets round a whole condition change nothing. Reports print them, so they are read."""
        bracket = self.accept("(")
        terms = [self.term()]
        while self.accept("or"):
            terms.append(self.term())
        if bracket:
            self.expect(")", what="'or' or ')'")
            if self.peek().text == "or":
                raise self.refusal("brackets go round all the alternatives, or none")
        return tuple(terms)

    def term(self) -> Term:
        if self.keyword("start"):
            return Term("start", self.last_word())
        if self.keyword("inside"):
            return Term("inside", Path(self.method()))
        negated = self.keyword("not")
        term = Term("not" if negated else "bare", self.path("a condition"))
        if negated and self.peek().text in ("==", "!=", "has", "returns"):
            raise self.refusal(f"`not` cannot go with `{self.peek().text}`")
        for kind in ("==", "!=", "has"):
            if self.accept(kind):
                return Term(kind, term.path, self.number(), self.within())
        if self.accept("returns"):
            term = Term("returns", term.path)
        return term._replace(within=self.within())

    def events(self) -> tuple[Event, ...]:
        events, within = self.several(self.event), self.within()
        if not within and any(each.kind == "return" for each in events):
            raise self.refusal("say which method returns, as in `return in Class.method`")
        return tuple(each._replace(within=within) for each in events)

    def event(self) -> Event:
        if self.keyword("return"):
            return Event("return", self.last_word())
        for kind in ("read", "write"):
            if self.keyword(kind):
                return Event(kind, self.path("a field"))
        return Event("call", self.path("a method, 'read', 'write' or 'return'"))

    def within(self) -> tuple[Name, ...]:
        def one() -> Name:
            return self.name("a class or method")._replace(types=self.parameters())

        return tuple(self.several(one)) if self.accept("in") else ()

    def path(self, what: str) -> Path:
        head = self.name(what)
        tail: list[str | int] = []
        while self.peek().text in ("[", "."):
            if len(tail) == MAX_NAME_PARTS:
                raise self.refusal("the name is too long")
            if self.accept("."):
                tail.append(self.take("word", "a name").text)
                continue
            self.expect("[")
            tail.append(index := self.number())
            if not 0 <= index <= _MAX_INDEX:
                raise self.refusal(f"an index is from 0 to {_MAX_INDEX}")
            self.expect("]")
        return Path(head._replace(types=self.parameters()), tuple(tail))

    def number(self) -> int:
        sign = -1 if self.accept("-") else 1
        text = self.peek().text
        if text not in _LITERALS and not _NUMBER.fullmatch(text):
            raise self.error("a number such as 2 or 0x80")
        self.at += 1
        return sign * (_LITERALS[text] if text in _LITERALS else int(text, 0))

    def last_word(self) -> Path:
        word = self.peek(-1)
        return Path(Name((word.text,), None, self.file, word.line))

    def refusal(self, message: str) -> InputError:
        return InputError(f"{self.file}:{self.peek(-1).line}: {message}")
