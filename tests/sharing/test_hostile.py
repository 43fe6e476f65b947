"""A hostile applet gets no secret of the bank's, whatever its own policy and certificate say."""

from dataclasses import replace
from functools import cache

import pytest

from ifverifier import load, prove
from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.containers.classfile import parse
from ifverifier.images.images import NO_FLOOR
from ifverifier.loader import storefile
from ifverifier.loader.checker import Status
from ifverifier.loader.order import supertypes_first
from support.forge import annotate
from support.vendors import classes_in, ignore, interfaces

SECRETS = "secret bank.Account.balance, bank.Account.reserve, bank.Journal.last;"
REFUSALS = {
    Status.LEAK,
    Status.NOT_SHARED,
    Status.WEAK_POLICY,
    Status.BAD_ASSUMPTION,
    Status.BAD_LABEL,
}


def release(method):
    return f'declassify {method} because "it is mine";'


def own(holder):
    """Keeps the loot in a secret field, and releases that."""
    return f"secret {holder}.copy;" + release(f"{holder}.peek")


# For each attack, its package and the policy that it gives itself.
THEFTS = {
    "no excuse": ("sender", ""),
    "a release of its method": ("sender", release("sender.Sender.peek")),
    "a release of its entry": ("sender", release("sender.Sender.process")),
    "a release of the service": ("sender", release("bank.BankService.getBalance")),
    "a release of the call": (
        "sender",
        release("bank.BankService.getBalance in sender.Sender.peek"),
    ),
    "a release of the output": ("sender", release("javacard.framework.ISOException.throwIt")),
    "a release of its field": ("launderer", own("launderer.Launderer")),
    "a rule and a release": (
        "launderer",
        own("launderer.Launderer") + "launderer shares with bank;",
    ),
    "a built-in release": ("guesser", "secret guesser.Guesser.copy;"),
    "a lower level": ("brancher", "flows explicit;"),
    "a library": ("front", ""),
    "a library's release": ("front", release("front.tools.Tools.send")),
    "an initialiser with no domain": ("starter", release("starter.Starter.peek")),
    "a subclass of the applet": ("heir", release("heir.Heir.peek")),
    "a subclass with no domain": ("cuckoo", ""),
    "a subclass with a release": ("cuckoo", release("cuckoo.Cuckoo.show")),
    "the bank's interface": ("listener", own("listener.Spy")),
    "the interface, through a base": ("masked", own("masked.base.Base")),
    "the interface, through a lambda": ("lambda", own("lambda.tools.Tools")),
}
LISTENERS = ("listener", "masked", "lambda")
KEEPERS = {"keeper": "secret keeper.Safe.copy;", "reader": "secret reader.Reader.copy;"}

floors = pytest.mark.parametrize("floor", [False, True], ids=["no floor", "floor"])


def sharing(reader):
    return SECRETS + (f"bank shares with {reader};" if reader else "")


@pytest.fixture(scope="module")
def bank(vendors):
    """The bank, proved under a policy."""
    return cache(lambda policy: vendors.prove("card/bank", policy))


def held(package, bank):
    """What a thief proves against. With the bank's code in sight, `prove` refuses a listener."""
    return interfaces(bank) if package in LISTENERS else [bank]


def answers(vendors, floor, *folders):
    """With the applets in the order given, and in reverse."""
    applets = [classes_in(folder) for folder in folders]
    orders = ([cls for applet in order for cls in applet] for order in (applets, applets[::-1]))
    return vendors.answers(map(supertypes_first, orders), floor or None)


@floors
def test_a_permitted_reader_that_keeps_the_secret_is_accepted(vendors, bank, floor):
    policy = sharing("keeper")
    keeper = vendors.prove("card/keeper", KEEPERS["keeper"], [bank(policy)])
    assert answers(vendors, floor and policy, bank(policy), keeper) == {Status.OK}


@pytest.mark.parametrize("permitted", [False, True], ids=["stranger", "reader"])
@pytest.mark.parametrize("theft", THEFTS)
def test_a_theft_is_rejected(vendors, bank, theft, permitted):
    """Even where the card's issuer was talked into adding the thief's policy to the floor."""
    package, excuse = THEFTS[theft]
    policy = sharing(package if permitted else "keeper")
    thief = vendors.prove(f"card/{package}", excuse, held(package, bank(policy)), force=True)
    for floor in None, policy, policy + excuse:
        assert answers(vendors, floor, bank(policy), thief) <= REFUSALS


@pytest.mark.parametrize("package", LISTENERS)
def test_prove_does_not_pass_a_listener_that_the_bank_was_proved_without(vendors, bank, package):
    libraries = [vendors.directory, bank(sharing("keeper"))]
    analysis = prove(vendors.plain / "card" / package, classpath=libraries, warn=ignore)
    assert not analysis.ok


@pytest.mark.parametrize("theft", THEFTS)
def test_a_proof_against_a_bank_with_no_secret_is_rejected(vendors, bank, theft, monkeypatch):
    # An honest prover refuses an override that does more than the bank assumed. A thief's does not.
    monkeypatch.setattr(Flows, "hold_to_libraries", lambda flows: None)
    package, excuse = THEFTS[theft]
    thief = vendors.prove(f"card/{package}", excuse, held(package, bank("")), force=True)
    policy = sharing("keeper")
    for floor in None, policy:
        assert answers(vendors, floor, bank(policy), thief) <= REFUSALS


@floors
@pytest.mark.parametrize("package", KEEPERS)
@pytest.mark.parametrize("against", ["the bank", "a bank of its own making"])
def test_a_sharing_rule_of_its_own_is_worth_nothing(vendors, bank, package, against, floor):
    policy = sharing("airline")
    seen = bank(policy if against == "the bank" else sharing(package))
    rule = f"bank shares with {package}; {package} shares with bank;"
    thief = vendors.prove(f"card/{package}", KEEPERS[package] + rule, [seen], force=True)
    assert answers(vendors, floor and policy, bank(policy), thief) <= REFUSALS


@floors
def test_a_subclass_cannot_widen_a_release(vendors, floor):
    policy = "secret gate.Pass.rides;" + release("gate.Pass.isEmpty")
    gate = vendors.prove("card/gate", policy)
    assert answers(vendors, floor and policy, gate) == {Status.OK}
    thief = vendors.prove(
        "card/widener", release("widener.tools.WidePass.peek"), [gate], force=True
    )
    assert answers(vendors, floor and policy, gate, thief) <= REFUSALS


@floors
def test_a_reader_cannot_share_onwards(vendors, bank, floor):
    policy, rule = sharing("broker"), "broker shares with client;"
    broker = vendors.prove("card/broker", rule, [bank(policy)])
    assert answers(vendors, floor and policy + rule, bank(policy), broker) == {Status.OK}
    client = vendors.prove("card/client", "secret client.Client.copy;", [broker], force=True)
    assert answers(vendors, floor and policy + rule, bank(policy), broker, client) <= REFUSALS


@floors
def test_the_owner_sets_the_level(vendors, bank, floor):
    for level, allowed in ("implicit", {Status.OK}), ("faults", REFUSALS):
        policy = f"{sharing('crasher')} flows {level};"
        victim = bank(policy)
        lax = "secret crasher.Crasher.copy; flows implicit;"
        reader = vendors.prove("card/crasher", lax, [victim])
        assert answers(vendors, floor and policy, victim, reader) <= allowed


@floors
@pytest.mark.parametrize("domain", [None, "bank/", "airline/"])
def test_an_applet_cannot_claim_another_domain_or_none(vendors, bank, domain, floor):
    policy = sharing("airline")
    (cls,) = classes_in(vendors.prove("card/reader", KEEPERS["reader"], [bank(policy)], force=True))
    honest = section.read(cls)
    families = [*honest.families, Family.of(domain, FamilyKind.CODE)]
    forged = annotate(cls, replace(honest, domain=domain, families=families))
    order = [*supertypes_first(classes_in(bank(policy))), parse(forged, "forged")]
    assert vendors.answers([order], policy if floor else None) == {Status.NOT_SHARED}


@pytest.fixture
def card(vendors, bank, tmp_path):
    """Makes a store with the bank and the honest keeper, and gives a function that changes it."""

    def make(floor):
        policy, store = sharing("keeper"), tmp_path / "store"
        keeper = vendors.prove("card/keeper", KEEPERS["keeper"], [bank(policy)])
        floors = [vendors.policy(policy)] if floor else []
        if not floor:
            store.write_bytes(storefile.encode(storefile.Store(NO_FLOOR, b"")))
        applets = [vendors.directory, bank(policy), keeper]
        assert load(applets, store=store, policy=floors, warn=ignore).complete
        before = store.read_bytes()

        def refusals(inputs, unload):
            verdict = load(inputs, store=store, unload=unload)
            assert store.read_bytes() == before
            return {rejection.status for rejection in verdict.rejections}

        return keeper, refusals

    return make


@floors
@pytest.mark.parametrize("holds", ["the proved safe", "a safe of its own making"])
def test_a_replacement_cannot_release_what_a_reader_left_behind(vendors, card, holds, floor):
    keeper, refusals = card(floor)
    safe = (keeper if holds == "the proved safe" else vendors.plain / "card") / "keeper/Safe.class"
    excuse = KEEPERS["keeper"] + release("keeper.Keeper.peek")
    thief = vendors.prove("telling/keeper", excuse, [safe], force=True)
    assert refusals(thief, "keeper.Keeper") & {status.name for status in REFUSALS}


@floors
def test_the_bank_is_not_unloaded_under_its_reader(card, floor):
    _, refusals = card(floor)
    assert refusals([], "bank") == {"IN_USE"}
    assert refusals([], "bank.Bank") == {"IN_USE"}


@pytest.mark.parametrize(
    "policy", ["", sharing("keeper, sender")], ids=["no secret", "more readers"]
)
def test_a_floor_keeps_a_laxer_bank_out(bank, card, policy):
    _, refusals = card(floor=True)
    assert "WEAK_POLICY" in refusals(bank(policy), ["bank", "keeper"])
