"""Real libraries, with no policy: from Maven, and Debian's libjzlib-java, libasm-java and
libbcprov-java."""

import filecmp
import os
import zipfile
import zlib
from functools import cache
from pathlib import Path

import pytest

from ifverifier.certificate.format import ATTRIBUTE
from ifverifier.containers.classfile import read_inputs
from support.assembler import Assembler
from support.command import report
from support.java import compile_java, java_run
from support.maven import maven_jar

INSTALLED = Path("/usr/share/java")
PROGRAMS = Path(__file__).parent / "jars"
MOST_GROWTH = 0.25
PUBLISHED = {
    # Each library, then those that hold its supertypes.
    "guava": ["com.google.guava:guava:31.1-jre", "com.google.guava:failureaccess:1.0.1"],
    "commons-lang3": ["org.apache.commons:commons-lang3:3.12.0"],
    "commons-collections": ["commons-collections:commons-collections:3.2.2"],
    "kotlin-stdlib": ["org.jetbrains.kotlin:kotlin-stdlib:1.9.24"],
}

each_jar = pytest.mark.parametrize(
    "name", ["jzlib", "asm", pytest.param("bcprov", marks=pytest.mark.slow)]
)


def installed(name):
    jar = INSTALLED / f"{name}.jar"
    if not jar.exists():
        pytest.skip(f"{jar} is not installed")
    return jar


def prove(jar, out, hash_seed):
    """The seed orders Python's sets, which must not show in the output."""
    result = report("prove", jar, "-o", out, env={**os.environ, "PYTHONHASHSEED": hash_seed})
    assert not result["findings"] and not result["refusals"]
    return out


def class_sizes(jar):
    return {name: len(cls.data) for name, cls in read_inputs([jar]).classes.items()}


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    """Gives the annotated jar of a name. Each is proved once."""
    folder = tmp_path_factory.mktemp("proved")
    return cache(lambda name: prove(installed(name), folder / f"{name}.jar", "1"))


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    program = compile_java(PROGRAMS / "Link.java", tmp_path_factory.mktemp("link"))
    return lambda jar, **more: java_run(program, "Link", jar, options=["-Xverify:all"], **more)


@each_jar
def test_every_class_is_annotated_and_accepted(proved, name):
    classes = read_inputs([proved(name)]).classes
    assert classes.keys() == class_sizes(installed(name)).keys()
    assert all(cls.attributes[-1].name == ATTRIBUTE for cls in classes.values())
    verdict = report("check", proved(name))
    assert len(verdict["accepted"]) == len(classes) and not verdict["pending"]


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_library_is_proved_and_accepted(name, tmp_path):
    jars, out = [maven_jar(each) for each in PUBLISHED[name]], tmp_path / "proved.jar"
    result = report("prove", *jars, "-o", out)
    assert not result["findings"] and not result["refusals"]
    verdict = report("check", out)
    assert len(verdict["accepted"]) == len(read_inputs(jars).classes) and not verdict["pending"]


@each_jar
def test_a_jvm_links_every_annotated_class(proved, link, name):
    assert sorted(link(proved(name)).stdout.split()) == sorted(class_sizes(installed(name)))


def test_that_linking_does_verify(link, tmp_path):
    wrong = Assembler("Wrong").method("m", "()I", ["aload_0", "ireturn"])
    with zipfile.ZipFile(tmp_path / "wrong.jar", "w") as jar:
        jar.writestr("Wrong.class", wrong.assemble())
    assert "VerifyError" in link(tmp_path / "wrong.jar", check=False).stderr


def test_annotated_jzlib_still_compresses(proved, tmp_path):
    program = compile_java(PROGRAMS / "Compress.java", tmp_path, classpath=proved("jzlib"))
    plain, packed, unpacked = Path(__file__), tmp_path / "packed", tmp_path / "unpacked"
    java_run([program, proved("jzlib")], "Compress", plain, packed, unpacked)
    assert zlib.decompress(packed.read_bytes()) == unpacked.read_bytes() == plain.read_bytes()
    assert packed.stat().st_size < plain.stat().st_size / 2


@pytest.mark.parametrize("name", ["jzlib", "asm"])
def test_proving_twice_gives_the_same_bytes(proved, tmp_path, name):
    assert filecmp.cmp(prove(installed(name), tmp_path / "again.jar", "2"), proved(name), False)


@each_jar
def test_proving_annotated_classes_gives_the_same_bytes(proved, tmp_path, name):
    assert filecmp.cmp(prove(proved(name), tmp_path / "again.jar", "3"), proved(name), False)


@pytest.mark.slow
def test_the_classes_grow_by_at_most_a_quarter_in_total(proved):
    names = ("jzlib", "asm", "bcprov")
    before = sum(sum(class_sizes(installed(name)).values()) for name in names)
    after = sum(sum(class_sizes(proved(name)).values()) for name in names)
    print(f"{before:,} bytes grow by {after / before - 1:.1%}")
    assert before < after <= before * (1 + MOST_GROWTH)
