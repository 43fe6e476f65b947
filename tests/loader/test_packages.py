"""`check`, `load` and `images` on CAP files."""

import shutil
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import pytest

import ifverifier
from ifverifier import InputError
from ifverifier.api import images
from ifverifier.certificate.format import Role
from ifverifier.certificate.numbers import encoded_names
from ifverifier.containers.cap.api import api_packages
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.cap.floor import cap_floor
from ifverifier.images.images import policy_image
from ifverifier.images.reasons import REASONS
from ifverifier.loader import storefile
from ifverifier.loader.checker import CapChecker
from ifverifier.loader.package_store import change_packages
from ifverifier.loader.packages import card_images
from ifverifier.packages import read_packages
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy
from support.converter import aid_of, convert
from support.java import compile_java, jcardsim_jar

RULES = {
    "secret": "secret bank.Bank.balance;",
    "share": "bank shares with shop;",
    "release": 'declassify kit.Meter.isBelow in bank.Bank.process at 2 because "it is told";',
    "source": "source kit.Meter.read in bank.Bank.process;",
    "access": "require write bank.Bank.balance after bank.Bank.pin.isValidated;",
}


def quiet(warning):
    pass


def check(*inputs, **options):
    return ifverifier.check(inputs, warn=quiet, **options)


def load(*inputs, **options):
    return ifverifier.load(inputs, warn=quiet, **options)


def write_policy(path, **changes):
    path.write_text("\n".join((RULES | changes).values()))
    return path


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """The bank, its library and its reader are proved together, and the other two each alone."""
    work = tmp_path_factory.mktemp("card")
    sources = Path(__file__).with_name("programs") / "card"
    classes = compile_java(sources, work / "classes", classpath=jcardsim_jar())
    caps, policy = convert([classes], work / "caps"), write_policy(work / "card.policy")
    together = [caps[name] for name in ("kit", "bank", "shop")]
    assert ifverifier.prove(together, policy=policy, output=work / "proved").ok
    for name in ("own", "plain"):
        assert ifverifier.prove(caps[name], output=work / "proved").ok
    proved = {name: work / "proved" / path.name for name, path in caps.items()}
    three = [proved[name] for name in ("kit", "bank", "shop")]
    return SimpleNamespace(classes=classes, caps=caps, policy=policy, three=three, **proved)


@pytest.fixture
def store(card, tmp_path):
    assert load(*card.three, store=tmp_path / "store", policy=card.policy).written
    return tmp_path / "store"


def nameless(card, folder, **options):
    """The three, proved again, with no Debug component."""
    caps = convert([card.classes], folder / "plain", debug=False)
    inputs = [
        path for name in ("kit", "bank", "shop") for path in (caps[name], card.classes / name)
    ]
    assert ifverifier.prove(inputs, policy=card.policy, output=folder / "out", **options).ok
    return folder / "out"


def test_packages_are_accepted_in_any_order_under_their_policy(card):
    verdict = check(*reversed(card.three), policy=card.policy)
    assert verdict.ok and sorted(verdict.accepted) == [
        "bank.Bank",
        "kit.Meter",
        "kit.Till",
        "shop.Shop",
    ]
    assert verdict.floor.secrets == ["bank.Bank.balance"]
    assert [str(each) for each in verdict.services] == ["kit.Till: provided by bank.Bank"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"secret": "secret bank.Bank.balance, bank.Bank.pin;"}, "is not labelled so"),
        ({"share": ""}, "shares a secret with an applet"),
        ({"release": ""}, "declassifies a call"),
        ({"release": RULES["release"].replace("at 2", "at 1")}, "declassifies a call"),
        ({"source": "source kit.Meter.isBelow in bank.Bank.process at 1;"}, "is not taken for one"),
        ({"source": "sink bank.Bank.balance;"}, "is not marked so"),
        ({"access": "require kit.Meter.isBelow after bank.Bank.pin.check;"}, "an event"),
    ],
)
def test_each_kind_of_rule_is_in_the_floor(card, tmp_path, change, words):
    verdict = check(*card.three, policy=write_policy(tmp_path / "other.policy", **change))
    (rejection,) = verdict.rejections
    assert rejection.class_name in ("bank", "bank.Bank") and words in rejection.reason


READ = "read bank.Bank.balance in bank.Bank.process"
CALL = "kit.Meter.isBelow in bank.Bank.process"


@pytest.mark.parametrize(
    ("proved", "floor", "is_accepted"),
    [
        (CALL, f"{CALL} at 1, 2", True),
        (CALL, f"{CALL} at 1", False),
        ("kit.Meter.isBelow", f"{CALL} at 2", False),
        (READ, f"{READ} at 1", True),
        (READ, f"{READ} at 2", False),
        (READ, "read bank.Bank.balance in bank.Bank.balance", False),
    ],
)
def test_a_narrow_release_permits_no_other(card, tmp_path, proved, floor, is_accepted):
    wide, narrow = (
        write_policy(tmp_path / name, release=f'declassify {release} because "it is told";')
        for name, release in (("wide", proved), ("narrow", floor))
    )
    inputs = [card.caps[name] for name in ("kit", "bank", "shop")]
    assert ifverifier.prove(inputs, policy=wide, output=tmp_path / "out", warn=quiet).ok
    statuses = {each.status for each in check(tmp_path / "out", policy=narrow).rejections}
    assert statuses == set() if is_accepted else "WEAK_POLICY" in statuses


def test_a_rejection_names_the_line_and_the_callee(card, tmp_path):
    policy = write_policy(tmp_path / "other.policy", release="")
    (rejection,) = check(*card.three, policy=policy).rejections
    assert str(rejection).startswith("bank.Bank.process (Bank.java:27): ")
    assert "it uses kit.Meter.isBelow" in rejection.reason


def test_what_is_missing_is_named(card):
    (rejection,) = check(card.bank).rejections
    assert rejection.status == "NOT_LOADED" and aid_of("kit").hex().upper() in rejection.reason
    (rejection,) = check(card.kit, card.bank, policy=card.policy).rejections
    assert "give its CAP file or its export file" in rejection.reason
    assert check(card.caps["shop"]).rejections[0].status == "NO_CERTIFICATE"


def test_a_package_with_no_names_does_not_slip_under_a_policy(card, tmp_path):
    (policy := tmp_path / "secret.policy").write_text(RULES["secret"])
    caps = convert([card.classes], tmp_path, debug=False)
    assert ifverifier.prove([caps["kit"], caps["bank"]], output=tmp_path / "lax").ok
    with pytest.raises(InputError, match="it has no names, so it may hold bank"):
        check(tmp_path / "lax", policy=policy)
    verdict = check(tmp_path / "lax", card.classes / "bank", policy=policy)
    assert [each.status for each in verdict.rejections] == ["WEAK_POLICY"]


def floor_for(card, policy, text, packages):
    """As in a store: the policy was bound with every name at hand, and these come later."""
    policy.write_text(text)
    classes = read_packages(card.three).classes
    rules = bind(read_policy([policy], classes.values()), classes, platform(), strict=False)
    return card_images(policy_image(rules), packages, [])[1]


@pytest.mark.parametrize(
    "rule", [RULES["access"], "bank strict secret;", "bank.Bank strict secret;"]
)
def test_no_kind_of_rule_is_dropped_for_want_of_names(card, tmp_path, rule):
    caps = convert([card.classes], tmp_path, debug=False)
    bare = [tmp_path / "kit.ijc", tmp_path / "bank.ijc"]
    for path, package in zip(
        bare, read_packages([caps["kit"], caps["bank"]]).packages, strict=True
    ):
        path.write_bytes(package.load_file)
    with pytest.raises(InputError, match="it has no names, so it may hold bank"):
        floor_for(card, tmp_path / "policy", rule, read_packages(bare).packages)


def test_a_named_package_does_not_vouch_for_those_below_it(card, tmp_path):
    stripped = convert([card.classes], tmp_path, debug=False)["plain"]
    (bare := tmp_path / "plain.ijc").write_bytes(read_packages([stripped]).packages[0].load_file)
    packages = read_packages([card.kit, bare]).packages
    assert floor_for(card, tmp_path / "policy", "secret kit.Gone.seed;", packages)
    with pytest.raises(InputError, match=r"it may hold kit\.keys\.Safe"):
        floor_for(card, tmp_path / "policy", "secret kit.keys.Safe.seed;", packages)


def test_a_rule_that_a_card_cannot_express_is_refused():
    rule = bytes((Role.RELEASE, 0)) + encoded_names("", "wipe", "", "", "", "")
    with pytest.raises(InputError, match="on wipe, which a card cannot be given"):
        cap_floor(b"\0" + rule, [])


def test_a_strict_class_makes_its_package_strict(card, tmp_path):
    policy = write_policy(tmp_path / "strict.policy", strict="bank.Bank strict secret;")
    assert [each.status for each in check(*card.three, policy=policy).rejections] == ["WEAK_POLICY"]
    packages = read_packages(card.three).packages
    floors = [
        floor_for(card, policy, f"{name} strict secret;", packages)
        for name in ("bank", "bank.Bank")
    ]
    assert floors[0] == floors[1]


def test_a_class_cannot_be_a_domain(card, tmp_path):
    policy = write_policy(tmp_path / "other.policy", share="bank.Bank shares with shop;")
    with pytest.raises(InputError, match="a domain is a whole package"):
        check(*card.three, policy=policy)


@pytest.mark.parametrize("container", ["cap", "class files"])
def test_unrelated_applets_share_a_card_in_any_order(card, tmp_path, container):
    applets = [card.own, card.plain]
    if container == "class files":
        applets = [tmp_path / name for name in ("own", "plain")]
        assert all(ifverifier.prove(card.classes / each.name, output=each).ok for each in applets)
    for number, order in enumerate(permutations(applets)):
        assert all(load(each, store=tmp_path / f"store{number}").complete for each in order)
        assert check(*order).ok


def test_a_store_takes_more_and_passes_over_what_it_holds(card, store):
    verdict = load(card.plain, card.shop, store=store)
    assert (verdict.accepted, verdict.already_loaded) == (["plain.Plain"], ["shop.Shop"])
    assert verdict.written and verdict.floor.secrets == ["bank.Bank.balance"]
    assert not load(store=store).written


def test_a_store_keeps_a_library_that_is_in_use(store):
    before = store.read_bytes()
    (rejection,) = load(store=store, unload="kit").rejections
    assert str(rejection) == "bank: it stays loaded, and depends on kit"
    assert store.read_bytes() == before
    assert load(store=store, unload=["bank", aid_of("kit").hex()]).written
    assert len(storefile.read(store).classes) == 1
    with pytest.raises(InputError, match="a card deletes a whole package"):
        load(store=store, unload="shop.Shop")


def test_a_new_build_is_held_to_the_stores_policy(card, store, tmp_path):
    lax = tmp_path / "lax"
    assert ifverifier.prove([card.caps["kit"], card.caps["bank"]], output=lax, embed=True).ok
    assert [each.status for each in load(lax / "bank.cap", store=store).rejections] == ["DUPLICATE"]
    verdict = load(lax, store=store, unload=["bank", "kit"])
    assert [each.status for each in verdict.rejections] == ["WEAK_POLICY"]
    inputs = [card.caps[name] for name in ("kit", "bank", "shop")]
    assert ifverifier.prove(inputs, policy=card.policy, output=lax, embed=True).ok
    assert load(lax, store=store, unload=["bank", "kit", "shop"]).written


def test_a_store_keeps_the_names_that_class_files_lent(card, tmp_path):
    lent = [card.classes / name for name in ("kit", "bank", "shop")]
    store = tmp_path / "store"
    assert load(nameless(card, tmp_path), *lent, store=store, policy=card.policy).written
    assert load(card.plain, store=store).written
    assert load(store=store, unload="bank").unloaded == ["bank.Bank"]


def test_a_store_keeps_export_files(card, store):
    inputs = read_packages([card.plain])
    inputs.export_files = [replace(next(iter(api_packages().values())), name="v", aid=b"vendor")]
    verdict, after = change_packages(storefile.read(store), "store", inputs, [], "host")
    store.write_bytes(storefile.encode(after))
    _, again = change_packages(
        storefile.read(store), "store", read_packages([card.plain]), [], "host"
    )
    assert verdict.ok and again == after and len(again.card["export_files"]) == 1


def test_a_store_holds_one_container(card, store, tmp_path):
    assert ifverifier.prove(card.classes / "plain", output=tmp_path / "plain").ok
    with pytest.raises(InputError, match="holds CAP files, so it takes no class files"):
        load(tmp_path / "plain", store=store)
    assert load(tmp_path / "plain", store=tmp_path / "other").written
    with pytest.raises(InputError, match="holds class files, so it takes no CAP files"):
        load(card.own, store=tmp_path / "other")


def test_the_images_hold_a_card_to_these_builds(card, tmp_path):
    images(card.three, policy=card.policy, output=tmp_path)
    assert (tmp_path / "contracts.bin").read_bytes() == cap_contracts()
    checker = CapChecker((tmp_path / "policy.bin").read_bytes())
    kit, bank, _ = read_packages(card.three).packages
    assert [checker.load(each.load_file).status for each in (kit, bank)] == [0, 0]
    assert checker.delete(bank.aid).status == 0 and checker.packages() == [kit.aid]

    changed = shutil.copytree(Path(__file__).with_name("programs") / "card", tmp_path / "next")
    source = changed / "bank/Bank.java"
    source.write_text(source.read_text().replace("private short", "private short spare,"))
    caps = convert([compile_java(changed, tmp_path / "classes", classpath=jcardsim_jar())], changed)
    inputs = [caps[name] for name in ("kit", "bank", "shop")]
    assert ifverifier.prove(inputs, policy=card.policy, output=tmp_path / "out").ok
    outcome = checker.load(read_packages([tmp_path / "out"]).classes["bank/Bank"].data)
    assert REASONS[outcome.status, outcome.reason].name == "OTHER_BUILD"
