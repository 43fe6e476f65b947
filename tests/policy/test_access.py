"""From access rules to books. What the books then prove is tested in tests/programs/access."""

import pytest

from ifverifier.certificate.book import Book, Compare, Does, Made, On
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.images.records import FLOOR_SECTIONS_SHIFT
from ifverifier.loader.floor import read_floor
from ifverifier.loader.storefile import digest

SIGN = "require Signature.sign after "
CONTRACT = "guard granted = pass.Rides.reserve until pass.Rides.take;"
CONTRACT += "require pass.Rides.take after granted;"


@pytest.fixture
def book(card):
    def book(text):
        (only,) = card("import bank.*;" + text).books
        assert Book.decoded(only.encoded()) == only
        assert len(only.sources) == len(only.entries)
        return only

    return book


def entries(book, on, does):
    return [each for each in book.entries if (each.on, each.does) == (on, does)]


def members(book, on, does):
    return {each.member for each in entries(book, on, does)}


def test_or_is_one_bit_and_binds_tighter_than_and(book):
    made = book(SIGN + "Card.ready or Card.state == 2 and Card.level;")
    assert sorted(made.conditions) == ["Card.level", "Card.ready or Card.state == 2"]
    assert [each.mask for each in entries(made, On.CALL, Does.REQUIRES)] == [3]
    text = SIGN + "(Card.ready or Card.state == 2) and Card.level"
    assert {each.text for each in made.sources} == {text}
    assert book(text + ";") == made


def test_equal_conditions_share_a_bit(book):
    made = book(
        "guard g = Card.ready; require Card.erase after g or Card.level;"
        + SIGN
        + "Card.level != 0 or Card.ready == true;"
    )
    assert len(made.conditions) == 1


@pytest.mark.parametrize(
    ("test", "compare", "value"),
    [
        ("Card.ready", Compare.OTHER, 0),
        ("Card.ready == 1", Compare.OTHER, 0),
        ("Card.ready != 1", Compare.EQUAL, 0),
        ("not Card.pin", Compare.EQUAL, 0),
        ("Card.pin != null", Compare.OTHER, 0),
        ("Card.state == 0x80", Compare.EQUAL, -128),
        ("Card.state != -1", Compare.OTHER, -1),
        ("Card.state has 0x81", Compare.HAS, 0x81),
        ("Card.state has -128", Compare.HAS, 0x80),
        ("Card.level == 0x9000", Compare.EQUAL, -0x7000),
        ("Card.level == 0x80", Compare.EQUAL, 0x80),
        ("Card.allows(short) == 2", Compare.EQUAL, 2),
    ],
)
def test_a_test_is_as_the_code_sees_it(book, test, compare, value):
    (entry,) = entries(book(f"{SIGN}{test};"), On.VALUE, Does.GIVES)
    assert (entry.test, entry.value) == (compare, value)


def test_a_bare_pin_is_either_verdict_of_that_field(book):
    made = book(SIGN + "Card.pin;")
    (field,) = entries(made, On.READ, Does.PLACES)
    calls = [each for each in entries(made, On.CALL, Does.PLACES) if each.places == field.mask]
    assert {(each.member, each.number) for each in calls} == {("check", 1), ("isValidated", 1)}
    assert members(made, On.CALL, Does.SETS_FLAG) == {"setValidatedFlag"}
    assert not entries(book(SIGN + "Card.pin.check;"), On.CALL, Does.SETS_FLAG)


def test_each_step_of_a_place_depends_on_the_one_before(book):
    made = book(SIGN + "Card.slots[1].flags[0] in Card.process;")
    place, steps = entries(made, On.VALUE, Does.GIVES)[0].places, []
    while place:
        (step,) = (each for each in made.entries if each.does is Does.PLACES and each.mask == place)
        steps.append((step.member or step.number, step.within[1]))
        place = step.places
    assert steps == [(0, "process"), ("flags", ""), (1, ""), ("slots", "")]


def test_an_inherited_member_is_named_by_the_class_that_declares_it(book):
    made = book("require Card.erase, write Card.count after inside Card.erase;")
    assert made.classes == ["bank/Base"]
    assert entries(made, On.ENTER, Does.GIVES)[0].within == ("bank/Base", "erase", "")


def test_never_is_start_until(book):
    made = book("never Signature.sign after KeyPair.genKeyPair;")
    assert made == book(f"guard g = start until KeyPair.genKeyPair; {SIGN} g;")
    assert (made.start, made.killable) == (1, 1)
    assert members(made, On.CALL, Does.REENTERS) == {"getShareableInterfaceObject"}


def test_until_ends_every_condition_that_includes_its_guard(book):
    made = book(f"guard g = Card.ready until Card.erase; {SIGN} g or Card.level and Card.state;")
    assert made.killable == 1 << made.conditions.index("Card.ready until Card.erase or Card.level")


def test_only_fields_that_take_new_objects_are_told_apart(book):
    made = book("require Card.pin.update after start;")
    (event,), (exempt,) = entries(made, On.CALL, Does.REQUIRES), entries(made, On.READ, Does.PLACES)
    assert (exempt.member, exempt.mask) == ("puk", event.places)
    assert members(made, On.WRITE, Does.TAKES_NEW) == {"pin", "puk"}
    assert members(made, On.CALL, Does.MAKES) == {"buildOwnerPIN"}
    aliased = book("require Card.current.update after start;")
    assert aliased == book("require OwnerPIN.update after start;")


@pytest.mark.parametrize(("word", "made"), [("", Made.TRANSIENT), ("persistent", Made.ARRAY)])
def test_a_flag_guards_its_array(book, word, made):
    flagged = book(f"flag f = Card.modes[1] has 2 set after Card.pin.check {word};")
    (array,), (store,) = (
        entries(flagged, On.READ, Does.GUARDS),
        entries(flagged, On.STORE, Does.SETS_FLAG),
    )
    assert (store.places, store.number, store.test, store.value) == (array.mask, 1, Compare.HAS, 2)
    assert [each.number for each in entries(flagged, On.WRITE, Does.TAKES_NEW)] == [made]
    assert "setShort" in members(flagged, On.CALL, Does.ACCESSES)
    # `open` is an index too, but any class of the package could change it.
    constants = entries(flagged, On.READ, Does.IS_CONSTANT)
    assert [(each.member, each.value) for each in constants] == [("MODE", 1)]
    assert members(flagged, On.WRITE, Does.KEEPS_CONSTANT) == {"MODE"}


def test_a_release_after_a_condition_is_both(card):
    rules = card('import bank.*; declassify Card.erase in Card.process after PIN because "why";')
    assert [each.method.name for each in rules.releases] == ["erase"]
    assert rules.books == card("import bank.*; require Card.erase in Card.process after PIN;").books


def test_the_programs_own_tests_are_trusted_unless_they_are_flags(card):
    rules = card(
        "import bank.*; flag f = Card.modes[0] == 1 set after Card.pin;"
        "flag g = Card.state set after Util.arrayCompare == 0 persistent;"
        f"{SIGN} f or g or Card.modes[1] or Card.state == 2 or Card.allows returns or not Card.puk;"
    )
    assert rules.trusted == [f"bank.Card.{each}" for each in ("allows", "modes[1]", "puk", "state")]


def test_a_contract_depends_on_nothing_but_its_interface(card):
    second = "never pass.Rides.refund after pass.Rides.take;"
    (alone,) = card(CONTRACT + second, seeing="pass").books
    assert alone.service == "pass/Rides"
    renamed = CONTRACT.replace("granted", "g").replace("pass.", "")
    books = card(second, f"import pass.*; {SIGN} bank.Card.pin; {renamed}", CONTRACT).books
    assert [each for each in books if each.service] == [alone]
    assert len(books) == 2


def test_a_rule_about_more_than_the_interface_is_no_contract(card):
    (made,) = card("require pass.Rides.take after other.Card.pin;").books
    assert made.service is None


def test_a_book_is_the_same_however_it_is_saved_and_whatever_else_is_on_the_card(card, read):
    plain = "import bank.*; require Card.pin.update after Card.puk or start;"
    saved = (
        "\ufeff# Why\r\nimport bank.*;\r\n\r\nrequire Card.pin.update\r\n\tafter Card.puk or start;"
    )
    assert card(plain).books == card("", saved, strict=False, seeing="bank").books
    assert digest(read(plain)) == digest(read("", saved))
    assert digest(read(plain)) != digest(read(plain.replace("puk", "pin")))


def test_rules_that_overflow_a_book_go_on_in_another(card):
    books = card("".join(f"{SIGN} bank.Card.state == {n};" for n in range(40))).books
    assert sorted(len(each.conditions) for each in books) == [10, 15, 15]
    with pytest.raises(InputError, match=r"a\.policy:1: the rule needs over 15 conditions"):
        card(SIGN + " and ".join(f"bank.Card.state != {n}" for n in range(16)) + ";")


def test_a_floor_carries_the_books(card):
    text = (
        f"import bank.*; flag f = Card.modes[2] set after PIN.check; {SIGN} f; secret Card.level;"
    )
    rules = card(text, CONTRACT)
    image = policy_image(rules)
    assert image[0] >> FLOOR_SECTIONS_SHIFT == 1
    assert all(each.encoded() in image for each in rules.books)
    floor = read_floor(image)
    assert floor.secrets == ["bank.Card.level"]
    expected = ["javacard.security.Signature.sign", "pass.Rides.take", "write bank.Card.modes[2]"]
    assert sorted(floor.access) == expected
    assert policy_image(card(""))[0] >> FLOOR_SECTIONS_SHIFT == 0


def test_a_floor_keeps_a_rule_whose_event_may_come_later(card):
    rules = card(SIGN + "PIN;", strict=False, seeing="nothing")
    assert rules.books == card(SIGN + "PIN;").books
    assert "matches no event" in rules.warnings[0]


def test_a_floor_is_not_made_without_the_classes_that_a_rule_names(card):
    with pytest.raises(InputError, match="give every class that an access rule names"):
        card(SIGN + "bank.Card.pin;", strict=False, seeing="pass")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SIGN + "Card.pni;", "bank.Card has no field or method pni; did you mean pin?"),
        (SIGN + "Crad.pin;", "no class matches Crad; did you mean Card?"),
        (SIGN + "Card.pin.chek;", "did you mean check?"),
        (SIGN + "Card.allows(int);", "did you mean bank.Card.allows("),
        ("require Signatur.sign after PIN;", "did you mean Signature?"),
        (
            f"guard admin = PIN; {SIGN} amdin;",
            "no guard or flag is called amdin; did you mean admin",
        ),
        ("requir Card.erase after PIN;", "did you mean require?"),
        ("require Card.erase afer PIN;", "did you mean after?"),
        ("require Signature.verify after PIN;", "the rule matches no event"),
        ("require Signature.sign in Card.erase after PIN;", "the rule matches no event"),
        ("flag f = Card.ready set after PIN persistent;", "the flag matches no event"),
        ("require Card.state after PIN;", "write `read Card.state` or `write Card.state`"),
        ("require write Card.modes[0] after PIN;", "declare an element as a flag"),
        ("require read Card.LIMIT after PIN;", "compile-time constant"),
        ("require return after PIN;", "say which method returns"),
        ("require Card.erase in Util after PIN;", "must be your own"),
        (SIGN + "inside Card.state;", "is not a class or one of its methods"),
        (SIGN + "Card;", "is a class"),
        (SIGN + "Card.erase;", "write `Card.erase returns`"),
        (SIGN + "Card.ready returns;", "`returns` takes a method"),
        (SIGN + "Card.allows;", "give its parameters"),
        (SIGN + "Card.state[0];", "is not an array"),
        (SIGN + "Card.modes[-1];", "an index is from 0"),
        (SIGN + "Card.state == 256;", "compare it with -128 to 255"),
        (SIGN + "Card.state == LIMIT;", "expected a number"),
        (SIGN + "Card.state has 0;", "always holds"),
        (SIGN + "Card.pin == 1;", "only for null"),
        (SIGN + "Card.serial;", "cannot be tested"),
        (SIGN + "not Card.state == 1;", "`not` cannot go with `==`"),
        (SIGN + "PIN && start;", "write `and`"),
        (SIGN + "PIN until Card.erase;", "`until` belongs to a guard"),
        (f"guard g = PIN; {SIGN} not g;", "stands alone"),
        ("guard g = PIN and start;", "a guard takes only `or`"),
        ("guard g = h; guard h = g;", "defined by itself"),
        ("guard g = PIN; guard g = start;", "g is defined on line 2 too"),
        ("guard unused = Card.nothing;", "has no field or method nothing"),
        ("guard start = PIN;", "use another name"),
        ("flag f = Card.state set after PIN;", "end the flag with `persistent`"),
        ("flag f = not Card.modes[0] set after PIN;", "holds of zero"),
        ("flag f = Card.modes[0] != 1 set after PIN;", "holds of zero"),
        ("flag f = Card.letter set after PIN persistent;", "cannot be a char"),
        ("flag f = Card.pin set after PIN;", "a flag is a field or an element"),
    ],
    ids=lambda value: value[-28:],
)
def test_a_bad_rule_gets_its_line_and_cause(card, text, message):
    with pytest.raises(InputError) as error:
        card("import bank.*;\n" + text)
    assert str(error.value).startswith("a.policy:2: ")
    assert message in str(error.value)
