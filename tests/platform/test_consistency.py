"""Rules that all the contracts must keep, with each other and with the manual."""

import re
from pathlib import Path

import pytest

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import FIRST_PARAMETER, POINTS, RESULT, R
from ifverifier.analyses.flow.signature import FOLDED, HANDLES_SECRETS, KEY, Group
from ifverifier.containers.classfile import (
    ACC_PUBLIC,
    ACC_STATIC,
    field_type,
    java_name,
    parameters,
    returns,
)
from ifverifier.platform import SETS, platform
from ifverifier.platform.effects import IMMUTABLE

MANUAL = Path(__file__).parents[2] / "docs" / "contracts.md"


def every_method():
    for name in platform().names():
        for key, method in platform().get(name).methods.items():
            yield name, key, method


def excess(narrow, wide):
    """What one signature allows and another does not."""
    rows = dict(wide.rows)
    found = [target for target, value in narrow.rows if target not in rows or value & ~rows[target]]
    found += [group.name for group in Group if (narrow.callbacks & ~wide.callbacks) >> group & 1]
    if narrow.flags & ~wide.flags:
        found.append("flags")
    # A guard on the receiver holds only for strings and boxes, which call nothing.
    if wide.guard & KEY:
        if narrow.row(nodes.STATIC) is not None and narrow.guard | KEY != wide.guard:
            found.append("key")
    elif wide.guard > 1 and narrow.guard != wide.guard:
        found.append("guard")
    return found


def test_a_supertype_covers_its_subtypes(supertypes):
    """A call through a supertype may run any of them. Built-in releases are not left aside."""
    uncovered = [
        (name, key, supertype.name, found)
        for name, key, method in every_method()
        if key[0] != "<init>" and not method.access & ACC_STATIC
        for supertype in supertypes(name)[1:]
        # Object.clone is protected, so it is never called on an object of a platform subclass.
        if (wide := supertype.methods.get(key)) and (wide.access & ACC_PUBLIC or key[0] != "clone")
        if (found := excess(method.signature, wide.signature))
    ]
    assert uncovered == []


def test_a_method_is_in_one_group_whichever_supertype_names_it(supertypes):
    for name in platform().names():
        groups = {}
        for cls in supertypes(name):
            for key, method in cls.methods.items():
                if method.group is not None:
                    assert groups.setdefault(key, method.group) == method.group, (name, key)


def test_rows_name_only_nodes_that_exist_and_write_only_the_heap():
    for name, key, method in every_method():
        count = len(parameters(key[1])) + (not method.access & ACC_STATIC)
        end = nodes.value_node(1 if method.signature.flags & FOLDED else count)
        values = range(FIRST_PARAMETER, end, 3)
        for target, value in method.signature.rows:
            assert target < end and target not in values and target != nodes.DEEP, (name, key)
            for node, bits in nodes.entries(value):
                assert nodes.DEEP < node < end and bits in (1, 3, 7), (name, key)
                assert bits < 7 or (target > 0 and node not in values), (name, key)


def test_only_strings_and_boxes_are_returned_without_a_pointer():
    for name, key, method in every_method():
        signature, result = method.signature, returns(key[1])
        if signature.row(R) is not None and not signature.flags & FOLDED:
            points = bool((signature.row(RESULT) or 0) & POINTS)
            assert points == (result[0] in "L[" and field_type(result) not in IMMUTABLE), (
                name,
                key,
            )


def test_whatever_reads_out_a_secret_part_says_so():
    secret = sum(nodes.implicit(nodes.secret_node(p)) for p in range(nodes.MAX_PARAMETERS))
    for name, key, method in every_method():
        rows = method.signature.rows
        if any(value & secret for target, value in rows if not nodes.is_secret(target)):
            assert method.signature.flags & HANDLES_SECRETS, (name, key)


@pytest.mark.parametrize("name", SETS)
def test_a_set_needs_only_core_and_means_the_same_alone(name):
    alone = platform([name])
    for each in alone.names():
        assert alone.is_platform(each)
        assert alone.get(each).methods.items() <= platform().get(each).methods.items()


def test_the_manual_lists_every_release():
    stated = {
        (f"{java_name(name).rpartition('.')[2]}.{key[0]}", method.release)
        for name, key, method in every_method()
        if method.release
    }
    section = MANUAL.read_text(encoding="utf-8").split("## Built-in releases")[1].split("\n## ")[0]
    listed = {
        (method, what)
        for what, methods in re.findall(r"^\| (.+?) \| (`.+`) \|$", section, re.MULTILINE)
        for method in re.findall(r"`(.+?)`", methods)
    }
    assert listed == stated


def test_what_a_release_is_given_goes_to_a_secret_node():
    """Else a reader could release another applet's secret. An array may be only written."""
    for name, key, method in every_method():
        rows = dict(method.signature.rows) if method.release else {}
        kept = {
            node
            for target in filter(nodes.is_secret, rows)
            for node, _ in nodes.entries(rows[target])
        }
        first = not method.access & ACC_STATIC
        for position, kind in enumerate(parameters(key[1]) if rows else (), first):
            contents = nodes.public_node(position)
            is_output = contents in rows and not dict(nodes.entries(rows[contents])).get(contents)
            assert kind != "[B" or contents in kept or is_output, (name, key)
