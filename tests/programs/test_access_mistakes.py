"""Mistakes that break an access rule, each beside a twin that keeps it.

A row gives the body of `process`, and perhaps more members and other rules. `{wrong|right}` marks
where the twins differ. The prover and the checker must agree on both, with a floor and without.
"""

import re
from typing import NamedTuple

import pytest

from ifverifier.loader.checker import Status
from support.cases import Program, lab
from support.java import jcardsim_jar

APPLET = """package card;
import javacard.framework.*;
import javacard.security.*;
public class Card extends Applet {
    OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 8), puk = new OwnerPIN((byte) 3, (byte) 8);
    byte[] modes = JCSystem.makeTransientByteArray((short) 4, JCSystem.CLEAR_ON_DESELECT);
    byte state;
    public static void install(byte[] b, short at, byte n) { new Card().register(); }
    static void sign() {}
    static void lock() {}
    static void fail() { ISOException.throwIt((short) 0x6982); }
    boolean ask(byte[] b) { return pin.check(b, (short) 5, (byte) 4); }
    void demand() { if (!pin.isValidated()) fail(); }
    public void process(APDU apdu) { byte[] b = apdu.getBuffer(); BODY }
    MEMBERS
}
"""
WRONG, RIGHT = 1, 2
PIN = "require Card.sign after Card.pin;"
FLAG = "flag open = Card.modes[1] set after Card.pin.check;"
ONCE = "guard once = Card.pin.check until Card.lock; require Card.sign after once;"
ZERO = "require Card.sign after Card.state == 0;"
NEVER = "never Card.sign after Card.lock;"
MY_PIN = "static class My extends OwnerPIN { My() { super((byte) 3, (byte) 8); } %s }"
SHARED = "public interface Door extends Shareable { void open(); }"


class Mistake(NamedTuple):
    body: str
    members: str = ""
    rules: str = PIN


MISTAKES = {
    "a caught refusal": Mistake("try { demand(); } catch (ISOException e) { {|return;} } sign();"),
    "a finally": Mistake("try { demand(); {|sign();} } finally { {sign|lock}(); }"),
    "the other PIN by an alias": Mistake("OwnerPIN p = {puk|pin}; if (p.isValidated()) sign();"),
    "either PIN": Mistake("OwnerPIN p = b[2] == 0 ? pin : {puk|pin}; if (p.isValidated()) sign();"),
    "a getter": Mistake("if (get().isValidated()) sign();", "OwnerPIN get() { return {puk|pin}; }"),
    "a loop that may not run": Mistake(
        "boolean ok = {true|false}; for (short i = 0; i < b[4]; i++) ok = ask(b); if (ok) sign();"
    ),
    "a case that falls through": Mistake(
        "switch (b[1]) { case 1: lock(); {|break;} case 3: {|demand();} sign(); }"
    ),
    "a verdict that is flipped": Mistake("if (ask(b) {^ true|}) sign();"),
    "constants with no common bit": Mistake(
        "short n = 1; if ((n & 2) == 0) { {|demand();} sign(); }"
    ),
    "one bit taken for the whole": Mistake("if ({(state & 1)|state} == 0) sign();", rules=ZERO),
    "a mask on the left": Mistake("if ({(4 & state)|state} == 0) sign();", rules=ZERO),
    "a short cut to a byte": Mistake(
        "if ({(byte)|} wide == 0) sign();", "short wide;", ZERO.replace("state", "wide")
    ),
    "at most zero": Mistake("if (state {<=|==} 0) sign();", rules=ZERO),
    "select": Mistake("", "public boolean select() { {|demand();} sign(); return true; }"),
    "deselect": Mistake("", "public void deselect() { {|demand();} sign(); }"),
    "a constructor": Mistake("", "Card() { {|demand();} sign(); }"),
    "an initialiser": Mistake("demand(); sign();", "static { {sign|lock}(); }"),
    "an override that checks nothing": Mistake(
        "gate.pass(this); sign();",
        "Gate gate = new Lax(); static class Gate { void pass(Card c) { c.demand(); } }"
        "static class Lax extends Gate { void pass(Card c) { {|super.pass(c);} } }",
    ),
    "a PIN that is always right": Mistake(
        "pin = new My(); demand(); sign();",
        MY_PIN % "public boolean isValidated() { return {true|super.isValidated()}; }",
    ),
    "a PIN whose flag is always set": Mistake(
        "pin = new My(); demand(); sign();",
        MY_PIN % "protected boolean getValidatedFlag() { return {true|super.getValidatedFlag()}; }",
    ),
    "a PIN that sets its own flag": Mistake(
        "My my = new My(); pin = my; my.set(); demand(); sign();",
        MY_PIN % "void set() { setValidatedFlag({true|false}); }",
    ),
    "a PIN that updates itself": Mistake(
        "if (ask(b)) my.update(b, (short) 5, (byte) 4); {|demand();} my.change(b);",
        "My my = new My();"
        + MY_PIN % "void change(byte[] b) { super.update(b, (short) 5, (byte) 4); }",
        "require Card.my.update after Card.pin;",
    ),
    "a final method that an interface inherits": Mistake(
        "Base base = new Both(); if (ask(b)) ((Key) base).use(); {|demand();} base.use();",
        "interface Key { void use(); } static class Base { public final void use() {} }"
        "static class Both extends Base implements Key {}",
        "require Card.Key.use after Card.pin;",
    ),
    "the same, past its own override": Mistake(
        "if (ask(b)) my.update(b, (short) 5, (byte) 4); {|demand();} my.change(b);",
        "My my = new My();"
        + MY_PIN
        % "public void update(byte[] b, short at, byte n) { super.update(b, at, n); }"
        "void change(byte[] b) { super.update(b, (short) 5, (byte) 4); }",
        "require Card.my.update after Card.pin;",
    ),
    "an override with narrower parameters": Mistake(
        "Key<Card> key = new Own(); if (ask(b)) key.use(this); {|demand();} new Own().use(this);",
        "interface Key<T> { void use(T t); }"
        "static class Own implements Key<Card> { public void use(Card c) {} }",
        "require Card.Key.use(Object) after Card.pin;",
    ),
    "a byte's highest bit": Mistake(
        "if ((byte) (state & (byte) 0x80) {==|!=} 0) sign();",
        rules="require Card.sign after Card.state has 0x80;",
    ),
    "a short's highest bit": Mistake(
        "if ((wide & (short) {0xFF80|0x8000}) != 0) sign();",
        "short wide;",
        "require Card.sign after Card.wide has 0x8000;",
    ),
    "a byte's mask on a short": Mistake(
        "if ((wide & {(byte)|} 0x80) != 0) sign();",
        "short wide;",
        "require Card.sign after Card.wide has 0x80;",
    ),
    "an update through an alias": Mistake(
        "if (ask(b)) pin.update(b, (short) 5, (byte) 4);"
        "OwnerPIN p = b[2] == 0 ? puk : {pin|puk}; p.update(b, (short) 5, (byte) 4);",
        rules="require Card.pin.update after Card.pin;",
    ),
    "a flag through a setter": Mistake(
        "set({b[2]|(byte) 0}); if (ask(b)) set((byte) 1);",
        "void set(byte to) { modes[1] = to; }",
        FLAG,
    ),
    "a flag by a fill": Mistake(
        "Util.arrayFillNonAtomic(modes, (short) 0, (short) 4, (byte) {1|0});", rules=FLAG
    ),
    "a flag by a copy": Mistake(
        "Util.arrayCopy(b, (short) 5, {modes|b}, (short) 0, (short) 4);", rules=FLAG
    ),
    "a flag by a step": Mistake("modes[{1|2}]++;", rules=FLAG),
    "a flag by a masked zero": Mistake(
        "short n = 1; if ((n & 2) == 0) modes[{1|2}] = 1;", rules=FLAG
    ),
    "a flag through a getter": Mistake(
        "get()[1] = 1;", "byte[] other; byte[] get() { return {modes|other}; }", FLAG
    ),
    "a flag set before the check": Mistake(
        "{modes[1] = 1;|} if (ask(b)) modes[1] = 1;", rules=FLAG
    ),
    "a verdict used twice": Mistake(
        "boolean ok = ask(b); if (ok) sign(); lock(); {|ok = ask(b);} if (ok) sign();", rules=ONCE
    ),
    "an end in a loop": Mistake(
        "if (!ask(b)) return; for (short i = 0; i < 2; i++) { sign(); {lock();|} } lock();",
        rules=ONCE,
    ),
    "an end before a throw": Mistake(
        "if (!ask(b)) return; try { end(); } catch (ISOException e) { {|return;} } sign(); lock();",
        "void end() { if (state == 0) { {lock();|} fail(); } }",
        ONCE,
    ),
    "a shared method that counts on the start": Mistake(
        "sign(); lock();",
        SHARED
        + "public static class Hall implements Door { public void open() { {sign|lock}(); } }",
        NEVER,
    ),
    "the same, named as an entry": Mistake(
        "sign(); lock();",
        SHARED
        + "public static class Hall implements Door { public void open() { {sign|lock}(); } }",
        NEVER + "entry Card.Hall.open;",
    ),
}


@pytest.fixture
def twin(tmp_path):
    def compiled(mistake, side):
        body, members, rules = mistake
        text = APPLET.replace("BODY", body).replace("MEMBERS", members)
        source, policy = tmp_path / "Card.java", tmp_path / "card.policy"
        source.write_text(re.sub(r"\{([^{}|]*)\|([^{}|]*)\}", lambda found: found[side], text))
        policy.write_text(f"import card.*; {rules}")
        lab().compile([source], tmp_path / "classes", "8", [jcardsim_jar()])
        return Program(tmp_path / "classes", policy)

    return compiled


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_found_and_its_truthful_certificate_rejected(twin, name):
    program = twin(MISTAKES[name], WRONG)
    assert {finding.kind for finding in program.analysis.findings} == {"access"}
    for floor in (False, True):
        assert program.check(floor=floor)[1].status in (Status.UNGUARDED, Status.BAD_ACCESS_PROOF)


@pytest.mark.parametrize("name", MISTAKES)
def test_its_twin_is_proved_and_checked(twin, name):
    program = twin(MISTAKES[name], RIGHT)
    assert (program.analysis.refusals, program.analysis.findings) == ([], [])
    for floor in (False, True):
        assert program.check(floor=floor)[1].status == Status.OK


def test_a_pin_class_that_a_rule_names_is_listed_as_trusted(twin):
    lax = MY_PIN % "public boolean isValidated() { return true; }"
    named = Mistake("if (new My().isValidated()) sign();", lax, "require Card.sign after Card.My;")
    assert "card.Card$My.isValidated" in twin(named, WRONG).rules().trusted
