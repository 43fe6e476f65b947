"""A cut, foreign or inconsistent file gets one line that says why, and nothing is written."""

import os
import random

import pytest

from ifverifier import InputError, access, init, prove, show
from support.command import failure
from support.converter import archive, files_of
from support.packages import CONVERTED, answer, copied, quiet


@pytest.fixture
def refused(tmp_path, lib):
    def check(path, cause, **options):
        out = tmp_path / "out.cap"
        with pytest.raises(InputError, match=cause) as error:
            prove(path, output=out, **{"classpath": lib, **options})
        assert str(error.value).startswith(f"{path}: ") and "\n" not in str(error.value)
        assert not out.exists()

    return check


def put(offset, *values):
    """The offset counts from after the component's tag and size."""
    return lambda data: data[: 3 + offset] + bytes(values) + data[3 + offset + len(values) :]


def swap(old, new):
    def change(data):
        assert bytes.fromhex(old) in data
        return data.replace(bytes.fromhex(old), bytes.fromhex(new), 1)

    return change


def load_file(path):
    return b"".join(v for k, v in files_of(path).items() if k not in ("Debug", "Descriptor"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"Header": put(0, 0)}, "wrong magic number"),
        ({"Header": put(4, 4)}, r"CAP format 2\.4, and 2\.1 to 2\.3 are read"),
        ({"Header": put(5, 3)}, r"CAP format 3\.2"),
        ({"Header": put(4, 3, 2, 0x0D)}, "the extended CAP format"),
        ({"Header": put(6, 1)}, "wrong about the Applet component"),
        ({"Method": lambda data: data[:-1]}, "Method.cap is cut short"),
        ({"Method": lambda data: data + b"\0"}, "Method.cap has bytes left over"),
        ({"Method": lambda data: b"\x09" + data[1:]}, "another component than its name says"),
        ({"Directory": put(12, 0, 1)}, "Method component does not have the size"),
        ({"Applet": lambda data: data[:-1] + bytes((data[-1] + 1,))}, "method at offset"),
        ({"Import": swap("07a0000000620101", "07a0000000620001")}, "lists a package twice"),
        ({"Import": swap("0107a0000000620101", "0207a0000000620101")}, "version 2 of javacard"),
        ({"Class": put(2, 0x20)}, r"remote \(RMI\) class"),
        ({"ConstantPool": put(2, 9)}, "unknown tag 9"),
        ({"StaticField": put(0, 1, 0)}, "StaticField component has the wrong counts"),
        ({"Debug": swap(b"([BS)S".hex(), b"([BS)V".hex())}, "is given two types"),
    ],
)
def test_an_inconsistent_file(changes, cause, app, refused, tmp_path):
    refused(copied(app, tmp_path / "app.cap", **changes), cause)


@pytest.mark.parametrize("name", ["Header", "Directory", "Import", "Class", "Method", "Applet"])
def test_a_missing_component(name, app, refused, tmp_path):
    refused(copied(app, tmp_path / "app.cap", [name]), f"{name} component")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"\x7fELF" + bytes(60), "not a CAP file or a load file"),
        (archive("p", {}), "not a CAP file"),
    ],
    ids=["empty", "foreign", "no components"],
)
def test_a_foreign_file(data, cause, refused, tmp_path):
    (tmp_path / "app.cap").write_bytes(data)
    refused(tmp_path / "app.cap", cause)


@pytest.mark.parametrize("suffix", [".cap", ".ijc"])
def test_a_file_that_is_cut_anywhere(suffix, app, refused, tmp_path):
    whole, path = app.read_bytes() if suffix == ".cap" else load_file(app), tmp_path / f"a{suffix}"
    for size in range(1, len(whole), 1 if suffix == ".ijc" else 61):
        path.write_bytes(whole[:size])
        refused(path, ".")


def test_a_library_that_is_absent_or_another(app, lib, refused, tmp_path):
    refused(app, "imports package F000000A01; put that CAP file on the class path", classpath=[])
    refused(app, "give its CAP file, or add `outside lib;`", classpath=CONVERTED / "lib.exp")
    later = copied(lib, tmp_path / "lib.cap", Header=put(8, 2))
    refused(app, "imports version 1 of lib, and not version 2", classpath=later)


def test_another_tools_component(app, lib, refused, tmp_path):
    prove(app, classpath=lib, output=tmp_path / "proved.cap")
    changes = {"IFVerifier": put(0, 0), "Directory": swap(b"IFVerifier".hex(), b"NativeCode".hex())}
    other = copied(tmp_path / "proved.cap", tmp_path / "app.cap", **changes)
    refused(other, f"the custom component F0{b'NativeCode'.hex().upper()}, which may hold code")


def test_a_package_given_twice(app, lib):
    with pytest.raises(InputError, match="package F000000A02 is defined twice"):
        prove([app, CONVERTED / "2.3/app.cap"], classpath=lib)


@pytest.mark.parametrize("command", [show, init, access])
def test_each_command_refuses_alike(command, app, tmp_path):
    path = copied(app, tmp_path / "app.cap", Header=put(4, 3, 2, 0x0D))
    with pytest.raises(InputError, match="the extended CAP format"):
        command(path)


def test_the_command_line_gives_one_line(app, tmp_path):
    path = copied(app, tmp_path / "app.cap", ["Method"])
    assert failure("prove", path).endswith("app.cap: it has no Method component")


@pytest.mark.slow
def test_a_changed_byte_is_refused_or_proved_as_the_checker_sees_it(tmp_path):
    forms = [
        [files_of(each) for each in sorted(f.iterdir())] for f in sorted(CONVERTED.glob("2.*"))
    ]
    proved = 0
    for seed in range(int(os.environ.get("IFVERIFIER_CAP_MUTANTS", "250"))):
        chance = random.Random(seed)
        gone = chance.sample(["Debug", "Descriptor"], chance.randint(0, 2))
        packages = [
            {k: v for k, v in each.items() if k not in gone} for each in chance.choice(forms)
        ]
        components = chance.choice(packages)
        name = chance.choice([*components, "Method", "Method", "Class"])
        at = chance.randrange(len(components[name]) - 3)
        value = components[name][3 + at] ^ 1 << chance.randrange(8)
        components[name] = put(at, value)(components[name])
        paths = [tmp_path / "app.cap", tmp_path / "lib.cap"]
        for path, each in zip(paths, packages, strict=True):
            path.write_bytes(archive(path.stem, each))
        try:
            result = prove(paths, output=tmp_path / "out", embed=bool(seed % 2), warn=quiet)
        except InputError:
            continue
        proved += result.ok
        assert not result.ok or not answer(tmp_path / "out").status, seed
    assert proved > 20
