"""API stubs are refused, and real libraries with empty methods are not."""

import shutil

import pytest

from ifverifier import init, prove
from support.java import compile_java

SEND = "public static void send(byte[] b) {}"
REAL = "public static int twice(int x) { return 2 * x; }"
CALL = "Api.send(b);"
ON_OBJECT = "new Api().send(b);"

# By package: the body of its class Api, the call that the program makes, and any other class.
STUBS = {
    "empty": (SEND, CALL),
    "zero": ("public static short send(byte[] b) { return 0; }", CALL),
    "constant": ("public static short send(byte[] b) { return -1; }", CALL),
    "android": ('public static void send(byte[] b) { throw new Error("Stub!"); }', CALL),
    "thrownull": ("public static void send(byte[] b) { throw null; }", CALL),
    "instance": ("public void send(byte[] b) {}", ON_OBJECT),
    "constructor": ("public Api(byte[] b) {}", "new Api(b);"),
    "factory": (
        "public interface Port { void send(byte[] b); } public static Port open() { return null; }",
        "Api.open().send(b);",
    ),
    "inherited": ("protected void send(byte[] b) {}", "new Api() { void f() { send(b); } }.f();"),
    "mostly": (f"{SEND} {REAL} public static void beep() {{}}", CALL),
    "half": (f"{SEND} {REAL}", CALL),
    "halffinal": (f"public final void send(byte[] b) {{}} {REAL}", ON_OBJECT),
    "beside": (SEND, CALL, f"class Helper {{ {REAL} }}"),
}
LIBRARIES = {
    "unused": (f"{SEND} public static final int SIZE = 3;", "int x = Api.SIZE;"),
    "constants": (
        "public static byte[] AID = {1, 2}; public static int size() { return 2; }",
        "int x = Api.AID[Api.size()];",
    ),
    "hooks": (
        "public void send(byte[] b) { hook(b); } public void hook(byte[] b) {}",
        "new Api().hook(b);",
    ),
    "base": (
        "public void send(byte[] b) {}",
        "new Api() { public void send(byte[] c) { super.send(c); } }.send(b);",
    ),
    "quiet": (f"public static void send(int b) {{}} {REAL}", "Api.send(b[0]);"),
    "overridable": (f"public void send(byte[] b) {{}} {REAL}", ON_OBJECT),
    "unsupported": (f"public static void send(byte[] b) {{ throw new Error(); }} {REAL}", CALL),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("stubs")
    sources = {
        "wrap/Api": "public class Api { public static void send(byte[] b) { empty.Api.send(b); } }",
        "wrapapp/App": "public class App { void run(byte[] b) { wrap.Api.send(b); } }",
        "javacard/framework/Applet": "public class Applet {}",
        "card/App": "public class App extends javacard.framework.Applet {"
        " void run(byte[] b) { empty.Api.send(b); } }",
        "halfcard/App": "public class App extends javacard.framework.Applet {"
        " void run(byte[] b) { half.Api.send(b); } }",
        "opencard/App": "public class App extends javacard.framework.Applet {"
        " void run(byte[] b) { new overridable.Api().send(b); } }",
    }
    for package, (body, call, *more) in (STUBS | LIBRARIES).items():
        sources[f"{package}/Api"] = f"public class Api {{ {body} }} {''.join(more)}"
        sources[f"{package}app/App"] = (
            f"import {package}.Api; public class App {{ void run(byte[] b) {{ {call} }} }}"
        )
    for name, text in sources.items():
        file = root / "src" / f"{name}.java"
        file.parent.mkdir(parents=True)
        file.write_text(f"package {name.rpartition('/')[0].replace('/', '.')}; {text}")
    return compile_java(root / "src", root / "classes")


@pytest.mark.parametrize("package", STUBS)
def test_stubs_are_refused_with_their_remedy(built, package, tmp_path):
    analysis = prove(built / f"{package}app", classpath=built, output=tmp_path / "out", force=True)
    (refusal,) = analysis.refusals
    assert refusal.class_name == f"{package}.Api" and f"`outside {package};`" in refusal.reason
    assert not analysis.classes and not (tmp_path / "out").exists()


@pytest.mark.parametrize("package", LIBRARIES)
def test_real_libraries_are_believed(built, package):
    assert prove(built / f"{package}app", classpath=built).ok


def test_stubs_behind_a_real_library(built):
    (refusal,) = prove(built / "wrapapp", classpath=built).refusals
    assert refusal.class_name == "empty.Api" and "wrap.Api gives them" in refusal.reason


def test_init_gives_the_remedy(built):
    assert "outside empty;" in init(built / "emptyapp", classpath=built)


@pytest.mark.parametrize("statement", ["outside empty;", "sink empty.Api.send;"])
def test_a_policy_may_say_what_stubs_are(built, statement, tmp_path):
    (tmp_path / "policy").write_text(statement)
    assert prove(built / "emptyapp", classpath=built, policy=tmp_path / "policy").ok


def test_empty_code_is_believed_as_an_input_or_once_proved(built, tmp_path):
    assert prove([built / "emptyapp", built / "empty"]).ok
    prove(built / "empty", output=tmp_path / "proved")
    assert prove(built / "card", classpath=tmp_path / "proved").ok


@pytest.mark.parametrize(
    ("app", "package"),
    [
        ("card", "empty"),
        ("androidapp", "android"),
        ("halfcard", "half"),
        ("opencard", "overridable"),
    ],
)
def test_stubs_in_a_build_folder(built, app, package, tmp_path):
    for each in (app, package):
        shutil.copytree(built / each, tmp_path / each)
    (refusal,) = prove(tmp_path).refusals
    assert f"`outside {package};`" in refusal.reason
