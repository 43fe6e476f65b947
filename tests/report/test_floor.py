from dataclasses import replace

import pytest

from ifverifier import InputError
from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.numbers import encoded_names
from ifverifier.images.images import NO_FLOOR, policy_image
from ifverifier.loader.floor import Floor, read_floor
from ifverifier.loader.verdicts import Verdict
from ifverifier.policy import MethodName, Rules
from ifverifier.policy.rules import Release
from ifverifier.report.verdict import of_check
from ifverifier.report.words import Style

RULES = Rules(
    level=Level.IMPLICIT,
    secret_names=[("a/A", "pin", False), ("a/A", "log", True)],
    entries=[MethodName("a/A", "run")],
    sinks=[MethodName("a/A", "show", "(I)")],
    releases=[Release(MethodName("a/A", "hash"), MethodName("a/A", "run"), "why")],
    shares=[("a/", "b/")],
    strict=["a/"],
)


def printed(image):
    return of_check(Verdict("host", floor=read_floor(image)), Style())


def test_a_compiled_policy_is_read_back():
    assert read_floor(policy_image(RULES)) == Floor(
        "policy",
        "implicit",
        secrets=["a.A.pin", "a.A.log with its length"],
        entries=["a.A.run"],
        sinks=["a.A.show(int)"],
        releases=["a.A.hash in a.A.run"],
        readers=["a shares with b"],
        strict=["a"],
    )


def test_outside_packages_are_listed():
    rule = bytes(2) + encoded_names("", "com/vendor/", "", "", "", "")
    assert "  outside: com.vendor\n" in printed(bytes([Level.FAULTS]) + rule)


def test_the_default_floor_and_none_are_told_apart():
    default = "Floor (the default): `flows faults`, no declared release, no reader;"
    assert printed(bytes([Level.FAULTS | 4])).startswith(default)
    assert printed(b"").startswith(default)
    assert printed(NO_FLOOR).startswith("Floor: none.")


def test_no_release_is_cut_from_the_list():
    releases = [Release(MethodName("a/A", f"m{n}"), None, "why") for n in range(30)]
    assert printed(policy_image(replace(RULES, releases=releases))).count("a.A.m") == 30


def test_a_cut_policy_is_an_error():
    with pytest.raises(InputError):
        read_floor(policy_image(RULES)[:-3])
