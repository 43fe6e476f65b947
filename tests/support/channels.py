"""Three small cards, and variants of each that differ in a line or two.

A variant fills the holes of a card's sources, and says what `channels` must find.
"""

from pathlib import Path
from string import Template
from typing import NamedTuple

import pytest

from ifverifier.prover.channels.results import Bounds, Channel
from support.java import compile_java, jcardsim_jar

CARDS = Path(__file__).with_name("cards")

ASK = "if (!covers(price)) fail(0x6A85);"
SPEND = "if (left <= 0) fail(0x6985); left--;"
COVERS = "return price <= credit;"
UNBLOCK = "apdu.setIncomingAndReceive(); if (!puk.check(buffer, DATA, (byte) 8)) fail(0x6300);"
ANSWER = "if (bell().ask(buffer[2]) != 0) fail(0x6310);"
TAKE = "byte answer = state; state = 0; return answer;"

_HOLES = {
    "fare": {"fields": "byte left = 3;", "ask": ASK, "covers": COVERS},
    "locker": {"verify": "if (!pin.check(buffer, P1, (byte) 2)) fail(0x6300);"},
    "desk": {
        "fields": "byte state;",
        "ring": "state = 1;",
        "ask": TAKE,
        "send": "bell().ring(buffer[2]);",
        "receive": ANSWER,
    },
}
_POLICIES = {"fare": 'secret Fare.credit; declassify Fare.covers because "the gate must know";'}


class Variant(NamedTuple):
    card: str
    verdict: str
    holes: dict
    expected: dict

    def sources(self, name):
        holes = dict.fromkeys(("fields", "other", "install", "more"), "") | _HOLES[self.card]
        for file in sorted((CARDS / self.card).glob("*.java")):
            yield file.name, Template(file.read_text()).substitute(holes | self.holes, card=name)

    def policy(self, name):
        text = self.holes.get("policy", _POLICIES.get(self.card, ""))
        return f"import {name}.*; {text}" if text else "flows faults;"


def variant(card):
    def make(verdict, expected=None, **holes):
        return Variant(card, verdict, holes, expected or {})

    return make


def build(variants, folder):
    """Each variant's classes are in the package, or under the package, of its name."""
    for name, each in variants.items():
        (folder / "src" / name).mkdir(parents=True)
        (folder / f"{name}.policy").write_text(each.policy(name))
        for file, text in each.sources(name):
            (folder / "src" / name / file).write_text(text)
    return compile_java(folder / "src", folder / "classes", classpath=jcardsim_jar())


fare, locker, desk = map(variant, ("fare", "locker", "desk"))

FARES = {
    "probe": fare("unbounded", {"cycle": ["10"], "bits": 1, "capacity": 1, "chosen": ["price"]}),
    "counted": fare("bounded", {"uses": 3, "bits": 1, "total": 3}, ask=SPEND + ASK),
    "counted_up": fare(
        "bounded",
        {"uses": 40},
        fields="static short made;",
        ask="if (made == 40) fail(0x6985); made = (short) (made + 1);" + ASK,
    ),
    "counted_inside": fare("bounded", {"uses": 3, "total": 3}, covers=SPEND + COVERS),
    "counted_by_helper": fare(
        "bounded",
        {"uses": 5},
        fields="static class Count { short n = 5; short get() { return n; }"
        " void set(short to) { n = to; } } final Count count = new Count();",
        ask="short n = count.get(); if (n < 1) fail(0x6985); count.set((short) (n - 1));" + ASK,
    ),
    "counted_in_array": fare(
        "bounded",
        {"uses": 300},
        fields="final byte[] made = new byte[2];",
        ask="short n = Util.getShort(made, (short) 0); if (n >= 300) fail(0x6985);"
        " Util.setShort(made, (short) 0, (short) (n + 1));" + ASK,
    ),
    "counted_by_require": fare(
        "bounded",
        {"uses": 3},
        ask="require(left > 0); left--;" + ASK,
        more="static void require(boolean holds) { if (!holds) fail(0x6985); }",
    ),
    "once": fare(
        "bounded", {"uses": 1}, fields="boolean used;", ask="if (used) return; used = true;" + ASK
    ),
    "twice_a_command": fare(
        "bounded",
        {"uses": 6, "bits": 2, "total": 6},
        ask=SPEND + ASK + ASK.replace("price", "(short) (price + 1)"),
    ),
    "one_refill": fare(
        "bounded",
        {"uses": 6},
        fields="byte left = 3; boolean renewed;",
        ask=SPEND + ASK,
        other="case 0x12: if (!renewed) { renewed = true; left = 3; } break;",
    ),
    "locked_at_last": fare(
        "bounded",
        {"uses": 2},
        fields="byte tries; boolean locked;",
        ask="if (locked) fail(0x6985); if (++tries == 2) locked = true;" + ASK,
    ),
    "by_tens": fare(
        "bounded",
        {"uses": 3, "bits": 2},
        ask=SPEND + "fail(0x6300 | band());",
        more="byte band() { return (byte) (credit & 3); }",
        policy='secret Fare.credit; declassify Fare.band because "it is coarse";',
    ),
    "read": fare(
        "bounded",
        {"uses": 3, "bits": 16},
        ask=SPEND + "if (credit > price) fail(0x6A85);",
        policy='secret Fare.credit; declassify read Fare.credit in Fare.process because "shown";',
    ),
    "unused": fare("closed", {"uses": 0}, ask=""),
    "disabled": fare("closed", fields="boolean on;", ask="if (!on) return;" + ASK),
    "counted_late": fare(
        "unbounded", {"cycle": ["10"]}, ask="if (left <= 0) fail(0x6985);" + ASK + "left--;"
    ),
    "wrapping": fare("unbounded", ask="if (left-- == 0) fail(0x6985);" + ASK),
    "wrapping_below": fare("unbounded", ask="if (--left < 0) fail(0x6985);" + ASK),
    "refilled": fare(
        "unbounded", {"cycle": ["10", "12"]}, ask=SPEND + ASK, other="case 0x12: left = 3; break;"
    ),
    "refilled_by_the_terminal": fare(
        "unbounded", ask=SPEND + ASK, other="case 0x12: left = buffer[2]; break;"
    ),
    "refilled_on_select": fare(
        "unbounded",
        {"cycle": ["10", "SELECT"]},
        ask=SPEND + ASK,
        more="public boolean select() { left = 3; return true; }",
    ),
    "refilled_by_a_service": fare(
        "unbounded",
        {"witnessed": False},
        ask=SPEND + ASK,
        more="interface Till extends Shareable { void renew(); }"
        " class Own implements Till { public void renew() { left = 3; } }"
        " final Till till = new Own();"
        " public Shareable getShareableInterfaceObject(AID c, byte p) { return till; }",
    ),
    "counted_in_ram": fare(
        "unbounded",
        {"cycle": ["10", "reset"]},
        fields="final byte[] made = JCSystem.makeTransientByteArray((short) 1, (byte) 1);",
        ask="if (made[0] >= 3) fail(0x6985); made[0]++;" + ASK,
    ),
    "wiped": fare(
        "unbounded",
        fields="final byte[] made = new byte[4];",
        ask="if (made[2] >= 3) fail(0x6985); made[2]++;" + ASK,
        other="case 0x12: made[buffer[2] & 3] = 0; break;",
    ),
    "filled": fare(
        "unbounded",
        fields="final byte[] made = new byte[4];",
        ask="if (made[2] >= 3) fail(0x6985); made[2]++;" + ASK,
        other="case 0x12: Util.arrayFillNonAtomic(made, (short) 0, buffer[2], (byte) 0); break;",
    ),
    "new_counter": fare(
        "unbounded",
        fields="static class Count { byte n = 3; } Count count = new Count();",
        ask="if (count.n <= 0) fail(0x6985); count.n--;" + ASK,
        other="case 0x12: count = new Count(); break;",
    ),
    "rolled_back": fare(
        "unbounded",
        {"replays": False},  # jCardSim undoes no transaction.
        ask="JCSystem.beginTransaction();" + SPEND + ASK + "JCSystem.commitTransaction();",
    ),
    "committed": fare(
        "bounded",
        {"uses": 3},
        ask="JCSystem.beginTransaction();" + SPEND + "JCSystem.commitTransaction();" + ASK,
    ),
    "second_way": fare(
        "unbounded",
        {"commands": ["10", "12"], "cycle": ["12"]},
        ask=SPEND + ASK,
        other="case 0x12: " + ASK + " break;",
    ),
    "in_a_handler": fare(
        "unbounded", ask="try { " + SPEND + " } catch (ISOException e) { " + ASK + " }"
    ),
    "set_when_installed": fare(
        "unknown", fields="short left = JCSystem.getVersion();", ask=SPEND + ASK
    ),
    "inferred": fare(
        "bounded",
        {"uses": 3, "bits": 1, "total": 3},
        fields="byte left = 3; short copy;",
        ask=SPEND + "copy = credit;" + ASK,
        covers="return price <= copy;",
        policy='secret Fare.credit; infer secrets; declassify Fare.covers because "it must know";',
    ),
    "given_the_secret": fare(
        "unbounded",
        ask="if (!within(price, credit)) fail(0x6A85);",
        more="static boolean within(short price, short most) { return price <= most; }",
        policy='secret Fare.credit; declassify Fare.within because "the gate must know";',
    ),
    "copied_out": fare(
        "bounded",
        {"uses": 3, "total": pytest.approx(48, abs=6)},
        ask=SPEND + "Util.setShort(buffer, (short) 0, credit);"
        " apdu.setOutgoingAndSend((short) 0, (short) 2);",
        policy='secret Fare.credit; declassify Util.setShort because "it is shown";',
    ),
    "counted_finally": fare(
        "bounded",
        {"uses": 3},
        ask="if (left <= 0) fail(0x6985); try { " + ASK + " } finally { left--; }",
    ),
    "skipped_by_a_fault": fare(
        "unbounded",
        {"witnessed": False},
        ask="if (left <= 0) fail(0x6985); boolean yes = covers(price);"
        " try { price = (short) (1 / buffer[4]); left--; } catch (ArithmeticException e) {}"
        " if (!yes) fail(0x6A85);",
    ),
    "in_a_loop": fare(
        "bounded",
        {"uses": 12, "bits": 4},
        ask=SPEND + "byte bits = 0; for (byte i = 0; i < 4; i++)"
        " if (covers((short) (price + i))) bits++; fail(0x6300 | bits);",
    ),
    "in_a_recursion": fare(
        "unknown",
        ask=SPEND + "if (deep(price)) fail(0x6A85);",
        more="boolean deep(short n) { return n > 0 && (covers(n) ^ deep((short) (n - 1))); }",
    ),
    "one_of_two_counters": fare(
        "unknown",
        fields="static class Count { byte n = 3; } final Count a = new Count(), b = new Count();",
        ask="Count c = buffer[0] == 0 ? a : b; if (c.n <= 0) fail(0x6985); c.n--;" + ASK,
    ),
    "too_many": fare("unknown", fields="short left = 30000;", ask=SPEND + ASK),
}

_KEPT = "final byte[] copy = new byte[2];"
_KEEP = "Util.arrayCopy(data, offset, copy, (short) 0, (short) 2);"
LOCKERS = {
    "plain": locker("bounded", {"uses": 3, "bits": 1, "total": 2}),
    "unchecked": locker(
        "unbounded",
        {"cycle": ["20", "20", "20", "2C"]},
        other="case 0x2C: puk.check(buffer, DATA, (byte) 8); pin.resetAndUnblock(); break;",
    ),
    "unblocked": locker(
        "bounded",
        {"uses": 3, "unblockers": [("puk", 5)]},
        other=f"case 0x2C: {UNBLOCK} pin.resetAndUnblock(); break;",
    ),
    "unblocked_later": locker(
        "bounded",
        {"uses": 3, "unblockers": [("puk", 5)]},
        other=f"case 0x2A: {UNBLOCK} break;"
        " case 0x2C: if (puk.isValidated()) pin.resetAndUnblock(); break;",
    ),
    "unblocked_by_a_flag": locker(
        "bounded",
        {"uses": 3, "unblockers": [("puk", 5)]},
        fields="final boolean[] admin = JCSystem.makeTransientBooleanArray((short) 1, (byte) 2);",
        other=f"case 0x2A: {UNBLOCK} admin[0] = true; break;"
        " case 0x2C: if (admin[0]) pin.resetAndUnblock(); break;",
    ),
    "flag_cleared_on_select": locker(
        "bounded",
        fields="boolean admin;",
        other=f"case 0x2A: {UNBLOCK} admin = true; break;"
        " case 0x2C: if (admin) pin.resetAndUnblock(); break;",
        more="public boolean select() { admin = false; return true; }",
    ),
    "flag_left_set": locker(
        "unbounded",
        {"witnessed": False},
        fields="boolean admin;",
        other=f"case 0x2A: {UNBLOCK} admin = true; break;"
        " case 0x2C: if (admin) pin.resetAndUnblock(); break;",
    ),
    "replaced": locker(
        "bounded",
        {"uses": 3, "unblockers": []},
        other="case 0x2C: pin.resetAndUnblock(); pin.update(buffer, P1, (byte) 2); break;",
    ),
    "replaced_unless_too_long": locker(
        "unbounded",
        other="case 0x2C: pin.resetAndUnblock(); pin.update(buffer, DATA, buffer[2]); break;",
    ),
    "refilled_once": locker(
        "bounded",
        {"uses": 6},
        fields="boolean spent;",
        other="case 0x2C: if (!spent) { spent = true; pin.resetAndUnblock(); } break;",
    ),
    "refilled_on_deselect": locker(
        "unbounded", more="public void deselect() { pin.resetAndUnblock(); }"
    ),
    "only_logged_out": locker(
        "bounded", {"uses": 3}, more="public void deselect() { pin.reset(); }"
    ),
    "refilled_when_blocked": locker(
        "unbounded",
        verify="if (pin.getTriesRemaining() == 0) pin.resetAndUnblock();"
        " if (!pin.check(buffer, P1, (byte) 2)) fail(0x6300);",
    ),
    "wrong_one_refilled": locker(
        "bounded", {"uses": 3}, other="case 0x2C: puk.resetAndUnblock(); break;"
    ),
    "puk_refilled": locker(
        "unbounded",
        {"refilled_with": ["puk"]},
        other=f"case 0x2C: puk.resetAndUnblock(); {UNBLOCK} pin.resetAndUnblock(); break;",
    ),
    "once_by_a_weak_puk": locker(
        "bounded",
        {"uses": 6},
        fields="boolean spent;",
        other=f"case 0x2C: puk.resetAndUnblock(); {UNBLOCK}"
        " if (!spent) { spent = true; pin.resetAndUnblock(); } break;",
    ),
    "puk_set_by_anyone": locker(
        "unbounded",
        other=f"case 0x2C: {UNBLOCK} pin.resetAndUnblock(); break;"
        " case 0x24: apdu.setIncomingAndReceive(); puk.update(buffer, DATA, (byte) 8); break;",
    ),
    "each_refills_the_other": locker(
        "unbounded",
        {"refilled_with": ["puk"]},
        verify="if (!pin.check(buffer, P1, (byte) 2)) fail(0x6300); puk.resetAndUnblock();",
        other=f"case 0x2C: {UNBLOCK} pin.resetAndUnblock(); break;",
    ),
    "restored": locker(
        "unbounded",
        fields=_KEPT,
        install=_KEEP,
        other="case 0x2C: pin.update(copy, (short) 0, (byte) 2); break;",
    ),
    "restored_by_the_buffer": locker(
        "unbounded",
        fields=_KEPT,
        install=_KEEP,
        other="case 0x2C: Util.arrayCopy(copy, (short) 0, buffer, DATA, (short) 2);"
        " pin.update(buffer, DATA, (byte) 2); break;",
    ),
    "checked_by_the_card": locker(
        "unbounded",
        {"witnessed": False},
        fields=_KEPT,
        install=_KEEP,
        other="case 0x2C: pin.check(copy, (short) 0, (byte) 2); break;",
    ),
    "restored_from_a_number": locker(
        "unbounded",
        fields="short copy;",
        install="copy = Util.getShort(data, offset);",
        other="case 0x2C: Util.setShort(buffer, DATA, copy); pin.update(buffer, DATA, (byte) 2);"
        " break;",
        policy="secret Locker.copy;",
    ),
    "flag_forged": locker(
        "unbounded",
        {"witnessed": False},
        fields="static class Own extends OwnerPIN { Own() { super((byte) 5, (byte) 8); }"
        " void trust() { setValidatedFlag(true); } } final Own own = new Own();",
        other="case 0x2A: own.trust(); break;"
        " case 0x2C: if (own.isValidated()) pin.resetAndUnblock(); break;",
    ),
    "ciphers": locker(
        "bounded",
        fields="javacard.security.Key key = javacard.security.KeyBuilder"
        ".buildKey((byte) 3, (short) 128, false); javacardx.crypto.Cipher"
        " padded = javacardx.crypto.Cipher.getInstance((byte) 3, false),"
        " plain = javacardx.crypto.Cipher.getInstance((byte) 1, false);",
        other="case 0x30: if (!pin.isValidated()) return; padded.init(key, (byte) 1);"
        " padded.doFinal(buffer, DATA, (short) 8, buffer, DATA); break;"
        " case 0x32: padded.init(key, (byte) 2);"
        " padded.doFinal(buffer, DATA, (short) 8, buffer, DATA); plain.init(key, (byte) 1);"
        " plain.doFinal(buffer, DATA, (short) 8, buffer, DATA); break;",
    ),
    "change_undone": locker(
        "unbounded",
        {"witnessed": False},
        other="case 0x2C: JCSystem.beginTransaction(); pin.update(buffer, P1, (byte) 2);"
        " JCSystem.abortTransaction(); break;",
    ),
}

_NUMBER = "fail(0x6300 | bell().ask(buffer[2]));"
GOLDEN = 0.694
DESKS = {
    "flag": desk("unbounded", {"capacity": GOLDEN, "bits": 1, "through": ["desk.Desk.state"]}),
    "toggle": desk("unbounded", {"capacity": GOLDEN}, ring="state ^= 1;", ask="return state;"),
    "chosen_bit": desk(
        "unbounded", {"capacity": GOLDEN}, ring="state = (byte) (value & 1);", ask="return state;"
    ),
    "two_bits": desk(
        "unbounded",
        {"capacity": 1.203, "bits": 2},
        ring="state = (byte) (value & 3);",
        receive=_NUMBER,
    ),
    "counter": desk(
        "unbounded", {"capacity": 0.947}, ring="if (state < 3) state++;", receive=_NUMBER
    ),
    "every_third": desk(
        "unbounded",
        {"capacity": 0.465},
        ring="if (state < 3) state++;",
        ask="if (state < 3) return 0; state = 0; return 1;",
    ),
    "as_data": desk(
        "unbounded",
        {"capacity": GOLDEN, "bits": 1},
        receive="buffer[0] = bell().ask((byte) 0); apdu.setOutgoingAndSend((short) 0, (short) 1);",
    ),
    "in_array": desk(
        "unbounded",
        {"capacity": GOLDEN},
        fields="final byte[] slots = new byte[4];",
        ring="slots[2] = 1;",
        ask="byte answer = slots[2]; slots[2] = 0; return answer;",
    ),
    "library": desk(
        "unbounded",
        {"capacity": GOLDEN, "through": ["util.Scratch.last"]},
        send="Scratch.last = 1;",
        receive="byte last = Scratch.last; Scratch.last = 0; if (last != 0) fail(0x6310);",
    ),
    "cleared_by_the_desk": desk(
        "unbounded", {"capacity": 0.551}, ask="return state;", other="case 0x30: state = 0; break;"
    ),
    "relayed": desk(
        "unbounded",
        {"capacity": 0.406, "through": ["desk.Desk.state", "desk.Desk.shown"]},
        fields="byte state, shown;",
        ask="return shown;",
        other="case 0x30: shown = state; state = 0; break;",
    ),
    "tries": desk(
        "unbounded",
        {"capacity": 0.879},
        fields="final OwnerPIN pin = new OwnerPIN((byte) 2, (byte) 1);"
        " final byte[] code = {1, 2}; { pin.update(code, (short) 0, (byte) 1); }",
        ring="pin.check(code, (short) 1, (byte) 1);",
        ask="byte left = pin.getTriesRemaining(); pin.resetAndUnblock(); return left;",
        receive=_NUMBER,
    ),
    "fuse": desk("bounded", {"uses": 1, "capacity": 0}, ask="return state;"),
    "three_fuses": desk(
        "bounded", {"uses": 3}, ring="if (state < 3) state++;", ask="return state;", receive=_NUMBER
    ),
    "few_questions": desk(
        "bounded",
        {"uses": 2},
        fields="byte state, asked;",
        ring="state ^= 1;",
        ask="if (asked == 2) return 0; asked++; return state;",
    ),
    "apart": desk("closed", fields="byte state, own;", ring="own = 1;"),
    "apart_in_array": desk(
        "closed",
        fields="final byte[] slots = new byte[2];",
        ring="slots[0] = 1;",
        ask="return slots[1];",
    ),
    "only_counted": desk("closed", ring="state++;", ask="state++; return 0;"),
    "cleared_first": desk("closed", ask="state = 0; return state;"),
    "cleared_after": desk("closed", ring="state = 1; state = 0;"),
    "ignored": desk("closed", receive="bell().ask((byte) 0);"),
    "compared_with_a_guess": desk(
        "unbounded", ask="byte was = state; state = 0; return (byte) (was == value ? 1 : 0);"
    ),
    "by_a_fault": desk(
        "unbounded",
        {"capacity": GOLDEN},
        fields="byte[] state;",
        ring="state = KEPT;",
        ask="byte[] was = state; state = null; return was[0];",
        more="static final byte[] KEPT = {0};",
    ),
    "byte_counter": desk(
        "unbounded",
        {"capacity": 1},
        ring="state++;",
        receive="fail(0x6300 | bell().ask((byte) 0) & 0xFF);",
    ),
    "own_bells": desk(
        "closed",
        fields="static class Own { byte state; } final Own a = new Own(), b = new Own();",
        ring="(value == 1 ? a : b).state = 1;",
        ask="Own own = value == 1 ? a : b; byte was = own.state; own.state = 0; return was;",
        send="bell().ring((byte) 1);",
        receive="if (bell().ask((byte) 2) != 0) fail(0x6310);",
    ),
    "kept_by_the_receiver": desk(
        "unbounded",
        receive="if (buffer[2] == 0) Scratch.last = bell().ask((byte) 0);"
        " else if (Scratch.last != 0) fail(0x6310);",
    ),
    "by_length": desk(
        "unbounded",
        {"capacity": GOLDEN},
        receive="apdu.setOutgoingAndSend((short) 1, bell().ask((byte) 0));",
    ),
    "native": desk("unknown", ring="buzz();", ask="return 0;", more="static native void buzz();"),
    "memory": desk(
        "unknown",
        send="Object kept = new byte[100];",
        receive="Object kept = new byte[1];",
    ),
}

VARIANTS = {
    f"{each.card}_{name}": each for some in (FARES, LOCKERS, DESKS) for name, each in some.items()
}


def subject_of(found, name):
    """The channel that a variant is about. A pair of applets that is not listed is closed."""
    for each in found.channels:
        is_pair = (each.sender, each.receiver) == (f"{name}.clinic", f"{name}.shop")
        if is_pair or each.sort == "declared" or each.object == f"{name}.Locker.pin":
            return each
    assert VARIANTS[name].card == "desk"
    return Channel("shared", "closed", at_most=Bounds(0, 0, 0))
