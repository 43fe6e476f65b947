"""The contracts against the names in each version of the Java Card and GlobalPlatform APIs.

A file in `api/` has a line for each public class, `NAME MODIFIERS : SUPERTYPES`, and beneath it an
indented line for each public or protected method that it declares, `NAME(DESCRIPTOR) MODIFIERS`.
"""

from pathlib import Path
from typing import NamedTuple

import pytest

from ifverifier.containers.classfile import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PROTECTED,
    ACC_STATIC,
)
from ifverifier.platform import platform

MODIFIERS = {
    "abstract": ACC_ABSTRACT,
    "final": ACC_FINAL,
    "interface": ACC_INTERFACE,
    "protected": ACC_PROTECTED,
    "static": ACC_STATIC,
}
CARD = ("javacard", "org/globalplatform/")


class Listed(NamedTuple):
    access: int
    supertypes: list
    methods: dict


def read(path):
    classes = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        declaration, _, supertypes = line.partition(":")
        name, *modifiers = declaration.split()
        access = sum(MODIFIERS[each] for each in modifiers)
        if line.startswith(" "):
            method, _, descriptor = name.partition("(")
            next(reversed(classes.values())).methods[method, f"({descriptor}"] = access
        else:
            classes[name] = Listed(access, supertypes.split(), {})
    return classes


VERSIONS = {path.stem: read(path) for path in sorted(Path(__file__).with_name("api").iterdir())}
NEWEST = {name: cls for classes in VERSIONS.values() for name, cls in classes.items()}


def ancestry(name):
    return {name}.union(*map(ancestry, NEWEST[name].supertypes))


@pytest.mark.parametrize("version", VERSIONS)
def test_every_method_has_a_contract(version, lookup):
    missing = []
    for name, cls in VERSIONS[version].items():
        stated = platform().get(name)
        for key in cls.methods:
            if not stated or not (
                key in stated.methods or (key[0] != "<init>" and lookup(name, key))
            ):
                missing.append((name, key))
    assert missing == []


def test_every_class_is_listed_as_it_is(supertypes):
    for name, cls in NEWEST.items():
        if name.startswith(CARD):
            stated = platform().get(name)
            assert stated and stated.complete, name
            assert not (stated.access ^ cls.access) & (ACC_INTERFACE | ACC_ABSTRACT), name
            assert not stated.access & ACC_FINAL & ~cls.access, name
            # A card's Throwable is not Serializable.
            found = {each.name for each in supertypes(name)} - {"java/io/Serializable"}
            assert found == ancestry(name), name


def test_every_contract_is_of_a_real_method():
    wrong = []
    for name in platform().names():
        if name.startswith(CARD):
            real = {k: v for each in ancestry(name) for k, v in NEWEST[each].methods.items()}
            real |= NEWEST[name].methods
            for key, method in platform().get(name).methods.items():
                if (
                    key not in real
                    or (method.access ^ real[key]) & (ACC_STATIC | ACC_PROTECTED)
                    or method.access & ACC_FINAL & ~real[key] & ~NEWEST[name].access
                ):
                    wrong.append((name, key))
    assert wrong == []
