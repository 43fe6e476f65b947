import pytest

from ifverifier.analyses.flow.lattice import Label
from ifverifier.errors import InputError
from ifverifier.policy import MethodName, Observed

WALLET = "com/acme/Wallet"
MIX = MethodName(WALLET, "mix", "(II)")
PRINTLN = MethodName("java/io/PrintStream", "println", "(I)")
PIN, VALUE = (WALLET, "pin", "[B"), (WALLET + "$Slot", "value", "I")


@pytest.fixture
def rifl(sample):
    return sample("wallet.xml")


def test_high_sources_are_secret_and_low_sinks_are_seen(rules, rifl):
    bound = rules(rifl)
    assert bound.observed == Observed(
        secret_parameters={(MIX, 0)},
        seen_parameters={(PRINTLN, 1)},
        secret_results={MethodName("java/util/Scanner", "nextInt", "()")},
        seen_results={MIX},
        secret_fields={PIN},
        seen_fields={VALUE},
    )
    assert (bound.infer, bound.labels, bound.public) == (True, {PIN: Label.SECRET}, {VALUE})


def test_the_source_dialect_reads_the_same(rules, rifl):
    source = rifl.replace("Lcom/acme/Wallet;", "com.acme.Wallet")
    assert rules(source.replace("mix(II)I", "mix(int, int)")) == rules(rifl)


def test_how_it_was_saved_does_not_matter(rules, rifl):
    assert rules("\ufeff\n " + rifl.replace("\n", "\r\n")).observed == rules(rifl).observed


def test_the_flow_relation_says_which_domain_is_high(rules, rifl):
    turned = rules(rifl.replace('from="bottom" to="top"', 'from="top" to="bottom"'))
    assert turned.observed.secret_parameters == {(MIX, 1)}


def test_a_call_shows_that_a_method_without_a_contract_is_static(rules, rifl):
    text = rifl.replace("java/io/PrintStream", "java/net/URI")
    text = text.replace("println(I)V", "create(Ljava/lang/String;)Ljava/net/URI;")
    create = MethodName("java/net/URI", "create", "(Ljava/lang/String;)")
    assert rules(text).observed.seen_parameters == {(create, 0)}


def test_it_adds_up_with_statements(rules, rifl):
    bound = rules(rifl, "entry Main.main;")
    assert (bound.entries, bound.observed) == ([MethodName("Main", "main")], rules(rifl).observed)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("</domains>", '<domain name="middle"/></domains>', 27, "['top', 'bottom', 'middle']"),
        ('<flow from="bottom" to="top"/>', "", 28, "exactly one of 'top' and 'bottom'"),
        ('to="top"', 'to="tip"', 29, "no <domain> has the name 'tip'"),
        ('<assign handle="shown" domain="bottom"/>', "", 15, "'shown' is assigned to no domain"),
        ('assign handle="shown"', 'assign handle="private"', 33, "assigned to two domains"),
        ('assign handle="shown"', 'assign handle="other"', 33, "no <assignable> has the handle"),
        ("<returnvalue", "<exception", 11, "<exception> inside <source> is not supported"),
        ("</riflspec>", "<hatches><hatch/></hatches></riflspec>", 35, "<hatch> inside"),
        ("<riflspec>", "<project>", 3, "not a RIFL file"),
        ("</riflspec>", "", 36, "bad XML"),
        ('name="pin"', "", 9, "<field> has no 'name'"),
        ('name="pin"', 'name="pim"', 9, "did you mean com.acme.Wallet.pin?"),
        ('parameter="1"', 'parameter="3"', 7, "no parameter '3'"),
        ('parameter="1"', 'parameter="0"', 7, "is static"),
        ("mix(II)I", "mix(Q)I", 7, "not a method"),
        ('SYSTEM "absent.dtd"', '[<!ENTITY a "aa"><!ENTITY b "&a;&a;">]', 2, "entities"),
        ('SYSTEM "absent.dtd"', '[<!ENTITY a SYSTEM "b.policy">]', 2, "entities"),
        ('<category name="stored">', "<category>" * 200, 8, "nested more than"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_with_its_line(rules, rifl, old, new, line, cause):
    with pytest.raises(InputError) as error:
        rules(rifl.replace(old, new))
    assert str(error.value).startswith(f"a.policy:{line}: ")
    assert cause in str(error.value)
