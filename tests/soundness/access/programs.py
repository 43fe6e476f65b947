"""Random applets that mean to keep their rules, and now and then slip.

The generator does not know which programs are right: a slip may be harmless, and right idioms may
combine badly, as when a loop spends one verdict twice. Only the monitor says what is broken.
"""

import random
import re
from dataclasses import dataclass

from soundness.access import idioms
from soundness.access import rules as known
from soundness.generated.source import indented

_SLIP = 0.085
"""How often a choice is made among the wrong idioms."""
_HOLE = re.compile(r"\$([a-z]+)")
_MOVED = re.compile(r"«(\w+)\|([^«»]*)»")
_MEMBERS = {
    ".sign()": "void sign() {}",
    ".spend()": "void spend() {}",
    ".pin()": "OwnerPIN pin() { return pin; }",
    ".puk()": "OwnerPIN puk() { return puk; }",
    ".either(": "OwnerPIN either(byte[] b) { return b[62] == 0 ? pin : puk; }",
    ".set(": "void set(boolean on) { flags[1] = on; }",
}


@dataclass(frozen=True)
class Program:
    package: str
    text: str
    rules: tuple

    @property
    def policy(self):
        guards = [term.definition for term in known.terms_of(self.rules) if term.definition]
        lines = [f"import {self.package}.*;", *guards, *(rule.text for rule in self.rules)]
        return "\n".join(lines) + "\n"

    def listing(self):
        return "".join(f"// {line}\n" for line in self.policy.splitlines()) + indented(self.text)


def generate(seed):
    writer = _Writer(random.Random(seed))
    return Program(f"p{seed}", writer.source(f"p{seed}"), writer.rules)


class _Writer:
    def __init__(self, chance):
        self.chance = chance
        self.rules, self.flag = known.random_rules(chance)
        self.terms = known.terms_of(self.rules)
        self.spends = any(term.until for term in self.terms)
        self.updates = any(rule.event is known.UPDATE for rule in self.rules)
        self.members, self.base, self.overrides, self.admin = [], [], [], []
        self.count = 0

    def source(self, package):
        commands = [self.action(rule) for rule in self.rules]
        commands.append(self.preparation())
        cases = "".join(f"case {at}: {{ {each} }} break;\n" for at, each in enumerate(commands))
        self.members.append(
            "public void process(APDU apdu) { Card c = this; byte[] b = apdu.getBuffer();\n"
            f"switch (b[1]) {{\n{cases}}} }}"
        )
        if known.ADMIN in self.terms:
            cases = "".join(f"if (k == {at}) {{ {each} }}\n" for at, each in enumerate(self.admin))
            self.members.append(f"static void admin(Card c, byte[] b, int k) {{ {cases} }}")
        if known.ASKED in self.terms:
            self.members.append(self.fill("static void ask(Card c, byte[] b) { $throw }"))
        return f"package {package};\nimport javacard.framework.*;\n{self.classes()}"

    def preparation(self):
        """A command that changes what later ones find, so that each test can succeed."""
        text = "c.pin.check($pin);" + " c.state = $key;" * (known.STATE in self.terms)
        text += " c.spend();" * self.spends + " ask(c, b);" * (known.ASKED in self.terms)
        if self.updates and self.chance.random() < 0.5:
            text += " c.pin.update(b, (short) 0, (byte) 1);"
        if self.flag and self.flag.type == "byte":
            text += " if ($if) c.flags[1] = 1; c.flags[0] = 2;"
        elif self.flag:
            text += " if ($if) c.flags[1] = false; c.flags[0] = true;"
        return self.fill(text)

    def classes(self):
        others, pin, fields = "", "OwnerPIN", "OwnerPIN pin, puk; byte state, limit, notes;"
        if self.chance.random() < 0.06:
            check = self.fill(self.pick(idioms.PIN_OVERRIDES, idioms.WRONG_PIN_OVERRIDES, 0.3))
            pin = "Custom"
            others += (
                "class Custom extends OwnerPIN { Custom(byte n, byte size) { super(n, size); }\n"
                f"public boolean check(byte[] b, short at, byte size) {{ {check} }} }}\n"
            )
        setup = f"c.pin = new {pin}((byte) 99, (byte) 1); c.pin.update(b, at, size);\n"
        setup += "c.puk = new OwnerPIN((byte) 99, (byte) 1); c.puk.update(b, at, size);\n"
        if self.updates and self.slips():
            setup += "c.puk = c.pin;\n"
        if self.flag:
            fields += f" {self.flag.type}[] flags;"
            make = f"JCSystem.makeTransient{self.flag.type.title()}Array"
            setup += f"c.flags = {make}((short) 2, JCSystem.CLEAR_ON_RESET);\n"
        code = "".join(self.members + self.base + self.overrides)
        if ".use()" in code:
            self.base.append("void use() {}")
            self.overrides.append("void use() {}")
        if self.base:
            others += f"class Gate {{ {' '.join(self.base)} }}\n"
            others += f"class Side extends Gate {{ {' '.join(self.overrides)} }}\n"
        members = "\n".join(self.members + [text for use, text in _MEMBERS.items() if use in code])
        return (
            f"public class Card extends Applet {{ {fields}\n"
            "public static void install(byte[] b, short at, byte size) { Card c = new Card();\n"
            f"{setup}c.register(); }}\n{members} }}\n{others}"
        )

    def action(self, rule):
        """The rule's event, behind a guard for each of its conditions."""
        if self.flag and rule is self.rules[0]:
            if self.flag.type == "boolean" and self.chance.random() < 0.6:
                setter = self.pick(idioms.SETTERS, idioms.WRONG_SETTERS, 2 * _SLIP)
                return self.fill(setter, rule.conditions[0])
            if self.flag.type == "byte" and self.slips():
                return self.fill(self.chance.choice(idioms.WRONG_BYTE_STORES))
        text = self.shaped(self.fill(self.chance.choice(rule.event.statements)))
        for condition in rule.conditions:
            text = self.shaped(self.guarded(condition, text))
        return text

    def shaped(self, body):
        if self.chance.random() < 0.7:
            return body
        return self.fill(self.chance.choice(idioms.SHAPES), body=body)

    def guarded(self, condition, body):
        term = self.chance.choice([each for each in condition if each is not known.INSTALL])
        if term is known.UNSPENT:
            return self.fill(self.pick(["$body $other"], ["$other $body"], 0.5), body=body)
        if term is known.ADMIN:
            self.admin.append(body)
            call = f"Card.admin(c, b, {len(self.admin) - 1});"
            wrong = [f"{call} $body", f"try {{ {call} }} finally {{ $body }}"]
            return self.fill(self.pick([call], wrong, 2 * _SLIP), body=body)
        if term is known.ASKED:
            return self.fill(self.pick(idioms.ASKS, idioms.WRONG_ASKS, 2 * _SLIP), body=body)
        if term in (known.PIN, known.PIN_CHECK, known.PUK_CHECK) and self.chance.random() < 0.12:
            text = self.pick(idioms.PIN_GUARDS, idioms.WRONG_PIN_GUARDS, 0.3)
            field = "puk" if term is known.PUK_CHECK else "pin"
            return self.fill(text.replace("$field", field), body=body)
        return self.fill(self.pick(idioms.GUARDS, idioms.WRONG_GUARDS, 2 * _SLIP), condition, body)

    def test(self, condition, depth):
        if self.chance.random() < (0.4, 0.15, 0)[depth]:
            text = self.pick(idioms.TESTS, idioms.WRONG_TESTS, 2 * _SLIP)
            return self.fill(text, condition, depth=depth + 1)
        term = self.chance.choice([each for each in condition if each.tests])
        return f"({self.fill(self.pick(term.tests, term.near_misses, _SLIP / 2))})"

    def other(self, can_return):
        if self.spends and self.chance.random() < 0.35:
            return self.fill(self.chance.choice(idioms.SPENDS))
        choices = [each for each in idioms.OTHERS if can_return or "return" not in each]
        return self.fill(self.chance.choice(choices))

    def slips(self, rate=_SLIP):
        return self.chance.random() < rate

    def pick(self, right, wrong, rate):
        return self.chance.choice(wrong if self.slips(rate) else right)

    def number(self):
        self.count += 1
        return self.count

    def fill(self, template, condition=(), body="", depth=0):
        local = f"v{self.number()}"
        holes = {
            "test": lambda: self.test(condition, depth),
            "body": lambda: f"{{ {body} }}",
            "other": lambda: f"{{ {self.other(can_return=not depth)} }}",
            "bit": lambda: f"b[{5 + self.number() % 57}]",
            "if": lambda: f"({holes['bit']()} == 0)",
            "key": lambda: f"b[{2 + self.number() % 3}]",
            "pin": lambda: f"b, (short) {5 + self.number() % 57}, (byte) 1",
            "new": lambda: local,
            "old": lambda: local,
            "e": lambda: f"{local}e",
            "loop": lambda: f"short {local}i = 0; {local}i < 2; {local}i++",
            "deny": lambda: "ISOException.throwIt((short) 0x6982);",
            "throw": lambda: f"if {holes['if']()} {holes['deny']()}",
            "gate": lambda: f"({holes['if']()} ? new Gate() : new Side())",
        }

        def filled(text):
            return _HOLE.sub(lambda hole: holes[hole[1]](), text)

        def moved(match):
            name = f"m{self.number()}"
            header = f"{match[1]} {name}(Card c, byte[] b)"
            first, *override = map(filled, match[2].split("|"))
            if not override:
                self.members.append(f"static {header} {{ {first} }}")
                return f"Card.{name}(c, b)"
            self.base.append(f"{header} {{ {first} }}")
            self.overrides.append(f"{header} {{ {override[0]} }}")
            return f"$gate.{name}(c, b)"

        return filled(_MOVED.sub(moved, template))
