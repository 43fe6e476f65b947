"""`channels` as a user meets it: the reports, the scripts, and the rules that make it a gate."""

import json
import re
from xml.etree import ElementTree

import pytest

from ifverifier import InputError, channels, prove
from ifverifier.loader.storefile import digest
from ifverifier.policy import read_policy
from support.command import failure, ifverifier


@pytest.fixture
def arguments(classes, tmp_path):
    def make(name, more=""):
        policy = tmp_path / "card.policy"
        policy.write_text((classes.parent / f"{name}.policy").read_text() + more)
        return "channels", classes / name, "-p", policy

    return make


def test_the_text_says_which_figures_are_bounds_and_which_were_witnessed(arguments):
    run = ifverifier(*arguments("fare_counted", "bounded Fare.covers;"))
    assert run.stdout.endswith("holds: bounded Fare.covers\n")
    assert run.stdout.splitlines()[:4] == [
        "bounded    Fare.covers (Fare.java:21)",
        "  command 10; the terminal chooses `price`",
        "  at most 3 uses, 1 bit a command, 3 bits in all",
        "  witnessed: 3 bits in 3 commands",
    ]


@pytest.mark.slow
def test_the_json_has_null_for_what_is_not_known(arguments):
    (flag,) = json.loads(ifverifier(*arguments("desk_flag"), "--format", "json").stdout)["channels"]
    assert (flag["sender"], flag["receiver"]) == ("desk_flag.clinic", "desk_flag.shop")
    assert flag["at_most"] == {"bits_per_command": 1, "uses": None, "total_bits": None}
    assert flag["capacity"] == 0.69424
    assert {len(choices) for choices in flag["scenario"]["strategy"]} == {2}


@pytest.mark.slow
def test_the_page_draws_the_calls_of_a_scenario(arguments):
    page = ifverifier(*arguments("desk_flag"), "--format", "html").stdout
    diagram = ElementTree.fromstring(re.search("<svg.*</svg>", page, re.S)[0])
    labels = [each.text for each in diagram.iter("text")]
    assert {"terminal", "Clinic", "Desk", "Shop", "Desk.ring", "6310", "symbol 1"} <= set(labels)


@pytest.mark.parametrize(
    ("name", "rule", "why"),
    [
        ("fare_counted", "bounded Fare.covers", None),
        ("fare_counted", "bounded Fare.covers(short)", None),
        ("fare_unused", "bounded Fare.covers", None),
        ("fare_read", "bounded Fare.credit", None),
        ("fare_refilled", "bounded Fare.covers", "it is unbounded"),
        ("fare_set_when_installed", "bounded Fare.covers", "it is not decided: it changes a field"),
        ("locker_unchecked", "bounded locker_unchecked.Locker.puk", None),
        ("locker_unchecked", "bounded OwnerPIN.check", "Locker.pin is unbounded"),
        ("desk_apart", "desk_apart.shop isolated from desk_apart.clinic", None),
        ("desk_apart", "desk_apart.shop isolated from desk_apart.desk", "calls Desk.ask"),
        ("desk_fuse", "desk_fuse.shop isolated from desk_fuse.clinic", "can signal"),
        ("desk_fuse", "desk_fuse.clinic isolated from desk_fuse.shop", "can signal"),
        ("desk_memory", "desk_memory.shop isolated from desk_memory.clinic", "not decided"),
        ("desk_native", "desk_native.shop isolated from desk_native.clinic", "not decided"),
    ],
)
def test_a_rule_fails_if_it_is_broken_or_undecided(arguments, name, rule, why):
    _, program, _, policy = arguments(name, f"{rule};")
    found = channels(program, policy=policy)
    assert found.ok == (why is None)
    assert why is None or why in found.rules[0].why


@pytest.mark.parametrize(
    ("name", "rule", "message"),
    [
        (
            "fare_probe",
            "bounded Fare.process",
            "card.policy:1: fare_probe.Fare.process is no release",
        ),
        ("fare_probe", "bounded Fare.covers(int)", "is no release"),
        ("fare_probe", "bounded covers", "name the release with its class"),
        ("desk_flag", "desk_flag.shop isolated from desk_flag.util", "util is not the package of"),
        ("desk_flag", "desk_flag.shop isolated desk_flag.clinic", "expected 'from'"),
    ],
)
def test_a_rule_that_names_nothing_is_an_error(arguments, name, rule, message):
    _, program, _, policy = arguments(name, f"{rule};")
    with pytest.raises(InputError, match=re.escape(message)):
        channels(program, policy=policy)


def test_the_rules_are_in_no_certificate_and_no_store(arguments):
    results = []
    for rules in ("", "bounded Fare.covers; a isolated from b;"):
        _, program, _, policy = arguments("fare_probe", rules)
        results.append((prove(program, policy=policy).classes, digest(read_policy([policy], []))))
    assert results[0] == results[1]


def test_classes_with_no_applet_are_refused(classes):
    assert "there is no applet" in failure("channels", classes / "desk_flag/util")


def test_a_missing_class_decides_nothing(classes, tmp_path):
    (tmp_path / "p").write_text("desk_apart.shop isolated from desk_apart.clinic;")
    found = channels(
        [classes / "desk_apart/shop", classes / "desk_apart/clinic"], policy=tmp_path / "p"
    )
    assert not found.ok
    assert found.refusals
    assert [each.verdict for each in found.channels] == ["unknown", "unknown"]


@pytest.mark.slow
def test_scripts_leave_other_files_alone_and_need_a_folder(arguments, tmp_path):
    folder = tmp_path / "scripts"
    folder.mkdir()
    (folder / "mine.apdu").write_text("kept")
    ifverifier(*arguments("fare_probe", "bounded Fare.covers;"), "--scenarios", folder, status=1)
    assert sorted(each.name for each in folder.iterdir()) == ["Fare.covers.apdu", "mine.apdu"]
    assert "cannot be made" in failure(
        *arguments("fare_counted"), "--scenarios", folder / "mine.apdu"
    )


@pytest.mark.slow
def test_ciphers_are_folded_but_padding_is_not(arguments):
    lines = ifverifier(*arguments("locker_ciphers")).stdout.splitlines()
    assert lines[:2] == [
        "unbounded  the padding of Cipher.doFinal (Locker.java:28)",
        "  command 30, after Locker.pin",
    ]
    assert "Not counted: 2 cipher outputs (--all)" in lines
    assert "unbounded  Cipher.doFinal" in ifverifier(*arguments("locker_ciphers"), "--all").stdout
