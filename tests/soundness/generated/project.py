"""Random programs in several packages, of which `lib` may be proved before the others exist."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from soundness.generated.source import Tree, indented

LIBRARY, RIG = "lib", "rig"
"""The rig runs a card's applets. It is no part of the program, and is not proved."""

_HOLE = re.compile(r"\$(block|\w+)")
_FILE = re.compile(r"(?m)^(?=package )")
_NAME = re.compile(r"(?s)package (\S+);.*?(?:class|interface) (\w+)")


@dataclass(frozen=True)
class Project:
    name: str
    tree: Tree
    """A block of source files. In them and in the statements, `@` is the root package."""
    statements: tuple
    """Pairs of a policy statement and a text; it is left out once the source lacks that text."""
    apart: bool
    faults: bool
    on_card: bool = False

    suffix = ""

    @property
    def main(self):
        return f"{self.name}.{RIG if self.on_card else 'app'}.Main"

    @cached_property
    def files(self):
        """The text of each source file, by its path."""
        texts = _FILE.split(str(self.tree).replace("@", self.name))[1:]
        return {
            "/".join(_NAME.match(text).groups()).replace(".", "/") + ".java": indented(text)
            for text in texts
        }

    @property
    def policy(self):
        text = str(self.tree)
        lines = [line.replace("@", self.name) for line, needed in self.statements if needed in text]
        return "\n".join([*lines, f"flows {'faults' if self.faults else 'implicit'};\n"])

    @property
    def library_policy(self):
        """The statements that the library's vendor can make, having no other package."""
        others = re.compile(rf"{self.name}\.(?!{LIBRARY}\.)")
        return "".join(line for line in self.policy.splitlines(True) if not others.search(line))

    def smaller(self):
        if self.apart:
            yield replace(self, apart=False)
        for tree in self.tree.smaller():
            yield replace(self, tree=tree)

    def listing(self):
        order = f"{LIBRARY} is proved first" if self.apart else "all is proved together"
        return f"# {order}\n{self.policy}{''.join(self.files.values())}"

    def write(self, folder):
        """Write the source files below `folder`, and return their paths."""
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return [folder / path for path in self.files]


def source_file(package, header, members, imports=()):
    start = "".join([f"package @.{package};\n", *(f"import {name};\n" for name in imports)])
    return Tree("file", (f"{start}{header} {{\n", block(members), "}"))


def block(parts):
    """Lines that the shrinker may leave out one by one."""
    return Tree("block", tuple(p if isinstance(p, Tree) else Tree("line", (p,)) for p in parts))


def fill(chance, rules, template, kind="line", depth=0):
    """Replace each `$kind` by one of `rules[kind]`, and `$block` by some statements."""
    parts = _HOLE.split(template.replace("#", str(depth)))
    for at in range(1, len(parts), 2):
        if parts[at] == "block":
            count = chance.choice((1, 1, 2))
            parts[at] = block(_pick(chance, rules, "statement", depth) for _ in range(count))
        else:
            parts[at] = _pick(chance, rules, parts[at], depth)
    return Tree(kind, tuple(parts))


def _pick(chance, rules, kind, depth):
    options = rules[kind]
    # Deep down nothing nests further, so that the text ends.
    if depth >= 2 and kind == "statement":
        options = [option for option in options if "$block" not in option]
    elif depth >= 2:
        fewest = min(option.count("$") for option in options)
        options = [option for option in options if option.count("$") == fewest]
    return fill(chance, rules, chance.choice(options), kind, depth + 1)
