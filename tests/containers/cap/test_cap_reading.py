"""What the reader makes of each format, with and without the parts that a card does not need."""

import pytest

from ifverifier import prove
from ifverifier.containers.classfile import lower, read_inputs
from ifverifier.loader.checker import Status
from ifverifier.packages import read_packages
from ifverifier.program import ir
from support.converter import convert
from support.packages import CONVERTED, answer, copied, quiet

FORMATS = pytest.mark.parametrize("version", ["2.1", "2.2", "2.3"])
STRIPPED = pytest.mark.parametrize(
    "without", [(), ("Debug",), ("Descriptor",), ("Debug", "Descriptor")], ids="-".join
)


def both(version, folder, without=()):
    paths = (CONVERTED / version / name for name in ("lib.cap", "app.cap"))
    return [copied(path, folder / path.name, without) for path in paths]


def members(classes):
    """The fields, and the methods that have code. A package has no initialiser."""
    return {
        (name, each.name, each.descriptor)
        for name, cls in classes.items()
        for each in (*cls.fields, *(m for m in cls.methods if m.code and m.name != "<clinit>"))
    }


@FORMATS
@STRIPPED
def test_the_checker_accepts_the_proof_of_each_form(version, without, tmp_path):
    result = prove(both(version, tmp_path / "in", without), output=tmp_path / "out")
    assert result.ok and {each.rpartition(".")[2] for each in result.entries} > {
        "install",
        "process",
    }
    assert answer(tmp_path / "out").status is Status.OK


@pytest.mark.parametrize("version", ["2.2", "2.3"])
def test_debug_gives_the_names_of_the_class_files(version, compiled_cap_sources):
    built = compiled_cap_sources("lib", "app")
    classes = read_inputs([built / "lib", built / "app"]).classes
    assert members(read_packages([CONVERTED / version]).classes) == members(classes)


def test_class_files_lend_their_names_and_lines(compiled_cap_sources):
    built = compiled_cap_sources("lib", "app")
    lent = read_packages([CONVERTED / "2.1", built / "lib", built / "app"]).classes
    named = read_packages([CONVERTED / "2.2"]).classes
    assert members(lent) == members(named)

    def lines_of_calls(classes):
        cls = classes["app/App"]
        (code,) = (each.code for each in cls.methods if each.name == "process")
        calls = (at for at in lower(cls, code).instructions if isinstance(at, ir.Invoke))
        return [(at.method.name, code.line_at(at.offset)) for at in calls]

    assert lines_of_calls(lent) == lines_of_calls(named) != []


def test_other_class_files_lend_nothing(compiled_cap_sources, tmp_path):
    built, warnings = compiled_cap_sources("vault"), []
    paths = convert([built / "vault"], tmp_path, debug=False)
    other = (built / "vault/Vault.class").read_bytes().replace(b"arrayCopy", b"arrayCopz")
    (tmp_path / "Vault.class").write_bytes(other)
    assert list(read_packages([paths["vault"]], warn=warnings.append).classes) == ["vault/Class0"]
    assert len(warnings) == 1 and "was not converted from" in warnings[0]


def test_with_no_names_a_policy_uses_tokens(compiled_cap_sources, policy, tmp_path):
    paths = convert([compiled_cap_sources("vault") / "vault"], tmp_path, debug=False)
    assert prove(paths["vault"]).ok
    (finding,) = prove(paths["vault"], policy=policy("secret vault.Class0.field0;")).findings
    assert (finding.secret, finding.place.method) == ("vault.Class0.field0", "process")


@FORMATS
@STRIPPED
def test_a_secret_is_followed_into_a_librarys_field(version, without, policy, tmp_path):
    """`table` is known here by what it starts with. Its first byte goes to `Part.count`."""
    paths = both(version, tmp_path / "in", without)
    fields = ((name, f) for name, cls in read_packages(paths).classes.items() for f in cls.fields)
    (table,) = (f"{name}.{each.name}" for name, each in fields if each.initial == b"\1\2\3")
    rules = policy(f"secret {table.replace('/', '.')};")
    result = prove(paths, policy=rules, output=tmp_path / "out", force=True, warn=quiet)
    assert result.findings and not result.refusals
    assert answer(tmp_path / "out").status is not Status.OK


def test_our_converter_agrees_with_the_real_one(compiled_cap_sources, tmp_path):
    built = compiled_cap_sources("lib", "app")
    ours = read_packages(list(convert([built / "lib", built / "app"], tmp_path).values()))
    theirs = read_packages([CONVERTED / "2.2"])

    def uses(classes):
        return {
            (name, method.name): [
                (type(at), (at.method if isinstance(at, ir.Invoke) else at.field).key)
                for at in lower(cls, method.code).instructions
                if isinstance(at, ir.Invoke | ir.FieldAccess)
            ]
            for name, cls in classes.items()
            for method in cls.methods
            if method.code
        }

    assert uses(ours.classes) == uses(theirs.classes)
