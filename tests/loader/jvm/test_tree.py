"""The talk's loading scenario in a real JVM, and what else a tree of Java loaders promises."""

import os
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

import ifverifier
import ifverifier.api
from support.java import compile_java
from support.talk import prove_talk

pytestmark = pytest.mark.slow

FOO = "talk.A.foo(II)I"
NOT_FOUND = "java.lang.ClassNotFoundException: "


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return prove_talk(tmp_path_factory.mktemp("talk"))


@pytest.fixture(scope="module")
def jvm(loader, talk, tmp_path_factory):
    """Asks Script.java. Its own class path has a talk.A too, which no loader may use."""
    script = Path(__file__).with_name("Script.java")
    out = compile_java(script, tmp_path_factory.mktemp("script"), "11", loader)
    path = os.pathsep.join(map(str, [out, loader, talk["first"].parents[1]]))
    command = ["java", "-XX:TieredStopAtLevel=1", "-Xcheck:jni", "-cp", path, "Script"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:

        def ask(*words):
            print(*words, sep="\t", file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, f"the JVM stopped at {words}"
            return answer.strip()

        yield ask


def root(jvm, *policy):
    return jvm("root", "-", *policy)


def test_the_talks_scenario(jvm, talk):
    scl1 = root(jvm)
    scl2, scl3 = jvm("child", scl1), jvm("child", scl1)
    assert jvm("load", scl2, talk["C"]) == "talk.C"
    assert jvm("load", scl1, talk["D"]) == "talk.D"
    assert [jvm("temp", each) for each in (scl1, scl2, scl3)] == [FOO, FOO, ""]
    assert jvm("complete", scl3) == "false"
    for each, name in ((scl2, "talk.C"), (scl1, "talk.D")):
        assert jvm("definer", each, name).startswith(f"{NOT_FOUND}{name}: it may not run yet")

    for version, user in (("first", "C"), ("second", "D")):
        answer = jvm("load", scl1, talk[version])
        assert answer.startswith("BAD_ASSUMPTION talk.A")
        assert answer.endswith(f"(see what talk.{user} assumes of {FOO})")
        assert jvm("definer", scl1, "talk.A").startswith(NOT_FOUND)

    assert jvm("load", scl1, talk["constant"]) == "talk.A"
    assert [jvm("classes", each) for each in (scl1, scl2, scl3)] == ["talk.D talk.A", "talk.C", ""]
    assert [FOO in jvm("certified", each).split() for each in (scl1, scl2)] == [True, False]
    assert [jvm("temp", each) for each in (scl1, scl2)] == ["", ""]
    assert [jvm("definer", scl2, name) for name in ("talk.A", "talk.C")] == [scl1, scl2]
    assert jvm("use", scl2, "talk.C") == jvm("use", scl3, "talk.D") == "0"
    assert jvm("definer", scl3, "talk.C").startswith(NOT_FOUND)


def test_the_dictionaries_are_those_that_python_shows(jvm, talk):
    java, python = root(jvm), ifverifier.SafeClassLoader()
    for file in (talk["C"], talk["family"] / "family/Trait.class", talk["constant"]):
        assert jvm("load", java, file) == python.load(file)
        assert jvm("temp", java).split() == sorted(python.temp)
        assert jvm("certified", java).split() == sorted(python.certified)


def test_siblings_run_their_own_class_of_one_name(jvm, talk):
    top = root(jvm)
    left, right = jvm("child", top), jvm("child", top)
    assert jvm("paths", left, talk["C"], talk["second"]) == "ok"
    assert jvm("paths", right, talk["D"], talk["first"]) == "ok"
    assert (jvm("use", left, "talk.C"), jvm("use", right, "talk.D")) == ("2", "1")
    assert jvm("load", top, talk["constant"]).startswith("DUPLICATE")


def test_what_was_cleared_goes_on_while_a_later_class_waits(jvm, talk):
    top = root(jvm)
    jvm("paths", top, talk["family"])
    assert jvm("definer", top, "family.Trait") == top
    jvm("load", top, talk["C"])
    assert jvm("definer", top, "family.Child") == top
    assert "may not run yet" in jvm("definer", top, "talk.C")


def test_paths_are_taken_whole_or_not_at_all(jvm, talk):
    top = root(jvm)
    assert jvm("paths", top, talk["C"], talk["first"]).startswith("BAD_ASSUMPTION")
    assert (jvm("classes", top), jvm("temp", top), jvm("complete", top)) == ("", "", "true")
    assert jvm("paths", top, talk["D"], talk["first"]) == "ok"


def test_only_the_platform_and_outside_packages_come_from_the_host(jvm, tmp_path):
    top = root(jvm)
    assert jvm("definer", top, "java.util.List") == "-1"
    for name in ("talk.A", "Script", "ifverifier.jvm.SafeClassLoader", "x" * 70_000):
        assert jvm("definer", top, name).startswith(NOT_FOUND)
    (tmp_path / "host.policy").write_text("outside talk;")
    ifverifier.api.images(output=tmp_path, policy=tmp_path / "host.policy")
    assert jvm("definer", root(jvm, tmp_path / "policy.bin"), "talk.A") == "-1"


def test_a_jar_gives_resources_and_no_unchecked_class(jvm, talk, tmp_path):
    with ZipFile(tmp_path / "a.jar", "w") as jar:
        jar.writestr("greeting.txt", "hello")
        jar.write(talk["D"], "talk/D.class")
        jar.write(talk["constant"], "talk/A.class")
        jar.write(talk["first"], "META-INF/versions/9/talk/A.class")
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n")
    top = root(jvm)
    assert jvm("paths", top, tmp_path / "a.jar") == "ok"
    assert (jvm("resource", top, "greeting.txt"), jvm("use", top, "talk.D")) == ("hello", "0")


def test_the_store_grows_and_threads_get_one_class_of_a_name(jvm, tmp_path):
    fields = "".join(f"int field{'_' * 200}{number};" for number in range(40))
    nested = "".join(f"static class N{n} extends N{n // 2} {{ {fields} }}" for n in range(1, 60))
    (tmp_path / "Big.java").write_text(f"class Big {{ static class N0 {{}} {nested} }}")
    ifverifier.prove(compile_java(tmp_path, tmp_path / "plain"), output=tmp_path / "big.jar")
    top = root(jvm)
    assert (jvm("paths", top, tmp_path / "big.jar"), jvm("all", top)) == ("ok", "61")
    assert len(jvm("certified", top)) > 1 << 18


def test_a_tree_has_a_limit(jvm):
    top = root(jvm)
    assert [jvm("child", top).isdigit() for _ in range(255)] == [True] * 254 + [False]
