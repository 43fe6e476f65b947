import pytest

from ifverifier.analyses.flow.lattice import Label
from ifverifier.containers.classfile import Tag
from ifverifier.errors import InputError
from ifverifier.policy import MethodName, Release, Rules

CARD = "annotated/Card"


def test_annotations_are_policy(rules):
    bound = rules(seeing=CARD)
    assert bound.labels == {
        (CARD, "balance", "S"): Label.SECRET,
        (CARD, "seed", "[B"): Label.CONTENTS,
        (CARD, "pin", "[B"): Label.SECRET,
    }
    assert bound.public == {(CARD, "counter", "S")}
    covers = MethodName(CARD, "covers", "(S)")
    assert bound.releases == [Release(covers, None, "the terminal must be told")]


def test_a_class_does_not_set_its_own_floor(rules):
    assert rules(seeing=CARD, strict=False) == Rules()


@pytest.mark.parametrize("text", ["public annotated.Card.seed;", "secret annotated.Card.counter;"])
def test_a_policy_may_not_contradict_them(rules, text):
    with pytest.raises(InputError, match="public here but secret") as error:
        rules(text, seeing=CARD)
    assert "Card.class" in str(error.value) and "a.policy:1" in str(error.value)


def test_a_release_needs_a_reason(rules):
    with pytest.raises(InputError, match=r"annotated\.Careless\.tell\(\) needs a reason"):
        rules(seeing="annotated/Careless")


def test_they_leave_only_what_the_java_card_subset_allows(compiled):
    card = compiled[CARD]
    attributes = {a.name for member in card.fields + card.methods for a in member.attributes}
    assert attributes == {"RuntimeInvisibleAnnotations"}
    tags = {Tag(card.pool.tag(index)).name for index in range(1, len(card.pool))}
    assert tags <= {"UTF8", "INTEGER", "CLASS", "FIELD", "METHOD", "NAME_AND_TYPE"}
    indexes = [i for i in range(1, len(card.pool)) if card.pool.tag(i) == Tag.CLASS]
    assert {card.pool.class_name(i) for i in indexes} == {CARD, "java/lang/Object"}
