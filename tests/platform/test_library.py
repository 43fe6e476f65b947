"""Reading contract files."""

import pytest

from ifverifier.analyses.flow.signature import Group
from ifverifier.containers.classfile import (
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
)
from ifverifier.errors import InputError
from ifverifier.platform import Platform, platform

BASE = "package java.lang\nclass Object\n    String toString() = total; group TEXT; entry\n"
SAMPLE = """\
# A comment.
effect pure = R -v-> all*;
        total
package a.b

interface Shape; complete; group OTHER
    int sides() = pure   # Another.

final class Dot, Spot implements Shape
    new(), new(int | long, byte[][]) = pure

    static int count(This), size(java.io.File),
        void clear() = pure
class Box; group STREAM
    String toString(), int sides() = pure
    protected final void close() = pure
also Box implements Shape
    void open() = pure; group ORDER
"""


def read(text):
    return Platform([("base", BASE), ("sample", text)])


def test_classes():
    sample = read(SAMPLE)
    assert list(sample.names()) == [
        "java/lang/Object",
        "a/b/Shape",
        "a/b/Dot",
        "a/b/Spot",
        "a/b/Box",
    ]
    assert sample.get("a/b/Spot")[:5] == (
        "a/b/Spot",
        "java/lang/Object",
        ("a/b/Shape",),
        ACC_PUBLIC | ACC_FINAL,
        True,
    )
    assert sample.get("java/lang/Object").super_name is None
    assert sample.get("a/b/Shape").access & ACC_INTERFACE
    assert sample.get("a/b/Box").interfaces == ("a/b/Shape",)
    assert not sample.get("a/b/Box").complete
    assert sample.get("a/b/Missing") is None


def test_methods():
    assert {key: m.access for key, m in read(SAMPLE).get("a/b/Spot").methods.items()} == {
        ("<init>", "()V"): ACC_PUBLIC,
        ("<init>", "(I)V"): ACC_PUBLIC,
        ("<init>", "(J[[B)V"): ACC_PUBLIC,
        ("count", "(La/b/Spot;)I"): ACC_PUBLIC | ACC_STATIC,
        ("size", "(Ljava/io/File;)I"): ACC_PUBLIC | ACC_STATIC,
        ("clear", "()V"): ACC_PUBLIC | ACC_STATIC,
    }


def test_an_override_takes_the_group_and_the_entry_of_what_it_overrides():
    methods = read(SAMPLE).get("a/b/Box").methods
    assert {key[0]: (method.group, method.entry) for key, method in methods.items()} == {
        "toString": (Group.TEXT, True),
        "sides": (Group.OTHER, False),
        "close": (None, False),
        "open": (Group.ORDER, False),
    }
    assert methods["close", "()V"].access == ACC_PROTECTED | ACC_FINAL


def test_a_byte_order_mark_line_ends_and_stray_spaces_change_nothing():
    untidy = "\ufeff" + SAMPLE.replace("\n", " " * 9 + "\r\n\r\n")
    for name in read(SAMPLE).names():
        assert read(untidy).get(name) == read(SAMPLE).get(name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("klass A", "sample:1: expected package"),
        ("    void f() = total\nclass A", "sample:1: only a class has members"),
        ("package a\n    void f() = total", "sample:1: only a class has members"),
        ("effect 2 fast", "sample:1: expected effect"),
        ("effect e = total\n\neffect e = total", "sample:3: the effect e is defined twice"),
        ("class A\nclass A", "sample:2: A is declared twice"),
        ("also A", "sample:1: A is not declared"),
        ("class A extends B, C", "sample:1: a class extends one class"),
        ("class A extends B", "sample:1: the supertype java/lang/B is not listed"),
        ("class A; group NONE", "sample:1: no group is named NONE"),
        ("class A\n    void f()", "sample:2: expected METHODS = EFFECTS"),
        ("class A\n    f() = total", "sample:2: expected a result type"),
        ("class A\n    void f(), f() = total", r"sample:2: A.f\(\)V has two contracts"),
        ("class\n        A\n# c\n    void f() = totl", "sample:4: no effect is named totl"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text).get("A")


def test_sets():
    assert platform(["javacard"]) is platform(("javacard", "core"))
    assert platform(["javacard"]).get("java/util/Vector") is None
    assert platform(["java"]).get("javacard/framework/APDU") is None
    with pytest.raises(InputError, match="no set of contracts is named android"):
        platform(["android"])


@pytest.mark.parametrize(
    ("name", "belongs", "reflective"),
    [
        ("java/io/File", True, False),
        ("java/lang/reflect/Field", True, True),
        ("java/lang/ClassLoader", True, True),
        ("java/lang/ClassCastException", True, False),
        ("java/lang/Runtime", True, True),
        ("java/lang/RuntimeException", True, False),
        ("java/io/ObjectOutputStream", True, True),
        ("java/util/concurrent/atomic/AtomicIntegerFieldUpdater", True, True),
        ("sun/misc/Unsafe", True, True),
        ("javax/script/ScriptEngine", True, True),
        ("javax/crypto/Cipher", True, False),
        ("javacardx/crypto/Cipher", True, False),
        ("javassist/Loader", False, False),
    ],
)
def test_prefixes(name, belongs, reflective):
    core = platform(["core"])
    assert (core.is_platform(name), core.is_reflective(name)) == (belongs, reflective)


@pytest.mark.parametrize("sets", [["core"], ["core", "javacard"], ["core", "java"]])
def test_no_loaded_class_can_have_the_name_of_one_with_a_contract(sets):
    library = platform(sets)
    assert [name for name in library.names() if not library.is_platform(name)] == []
