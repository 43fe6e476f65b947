"""Classes and stores of format 1 are proved again. Release 0.1.0 wrote every file here."""

import json
import shutil

import pytest
from stored.make import RELEASES

import ifverifier
from ifverifier import InputError, SafeClassLoader, VerifyError
from ifverifier.certificate.envelope import opened
from ifverifier.certificate.format import ATTRIBUTE
from ifverifier.cli import main
from ifverifier.containers.classfile import parse, read_inputs, with_attribute
from ifverifier.loader import storefile
from ifverifier.loader.order import supertypes_first

OLD = RELEASES / "0.1.0"
PURSE, CARRIED, CORRECTED = OLD / "purse", OLD / "carried", OLD / "corrected"

pytestmark = pytest.mark.filterwarnings("ignore:.*certificate format 1")


def classes(path):
    return read_inputs([path]).classes


def statuses(verdict):
    return {rejection.status for rejection in verdict.rejections}


def unpacked(path, folder, package=""):
    for name, cls in classes(path).items():
        if name.startswith(package):
            file = folder / f"{name}.class"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(cls.data)
    return folder


@pytest.fixture
def copy(tmp_path):
    return lambda path: shutil.copyfile(path, tmp_path / path.name)


@pytest.mark.parametrize(
    "path",
    [
        *sorted(OLD.glob("leaking/*.jar")),
        *(
            CARRIED / f"{name}.jar"
            for name in ("SinkInPlatform", "SourceInPlatform", "SourceLambda")
        ),
        CARRIED / "Rifl-shows.jar",
        CARRIED / "PublicField.jar",
        CORRECTED / "SeedEncrypted.jar",
    ],
    ids=lambda path: path.stem,
)
def test_a_leak_is_found_under_either_policy(path):
    assert ifverifier.prove(path).findings
    verdict = ifverifier.check(path, policy=path.with_suffix(".policy"))
    assert statuses(verdict) & {"LEAK", "NOT_SHARED"}
    assert not ifverifier.check(path).ok


@pytest.mark.parametrize(
    "path",
    [*sorted(OLD.glob("safe/*.jar")), CARRIED / "Rifl-hides.jar", PURSE / "card.jar"],
    ids=lambda path: path.stem,
)
def test_prove_with_no_policy_writes_what_the_old_policy_accepts(path, tmp_path):
    said, new = [], tmp_path / "new.jar"
    assert ifverifier.prove(path, output=new, warn=said.append).ok
    assert "under the policy that it carries" in said[0]
    assert {opened(cls).version for cls in classes(new).values()} == {2}
    verdict = ifverifier.check(new, policy=path.with_suffix(".policy"), warn=print)
    assert verdict.ok and not verdict.proved_again, verdict


def test_check_says_what_it_did(capsys):
    path = OLD / "safe/StringSwitch.jar"
    assert main(["check", str(path), "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["proved_again"] == sorted(classes(path))
    assert "proved again under the policy that it carries, at `flows faults`" in err


def test_a_carried_release_does_not_pass_the_default_floor():
    verdict = ifverifier.check(OLD / "safe/OnlyInOneMethod.jar")
    assert statuses(verdict) == {"WEAK_POLICY"} and "give `-p`" in verdict.rejections[0].reason


def test_a_given_policy_replaces_the_carried_releases_and_keeps_the_secrets(tmp_path):
    (tmp_path / "level.policy").write_text("flows implicit;")
    verdict = ifverifier.check(OLD / "safe/OnlyInOneMethod.jar", policy=tmp_path / "level.policy")
    assert statuses(verdict) == {"LEAK"}


@pytest.mark.slow
def test_a_device_gets_the_new_proofs():
    verdict = ifverifier.check(OLD / "safe/SignBehindPin.jar", target="cortex-m0")
    assert verdict.ok and verdict.usage and verdict.proved_again == ["cases.SignBehindPin"]


def test_a_damaged_certificate_is_refused_by_name(tmp_path):
    (cls,) = classes(OLD / "store/honest.jar").values()
    damaged = tmp_path / "Plugin.class"
    damaged.write_bytes(with_attribute(cls, ATTRIBUTE, b"\1\2\0"))
    (rejection,) = ifverifier.check(damaged).rejections
    assert rejection.reason.endswith("cannot be proved again: its certificate is malformed")
    with pytest.raises(InputError, match="its certificate is malformed"):
        ifverifier.prove(OLD / "store/lax.jar", classpath=damaged)


def test_show_proves_only_for_proofs():
    path, said = OLD / "store/honest.jar", []
    (plain,) = ifverifier.show(path, warn=said.append)
    (proved,) = ifverifier.show(path, proofs=True, warn=said.append)
    assert ["proved again" in each for each in said] == [False, True]
    assert [each.flows for each in plain.methods] == [each.flows for each in proved.methods]
    assert all(each.proof for each in proved.methods)


def test_a_librarys_old_claims_are_not_believed(tmp_path):
    """By its old signature the applet leaks nothing."""
    plain, said = unpacked(OLD / "store/lax.jar", tmp_path / "plain"), []
    result = ifverifier.prove(plain, classpath=CORRECTED / "SeedEncrypted.jar", warn=said.append)
    assert result.findings and "the library is not rewritten" in said[0]


def test_what_is_proved_against_old_libraries_loads_beside_them(tmp_path, copy):
    airline = unpacked(PURSE / "card.jar", tmp_path / "airline", "com/example/airline/")
    new, policy = tmp_path / "new.jar", PURSE / "airline.policy"
    assert ifverifier.prove(airline, policy=policy, classpath=PURSE / "card.jar", output=new).ok
    verdict = ifverifier.load(new, store=copy(PURSE / "card.store"), unload="com.example.airline")
    assert verdict.written and verdict.complete, verdict


def test_a_tree_of_loaders_leaves_room_for_later_overrides():
    said = []
    root = SafeClassLoader(warn=said.append)
    old = supertypes_first(classes(CARRIED / "ResourceClosed.jar").values())
    for cls in old:
        root.load(cls.data)
    assert root.complete and len(said) == len(old)


def test_a_tree_of_loaders_holds_a_class_to_its_parents_assumptions():
    root = SafeClassLoader(policy=OLD / "store/vault.policy")
    child = SafeClassLoader(root)
    for data in storefile.read(OLD / "store/vault.store").classes:
        root.load(data)
    with pytest.raises(VerifyError, match="does not allow for"):
        root.load(classes(OLD / "store/leaking.jar")["Plugin"].data)
    assert root.load(classes(OLD / "store/honest.jar")["Plugin"].data) and child.complete


def test_a_store_keeps_its_classes_and_its_floor(copy):
    store = copy(PURSE / "card.store")
    before = storefile.read(store)
    assert main(["load", "--store", str(store)]) == 0
    after = storefile.read(store)
    assert (after.policy, after.statements) == (before.policy, before.statements)
    held = [parse(data, "") for data in after.classes]
    assert {cls.name for cls in held} == classes(PURSE / "card.jar").keys()
    assert {opened(cls).version for cls in held} == {2}
    again = ifverifier.load(PURSE / "card.jar", store=store, policy=PURSE / "card.policy")
    assert again.complete and len(again.already_loaded) == len(held)
    assert not again.written and not again.proved_again


def test_the_old_file_stays_unless_the_change_is_made(copy, monkeypatch):
    store = copy(PURSE / "card.store")
    assert ifverifier.load(store=store, dry_run=True).complete
    leaking = PURSE / "leaking-airline.jar"
    verdict = ifverifier.load(leaking, store=store, unload="com.example.airline")
    assert verdict.broken == ["com.example.purse.PurseApplet"]

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        ifverifier.load(store=store)
    assert store.read_bytes() == (PURSE / "card.store").read_bytes()


def test_a_store_that_waits_for_a_service_still_takes_it(copy):
    store = copy(PURSE / "part.store")
    assert ifverifier.load(store=store).missing_services
    verdict = ifverifier.load(PURSE / "card.jar", store=store)
    assert verdict.written and verdict.complete and not verdict.missing_services
    mended = PURSE / "mended-airline.jar"
    assert ifverifier.load(mended, store=store, unload="com.example.airline").complete


def test_a_stored_class_that_now_leaks_is_kept_and_listed(copy, capsys):
    store = copy(CORRECTED / "seed.store")
    for inputs in ((), OLD / "store/lax.jar"):
        verdict = ifverifier.load(inputs, store=store)
        assert verdict.written and not verdict.complete
        (kept,) = verdict.set_aside
        assert (kept.class_name, kept.status) == ("cases.SeedEncrypted", "LEAK")
    assert len(storefile.read(store).classes) == 3
    assert main(["load", "--store", str(store)]) == 0
    out = capsys.readouterr().out
    assert "set aside cases.SeedEncrypted.process" in out and "it is not complete" in out
    verdict = ifverifier.load(store=store, unload="cases")
    assert verdict.written and verdict.complete and not verdict.set_aside


def test_a_class_that_is_set_aside_keeps_its_name(copy, tmp_path):
    store, other = copy(CORRECTED / "seed.store"), tmp_path / "other.jar"
    (tmp_path / "none.policy").write_text("flows faults;")
    policy = tmp_path / "none.policy"
    ifverifier.prove(CORRECTED / "SeedEncrypted.jar", policy=policy, output=other, force=True)
    assert statuses(ifverifier.load(other, store=store)) == {"DUPLICATE"}
