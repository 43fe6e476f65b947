"""Random hierarchies over three packages, whose types extend each other and the platform's.

Every program ends, because a method calls only those that come after it in `METHODS`.
"""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from soundness.generated.project import LIBRARY, Project, block, fill, source_file

PACKAGES = (LIBRARY, "mid", "app")
ACCESS = ("", "protected ", "public ")


class Method(NamedTuple):
    header: str
    start: str
    """Declares whichever of `x` and `a` is not a parameter."""
    end: str
    call: str
    """An `int` expression, or a statement if it ends in a semicolon. `%` is the receiver."""


def _own(name):
    return Method(f"int {name}(int x, int[] a)", "", "return $int;", f"%.{name}($int, $array)")


_ARRAY = "int[] a = new int[1];\n"
_BOTH = f"int x = 1;\n{_ARRAY}"
_UNBOXED = f"int x = (Integer) v;\n{_ARRAY}"
METHODS = {
    "first": _own("first"),
    "apply": Method(
        "Object apply(Object v)", _UNBOXED, "return $int;", "((Integer) %.apply($int)).intValue()"
    ),
    "run": Method("void run()", _BOTH, "", "%.run();"),
    "inner": _own("inner"),
    "second": _own("second"),
    "toString": Method(
        "String toString()", _BOTH, 'return $test ? "" : "-";', '(("" + %).isEmpty() ? 0 : 1)'
    ),
    "putAll": Method("void putAll(Map v)", _BOTH, "", "%.putAll(Kit.map($int));"),
    "put": Method("Object put(Object v, Object w)", _UNBOXED, "return w;", "%.put($int, 1);"),
    "add": Method("boolean add(Object v)", _UNBOXED, "return $test;", "%.add($int);"),
    "write": Method("void write(int x)", _ARRAY, "", "%.write($int);"),
    "isEmpty": Method("boolean isEmpty()", _BOTH, "return $test;", "(%.isEmpty() ? 0 : 1)"),
    "size": Method("int size()", _BOTH, "return $int & 1;", "%.size()"),
    "entrySet": Method("Set entrySet()", _BOTH, "return new HashSet();", "%.entrySet().size()"),
    "iterator": Method(
        "Iterator iterator()", _BOTH, "return new ArrayList().iterator();", "%.iterator();"
    ),
}
OWN = ("first", "second")


@dataclass(eq=False)
class Type:
    name: str
    kind: str
    parents: list = field(default_factory=list)
    declares: dict = field(default_factory=dict)
    """For each method, whether it has a body."""
    package: str | None = None
    inner_access: int = 0
    """Of the method `inner`, as an index into ACCESS."""

    @property
    def is_interface(self):
        return self.kind == "interface"

    def ancestry(self):
        """Itself and all its supertypes; classes come nearest first."""
        above = (each for parent in self.parents for each in parent.ancestry())
        return list(dict.fromkeys([self, *above]))

    def methods(self):
        return [name for name in METHODS if any(name in t.declares for t in self.ancestry())]

    def function(self):
        """The method that a lambda of this type would implement, if it can have one."""
        needed = [m for m in self.methods() if m != "toString" and not all(self.bodies(m))]
        is_single = self.is_interface and len(needed) == 1
        return needed[0] if is_single and needed[0] in (*OWN, "run", "apply") else None

    def bodies(self, method):
        """For each declaration that this type would inherit, whether it has a body."""
        holders = [each for each in self.ancestry() if method in each.declares]
        nearest = [each for each in holders if not each.is_interface][:1] or [
            each for each in holders if not any(each in t.ancestry()[1:] for t in holders)
        ]
        return [each.declares[method] for each in nearest]


def _platform(name, kind, parents=(), concrete="", abstract=""):
    declares = dict.fromkeys(concrete.split(), True) | dict.fromkeys(abstract.split(), False)
    return Type(name, kind, list(parents), declares)


_OBJECT = _platform("Object", "class", concrete="toString")
_MAP = _platform("Map", "interface", abstract="putAll put isEmpty size entrySet")
_COLLECTION = _platform("Collection", "interface", abstract="add isEmpty size iterator")
_FUNCTIONS = [
    _platform("java.util.function.Function", "interface", abstract="apply"),
    _platform("Runnable", "interface", abstract="run"),
]
FAMILIES = [
    # The platform's classes that a program may extend, and its interfaces that they implement.
    ([_OBJECT], []),
    ([_OBJECT], []),
    ([_platform("java.io.ByteArrayOutputStream", "class", [_OBJECT], "write size")], []),
    (
        [
            _platform("HashMap", "class", [_OBJECT, _MAP], "putAll put isEmpty size entrySet"),
            _platform(
                "AbstractMap", "class", [_OBJECT, _MAP], "putAll put isEmpty size", "entrySet"
            ),
        ],
        [_MAP],
    ),
    (
        [
            _platform("ArrayList", "class", [_OBJECT, _COLLECTION], "add isEmpty size iterator"),
            _platform(
                "AbstractCollection",
                "class",
                [_OBJECT, _COLLECTION],
                "add isEmpty",
                "size iterator",
            ),
        ],
        [_COLLECTION],
    ),
]

_KIT = [
    "public static int count;",
    "public static int[] cells = new int[1];",
    "public static void put(int x) {\nSystem.out.println(x);\n}",
    "public static Map map(int x) {\nMap map = new HashMap();\nmap.put(x, 1);\nreturn map;\n}",
]


def generate(seed):
    return _Generator(random.Random(seed)).project(f"tree{seed}")


class _Generator:
    def __init__(self, chance):
        self.chance = chance
        self.roots, interfaces = chance.choice(FAMILIES)
        self.interfaces = interfaces * 2 + chance.sample(_FUNCTIONS, 1)
        self.types = []
        self.vault = chance.random() < 0.25

    def project(self, name):
        chance = self.chance
        packages = chance.choices(PACKAGES, (3, 1, 3), k=chance.randint(3, 7))
        for package in sorted(packages, key=PACKAGES.index):
            self.types.append(self.new_type(package))
        files = [self.main(), *map(self.file, reversed(self.types)), self.kit()]
        statements = (
            ("secret @.app.Main.secret;", "int secret;"),
            ("secret @.lib.Kit.hidden;", "int hidden;"),
            ("entry @.app.Main.run;", ""),
            ("sink @.lib.Kit.put;", "void put(int x)"),
        )
        apart, faults = chance.random() < 0.5, chance.random() < 0.5
        return Project(name, block(files), statements, apart, faults)

    def new_type(self, package):
        chance = self.chance
        kind = chance.choice(("interface", "abstract class", "class"))
        kind = "class" if package == "app" and chance.random() < 0.5 else kind
        new = Type(f"T{len(self.types)}", kind, package=package)
        if not new.is_interface:
            classes = [each for each in self.types if not each.is_interface]
            new.parents.append(chance.choice(classes * 3 + self.roots))
        interfaces = [each for each in self.types if each.is_interface] * 3 + self.interfaces
        new.parents += dict.fromkeys(chance.choices(interfaces, k=chance.choice((0, 1, 1, 2))))
        # An interface may also declare a method that only the platform's classes have.
        foreign = list(self.roots[0].declares) if new.is_interface else []
        for method in dict.fromkeys([*new.methods(), *OWN, *foreign]):
            if method == "inner":
                continue
            bodies = new.bodies(method)
            clashes = len(bodies) > 1 and any(bodies)
            missing = kind == "class" and not all(bodies)
            if clashes or missing or chance.random() < (0.15 if method == "toString" else 0.3):
                may_have_body = not (new.is_interface and method == "toString")
                new.declares[method] = kind == "class" or (may_have_body and chance.random() < 0.4)
        if not new.is_interface and chance.random() < 0.5:
            inherited = max(each.inner_access for each in new.ancestry())
            new.declares["inner"] = True
            new.inner_access = max(inherited, chance.choice((0, 0, 0, 1, 2)))
        return new

    def visible(self, package):
        return [t for t in self.types if PACKAGES.index(t.package) <= PACKAGES.index(package)]

    def rules(self, package, receivers, after=None, places=()):
        """What code in a package can say, with these pairs of an expression and its type."""
        places = ["Kit.count", "a[0]", "Kit.cells[0]", *places, *["Kit.hidden"] * self.vault]
        rules = {
            "place": places,
            "int": ["x", "x", "1", "$place", "$place", "($int + $int)"],
            "test": ["$int > 1"],
            "array": ["a", "a", "Kit.cells", "new int[1]"],
            "statement": [
                *("$place = $int;", "$place = $int;", "x += $int;", "Kit.put($int);"),
                "if ($test) {\n$block}",
            ],
        }
        if package == "app":
            rules["int"] += ["Main.secret"]
        if self.chance.random() < 0.15:
            rules["statement"] += ["x = 6 / $int;", "if ($test) throw new IllegalStateException();"]
            rules["statement"] += ["try {\n$block} catch (RuntimeException e#) {\nx = 2;\n}"]
        allowed = list(METHODS)[list(METHODS).index(after) + 1 if after else 0 :]
        calls = [
            METHODS[method].call.replace("%", receiver)
            for receiver, kind in receivers
            for method in kind.methods()
            if method in allowed
            and (method != "inner" or (method in kind.declares and kind.package == package))
        ]
        for call in self.chance.sample(calls, min(len(calls), 4)):
            if call.endswith(";"):
                rules["statement"] += [call] * 2
            else:
                rules["statement"] += [f"x = {call};", f"Kit.put({call});"]
                rules["int"] += [call]
        return rules

    def body(self, owner, name):
        method = METHODS[name]
        places = [] if owner.is_interface else [f"value{owner.name}"] * 3
        rules = self.rules(owner.package, [("this", owner)], name, places)
        may_call_super = not owner.is_interface and name not in ("inner", "toString")
        if may_call_super and owner.parents[0].bodies(name) == [True]:
            call = method.call.replace("%", "super")
            rules["statement"] += [call if call.endswith(";") else f"x = {call};"] * 2
        statements = "$block" * (self.chance.random() < 0.5)
        return fill(self.chance, rules, f"{{\n{method.start}{statements}{method.end}\n}}")

    def file(self, owner):
        members = [] if owner.is_interface else [f"int value{owner.name};"]
        for name, has_body in owner.declares.items():
            access = ACCESS[owner.inner_access if name == "inner" else -1]
            if has_body:
                header = f"{access}{'default ' * owner.is_interface}{METHODS[name].header} "
                body = self.body(owner, name)
                members.append(body._replace(parts=(header, *body.parts)))
            else:
                members.append(f"{access}abstract {METHODS[name].header};")
        # Code that calls the type from its own package, whether or not anything implements it.
        user = f"public static int use{owner.name}({owner.name} o, int x, int[] a) {{\n"
        rules = self.rules(owner.package, [("o", owner)])
        members.append(fill(self.chance, rules, user + "$block\nreturn $int;\n}"))
        names = [parent.name for parent in owner.parents]
        header = f"public {owner.kind} {owner.name}"
        if not owner.is_interface:
            header += f" extends {names.pop(0)}"
        if names:
            header += f" {'extends' if owner.is_interface else 'implements'} {', '.join(names)}"
        return source_file(owner.package, header, members, self.imports(owner.package))

    def imports(self, package):
        below = {LIBRARY, *(each.package for each in self.visible(package))} - {package}
        return ["java.util.*", *(f"@.{name}.*" for name in sorted(below))]

    def kit(self):
        """The library's state, and a hook of each of its types, which `fire` calls."""
        members = _KIT + ["public static int hidden;"] * self.vault
        for each in self.visible(LIBRARY):
            hook = f"hook{each.name}"
            fire = f"public static int fire{each.name}(int x, int[] a) {{\nif ({hook} != null) {{\n"
            rules = self.rules(LIBRARY, [(hook, each)])
            members.append(f"public static {each.name} {hook};")
            if each.function():
                members.append(self.lambda_maker(each, LIBRARY))
            members.append(fill(self.chance, rules, fire + "$block}\nreturn x;\n}"))
        return source_file(LIBRARY, "public class Kit", members, ["java.util.*"])

    def instances(self, kind):
        """Expressions for an object of a type: of its classes, or lambdas if it can be one."""
        classes = [each for each in self.types if each.kind == "class"]
        made = [f"new {each.name}()" for each in classes if kind in each.ancestry()]
        if method := kind.function():
            made.append(f"lambda{kind.name}()")
            made += [f"Kit.lambda{kind.name}()"] * (kind.package == LIBRARY)
            made += [f"new {t.name}()::{method}" for t in classes if method in t.methods()][:1]
        return made

    def main(self):
        members, start, receivers, uses = ["public static int secret;"], [], [], []
        for each in self.types:
            name, made = each.name, self.instances(each)
            if not made:
                uses.append(f"if (x == 99) x = {name}.use{name}(null, $int, $array);")
                continue
            if each.function():
                members.append(self.lambda_maker(each, "app"))
            one, other = self.chance.choices(made, k=2)
            test = self.chance.choice(["x > 1"] * 7 + ["secret > 1"])
            start.append(f"{name} o{name} = {test} ? {one} : {other};")
            receivers.append((f"o{name}", each))
            uses.append(f"x = {name}.use{name}(o{name}, $int, $array);")
            if each.package == LIBRARY:
                start.append(f"Kit.hook{name} = o{name};")
                uses.append(f"x = Kit.fire{name}($int, $array);")
        rules = self.rules("app", receivers)
        rules["statement"] += uses * 2
        lines = [fill(self.chance, rules, "$statement") for _ in range(self.chance.randint(2, 4))]
        end = fill(self.chance, rules, "return $int;\n}")
        header = f"public static int run(int x) {{\n{_ARRAY}"
        members.append(end._replace(parts=(header, block([*start, *lines]), *end.parts)))
        return source_file("app", "public class Main", members, self.imports("app"))

    def lambda_maker(self, kind, package):
        method = METHODS[kind.function()]
        parameters = method.header[method.header.index("(") :]
        text = f"public static {kind.name} lambda{kind.name}() {{\nreturn {parameters} -> {{\n"
        text += f"{method.start}$block{method.end}\n}};\n}}"
        return fill(self.chance, self.rules(package, []), text)
