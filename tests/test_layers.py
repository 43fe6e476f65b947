"""The package is built in layers, and only the containers know how code is spelt."""

import ast
import re
from functools import cache
from pathlib import Path

import networkx
import pytest

import ifverifier

ROOT = Path(ifverifier.__file__).parent

# Lowest first. A module is in the layer of its longest prefix, and imports only from that layer
# and those before it. Imports inside a function, or for type checking, count too.
LAYERS = [
    "text errors paths atomic",
    "program",
    "containers",
    "certificate",
    "analyses analyses.access.facts analyses.access.section",
    "platform",
    "program.hierarchy",
    "policy",
    "images",
    "gathering lending packages prover.findings",
    "prover.link",
    "prover.solve",
    "analyses.exact",
    "analyses.flow.rules",
    "analyses.access",
    "prover.infer prover.commands prover.ranges",
    "prover.explain",
    "prover stubs",
    "migration",
    "loader",
    "report bridge",
    "api",
    "cli __main__",
]
LAYER_OF = {prefix: at for at, layer in enumerate(LAYERS) for prefix in layer.split()}

# What may not be imported, though it lies lower.
BARRED = [
    ("prover.link", "analyses"),
    ("prover.solve", "analyses"),
    ("loader", "prover.link"),
    ("loader", "prover.solve"),
]

# These write, or read back, what the C checker's own container works on.
BESIDE_THE_CONTAINERS = ("containers", "images", "loader.dictionary", "loader.verdicts")
SPELLING_NAMES = {"Tag", "Pool", "MNEMONICS", "OPCODES", "SEMANTICS", "Decoded", "decode"}
SPELLING_NAMES |= {"parameters", "returns", "java_type"}
SPELLING_ATTRIBUTES = {"opcode", "bytecode", "bootstraps", "member_class"}
DESCRIPTOR = re.compile(r"\[*L\w+/[\w/$]*;?|\[+[BCDFIJSZL]|\([\w/;\[]*\)[VBCDFIJSZL\[].*|L\[")


@cache
def modules():
    def name(path):
        return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")

    paths = (path for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py")
    return {name(path): (path, ast.parse(path.read_text("utf-8"))) for path in sorted(paths)}


def within(module, prefix):
    return f"{module}.".startswith(f"{prefix}.")


def imports(module):
    """Each module of the package that it imports, with the name that it takes from there."""
    path, tree = modules()[module]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            named = [(each.name, None) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].relative_to(ROOT.parent).parts if node.level else ()
            source = ".".join((*base, *filter(None, [node.module])))
            named = [(source, each.name) for each in node.names]
        else:
            continue
        for source, name in named:
            for full in (f"{source}.{name}", source):
                if full.startswith("ifverifier.") and (own := full.partition(".")[2]) in modules():
                    yield own, name
                    break


@cache
def graph():
    edges = ((module, other) for module in modules() for other, _ in imports(module))
    return networkx.DiGraph((module, other) for module, other in edges if module != other)


def layer(module):
    return LAYER_OF[max((each for each in LAYER_OF if within(module, each)), key=len)]


def test_imports_lead_downwards():
    assert graph().has_edge("prover.solve.walker", "program.ir")
    assert [(user, used) for user, used in graph().edges if layer(used) > layer(user)] == []


def test_there_is_no_cycle():
    assert [each for each in networkx.strongly_connected_components(graph()) if len(each) > 1] == []


@pytest.mark.parametrize(("user", "used"), BARRED)
def test_some_layers_stay_apart(user, used):
    assert [(a, b) for a, b in graph().edges if within(a, user) and within(b, used)] == []


def spelling_in(tree):
    """The places that look into bytecode, the constant pool, or the text of a descriptor."""

    def is_descriptor(node):
        return getattr(node, "id", getattr(node, "attr", None)) == "descriptor"

    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) if name in SPELLING_ATTRIBUTES:
                yield node
            case ast.Attribute(attr="pool", value=holder) if ast.unparse(holder) != "self":
                yield node  # A certificate has a pool of its own.
            case ast.Attribute(value=text) | ast.Subscript(value=text) if is_descriptor(text):
                yield node
            case ast.Call(func=ast.Name(id="len"), args=[text]) if is_descriptor(text):
                yield node
            case ast.Constant(value=str(text)) if DESCRIPTOR.fullmatch(text):
                yield node


@pytest.mark.parametrize(
    "code",
    [
        "at.opcode == 1",
        "cls.pool.tag(1)",
        "field.descriptor[0]",
        "descriptor.startswith(start)",
        "len(descriptor) == 2",
        "key == ('main', '([Ljava/lang/String;)V')",
        "each == 'Ljava/lang/String;'",
    ],
)
def test_spelling_is_noticed(code):
    assert list(spelling_in(ast.parse(code)))


def test_only_containers_see_opcodes_tags_and_descriptors():
    found = []
    for module, (_, tree) in modules().items():
        if not any(within(module, each) for each in BESIDE_THE_CONTAINERS):
            taken = (name for source, name in imports(module) if within(source, "containers"))
            found += (f"{module} imports {name}" for name in taken if name in SPELLING_NAMES)
            found += (f"{module}:{at.lineno}: {ast.unparse(at)}" for at in spelling_in(tree))
    assert found == []
