import pytest

from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.policy import MethodName

SHORT = """
secret Card.state, Card.Slot.flags; public Card.level; entry Card.allows(byte);
source Signature.sign; sink Card.erase; Card strict secret; Card shares with pass;
declassify Util.arrayCompare in Card.process(APDU) because "why";
import bank.*;
"""
FULL = """
secret bank.Card.state, bank.Card.Slot.flags; public bank.Card.level; entry bank.Card.allows(byte);
source javacard.security.Signature.sign; sink bank.Card.erase; bank.Card strict secret;
bank.Card shares with pass;
declassify javacard.framework.Util.arrayCompare in bank.Card.process(APDU) because "why";
"""


@pytest.mark.parametrize("strict", [True, False])
def test_every_statement_takes_simple_names(card, strict):
    short, full = card(SHORT, strict=strict), card(FULL, strict=strict)
    assert short == full
    assert policy_image(short) == policy_image(full)


def test_an_import_holds_only_in_its_own_file(card):
    rules = card("import bank.*; secret Card.pin;", "import other.*; secret Card.pin;")
    assert {key[0] for key in rules.labels} == {"bank/Card", "other/Card"}
    with pytest.raises(InputError, match=r"b.policy:1: .*did you mean bank.Card.state\?"):
        card("import bank.*;", "secret Card.state;", seeing="bank")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import bank.*; import other.*;\nsecret Card.pin;", "2: Card may be bank.Card or other.C"),
        ("import bank.Card; import other.Card; secret Card.pin;", "may be bank.Card or other.Card"),
        ("import other.*; secret Util.scratch;", "may be javacard.framework.Util or other.Util"),
        ("import bnak.*;", "no package matches bnak; did you mean bank?"),
        ("import bank.Crad;", "no class matches bank.Crad; did you mean bank.Card?"),
        ("import bank;", "write `import bank.*;`"),
    ],
)
def test_a_bad_import_is_an_error(card, text, message):
    with pytest.raises(InputError) as error:
        card(text)
    assert message in str(error.value)


def test_a_class_imported_by_name_comes_first(card):
    rules = card("import bank.*; import other.*; import other.Card; secret Card.pin;")
    assert [key[0] for key in rules.labels] == ["other/Card"]


def test_a_parameter_type_may_be_imported(card):
    rules = card("import other.Card; import pass.*; entry Card.use(Rides, other.Util);")
    assert rules.entries == [MethodName("other/Card", "use", "(Lpass/Rides;Lother/Util;)")]


def test_a_class_in_the_default_package_keeps_its_name(rules):
    assert rules("import com.acme.*; entry Main.main;") == rules("entry Main.main;")


def test_an_unseen_name_restricts_every_import_and_permits_one(card):
    text = 'import a.*; import b.*; secret C.f; declassify C.m because "why";'
    rules = card(text, strict=False)
    assert {"a/C", "b/C", "C"} <= {owner for owner, *_ in rules.secret_names}
    assert [each.method.owner for each in rules.releases] == ["a/C"]
