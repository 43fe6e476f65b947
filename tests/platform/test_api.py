"""The contracts against the JDK's real classes."""

from pathlib import Path
from typing import NamedTuple

import pytest

from ifverifier.analyses.flow.nodes import EX
from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
)
from ifverifier.platform import platform
from support.java import compile_java, java_run

AFTER_JAVA_17 = {
    "java/lang/CharSequence": {"getChars"},
    "java/lang/MatchException": set(),
    "java/io/PrintStream": {"charset"},
    "java/util/List": {"getFirst", "getLast", "addFirst", "addLast", "removeFirst", "removeLast"},
    "java/util/LinkedHashMap": {"sequencedKeySet", "sequencedValues", "sequencedEntrySet"},
}


class Real(NamedTuple):
    access: int
    supertypes: set
    methods: dict
    """(name, descriptor) to (access, whether it declares a checked exception)."""


def describe(names, classpath):
    classes = {}
    for line in java_run(classpath, "ListApi", *names).stdout.splitlines():
        match line.split():
            case ["class", access, name, *supertypes]:
                cls = classes[name] = Real(int(access), {name, *supertypes}, {})
            case ["method", name, descriptor, access, checked]:
                cls.methods[name, descriptor] = (int(access), checked == "true")
            case ["absent", name]:
                assert name in AFTER_JAVA_17, f"{name} does not exist"
    return classes


@pytest.fixture(scope="module")
def lister(tmp_path_factory):
    return compile_java(Path(__file__).with_name("ListApi.java"), tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="module")
def real(lister):
    return describe([name for name in platform().names() if name.startswith("java/")], lister)


def test_classes_are_of_the_stated_kind(real):
    for name, cls in real.items():
        stated = platform().get(name).access
        assert not (stated ^ cls.access) & (ACC_INTERFACE | ACC_ABSTRACT), name
        assert not stated & ACC_FINAL & ~cls.access, name


def test_the_hierarchy_is_the_real_one(real, supertypes):
    listed = {*platform().names()}
    for name, cls in real.items():
        stated = {each.name for each in supertypes(name)}
        assert stated == cls.supertypes & listed | {"java/lang/Object"}, name


def test_every_listed_method_exists(real):
    assert [
        (name, key)
        for name, cls in real.items()
        for key in platform().get(name).methods
        if key not in cls.methods and key[0] not in AFTER_JAVA_17.get(name, ())
    ] == []


def test_modifiers_are_the_real_ones(real):
    wrong = []
    for name, cls in real.items():
        for key, method in platform().get(name).methods.items():
            access, _ = cls.methods.get(key, (method.access, False))
            differ = (access ^ method.access) & (ACC_STATIC | ACC_PUBLIC | ACC_PROTECTED)
            if differ or method.access & ACC_FINAL & ~access & ~cls.access:
                wrong.append((name, key))
    assert wrong == []


def test_a_complete_class_lists_every_overridable_method(real, lookup):
    assert [
        (name, key)
        for name, cls in real.items()
        if platform().get(name).complete and not cls.access & ACC_FINAL
        for key, (access, _) in cls.methods.items()
        if not access & (ACC_FINAL | ACC_STATIC) and key[0] != "<init>" and not lookup(name, key)
    ] == []


def test_a_checked_exception_is_a_branch(real):
    assert [
        (name, key)
        for name, cls in real.items()
        for key, method in platform().get(name).methods.items()
        if cls.methods.get(key, (0, False))[1] and method.signature.row(EX) is None
    ] == []


def test_no_constructor_is_found_in_a_superclass(real, lookup):
    assert [
        (name, key)
        for name, cls in real.items()
        for key in cls.methods
        if key[0] == "<init>" and key not in platform().get(name).methods and lookup(name, key)
    ] == []
