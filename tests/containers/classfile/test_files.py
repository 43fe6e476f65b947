"""Reading inputs and writing outputs."""

import errno
import os
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from ifverifier.containers.classfile import limits, parse, read_inputs, with_attribute, write_output
from ifverifier.containers.classfile.folders import RECORD
from ifverifier.errors import InputError
from support.assembler import Assembler

A, B = Assembler("p/A").assemble(), Assembler("B").assemble()
MANIFEST = "META-INF/MANIFEST.MF"
FILES = {"p/A.class": A, "B.class": B, MANIFEST: b"Manifest-Version: 1.0\n", "p/é.txt": b"text"}
KINDS = pytest.mark.parametrize("kind", ["folder", "x.jar"])


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(path, files, compression=zipfile.ZIP_DEFLATED):
    path = Path(path)
    if path.suffix == ".jar":
        with zipfile.ZipFile(path, "w", compression) as jar:
            for name, data in files.items():
                jar.writestr(name, data)
    else:
        for name, data in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path


def contents(path):
    path = Path(path)
    if path.is_file():
        with zipfile.ZipFile(path) as jar:
            return {name: jar.read(name) for name in jar.namelist()}
    files = (p for p in path.rglob("*") if p.is_file() and p.name != RECORD)
    return {str(p.relative_to(path)): p.read_bytes() for p in files}


def is_annotated(data):
    return data.endswith(b"x")


def annotate(source, out):
    bundle = read_inputs([source], output=Path(out), is_proved=is_annotated)
    classes = {name: with_attribute(cls, "X", b"x") for name, cls in bundle.classes.items()}
    write_output(bundle, classes, Path(out), is_proved=is_annotated)
    return classes


def refusal(*paths):
    with pytest.raises(InputError) as caught:
        read_inputs(paths)
    return str(caught.value)


@KINDS
def test_classes_are_sorted_and_the_rest_are_resources(kind):
    bundle = read_inputs([make(kind, FILES | {"module-info.class": b"module"})])
    assert [(name, cls.data) for name, cls in bundle.classes.items()] == [("B", B), ("p/A", A)]
    assert set(bundle.resources) == {MANIFEST, "p/é.txt", "module-info.class"}
    assert bundle.warnings(writing=True) == []


@KINDS
def test_the_attribute_files_of_macos_are_not_classes(kind):
    bundle = read_inputs([make(kind, FILES | {"p/._A.class": b"\0\5\26\7"})])
    assert list(bundle.classes) == ["B", "p/A"]


def test_files_are_known_by_content_too():
    make("x.jar", {"p/": b"", "p/A.class": A}).rename("x.zip")
    Path("saved").write_bytes(B)
    assert list(read_inputs(["x.zip", "saved"]).classes) == ["B", "p/A"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("A.class", b"", "A.class: the file is empty"),
        ("A.class", A[:-1], "A.class: the class file is cut short"),
        ("A.class", b"text", "A.class: not a class file"),
        ("A.java", b"class A {}", "A.java: not a class file, a folder or a jar"),
        ("x.jar", b"", "x.jar: the file is empty"),
        ("x.jar", b"PK\3\4", "x.jar: broken jar (File is not a zip file)"),
    ],
)
def test_bad_files(name, data, message):
    Path(name).write_bytes(data)
    assert refusal(name) == message


def test_bad_inputs():
    assert refusal() == "no input was given"
    assert refusal("gone") == "gone: cannot be read (No such file or directory)"
    assert refusal(make("bare", {"notes": b""})) == "bare: no class files found"
    assert refusal(make("x.jar", {"a\nb.class": b"?"})) == r"x.jar!/a\nb.class: not a class file"
    other = with_attribute(parse(A, "A"), "X", b"x")
    assert refusal(make("one", {"p/A.class": A}), make("two.jar", {"Other.CLASS": other})) == (
        "two.jar!/Other.CLASS: class p.A is defined twice, also in one/p/A.class"
    )


def test_a_pipe_is_not_waited_for():
    os.mkfifo(make("in", FILES) / "pipe")
    assert refusal("in") == "in/pipe: not a regular file"


def test_symbolic_links_are_followed_but_not_in_circles():
    (make("in", {"B.class": B}) / "p").symlink_to(make("else", {"A.class": A}).resolve())
    assert list(read_inputs(["in"]).classes) == ["B", "p/A"]
    Path("else/back").symlink_to("../in")
    assert refusal("in").startswith("in/p/back: a symbolic link leads back")


@KINDS
def test_code_for_other_versions_and_signatures_are_named_and_left_out(kind):
    extras = {"META-INF/versions/9/p/A.class": A, "META-INF/K.SF": b"", "META-INF/K.RSA": b""}
    kept = {"META-INF/versions/9/module-info.class": b"module"}
    bundle = read_inputs([make(kind, FILES | extras | kept)])
    [warning] = bundle.warnings()
    assert "versions/9/p/A.class: code for other Java versions is not analysed" in warning
    assert "and 1 more: annotating breaks" in bundle.warnings(writing=True)[1]
    annotate(kind, "out.jar")
    assert set(contents("out.jar")) == {*FILES, *kept}


def test_the_first_of_two_resources_wins():
    first = make("one", {"p/A.class": A, "same": b"=", "differs": b"1"})
    bundle = read_inputs([first, make("two", {"same": b"=", "differs": b"2"})])
    assert bundle.resources == {"same": b"=", "differs": b"1"}
    assert bundle.shadowed == ["two/differs"]


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "..\\x", "C:/x", "B.class/"])
def test_an_entry_cannot_leave_the_jar(name):
    assert "not a plain relative path" in refusal(make("x.jar", {"p/A.class": A, name: B}))


@KINDS
@pytest.mark.parametrize(
    "name", ["../x", "{here}/x", "a\0b", "a/" * 2000 + "x", "x" * 65_535], ids=range(5)
)
def test_a_class_cannot_leave_the_output(kind, name):
    bundle = read_inputs([make("in", FILES)])
    with pytest.raises(InputError, match="cannot be written"):
        write_output(bundle, {name.format(here=Path.cwd()): A}, Path(kind))
    assert os.listdir() == ["in"]


def test_a_link_in_the_output_is_not_written_through():
    outside = make("outside", {"A.class": A}).resolve()
    (make("out", {"other": b""}) / "p").symlink_to(outside)
    with pytest.raises(InputError, match="out of the folder"):
        annotate(make("in", FILES), "out")
    assert contents(outside) == {"A.class": A}
    assert sorted(os.listdir("out")) == ["other", "p"]


@pytest.mark.parametrize(
    ("declared", "cause"), [(None, "past the limit of 100 times its size"), (10, "broken jar")]
)
def test_a_zip_bomb_is_refused_without_unzipping_it(declared, cause):
    with zipfile.ZipFile("x.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("zeros", bytes(40 * limits.MB))
        if declared:
            jar.getinfo("zeros").file_size = declared
    tracemalloc.start()
    try:
        assert cause in refusal("x.jar")
        assert tracemalloc.get_traced_memory()[1] < 2 * limits.MB
    finally:
        tracemalloc.stop()


def test_compression_that_a_jvm_does_not_read():
    assert "neither stored nor deflated" in refusal(make("x.jar", FILES, zipfile.ZIP_BZIP2))


@KINDS
@pytest.mark.parametrize(
    "limit", ["CLASS_BYTES", "TOTAL_BYTES", "TOTAL_CLASS_BYTES", "ENTRIES", "FOLDER_DEPTH"]
)
def test_limits(kind, limit, monkeypatch):
    make(kind, FILES | {"a/b/c/d": b""})
    monkeypatch.setattr(limits, limit, 2)
    assert "the limit of" in refusal(kind)


def test_an_oversized_jar():
    os.truncate(make("x.jar", FILES), limits.JAR_BYTES + 1)
    assert refusal("x.jar") == "x.jar: larger than the limit of 256 MB"


@KINDS
def test_the_output_holds_classes_and_resources(kind):
    classes = annotate(make("in.jar", FILES), f"new/{kind}")
    changed = {"p/A.class": classes["p/A"], "B.class": classes["B"]}
    assert contents(f"new/{kind}") == FILES | changed
    assert os.listdir("new") == [kind]


def test_a_jar_is_the_same_however_it_is_made():
    annotate(make("in", FILES), "1.jar")
    annotate(make("in.jar", dict(reversed(FILES.items()))), "2.jar")
    annotate("1.jar", "3.jar")
    assert len({Path(f"{number}.jar").read_bytes() for number in (1, 2, 3)}) == 1
    assert next(iter(contents("1.jar"))) == MANIFEST


@KINDS
def test_the_output_may_be_the_input(kind):
    classes = annotate(make(kind, {"build/p/A.class": A, "Renamed.class": B, "r": b"r"}), kind)
    expected = {"build/p/A.class": classes["p/A"], "Renamed.class": classes["B"], "r": b"r"}
    assert contents(kind) == expected


def test_a_jar_inside_the_input_does_not_swallow_itself():
    for _ in range(2):
        annotate(make("in", FILES), "in/out.jar")
    assert set(contents("in/out.jar")) == set(FILES)


def test_classes_go_by_name_unless_a_jar_has_a_folder_for_them():
    annotate(make("in", {"A.class": A, "build/B.class": B}), "flat")
    assert set(contents("flat")) == {"p/A.class", "B.class"}
    annotate(make("in.jar", {"WEB-INF/classes/p/A.class": A}), "web.jar")
    assert set(contents("web.jar")) == {"WEB-INF/classes/p/A.class"}


def test_other_files_in_the_output_folder_stay():
    make("out", {"notes": b"mine", "p/Old.class": b"old", "p/A.class": b"stale x"})
    classes = annotate(make("in", {"p/A.class": A}), "out")
    assert contents("out") == {"notes": b"mine", "p/Old.class": b"old", "p/A.class": classes["p/A"]}


def test_what_a_killed_run_left_is_not_input():
    bundle = read_inputs([make("in", {"p/A.class": A, ".ifverifier-x/new/p/A.class": A})])
    assert list(bundle.classes) == ["p/A"]


def test_a_file_or_folder_in_the_way_is_kept():
    make(".", {"file": b"mine", "folder.jar/x": b"mine", "out/B.class/x": b"mine"})
    make("in", FILES)
    before = contents(".")
    for out in ("file", "file/sub", "folder.jar", "out"):
        with pytest.raises(InputError, match=f"^{out}: cannot be written"):
            annotate("in", out)
    assert contents(".") == before


@pytest.mark.parametrize(
    ("out", "moves"),
    [("old.jar", 0), ("new/x.jar", 0), ("new/folder", 0), *(("old", n) for n in range(6))],
)
def test_a_full_disk_changes_nothing(out, moves, monkeypatch):
    make("in", FILES)
    make("old", {"B.class": b"old x", "Gone.class": b"x", "notes": b"mine"})
    make("old.jar", {"B.class": b"old"})
    before = contents("."), set(Path().rglob("*"))
    move, calls = os.replace, []

    def failing(source, target):
        calls.append(target)
        if len(calls) == moves + 1:
            raise OSError(errno.ENOSPC, "No space left on device")
        move(source, target)

    monkeypatch.setattr(os, "replace", failing)
    monkeypatch.setattr(os, "rename", failing)
    with pytest.raises(InputError, match="No space left"):
        annotate("in", out)
    assert (contents("."), set(Path().rglob("*"))) == before
