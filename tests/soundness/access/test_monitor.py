"""Seeded runs of the random applets, and tests that the monitor would notice a fault."""

from dataclasses import replace

import pytest
from soundness.access import monitor, trial
from soundness.access import rules as known
from soundness.access.programs import Program, generate

pytestmark = pytest.mark.slow

SIGN = known.EVENTS[0]
APPLET = """package p;
import javacard.framework.*;
public class Card extends Applet {
    OwnerPIN pin = new OwnerPIN((byte) 99, (byte) 1), puk = new OwnerPIN((byte) 99, (byte) 1);
    public static void install(byte[] b, short at, byte size) {
        Card card = new Card();
        card.pin.update(b, at, size);
        card.puk.update(b, at, size);
        card.register();
    }
    public void process(APDU apdu) { byte[] b = apdu.getBuffer(); %s }
    boolean right(byte[] b) { return pin.check(b, (short) 5, (byte) 1); }
    byte code(byte[] b) { if (right(b)) return 0; return b[6] == 0 ? (byte) 1 : (byte) 2; }
    void sign() {}
}"""


@pytest.mark.parametrize(("first", "count"), [(0, 60), (10_000, 100)])
def test_no_broken_rule_is_accepted_and_most_of_the_rest_are(first, count):
    results = list(trial.trials(first, count))
    assert [(r.program.package, r.fault, r.detail) for r in results if r.fault] == []
    kept = [each for each in results if not each.broken]
    assert len(kept) <= count * 3 / 4
    assert sum(each.accepted for each in kept) >= len(kept) * 3 / 4


def test_a_seed_always_gives_the_same_program():
    assert all(generate(seed) == generate(seed) for seed in range(20))


def _built(code, folder):
    rule = known.Rule("require Card.sign after Card.pin.check;", SIGN, ((known.PIN_CHECK,),))
    trial.build([Program("p", APPLET % code, (rule,))], folder)
    return monitor.broken_rules([rule], monitor.traces(folder, "p"))


@pytest.mark.parametrize(
    ("code", "is_broken"),
    [
        ("if (right(b)) sign();", False),
        ("right(b); sign();", True),
        ("if (puk.check(b, (short) 5, (byte) 1)) sign();", True),
        ("if (b[1] == 0) right(b); else if (pin.isValidated()) sign();", True),
        ("if (code(b) == 0) sign();", False),
        ("if (code(b) != 1) sign();", True),
    ],
)
def test_the_monitor_and_the_product_give_the_known_answer(code, is_broken, tmp_path):
    broken = _built(code, tmp_path)
    assert bool(broken) == is_broken
    assert trial.judge(tmp_path / "p", broken) == (not is_broken, None, "")


def test_a_broken_rule_that_is_accepted_is_reported(tmp_path):
    _built("if (right(b)) sign();", tmp_path)
    assert trial.judge(tmp_path / "p", {"a rule": []})[:2] == (True, "missed by the prover")


@pytest.mark.parametrize(
    ("term", "kept", "broken"),
    [
        (known.ONCE, "enter spend,check pin,enter sign", "check pin,enter spend,enter sign"),
        (known.UNSPENT, "start,enter sign,enter spend", "start,enter spend,enter sign"),
        (known.ADMIN, "enter admin,enter m,enter sign", "enter admin,throw admin,enter sign"),
        (known.ASKED, "enter ask,return ask,enter sign", "enter ask,throw ask,enter sign"),
    ],
)
def test_the_monitor_follows_the_order_of_steps(term, kept, broken):
    rule = known.Rule("rule", SIGN, ((term,),))
    kept, broken = kept.split(","), broken.split(",")
    assert monitor.broken_rules([rule], [kept]) == {}
    assert monitor.broken_rules([rule], [kept, broken]) == {"rule": broken}
    either = replace(rule, conditions=((term, known.PUK_CHECK),))
    both = replace(rule, conditions=((term,), (known.PUK_CHECK,)))
    assert not monitor.broken_rules([either], [["check puk", *broken]])
    assert monitor.broken_rules([both], [kept])
