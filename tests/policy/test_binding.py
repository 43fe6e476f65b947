import re

import pytest

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.errors import InputError
from ifverifier.policy import MethodName, Release, Rules
from ifverifier.policy.lookup import Lookup
from ifverifier.policy.rules import secret_label

WALLET, BASE = "com/acme/Wallet", "com/acme/Base"


def test_no_policy_gives_the_defaults(rules):
    assert rules() == Rules()


def test_every_statement(rules, sample):
    assert rules(sample("wallet.policy")) == Rules(
        labels={
            (WALLET, "balance", "S"): Label.SECRET,
            (WALLET, "owner", "Ljava/lang/String;"): Label.SECRET,
            (WALLET, "pin", "[B"): Label.SECRET,
        },
        public={(BASE, "counter", "I")},
        infer=True,
        level=Level.FAULTS,
        secret_names=[(WALLET, "balance", False), (WALLET, "owner", False), (WALLET, "pin", True)],
        entries=[MethodName("Main", "main")],
        sources=[MethodName(WALLET, "mix")],
        sinks=[MethodName(WALLET, "write", "([BS)")],
        releases=[
            Release(MethodName(WALLET, "pay"), None, "the terminal must be told"),
            Release(
                MethodName(WALLET, "mix"),
                MethodName("Main", "main"),
                'a "mixed" value; # not a comment',
            ),
        ],
        shares=[("com/acme/", "com/bank/"), ("com/acme/", "com/bank/Account")],
        strict=["com/acme/Wallet$Slot"],
    )


@pytest.mark.parametrize(
    ("names", "key", "label"),
    [
        ("com.acme.Wallet.pin", (WALLET, "pin", "[B"), Label.CONTENTS),
        ("com.acme.Wallet.pin.length, com.acme.Wallet.pin", (WALLET, "pin", "[B"), Label.SECRET),
        ("com.acme.Wallet.length", (WALLET, "length", "I"), Label.SECRET),
        ("com.acme.Wallet.counter", (BASE, "counter", "I"), Label.SECRET),
        ("com.acme.Wallet.hidden", (WALLET, "hidden", "I"), Label.SECRET),
        ("com.acme.Wallet.Slot.value", (WALLET + "$Slot", "value", "I"), Label.SECRET),
        ("com.acme.Wallet$Slot.value", (WALLET + "$Slot", "value", "I"), Label.SECRET),
        ("Main.secret", ("Main", "secret", "I"), Label.SECRET),
    ],
)
def test_fields(rules, names, key, label):
    assert rules(f"secret {names};").labels == {key: label}


@pytest.mark.parametrize(
    "name", ["javacard/security/Key", "javacardx/crypto/Cipher", "org/globalplatform/CVM"]
)
def test_a_card_object_hides_only_its_contents(name):
    assert secret_label(f"L{name};") == Label.CONTENTS


def test_a_secret_constant_gets_a_warning(rules):
    [warning] = rules("secret com.acme.Wallet.LIMIT;").warnings
    assert "compile-time constant" in warning


PAY = ("pay", "(Ljava/lang/String;Lcom/bank/Account;[Lcom/acme/Wallet$Slot;)")


@pytest.mark.parametrize(
    ("written", "method"),
    [
        ("write", ("write", "")),
        ("write(long)", ("write", "(J)")),
        ("inherited()", ("inherited", "()")),
        ("<init>", ("<init>", "")),
        ("Wallet(byte[])", ("<init>", "([B)")),
        ("pay(String, com.bank.Account, Slot...)", PAY),
        ("pay(java.lang.String, com.bank.Account, Wallet.Slot[])", PAY),
        ("pay(String, com.bank.Account, com.acme.Wallet$Slot[])", PAY),
    ],
)
def test_methods(rules, written, method):
    text, expected = f"entry com.acme.Wallet.{written};", MethodName(WALLET, *method)
    assert rules(text).entries == [expected]
    floor = rules(text, strict=False, seeing=()).entries
    assert any(
        name.owner == WALLET and name.covers(expected.name, expected.parameters) for name in floor
    )


def test_a_method_name_covers_and_prints():
    name = MethodName(WALLET, "write", "([BS)")
    assert name.covers("write", "([BS)V") and not name.covers("write", "([BSS)V")
    assert str(name) == "com.acme.Wallet.write(byte[], short)"


def test_a_release_through_a_subclass_leaves_out_what_it_overrides(rules):
    releases = rules('declassify com.acme.Wallet.write because "x";').releases
    assert [r.method for r in releases] == [
        MethodName(WALLET, "write"),
        MethodName(BASE, "write", "(J)"),
    ]


def test_a_platform_release_names_the_declaring_class(rules):
    [release] = rules('declassify javacard.security.AESKey.clearKey because "x";').releases
    assert release.method == MethodName("javacard/security/Key", "clearKey")


def test_a_platform_channel_is_reached_through_its_supertypes(rules):
    sinks = rules("sink java.io.ByteArrayOutputStream.write(int);").sinks
    assert sinks == [
        MethodName("java/io/ByteArrayOutputStream", "write", "(I)"),
        MethodName("java/io/OutputStream", "write", "(I)"),
    ]


def test_so_is_a_channel_that_the_platform_implements_for_a_class(rules):
    sinks = rules("sink com.acme.Port.write;").sinks
    assert MethodName("java/io/OutputStream", "write", "([B)") in sinks
    assert not any(s.owner != "com/acme/Port" and s.covers("write", "(I)V") for s in sinks)


def test_a_platform_class_without_a_contract_is_taken_as_written(rules):
    bound = rules("sink java.sql.Statement.execute(String);")
    assert MethodName("java/sql/Statement", "execute", "(Ljava/lang/String;)") in bound.sinks
    assert "java.sql.Statement has no contract" in bound.warnings[0]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("secret com.acme.Walet.balance", "did you mean com.acme.Wallet.balance?"),
        ("secret Wallet.balance", "did you mean com.acme.Wallet.balance?"),
        ("public com.acme.Wallet.pin.length", "did you mean com.acme.Wallet.pin?"),
        ("secret com.acme.Wallet.balance.length", "com.acme.Wallet.balance is not an array"),
        ("secret java.lang.System.out", "platform class"),
        ("entry javacard.framework.Applet.process", "must be your own code"),
        ("source javacardx.crypto.Cipher.dofinal", "mean javacardx.crypto.Cipher.doFinal?"),
        ("com.bank.Acount shares with com.acme", "did you mean com.bank.Account?"),
        ("com strict secret", "no class or package matches com"),
    ],
)
def test_a_name_that_matches_nothing(rules, statement, cause):
    with pytest.raises(InputError) as error:
        rules(f"\n{statement};")
    assert str(error.value).startswith("a.policy:2: ")
    assert cause in str(error.value)
    assert rules(f"\n{statement};", strict=False).warnings == [str(error.value)]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("secret com.acme.Wallet.balanse", "did you mean com.acme.Wallet.balance?"),
        ("secret com.acme.Wallet.pim.length", "did you mean com.acme.Wallet.pin.length?"),
        ("entry Main.mian", "did you mean Main.main?"),
        ("entry com.acme.Wallet.mine", "no method matches"),
        ("sink com.acme.Wallet.write(byte[], int)", "com.acme.Wallet.write(byte[], short)?"),
        ('declassify com.acme.Wallet.mix in Main.man because "x"', "did you mean Main.main?"),
    ],
)
@pytest.mark.parametrize("strict", [True, False])
def test_a_missing_member_of_a_class_at_hand_is_always_an_error(rules, statement, cause, strict):
    with pytest.raises(InputError, match=rf"^a\.policy:2: .*{re.escape(cause)}"):
        rules(f"\n{statement};", strict=strict)


@pytest.mark.parametrize("strict", [True, False])
def test_a_field_cannot_be_both_secret_and_public(rules, strict):
    with pytest.raises(InputError, match=r"b\.policy:1: .* public here but secret at a\.policy:1"):
        rules("secret com.acme.Wallet.counter;", "public com.acme.Base.counter;", strict=strict)


def test_nor_can_one_that_is_not_seen(rules):
    with pytest.raises(InputError, match="public here but secret"):
        rules("secret a.B.C.x; public a.B$C.x;", strict=False)


def test_an_unseen_name_that_restricts_stands_for_every_split(rules):
    bound = rules("secret a.B.C.x; entry a.B.C.f; source a.B.C.f; sink a.B.C.f;", strict=False)
    owners = ["a/B$C", "a$B$C", "a/B/C"]
    assert bound.secret_names == [(owner, "x", False) for owner in owners]
    assert bound.entries == bound.sources == bound.sinks == [MethodName(o, "f") for o in owners]
    assert bound.labels == {}


def test_an_unseen_length_is_read_both_ways(rules):
    names = rules("secret A.x.length;", strict=False).secret_names
    assert {("A", "x", True), ("A$x", "length", False)} <= set(names)


def test_a_seen_class_does_not_take_a_name_away_from_an_unseen_one(rules):
    names = rules("secret com.acme.Wallet.balance;", strict=False).secret_names
    assert {(WALLET, "balance", False), ("com/acme$Wallet", "balance", False)} <= set(names)


def test_an_inherited_secret_binds_a_replacement_that_declares_it(rules):
    names = rules("secret com.acme.Wallet.counter;", strict=False).secret_names
    assert {(WALLET, "counter", False), (BASE, "counter", False)} <= set(names)


def test_a_member_may_be_in_an_unseen_superclass(rules):
    text = "secret com.acme.Wallet.counter; sink com.acme.Wallet.inherited;"
    bound = rules(text, strict=False, seeing=WALLET)
    assert (BASE, "counter", False) in bound.secret_names
    assert MethodName(BASE, "inherited") in bound.sinks


def test_an_unseen_name_that_permits_stands_for_the_conventional_split(rules):
    text = 'declassify a.B.C.f(APDU, D) in a.B.B because "x"; a.b shares with a.B.C;'
    bound = rules(text, "a.B strict secret;", strict=False)
    method = MethodName("a/B$C", "f", "(Ljavacard/framework/APDU;La/D;)")
    assert bound.releases == [Release(method, MethodName("a/B", "<init>"), "x")]
    assert (bound.shares, bound.strict) == ([("a/b/", "a/B$C")], ["a/B"])


@pytest.mark.parametrize(
    "statement",
    [
        "secret com.acme.Ledger.balance",
        "secret com.acme.Walet.colour",
        "sink org.other.Journal.put",
        "import com.acme.Ledger",
        "import com.zebra.*",
        "com.zebra strict secret",
    ],
)
def test_nothing_is_suggested_for_a_name_that_is_like_none(rules, statement):
    (warning,) = rules(f"{statement};", strict=False).warnings
    assert " matches " in warning and "did you mean" not in warning


def test_more_statements_take_no_more_passes_over_a_class(rules, monkeypatch):
    passes = []
    for method in ("fields", "methods"):
        whole = getattr(Lookup, method)
        monkeypatch.setattr(Lookup, method, lambda *a, f=whole: passes.append(a) or f(*a))

    def passes_for(times):
        passes.clear()
        rules(
            "secret com.acme.Wallet.balance; sink com.acme.Wallet.write; entry Main.main;" * times
        )
        return len(passes)

    assert 0 < passes_for(1) == passes_for(50)
