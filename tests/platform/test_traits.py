import pytest

from ifverifier import InputError
from ifverifier.platform import Platform, Trait, platform


def having(trait):
    return {key for key, traits in platform().traits.items() if trait in traits}


def test_what_the_platform_calls_by_name():
    assert having(Trait.START) == {("main", "([Ljava/lang/String;)V"), ("main", "()V")}
    assert having(Trait.VENDOR_START) == {("install", "([BSB)V")}
    assert having(Trait.FINALISER) == {("finalize", "()V")}
    assert sorted(descriptor for _, descriptor in having(Trait.UNBOXER)) == [
        f"(){letter}" for letter in "BCDFIJSZ"
    ]


def test_every_contracted_key_or_pin_is_listed():
    card = (name for name in platform().names() if name.startswith("javacard/"))
    expected = {("", f"[L{name};") for name in card if name.endswith(("Key", "PIN"))}
    assert having(Trait.KEY_ARRAY) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [("trait", "expected start"), ("trait key Nothing", "not declared"), ("trait start", "result")],
)
def test_a_bad_statement_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=f"a.contract:2: .*{cause}"):
        Platform([("a.contract", f"\n{text}\n")])
