import os
import resource
import subprocess
from dataclasses import replace

import pytest

from ifverifier import InputError, check, load, prove
from ifverifier.containers.classfile import parse
from ifverifier.loader import storefile
from ifverifier.loader.checker import HostChecker
from support.command import COMMAND, failure, ifverifier, report
from support.devices import require
from support.java import compile_java
from support.talk import PROGRAMS, prove_talk

FOO = "talk.A.foo(II)I"


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return prove_talk(tmp_path_factory.mktemp("talk"))


@pytest.fixture
def store(tmp_path):
    return tmp_path / "card"


@pytest.fixture
def full(talk, store):
    assert load([talk["C"], talk["D"], talk["constant"], talk["family"]], store=store).complete
    return store


def held(store):
    return sorted(parse(data, "store").name for data in storefile.read(store).classes)


def test_assumptions_wait_in_the_store(talk, store):
    printed = ifverifier("load", talk["C"], "--store", store).stdout
    assert f"pending {FOO}" in printed and "loaded 1 class" in printed
    assert FOO in report("load", talk["D"], "--store", store)["pending"]
    before = store.read_bytes()
    (rejection,) = report("load", talk["first"], "--store", store, status=1)["rejections"]
    assert (rejection["class"], rejection["status"]) == ("talk.A", "BAD_ASSUMPTION")
    assert store.read_bytes() == before
    last = report("load", talk["constant"], "--store", store)
    assert (last["accepted"], last["pending"], last["complete"]) == (["talk.A"], [], True)


def test_one_rejection_keeps_every_input_out(talk, store):
    load(talk["C"], store=store)
    assert not load([talk["family"], talk["first"]], store=store).ok
    assert held(store) == ["talk/C"]


def test_a_library_may_come_before_the_entry_that_uses_it(store, tmp_path):
    policy = tmp_path / "policy"
    policy.write_text("secret library.Safe.code;")
    prove(compile_java(PROGRAMS / "library", tmp_path / "plain"), policy=policy, output=tmp_path)
    first = load(tmp_path / "library/Safe.class", store=store)
    assert first.ok and not first.complete and first.pending[0].startswith("an entry")
    assert not check(tmp_path / "library/Safe.class").ok
    assert load(tmp_path / "library/Main.class", store=store).complete


def test_a_dry_run_changes_nothing(talk, store):
    assert (
        "would load 1 class" in ifverifier("load", talk["C"], "--store", store, "--dry-run").stdout
    )
    assert os.listdir(store.parent) == []
    load(talk["C"], store=store)
    before = store.read_bytes()
    assert load(talk["second"], store=store, dry_run=True).complete
    assert not load(talk["first"], store=store, dry_run=True).ok
    assert load(store=store, unload="talk.C", dry_run=True).unloaded == ["talk.C"]
    assert store.read_bytes() == before


def test_the_same_class_may_come_again_but_not_another_of_its_name(talk, store):
    load(talk["first"], store=store)
    again = load(talk["first"], store=store)
    assert (again.ok, again.already_loaded, again.written) == (True, ["talk.A"], False)
    assert [r.status for r in load(talk["second"], store=store).rejections] == ["DUPLICATE"]


def test_the_policy_is_fixed_when_the_store_is_made(talk, store, tmp_path):
    policy, other = tmp_path / "policy", tmp_path / "other"
    policy.write_text("secret talk.A.level;")
    other.write_text("flows explicit;")
    assert "warning" in ifverifier("load", talk["family"], "--store", store, "-p", policy).stderr
    assert [r.status for r in load(talk["first"], store=store).rejections] == ["WEAK_POLICY"]
    ifverifier("load", talk["first"], "--store", store, "-p", policy, status=1)
    assert "another policy" in failure("load", talk["first"], "--store", store, "-p", other)


def test_a_foreign_file_is_left_alone(talk, store):
    store.write_text("my notes")
    assert "card: is not an ifverifier store" in failure("load", talk["C"], "--store", store)
    assert store.read_text() == "my notes"


@pytest.mark.parametrize("stale", ["contracts", "target"])
def test_dictionaries_made_for_something_else_are_rebuilt(talk, store, stale):
    load(talk["C"], store=store)
    if stale == "contracts":
        change = {"image": HostChecker(sets=("core",)).image()}
    else:
        change = {"image": HostChecker().image(), "maker": b"avr"}
    store.write_bytes(storefile.encode(replace(storefile.read(store), **change)))
    assert not load(talk["first"], store=store).ok
    verdict = load(talk["second"], store=store)
    assert (verdict.complete, verdict.accepted) == (True, ["talk.A"])


def test_a_full_disk_loses_nothing(talk, store):
    load(talk["C"], store=store)
    before = store.read_bytes()

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    line = failure("load", talk["family"], "--store", store, preexec_fn=fill)
    assert "card: cannot be written" in line
    assert store.read_bytes() == before and os.listdir(store.parent) == ["card"]


@pytest.mark.parametrize("call", ["ftruncate", "fchmod", "fsync", "replace", "close"])
def test_a_kill_leaves_the_store_as_before_or_as_after(talk, store, call):
    load(talk["C"], store=store)
    if (child := os.fork()) == 0:
        try:
            setattr(os, call, lambda *_: os._exit(9))
            load(talk["D"], store=store)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert held(store) == (["talk/C", "talk/D"] if call == "close" else ["talk/C"])
    assert load([talk["D"], talk["constant"]], store=store).complete
    assert os.listdir(store.parent) == ["card"]


def test_loads_at_once_all_take_effect(talk, store):
    running = [
        subprocess.Popen([*COMMAND, "load", talk[name], "--store", store])
        for name in ("C", "D", "constant", "family")
    ]
    assert [process.wait() for process in running] == [0] * 4
    assert len(held(store)) == 8


@pytest.mark.parametrize(
    ("name", "gone"),
    [
        ("talk.C", ["talk.C"]),
        ("talk", ["talk.A", "talk.C", "talk.D"]),
        ("family.Child", ["family.Child", "family.Child$Toy"]),
        ("family.Child.Toy", ["family.Child$Toy"]),
        ("family", ["family.Child", "family.Child$Toy", "family.Parent", "family.Trait"]),
    ],
)
def test_a_class_or_a_package_is_unloaded(full, name, gone):
    assert report("load", "--store", full, "--unload", name)["unloaded"] == gone
    assert len(held(full)) == 8 - len(gone)


@pytest.mark.parametrize(
    ("name", "dependants"), [("talk.A", ["talk.C", "talk.D"]), ("family.Parent", ["family.Child"])]
)
def test_what_is_in_use_is_not_unloaded(full, name, dependants):
    before = full.read_bytes()
    verdict = load(store=full, unload=name)
    assert [rejection.class_name for rejection in verdict.rejections] == dependants
    assert full.read_bytes() == before


def test_an_unknown_name_is_an_error(full, tmp_path):
    with pytest.raises(InputError, match="no class or package named tal"):
        load(store=full, unload="tal")
    with pytest.raises(InputError, match="no store"):
        load(store=tmp_path / "absent", unload="talk")


def test_a_replacement_must_suit_what_stays(talk, full):
    assert not load(talk["first"], store=full, unload="talk.A").ok
    lacking = load(talk["without"], store=full, unload="talk.A")
    assert not lacking.ok and FOO in str(lacking.rejections[0])
    assert load(talk["first"], store=full, unload=["talk.A", "talk.C"]).complete


def test_a_supertype_is_replaced_under_its_subclass(talk, full):
    parent = talk["family"] / "family/Parent.class"
    assert load(parent, store=full, unload="family.Parent").accepted == ["family.Parent"]
    assert len(held(full)) == 8


def test_old_assumptions_and_a_newcomers_may_stay_pending(talk, store):
    load(talk["family"], store=store)
    assert load(talk["C"], store=store, unload="family.inner").ok
    verdict = load(store=store, unload="family")
    assert verdict.ok and FOO in verdict.pending


@pytest.mark.device
@pytest.mark.parametrize("target", ["avr", "cortex-m0"])
def test_a_store_moves_between_targets(talk, store, target):
    require(target)
    load(talk["C"], store=store)
    assert report("load", talk["D"], "--store", store, "--target", target)["peak_ram"] > 0
    assert not load(talk["first"], store=store, target=target).ok
    assert load(talk["constant"], store=store).complete
