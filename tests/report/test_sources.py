from pathlib import Path

import pytest

from ifverifier import InputError
from ifverifier.report.sources import Sources
from support.reports import place


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, data=b"one\ntwo\n"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


@pytest.mark.parametrize(
    ("classes", "root"),
    [
        ("app/target/classes", "app/src/main/java"),
        ("app/build/classes/java/main", "app/src/main/java"),
        ("app/build/applet.jar", "app/src"),
        ("app", "app"),
    ],
)
def test_the_usual_layouts_are_found(classes, root):
    write(f"{root}/bank/Vault.java")
    write(classes if classes.endswith(".jar") else f"{classes}/bank/Vault.class")
    sources = Sources.near([Path(classes)])
    assert sources.line(place(2)) == "two"
    assert sources.location(place(2)) == f"{root}/bank/Vault.java:2"


@pytest.mark.parametrize("file", ["given/bank/Vault.java", "given/Vault.java"])
def test_a_given_folder_comes_first(file):
    write("src/bank/Vault.java")
    write(file, b"given")
    assert Sources.near([Path()], [Path("given")]).line(place(1)) == "given"


def test_a_given_folder_must_exist():
    with pytest.raises(InputError, match="typo: is not a folder"):
        Sources.near([], [Path("typo")])


def test_lines_are_counted_as_javac_does():
    write("bank/Vault.java", b"\xef\xbb\xbfone\r\n\x0ctwo\xe9\r\tthree\n")
    lines = [Sources([Path()]).line(place(line)) for line in (1, 2, 3, 99, None)]
    assert lines == ["one", "two\ufffd", "three", None, None]


def test_a_class_cannot_get_another_file_quoted(tmp_path):
    write("Outside.java")
    write("src/notes.txt")
    for file in ("../Outside.java", str(tmp_path / "Outside.java"), "notes.txt", "a\0.java"):
        assert Sources([Path("src")]).line(place(1, file=file)) is None


def test_nothing_outside_the_given_folders_is_quoted():
    write("src/bank/Vault.java")
    write("given/bank/Other.java")
    assert Sources.near([Path()], [Path("given")]).line(place(1)) is None
    Path("given/bank/Vault.java").symlink_to("../../src/bank/Vault.java")
    assert Sources.near([Path()], [Path("given")]).line(place(1)) is None
    assert Sources.near([Path()], [Path("given"), Path("src")]).line(place(1)) == "one"


def test_a_link_cannot_get_another_kind_of_file_quoted():
    write("bank/passwords")
    Path("bank/Vault.java").symlink_to("passwords")
    assert Sources.near([Path()]).line(place(1)) is None


def test_a_decomposed_file_name_is_found():
    write("Cle\u0301.java")
    assert Sources([Path()]).line(place(1, file="Cl\xe9.java")) == "one"
