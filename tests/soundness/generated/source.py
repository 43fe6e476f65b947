"""Random Java programs, as trees that can be printed and made smaller."""

import itertools
import random
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from soundness.generated import grammar

_HOLE = re.compile(r"\$\{?(\w+)(?:(?<=\{block)\})?")
_WORD = re.compile(r"(?<![.\w])\w+")
_MAX_DEPTH = 6


class Tree(NamedTuple):
    kind: str
    parts: tuple
    """Strings and trees."""

    def __str__(self):
        if self.kind == "block":
            return "".join(f"{part}\n" for part in self.parts)
        text = "".join(map(str, self.parts))
        return _declare_locals(text) if self.kind == "member" else text

    def below(self):
        for part in self.parts:
            if isinstance(part, Tree):
                yield part
                yield from part.below()

    def smaller(self):
        """Trees like this one, with something left out."""
        if self.kind in grammar.SIMPLEST:
            simplest = Tree(self.kind, (grammar.SIMPLEST[self.kind],))
            if self != simplest:
                yield simplest
            yield from (tree for tree in self.below() if tree.kind == self.kind)
        for at, part in enumerate(self.parts):
            if isinstance(part, Tree):
                options = ((tree,) for tree in part.smaller())
                if self.kind == "block":
                    inner = (tree.parts for tree in part.below() if tree.kind == "block")
                    options = itertools.chain([()], inner, options)
                for option in options:
                    yield Tree(self.kind, self.parts[:at] + option + self.parts[at + 1 :])


@dataclass(frozen=True)
class SourceProgram:
    name: str
    members: tuple
    """For each of `grammar.MEMBERS` its tree, or None if the program never called for it."""
    infer: bool
    faults: bool

    suffix = ".java"

    @cached_property
    def text(self):
        texts = _used(lambda at: self.members[at])

        def held_by(owner):
            return "".join(f"{texts[at]}\n" for at in sorted(texts) if _owner(at) == owner)

        named = _classes_named("".join(texts.values()))
        nested = [f"{grammar.CLASSES[name]} {{\n{held_by(name)}}}\n" for name in named]
        body = (held_by("Self") + "".join(nested)).replace("Self", self.name)
        return f"import java.util.*;\n\npublic class {self.name} {{\n{body}}}\n"

    @property
    def policy(self):
        fields = [name for text, name in grammar.SECRET_FIELDS.items() if text in self.text]
        labelled = fields[:1] if self.infer else fields
        lines = [f"secret {self.name}.{field};" for field in labelled]
        lines += [f"entry {self.name}.run;", "sink Out.put;"]
        lines += [f"source {self.name}.read;"] * ("int read()" in self.text)
        lines += ["infer secrets;"] * self.infer
        return " ".join([*lines, f"flows {'faults' if self.faults else 'implicit'};"])

    def smaller(self):
        for at in _used(lambda at: self.members[at]):
            for tree in self.members[at].smaller():
                yield replace(self, members=(*self.members[:at], tree, *self.members[at + 1 :]))

    def listing(self):
        """The source, indented, in the form of a case in tests/programs."""
        return indented(f"// policy: {self.policy}\n{self.text}")


def indented(text):
    lines, depth = [], 0
    for line in text.splitlines():
        depth -= line.startswith("}")
        lines.append("    " * depth + line if line else "")
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"


def generate(seed, features=grammar.FEATURES):
    return _Generator(random.Random(seed), features).program(f"Source{seed}")


class _Generator:
    def __init__(self, chance, features):
        self.chance = chance
        self.numbers = itertools.count()
        self.places = []  # Those that the current method has used: it is likely to use them again.
        self.features = set(chance.sample(features, chance.randint(2, 4)))
        self.features |= {grammar.NEEDS[name] for name in self.features & grammar.NEEDS.keys()}
        self.features |= {"nested"} if "objects" in self.features else {"nested", "no-objects"}

    def program(self, name):
        members = [None] * len(grammar.MEMBERS)

        def member(at):
            members[at] = members[at] or self.member(*grammar.MEMBERS[at])
            return members[at]

        _used(member)
        infer, faults = self.chance.random() < 0.5, self.chance.random() < 0.2
        return SourceProgram(name, tuple(members), infer, faults)

    def member(self, owner, _, template):
        features, self.places = set(self.features), []
        for (holder, start), (rank, places) in grammar.BODIES.items():
            if holder == owner and template.startswith(start):
                features -= set(grammar.CALL_ORDER[: grammar.CALL_ORDER.index(rank) + 1])
                features |= set(places.split())
        if template.startswith("public static int run"):
            template = template.replace("$body", "$command")
        return self.fill("member", template, frozenset(features), 0)

    def fill(self, kind, template, features, depth):
        parts = _HOLE.split(template.replace("#", str(next(self.numbers))))
        parts[1::2] = [self.make(hole, features, depth) for hole in parts[1::2]]
        return Tree(kind, tuple(parts))

    def make(self, kind, features, depth):
        if kind == "loop":
            return self.make("block", features | {"in-loop"}, depth)
        if kind == "block":
            inner = features - {"nested"} if self.chance.random() < 0.6 else features
            return self.block(["statement"] * self.chance.choice((1, 1, 2)), inner, depth + 1)
        if kind in ("body", "command"):
            kinds = ["statement"] * self.chance.randint(1, 3)
            if kind == "command":
                kinds.insert(self.chance.randint(0, len(kinds)), "taint")
                kinds.insert(self.chance.choice((0, 9, 9, 9)), "output")
            block = self.block(kinds, features, depth)
            return Tree(kind, (block, "return ", self.make("int", features, 2), ";\n"))
        if kind == "stored" and self.places and self.chance.random() < 0.4:
            return self.chance.choice(self.places)
        templates, weights = _rules(kind, features, depth >= _MAX_DEPTH)
        tree = self.fill(kind, self.chance.choices(templates, weights)[0], features, depth + 1)
        if kind == "stored":
            self.places.append(tree)
        return tree

    def block(self, kinds, features, depth):
        return Tree("block", tuple(self.make(kind, features, depth) for kind in kinds))


@cache
def _rules(kind, features, shallow):
    """The templates that these features allow, and their weights; if `shallow`, the flattest."""
    rules = [rule for rule in grammar.RULES[kind] if features.issuperset(rule[1].split())]
    if shallow:
        fewest = min(template.count("$") for *_, template in rules)
        rules = [rule for rule in rules if rule[2].count("$") == fewest]
    return [template for *_, template in rules], [weight for weight, *_ in rules]


def _owner(at):
    return grammar.MEMBERS[at][0]


def _used(member):
    """The text of each member that `run` calls for, directly or not, by its position."""
    texts = {}
    while True:
        text = "".join(texts.values())
        owners = {"Self", *_classes_named(text)}
        wanted = [
            at
            for at, (owner, pattern, _) in enumerate(grammar.MEMBERS)
            if at not in texts and owner in owners and re.search(pattern, text) and member(at)
        ]
        if not wanted:
            return texts
        texts |= {at: str(member(at)) for at in wanted}


def _classes_named(text):
    words = set(_WORD.findall(text))
    for name, header in reversed(grammar.CLASSES.items()):
        if name in words:
            words.update(header.split())
    return [name for name in grammar.CLASSES if name in words]


def _declare_locals(method):
    """Declare, at the start of the body, the locals that it uses and that are not parameters."""
    header = re.match(r"(.*\{\n)(return \(x, a, n\) -> \{\n)?", method)
    if not header:
        return method
    head, body = method[: header.end()], method[header.end() :]
    missing = set(_WORD.findall(body)) - set(_WORD.findall(head))
    return head + "".join(f"{grammar.LOCALS[n]}\n" for n in grammar.LOCALS if n in missing) + body
