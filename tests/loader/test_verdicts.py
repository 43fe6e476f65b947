from ifverifier.containers.classfile import symbols_of
from ifverifier.containers.classfile.skeleton import skeleton
from ifverifier.images.reasons import REASONS
from ifverifier.loader.checker import Outcome, Status
from ifverifier.loader.verdicts import STATUSES, rejection


def test_every_status_has_words():
    assert set(STATUSES) == set(Status) - {Status.OK}


def test_a_class_that_was_only_looked_up_is_not_named():
    cls = skeleton("A", 0, ["java/lang/Object"], {}, {})
    (parent,) = (each for each in symbols_of(cls) if each.name == "java/lang/Object")

    def said(name):
        (key,) = (key for key, reason in REASONS.items() if reason.name == name)
        return rejection(Outcome(key[0], constant=parent.number, reason=key[1]), b"", cls).reason

    assert said("NAME_TAKEN") == "its name is taken: one of that name is loaded"
    assert said("NOT_INERT").endswith("(it uses java.lang.Object)")
