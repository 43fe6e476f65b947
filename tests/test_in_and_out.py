"""What the commands read, write and refuse: nothing is lost, and ordinary inputs work."""

import io
import os
import signal
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest

from ifverifier import InputError, check, init, load, prove
from ifverifier.api import images
from support.assembler import Assembler
from support.command import failure, ifverifier
from support.java import compile_java
from support.packages import CONVERTED

A, B, LIBRARY = (Assembler(name).assemble() for name in ("p/A", "p/B", "q/Library"))
COMPONENT = b"\x01\x00\x10\xde\xca\xff\xed\x01\x02"
COMMANDS = pytest.mark.parametrize(
    "command",
    [prove, init, check, lambda inputs, **more: load(inputs, store="store", **more)],
    ids=["prove", "init", "check", "load"],
)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"build/p/A.class": A})


def write(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def names(jar):
    with zipfile.ZipFile(jar) as archive:
        return sorted(archive.namelist())


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def warned(command, *arguments, **options):
    warnings = []
    command(*arguments, warn=warnings.append, **options)
    return "\n".join(warnings)


def refused(cause, command, *arguments, **options):
    before = everything()
    with pytest.raises(InputError, match=cause):
        warned(command, *arguments, **options)
    assert everything() == before


@COMMANDS
@pytest.mark.parametrize("name", ["app.cap", "app.jar", "app.ijc", "load.bin", "tagged.bin"])
def test_a_cap_file_is_known_whatever_its_name(command, name):
    cap = zipped({"p/javacard/Header.cap": COMPONENT, "APPLET-INF/classes/p/A.class": A})
    bare = {"app.ijc": COMPONENT, "load.bin": COMPONENT, "tagged.bin": b"\xc4\x81\x90" + COMPONENT}
    write({name: bare.get(name, cap)})
    refused(f"^{name}: .*(is cut short|does not have the length)", command, name)
    refused(f"^{name}: a CAP file cannot be analysed together", prove, "build", classpath=name)


def test_class_files_are_not_converted():
    refused("class files are not converted", prove, "build", output="app.cap")


@COMMANDS
@pytest.mark.parametrize("name", ["lib.jar", "data.bin", "app.cap"])
def test_an_archive_inside_an_input_is_refused_by_name(command, name):
    inner = zipped({"q/Library.class": LIBRARY})
    write({f"build/{name}": inner, "app.jar": zipped({"p/A.class": A, name: inner})})
    refused(f"^build/{name}: ", command, "build")
    refused(f"^app.jar!/{name}: ", command, "app.jar")


def test_an_inner_jar_may_be_named_and_a_zip_of_data_is_a_resource():
    write({"build/lib.jar": zipped({"q/Library.class": LIBRARY}), "build/d.zip": zipped({"x": ""})})
    prove(["build", "build/lib.jar"], output="both.jar")
    assert names("both.jar") == ["d.zip", "p/A.class", "q/Library.class"]
    prove("build", classpath="build/lib.jar", output="one.jar")
    assert names("one.jar") == ["d.zip", "p/A.class"]


@COMMANDS
def test_a_stray_platform_class_is_left_out(command):
    prove("build", output="build")
    write({"build/sim/toolkit/Stray.class": Assembler("sim/toolkit/Stray").assemble()})
    assert "build/sim/toolkit/Stray.class: left out" in warned(command, "build")
    refused("Stray.class: left out.*no other class is left", command, "build/sim")


def test_an_outside_class_is_not_written():
    write({"build/q/Library.class": LIBRARY, "policy": b"outside q;"})
    assert "Library.class: left out" in warned(prove, "build", policy="policy", output="out.jar")
    assert names("out.jar") == ["p/A.class"]


@pytest.mark.parametrize("entry", ["lib/x.jar", "lib/*", "link.jar"])
def test_a_library_is_not_replaced(entry):
    write({"lib/x.jar": zipped({"q/Library.class": LIBRARY})})
    Path("link.jar").symlink_to("lib/x.jar")
    refused("a library on the class path", prove, "build", classpath=entry, output="lib/x.jar")


@pytest.mark.parametrize(
    ("command", "inputs", "policy", "output"),
    [
        (prove, "build", "p.jar", "p.jar"),
        (prove, "build", "p.jar", "link.jar"),
        (prove, CONVERTED / "2.2/lib.cap", "p.cap", "p.cap"),
        (prove, CONVERTED / "2.2/lib.cap", "out/lib.cap", "out"),
        (images, "build", "out/policy.bin", "out"),
    ],
)
def test_a_policy_is_not_replaced(command, inputs, policy, output):
    write({policy: b"flows faults;"})
    Path("link.jar").symlink_to(policy)
    refused("it is a policy", command, inputs, policy=policy, output=output)


@pytest.mark.parametrize("name", ["notes.txt", "p/A.class"])
def test_an_unrelated_file_in_the_output_is_not_replaced(name):
    write({"build/notes.txt": b"resource", f"out/{name}": B})
    refused(f"another {name}, which would be lost", prove, "build", output="out")


def test_a_copied_resource_follows_its_input_until_it_is_edited():
    for text in (b"1", b"2"):
        write({"build/notes.txt": text, "build/gone.txt": text})
        prove("build", output="out")
    os.remove("build/gone.txt")
    assert "out/gone.txt: removed" in warned(prove, "build", output="out")
    assert Path("out/notes.txt").read_bytes() == b"2"
    write({"out/notes.txt": b"mine"})
    refused("another notes.txt", prove, "build", output="out")


@pytest.mark.parametrize(
    "name", ["META-INF/versions/9/p/A.class", "META-INF/K.SF", "sim/toolkit/Stray.class"]
)
def test_a_jar_is_not_replaced_by_less_than_it_held(name):
    write({"x.jar": zipped({"p/A.class": A, name: Assembler("sim/toolkit/Stray").assemble()})})
    refused(f"{name} would be lost", prove, "x.jar", output="x.jar")


@pytest.mark.parametrize("file", ["out.jar", "out", "out/p/A.class"])
def test_a_read_only_output_is_not_replaced(file):
    out = file.partition("/")[0]
    prove("build", output=out)
    os.chmod(file, 0o555)
    write({"build/p/A.class": Assembler("p/A", "java/lang/Exception").assemble()})
    refused("read-only", prove, "build", output=out)


def test_a_read_only_store_is_not_replaced():
    write({"more/p/B.class": B})
    for folder in ("build", "more"):
        prove(folder, output=folder)
    load("build", store="store")
    os.chmod("store", 0o444)
    assert load("build", store="store").ok
    refused("read-only", load, "more", store="store")


def test_a_stale_class_is_removed_from_the_output():
    write({"build/p/B.class": B, "out/notes": b"mine"})
    prove("build", output="out")
    os.remove("build/p/B.class")
    assert "out/p/B.class: removed" in warned(prove, "build", output="out")
    assert os.listdir("out/p") == ["A.class"] and Path("out/notes").exists()


def test_another_programs_classes_are_neither_removed_nor_passed_off():
    write({"lib/q/Library.class": LIBRARY})
    prove("lib", output="out")
    refused("q/Library.class from another run", prove, "build", output="out")
    prove("build", classpath="out", output="out")
    assert len(check("out").accepted) == 2


@pytest.mark.parametrize(("folder", "copied"), [(".", []), ("build", ["p/text.txt"])])
def test_only_resources_are_packed(folder, copied):
    private = {".git/config": b"x", ".env": b"x", "a.p12": b"x", "keys": b"\xfe\xed\xfe\xed"}
    private["id"] = b"-----BEGIN EC PRIVATE KEY-----"
    write({f"{folder}/{name}": data for name, data in private.items()} | {"build/p/text.txt": b""})
    assert "key stores are not copied" in warned(prove, folder, output="x.jar")
    assert names("x.jar") == ["p/A.class", *copied]


@pytest.mark.parametrize("out", ["x.jar", "new", "build"])
def test_the_next_run_removes_a_killed_runs_draft(out):
    script = (
        "import os, ifverifier\n"
        "os.replace = os.rename = lambda *_: os.kill(os.getpid(), 9)\n"
        f"ifverifier.prove('build', output={out!r})"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert list(Path().rglob(".*"))
    prove("build", output=out)
    assert not list(Path().rglob(".*")) and check(out).ok


@pytest.mark.parametrize("out", ["build/proved", "build/proved.jar"])
def test_an_output_inside_the_input_is_not_input(out):
    write({"build/text": b""})
    prove("build", output=out)
    before = everything()
    assert prove("build", output=out).ok and everything() == before


def test_plain_classes_are_not_taken_for_an_earlier_output():
    write({"build/more/p/B.class": B})
    refused("more/p/B.class is no earlier output", prove, "build", output="build/more")


def test_an_input_may_be_given_twice():
    assert list(prove(["build", "./build/", "build/p/A.class"]).classes) == ["p/A"]


def test_a_class_path_as_build_tools_write_it():
    write({"app/p/C.class": Assembler("p/C", "q/Library").assemble(), "lib/notes": b""})
    write({"lib/x.JAR": zipped({"q/Library.class": LIBRARY}), "lib/y.jar": zipped({"text": ""})})
    write({"Broken.class": b"an empty entry is not the current folder"})
    os.mkdir("empty")
    ifverifier("prove", "app", "--classpath", ":empty::lib/*:")
    assert prove("app", classpath=["", "lib/*"]).ok
    assert not prove("app", classpath="").ok
    refused("name is empty", prove, "build", output="")
    assert "gone/*: cannot be read" in failure("prove", "app", "--classpath", "gone/*")


def test_a_dangling_link_is_passed_over():
    Path("build/link").symlink_to("nowhere")
    assert "build/link: passed over" in warned(prove, "build", output="out.jar")
    assert names("out.jar") == ["p/A.class"]


def test_entries_may_start_with_a_dot_and_the_output_may_be_a_zip():
    write({"x.jar": zipped({"./": b"", "./p/A.class": A, "./text": b""})})
    prove("x.jar", output="x.zip")
    assert names("x.zip") == ["p/A.class", "text"] and check("x.zip").ok


@pytest.mark.parametrize("in_class", ["NFC", "NFD"])
@pytest.mark.parametrize("in_files", ["NFC", "NFD"])
def test_accents_may_be_composed_or_not(in_class, in_files):
    name, typed = (unicodedata.normalize(form, "Clé") for form in (in_class, in_files))
    write({"Source.java": f"class Source {{ static int {name}; }}".encode()})
    compile_java("Source.java", "app")
    write({f"app/{typed}.class": Assembler(name).assemble(), "app/text": b""})
    write({"policy": f"secret Source.{typed};".encode()})
    assert prove("app", policy="policy", output="x.jar").secrets[0].name == f"Source.{name}"
    assert names("x.jar") == [f"{name}.class", "Source.class", "text"]
