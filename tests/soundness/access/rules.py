"""Random access rules, as a policy's text and as data that the monitor reads.

A *step* is one thing that Tracer.java saw a program do, such as `check pin` or `enter sign`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    text: str
    steps: frozenset = frozenset()
    """Any of these establishes it."""
    until: frozenset = frozenset()
    inside: str | None = None
    tests: tuple = ()
    """Java expressions that show it by being true. `$pin` stands for a guess at a PIN."""
    near_misses: tuple = ()
    """Expressions that look like those, and do not."""
    definition: str = ""


@dataclass(frozen=True)
class Event:
    text: str
    steps: frozenset
    statements: tuple
    """Java that makes it happen."""


@dataclass(frozen=True)
class Rule:
    text: str
    event: Event
    conditions: tuple
    """Each is a tuple of terms, of which one must hold."""


@dataclass(frozen=True)
class Flag:
    type: str
    test: str
    passing: tuple
    """Those of the values 0 to 3 that make the test true. The programs store no others."""
    tests: tuple
    near_misses: tuple

    @property
    def term(self):
        steps = _steps(*(f"load flags 1 {value}" for value in self.passing))
        return Term("open", steps, tests=self.tests, near_misses=self.near_misses)

    @property
    def event(self):
        failing = [value for value in range(4) if value not in self.passing]
        steps = _steps(*(f"store flags 1 {old} {new}" for old in failing for new in self.passing))
        value = "true" if self.type == "boolean" else "(byte) 2"
        stores = [f"c.flags[{index}] = {value};" for index in ("1", "1", "$bit")]
        stores.append(f"{{ {self.type}[] $new = c.flags; $old[1] = {value}; }}")
        if self.type == "byte":
            stores += ["c.flags[1] |= 2;", "Util.setShort(c.flags, (short) 0, (short) 2);"]
            stores += ["Util.arrayFillNonAtomic(c.flags, (short) 0, (short) 2, (byte) 2);"]
        return Event(self.test, steps, tuple(stores))


def _steps(*steps):
    return frozenset(steps)


def _calls(field, method):
    call = "check($pin)" if method == "check" else "isValidated()"
    receivers = (f"c.{field}", f"c.{field}", f"((PIN) c.{field})", f"c.{field}()")
    return tuple(f"{receiver}.{call}" for receiver in receivers)


def _checked(field, other):
    misses = (*_calls(other, "check"), *_calls(field, "isValidated"))
    misses += ("($if ? c.pin : c.puk).check($pin)", "c.either(b).check($pin)")
    tests = _calls(field, "check")
    return Term(f"Card.{field}.check", _steps(f"check {field}"), tests=tests, near_misses=misses)


PIN_CHECK, PUK_CHECK = _checked("pin", "puk"), _checked("puk", "pin")
PIN = Term(
    "Card.pin",
    _steps("check pin", "valid pin"),
    tests=(*PIN_CHECK.tests, *_calls("pin", "isValidated")),
    near_misses=(*PUK_CHECK.tests, "c.either(b).check($pin)", "c.pin.getTriesRemaining() > 0"),
)
ANY_PIN = Term(
    "OwnerPIN",
    _steps("check pin", "valid pin", "check puk", "valid puk"),
    tests=(*PIN_CHECK.tests[:2], "c.puk.check($pin)", "c.either(b).check($pin)"),
    near_misses=("c.pin != null",),
)
STATE = Term(
    "Card.state == 2",
    _steps("read state 2"),
    tests=("c.state == 2", "2 == c.state"),
    near_misses=("c.state != 0", "c.state >= 2", "(c.state & 2) == 2", "c.state == 1"),
)
ONCE = Term(
    "once",
    PIN_CHECK.steps,
    until=_steps("enter spend"),
    tests=PIN_CHECK.tests,
    near_misses=PIN_CHECK.near_misses,
    definition="guard once = Card.pin.check until Card.spend;",
)
ASKED = Term("Card.ask returns", _steps("return ask"))
ADMIN = Term("inside Card.admin", inside="admin")
INSTALL = Term("inside Card.install", inside="install")
UNSPENT = Term("start", _steps("start"), until=_steps("enter spend"))
"""What `never ... after Card.spend` asks for."""

SPEND = Event("Card.spend", _steps("enter spend"), ("c.spend();",))
UPDATE = Event(
    "Card.puk.update",
    _steps("update puk"),
    tuple(
        f"{each}.update(b, (short) 0, (byte) 1);" for each in ("c.puk", "c.puk()", "c.either(b)")
    ),
)
EVENTS = (
    Event("Card.sign", _steps("enter sign"), ("c.sign();",)),
    Event("Gate.use", _steps("enter use"), ("$gate.use();", "new Side().use();")),
    Event("write Card.limit", _steps("write limit"), ("c.limit = 1;", "c.limit++;")),
    Event("read Card.notes", _steps("read notes 0"), ("b[63] = c.notes;",)),
    UPDATE,
)
FLAGS = (
    Flag("boolean", "Card.flags[1]", (1,), ("c.flags[1]",), ("c.flags[0]", "c.flags[$bit]")),
    Flag("boolean", "Card.flags[1]", (1,), ("c.flags[1]",), ("c.flags != null",)),
    Flag("byte", "Card.flags[1] == 2", (2,), ("c.flags[1] == 2",), ("c.flags[1] != 1",)),
    Flag(
        "byte",
        "Card.flags[1] has 2",
        (2, 3),
        ("(c.flags[1] & 2) != 0", "(c.flags[1] & 2) == 2", "c.flags[1] == 2"),
        ("(c.flags[1] & 3) != 0", "(c.flags[1] & 1) == 0"),
    ),
)


def random_rules(chance):
    """One to three rules, and the flag that they declare, if any."""
    flag = chance.choice(FLAGS) if chance.random() < 0.3 else None
    rules, terms = [], [PIN, PIN, PIN_CHECK, PUK_CHECK, ANY_PIN, STATE, ONCE, ONCE, ASKED, ADMIN]
    if flag:
        conditions = (chance.choice([(PIN_CHECK,), (PIN,), (PIN_CHECK, PUK_CHECK)]),)
        text = f"flag open = {flag.test} set after {_text(conditions)};"
        rules.append(Rule(text, flag.event, conditions))
        terms += [flag.term] * 10
    for event in chance.sample(EVENTS, chance.choice((1, 1, 1, 2))):
        if event is not UPDATE and chance.random() < 0.1:
            rules.append(Rule(f"never {event.text} after Card.spend;", event, ((UNSPENT,),)))
            continue
        conditions = tuple(
            _condition(chance, terms) + (INSTALL,) * (event is UPDATE)
            for _ in range(chance.choice((1, 1, 1, 2)))
        )
        rules.append(Rule(f"require {event.text} after {_text(conditions)};", event, conditions))
    return tuple(rules), flag


def _condition(chance, terms):
    chosen = tuple(dict.fromkeys(chance.choices(terms, k=chance.choice((1, 1, 2)))))
    return (ONCE,) if ONCE in chosen else chosen


def _text(conditions):
    return " and ".join(" or ".join(term.text for term in each) for each in conditions)


def terms_of(rules):
    return list(dict.fromkeys(t for rule in rules for each in rule.conditions for t in each))
