"""What earlier releases wrote must still be read, and mean the same. `make.py` adds a release."""

import json
import shutil

import pytest
from stored.make import RELEASES

import ifverifier
from ifverifier.certificate.envelope import has_section
from ifverifier.certificate.format import ATTRIBUTE, CERTIFICATE_VERSION, Section
from ifverifier.containers.classfile import read_inputs
from ifverifier.images.images import NO_FLOOR
from ifverifier.images.records import STORE_VERSION, Store
from ifverifier.loader import storefile
from ifverifier.loader.batch import check_all
from ifverifier.loader.outdated import Renewer
from ifverifier.migration import is_outdated
from ifverifier.report import baseline

pytestmark = pytest.mark.filterwarnings("ignore:.*certificate format 1")


def each(pattern):
    names = [path.relative_to(RELEASES).as_posix() for path in sorted(RELEASES.glob(pattern))]
    assert names
    paths = [pytest.param(RELEASES / name, id=name) for name in names]
    return pytest.mark.parametrize("path", paths)


@pytest.fixture
def store(path, tmp_path):
    return shutil.copyfile(path / "vault.store", tmp_path / "vault.store")


@pytest.fixture
def floor(path, tmp_path):
    """A jar's policy, at the level that was the default in its release."""
    level = tmp_path / "level.policy"
    level.write_text("flows implicit;" if path.is_relative_to(RELEASES / "0.1.0") else "")
    return [path.with_suffix(".policy"), level]


def statuses(verdict):
    return [rejection.status for rejection in verdict.rejections]


@each("*/safe/*.jar")
def test_safe_classes_are_accepted_and_shown(path, floor):
    classes = read_inputs([path]).classes
    renewed = Renewer(NO_FLOOR, None, "host", print).inputs(classes, {})
    unheld = check_all(renewed.values(), NO_FLOOR, "host")
    for verdict in (unheld, ifverifier.check(path, policy=floor, warn=print)):
        assert verdict.ok and len(verdict.accepted) == len(classes), verdict
    assert len(ifverifier.show(path, additions=True, proofs=True)) == len(classes)


@each("*/leaking/*.jar")
def test_leaking_classes_are_rejected_for_their_leak(path, floor):
    verdict = ifverifier.check(path, policy=floor)
    assert {"LEAK", "NOT_SHARED"}.intersection(statuses(verdict)), verdict


@each("*/leaking/*.baseline")
def test_a_baseline_accepts_the_findings_it_was_written_for(path):
    jar, policy = path.with_suffix(".jar"), path.with_suffix(".policy")
    analysis = ifverifier.prove(jar, policy=policy, warn=print)
    new, accepted, stale = baseline.split(analysis.findings, baseline.read(path))
    assert accepted and not new and not stale


@each("*/card/*/bank.cap")
def test_packages_are_accepted_under_their_policy(path):
    verdict = ifverifier.check(path.parent, policy=path.parents[1] / "card.policy")
    assert verdict.ok and "bank.Bank" in verdict.accepted, verdict


@each("*/card/card.store")
def test_a_store_of_packages_remembers_its_policy_and_who_needs_whom(path, tmp_path):
    store = shutil.copyfile(path, tmp_path / path.name)
    assert ifverifier.load(store=store).floor.secrets == ["bank.Bank.balance"]
    assert not ifverifier.load(store=store, unload="kit").ok
    embedded = path.with_name("embedded")
    assert ifverifier.load(embedded, store=store, unload=["bank", "kit", "shop"]).written


@each("*/store")
def test_a_store_remembers_what_it_waits_for(path, store):
    opened = ifverifier.load(store=store)
    assert opened.ok and "Plugin.choose(II)I" in opened.pending
    assert statuses(ifverifier.load(path / "leaking.jar", store=store)) == ["BAD_ASSUMPTION"]
    completed = ifverifier.load(path / "honest.jar", store=store)
    assert completed.written and completed.accepted == ["Plugin"] and not completed.pending


@each("*/store")
def test_a_store_remembers_its_policy(path, store):
    assert statuses(ifverifier.load(path / "lax.jar", store=store)) == ["WEAK_POLICY"]
    assert ifverifier.load(store=store, policy=path / "vault.policy", warn=print).ok


@each("*/store")
def test_a_stores_classes_can_be_checked_again(store):
    """Unloading rebuilds the dictionaries from the classes that stay."""
    verdict = ifverifier.load(store=store, unload="Vault")
    assert verdict.written and verdict.unloaded == ["Vault"] and not verdict.pending


@each("*/store/no-policy.store")
def test_a_store_that_was_made_with_no_floor_keeps_none(path, tmp_path):
    """It holds the classes of safe/OnlyInOneMethod.jar, which release a secret, and `Spare`."""
    store = shutil.copyfile(path, tmp_path / path.name)
    for change in ({"inputs": path.with_name("honest.jar")}, {"unload": "Spare"}):
        verdict = ifverifier.load(store=store, **change)
        assert verdict.written and verdict.complete and verdict.floor.origin == "none", verdict
    new = ifverifier.load(path.parents[1] / "safe/OnlyInOneMethod.jar", store=tmp_path / "new")
    assert set(statuses(new)) == {"WEAK_POLICY"}


def test_todays_formats_are_among_those_kept():
    classes = [
        cls for jar in RELEASES.glob("*/*/*.jar") for cls in read_inputs([jar]).classes.values()
    ]
    bodies = (each.data for cls in classes for each in cls.attributes if each.name == ATTRIBUTE)
    images = (storefile.read(path).image for path in RELEASES.glob("*/store/*.store"))
    files = {path.read_bytes()[len(storefile.MAGIC) :][:4] for path in RELEASES.glob("*/*/*.store")}
    advice = "run `PYTHONPATH=tests python -m stored.make`"
    assert CERTIFICATE_VERSION in {body[0] for body in bodies}, advice
    assert storefile.VERSION.to_bytes(4) in files, advice
    assert STORE_VERSION in {image[Store.VERSION] for image in images}, advice
    for section in set(Section) - {Section.PACKAGE}:
        latest = (cls for cls in classes if not is_outdated(cls))
        assert any(has_section(cls, section) for cls in latest), f"no stored class has {section!r}"
    baselines = (json.loads(path.read_text()) for path in RELEASES.glob("*/*/*.baseline"))
    assert baseline.VERSION in {each["version"] for each in baselines}, advice
