"""Rule [key-material], where the call that makes a key is far from the one that sets it."""

import pytest

import ifverifier
from ifverifier.prover.ranges.material import backwards, keys, pasts
from support.converter import convert
from support.java import compile_java, jcardsim_jar

APPLET = """package %s;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;
import javacardx.framework.math.BigNumber;
import javacardx.framework.util.ArrayLogic;
import javacardx.framework.util.intx.JCint;
import org.globalplatform.*;

public class A extends Applet {
    interface Step { void run(A a, byte[] b, short at); }
    public interface Other extends Shareable { void fill(byte[] b); byte at(short i); }
    static class Idle implements Step { public void run(A a, byte[] b, short at) {} }
    static class Draw implements Step {
        public void run(A a, byte[] b, short at) { a.random.generateData(b, at, N); }
    }
    static class Set implements Step {
        public void run(A a, byte[] b, short at) { a.key.setKey(b, at); }
    }

    static class Handler { void run(A a, byte[] b) {} }
    static class Unwrap extends Handler {
        void run(A a, byte[] b) { unwrap(b); a.key.setKey(b, H); }
    }
    static class Store { byte[] data() { return null; } }
    static class File extends Store {
        final byte[] data = new byte[N];
        byte[] data() { return data; }
    }

    static class Item {
        short at;
        void move(short to) { at = to; }
        void set(A a, byte[] b) { a.key.setKey(b, at); }
        void keep(A a, byte[] b) { a.keep(b, at); }
    }
    static class Reader {
        final short[] state = JCSystem.makeTransientShortArray(H, JCSystem.CLEAR_ON_RESET);
        short at() { return state[0]; }
        void move(short to) { state[0] = to; }
    }
    static class Slot {
        final byte[] data = JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET);
        void clear() { Util.arrayFillNonAtomic(data, Z, N, (byte) 0); }
    }

    static final byte[] DIGITS = {48, 49, 50, 51, 52, 53, 54, 55};
    static final short Z = 0, H = 8, N = 16;
    final byte[] work = JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET);
    final byte[] one = make(), other = make();
    final byte[] wide = JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_RESET);
    final byte[] log = new byte[N], slots = new byte[64];
    final File file = new File();
    final Object[] records = {new byte[N]};
    final Slot left = new Slot(), right = new Slot();
    final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) N);
    final Item item = new Item(), label = new Item();
    final Reader reader = new Reader(), spare = new Reader();
    OwnerPIN later;
    AESKey laterKey;
    byte held;
    short cursor;
    static byte[] saved;
    final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    final AESKey key =
        (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    final AESKey[] keys =
        {(AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false)};
    final MessageDigest md5 = MessageDigest.getInstance(MessageDigest.ALG_MD5, false);

    public static void install(byte[] b, short o, byte l) { new A().register(); }
    static byte[] make() { return JCSystem.makeTransientByteArray(N, JCSystem.CLEAR_ON_RESET); }
    static byte mix(byte a, byte b) { return (byte) (a ^ b); }
    static boolean same(byte[] x, byte[] y) { return Util.arrayCompare(x, Z, y, Z, H) == 0; }
    static byte at(byte[] b, short i) { return b[i]; }
    static void put(byte[] b, short i, byte value) { b[i] = value; }
    static void wipe(byte[] b) { Util.arrayFillNonAtomic(b, Z, N, (byte) 0); }

    static Other other() {
        return (Other) JCSystem.getAppletShareableInterfaceObject(null, (byte) 0);
    }
    static SecureChannel channel() { return GPSystem.getSecureChannel(); }
    static void unwrap(byte[] b) { channel().unwrap(b, Z, (short) 40); }
    void drawAgain(byte[] b) { random.generateData(b, Z, N); if (b[16]-- > 0) drawAgain(b); }
    void setAgain(byte[] b, short n) { if (n > 0) setAgain(b, --n); else key.setKey(b, Z); }
    void draw(byte[] b) { random.generateData(b, Z, N); }
    void keep(byte[] b, short at) { Util.arrayCopy(b, at, log, Z, N); }
    void hashAndSet(byte[] b, short at) {
        try { md5.doFinal(b, at, N, work, Z); key.setKey(work, Z); }
        finally { md5.reset(); wipe(work); }
    }
    static void move(byte[] from, short at, byte[] to) {
        for (short i = 0; i < N; i++) to[i] = from[at++];
    }
    static void copy(byte[] from, short at, byte[] to) { Util.arrayCopy(from, at, to, Z, N); }
    static byte moveAndSum(byte[] from, byte[] to) {
        byte sum = 0;
        for (short i = 0; i < N; i++) sum += to[i] = from[(short) (N + i)];
        return sum;
    }
    static boolean fold(byte[] b, short at) {
        for (short i = 0; i < N; i++, at++) {
            if (b[at] < ' ') return false;
            b[at] |= 32;
        }
        return true;
    }
    static void demand(byte[] b) { if (!fold(b, N)) ISOException.throwIt(N); }
    static boolean testAndKeep(byte[] b, byte[] to) { return (to[0] = b[N]) < b[17]; }
    void drawTwice(byte[] one, byte[] two) { random.generateData(one, Z, N); copy(one, Z, two); }
    void drawBoth(byte[] one, byte[] two) {
        random.generateData(one, Z, N); random.generateData(two, Z, N);
    }
    void receive(byte[] b) { Util.arrayCopy(b, (short) 5, work, Z, b[4]); }
    void receiveAndSet(byte[] b) { receive(b); if (b[2] != 0) ISOException.throwIt(N); setWork(); }
    static short find(byte[] b) {
        short at = 5;
        while (b[at] != 1) at += (short) (2 + b[(short) (at + 1)]);
        return (short) (at + 2);
    }
    short cursor() { return cursor; }
    short first() { return ((byte[]) records[0])[0]; }
    static short depth() { return JCSystem.getTransactionDepth(); }
    static byte testAndGive(byte[] b) {
        if (b[N] < ' ') ISOException.throwIt(N);
        return b[17];
    }
    void setAtCursor(byte[] b) { key.setKey(b, cursor); }
    void keepAtCursor(byte[] b) { Util.arrayCopy(b, cursor, log, Z, N); }
    void setItem(byte[] b) { key.setKey(b, item.at); }
    void keepItem(byte[] b) { keep(b, item.at); }
    void keepLabel(byte[] b) { keep(b, label.at); }
    void setRead(byte[] b) { key.setKey(b, reader.at()); }
    void hash(byte[] b, short at, byte[] to) { md5.doFinal(b, at, N, to, Z); }
    void back() { cursor -= N; }
    void setAt(byte[] b, short at) { key.setKey(b, at); }
    void setFound(byte[] b) { key.setKey(b, find(b)); }
    void parseAndSet(byte[] b) { cursor = find(b); key.setKey(b, cursor); }
    void setAndSkip(byte[] b) { key.setKey(b, cursor); cursor += N; }
    void prefixAndSet(byte[] b) { Util.arrayCopy(b, N, b, Z, b[3]); key.setKey(b, Z); }
    void keepAll(byte[] b, short at, byte length) { Util.arrayCopy(b, at, log, Z, length); }
    short next() { return cursor += N; }
    void tag(byte[] b, short at) { Util.arrayCopy(DIGITS, Z, b, at, H); }
    void drawAndFail(byte[] b) { random.generateData(b, Z, N); ISOException.throwIt(N); }
    void setWork() { try { key.setKey(work, Z); } finally { wipe(work); } }

    public void process(APDU apdu) {
        byte[] b = apdu.getBuffer();
        %s
        apdu.setOutgoingAndSend(Z, N);
    }
}
"""
DRAW, SET = "random.generateData(b, Z, N);", "key.setKey(b, Z);"
STEP = "Step step = b[2] == 0 ? new Idle() : new %s();"
EACH = "for (short i = 0; i < N; i++) "
LATER = "if (b[1] == 2) { setWork(); return; } random.generateData(work, Z, N);"
SHOW = "Util.arrayCopyNonAtomic(work, Z, b, Z, N);"
OFFER = "if (b[1] == 1) { random.generateData(%s, Z, N); return; }"
IMPORT = "unwrap(b); Util.arrayCopyNonAtomic(b, %s, work, Z, N);"
PARSE = (
    "unwrap(b); for (short at = 22;"
    + "at < 70; at += %d) if (b[at] == 1) key.setKey(b, (short) (at + 1));"
)
STORED = "if (b[1] == 1) { Util.arrayCopy(b, N, log, Z, N); return; }"
DUMP = "Util.arrayCopy(log, Z, b, Z, N);"
KEY = "key.setKey(b, N);"
BY_LOOP = EACH + "%s[i] = b[(short) (N + i)];"
STAGED = "try { %s key.setKey(work, Z); } finally { wipe(work); }"
ALL_KEPT = "Util.arrayCopy(b, (short) 5, slots, Z, b[4]);"
MOVED = (
    "short at = %s; random.generateData(b, at, N); %s"
    "Util.arrayCopy(slots, Z, b, %s, N); key.setKey(b, at);"
)
TRIED = "Util.arrayCopyNonAtomic(b, N, work, Z, N); pin.check(work, Z, (byte) N);"
ITEMS = "item.at = find(b); label.at = b[2];"
READERS = "reader.move(find(b)); spare.move(b[2]);"
HASH = "md5.doFinal(b, N, N, %s, Z);"
MADE_LATER = (
    "if (b[1] == 1) { later = new OwnerPIN((byte) 3, (byte) N);"
    "laterKey = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false); return; }"
    "Util.arrayCopyNonAtomic(b, N, work, Z, N);"
)
CHAIN = "Util.arrayCopy(b, N, work, cursor, b[4]); cursor += b[4];"
SET_WIDE = (
    "try { key.setKey(wide, %s); }"
    "finally { Util.arrayFillNonAtomic(wide, Z, (short) 32, (byte) 0); }"
)
LEAKING = {
    "looped_from_the_start": SET + "move(b, Z, log); wipe(b);",
    "kept_to_fill_an_array": KEY + "Util.arrayCopy(b, Z, slots, Z, (short) slots.length);",
    "kept_with_its_extended_command": KEY
    + "Util.arrayCopy(b, Z, slots, Z, (short) (7 + Util.getShort(b, (short) 5)));",
    "gathered_by_another_instruction": CHAIN + "if (b[1] == 2) return; setWork();",
    "refused_after_another_instruction": "receive(b); if (held == 2) return; held = b[1];"
    + "setWork();",
    "looped_at_an_offset_in_a_field": "cursor = find(b); key.setKey(b, cursor);"
    + EACH
    + "log[i] = b[(short) (cursor + i)];",
    "gathered_by_two_copies": "if (b[1] == 1) {" + CHAIN + "return; }" + STAGED % CHAIN,
    "first_of_two_by_a_shared_helper": "drawBoth(log, slots);"
    + STAGED % ("drawBoth(b, work);" + SET),
    "second_of_two_by_a_shared_helper": "drawBoth(log, slots);"
    + STAGED % ("drawBoth(work, b);" + SET),
    "received_and_refused": "receiveAndSet(b);",
    "received_and_kept": STAGED % "receive(b);" + "keep(b, (short) 5);",
    "kept_at_an_offset_in_a_field": "cursor = b[2]; key.setKey(b, cursor); keep(b, cursor);",
    "kept_at_an_offset_in_a_cell": "keep(b, b[2]); key.setKey(b, b[2]);",
    "kept_with_all_the_data": "key.setKey(b, find(b));"
    + "Util.arrayCopy(b, (short) 5, slots, Z, b[4]);",
    "kept_with_extended_data": "key.setKey(b, find(b));"
    + "Util.arrayCopy(b, (short) 7, slots, Z, Util.getShort(b, (short) 5));",
    "kept_where_it_is_found_again": "key.setKey(b, find(b)); keep(b, find(b));",
    "kept_before_it_is_found_again": "keep(b, find(b)); key.setKey(b, find(b));",
    "kept_at_an_offset_from_a_getter": "cursor = b[2]; key.setKey(b, cursor()); keep(b, cursor());",
    "kept_after_a_move_and_a_wipe": KEY
    + "Util.arrayCopy(b, N, b, (short) 32, N); Util.arrayFillNonAtomic(b, N, N, (byte) 0);"
    + ALL_KEPT,
    "kept_after_half_a_wipe": KEY + "Util.arrayFillNonAtomic(b, N, H, (byte) 0);" + ALL_KEPT,
    "kept_after_a_wipe_on_a_condition": KEY
    + "if (b[2] == 0) Util.arrayFillNonAtomic(b, N, N, (byte) 0);"
    + ALL_KEPT,
    "kept_after_the_wipe_of_another_key": "keys[0].setKey(b, (short) 32);"
    + KEY
    + "Util.arrayFillNonAtomic(b, N, N, (byte) 0);"
    + ALL_KEPT,
    "drawn_behind_a_prefix_of_any_length": DRAW + "Util.arrayCopy(log, Z, b, Z, b[3]);" + SET,
    "offset_of_a_record_that_moves": MOVED % ("first()", "records[0] = log;", "first()"),
    "offset_in_a_record_that_changes": MOVED
    % ("first()", "((byte[]) records[0])[0]++;", "first()"),
    "offset_from_the_platform": MOVED % ("depth()", "JCSystem.beginTransaction();", "depth()"),
    "offset_that_is_rolled_back": "JCSystem.beginTransaction(); cursor = b[2];"
    + MOVED % ("cursor", "JCSystem.abortTransaction();", "cursor"),
    "set_and_kept_by_two_methods": "cursor = find(b); setAtCursor(b); keepAtCursor(b);",
    "kept_and_set_by_two_methods": "cursor = find(b); keepAtCursor(b); setAtCursor(b);",
    "parsed_and_set_then_kept": "parseAndSet(b); keepAtCursor(b);",
    "set_at_a_cursor_that_is_passed": "cursor = find(b); setAt(b, cursor); keepAtCursor(b);",
    "kept_at_a_cursor_that_is_passed": "cursor = find(b); setAtCursor(b); keep(b, cursor);",
    "set_before_its_offset_is_stored": "short at = find(b); key.setKey(b, at); cursor = at;"
    + "keepAtCursor(b);",
    "kept_after_its_offset_is_stored": "short at = find(b); cursor = at; setAtCursor(b);"
    + "keep(b, at);",
    "found_by_two_methods": "setFound(b); keep(b, find(b));",
    "drawn_behind_a_helpers_prefix": DRAW + "prefixAndSet(b);",
    "seed_or_a_key": "if (b[2] == 0) random.generateData(b, Z, N); else keys[0].getKey(b, N);"
    + "try { md5.doFinal(b, Z, (short) 32, work, Z); key.setKey(work, Z); }"
    + "finally { md5.reset(); wipe(work); }",
    "tried_and_left": "if (b[1] == 1) {" + TRIED + "return; }" + SHOW,
    "tried_at_any_length": "Util.arrayCopyNonAtomic(b, N, work, Z, N); pin.check(work, Z, b[4]);"
    + "wipe(work);",
    "tried_on_a_pin_that_fails": "new OwnerPIN((byte) 3, (byte) N) {"
    + "protected void setValidatedFlag(boolean is) { ISOException.throwIt(N); } };"
    + TRIED
    + "wipe(work);",
    "refused_before_it_is_tried": "Util.arrayCopyNonAtomic(b, N, work, Z, N);"
    + "if (held == 0) return; pin.check(work, Z, (byte) N); wipe(work);",
    "tried_on_another_kind_of_pin": "PIN p = OwnerPINBuilder.buildOwnerPIN(b[2], b[3], b[4]);"
    + "if (p == null) return;"
    + TRIED.replace("pin.", "p.")
    + "wipe(work);",
    "decrypted_tried_and_sent": "channel().decryptData(b, Z, N); pin.check(b, Z, (byte) N);",
    "at_the_offset_of_one_of_two": "Item x = new Item(), y = new Item();"
    + DRAW
    + "x.move(Z); y.move(N); key.setKey(b, x.at);",
    "gathered_past_its_start": "cursor = (short) ((cursor & 7) + 1);"
    + "Util.arrayCopy(b, N, work, cursor, b[4]); if (b[2] == 1) setWork();",
    "new_pin_staged_with_the_old": "Util.arrayCopyNonAtomic(b, N, work, Z, N);"
    + "pin.check(work, Z, (byte) H); Util.arrayFillNonAtomic(work, Z, H, (byte) 0);"
    + "pin.update(b, (short) 24, (byte) H);",
    "padded_and_refused": "Util.arrayCopyNonAtomic(b, N, work, Z, H);"
    + "Util.arrayFillNonAtomic(work, H, H, (byte) -1);"
    + "if (held == 0) return; pin.check(work, Z, (byte) N); wipe(work);",
    "staged_for_a_later_check": "if (b[1] == 1) { Util.arrayCopy(b, N, work, Z, N); return; }"
    + "pin.check(work, Z, (byte) N); wipe(work);",
    "gathered_at_a_sum": "if (b[1] == 1) { cursor += held;"
    + "Util.arrayCopy(b, N, work, cursor, b[4]); held = b[4]; return; }"
    + STAGED % "Util.arrayCopy(b, N, work, cursor, b[4]);",
    "password_kept_and_hashed": "keep(b, N); hashAndSet(b, N);",
    "password_hashed_and_kept": "hashAndSet(b, N); keep(b, N);",
    "password_fed_and_kept": STAGED % "md5.update(b, N, N); md5.doFinal(DIGITS, Z, H, work, Z);"
    + "keep(b, N);",
    "hashed_tried_and_kept": "md5.doFinal(b, N, N, work, Z); pin.check(work, Z, (byte) N);"
    + "wipe(work); keep(b, N);",
    "staged_with_more_and_half_wiped": "Util.arrayCopyNonAtomic(b, N, work, Z, N);"
    + "if (held == 0) { Util.arrayFillNonAtomic(work, Z, H, (byte) 0); return; }"
    + "try { pin.update(work, H, (byte) H); } finally { wipe(work); }",
    "staged_with_the_key_of_another_setter": "Util.arrayCopyNonAtomic(b, N, work, Z, N);"
    + "try { pin.update(work, Z, (byte) H); }"
    + "finally { Util.arrayFillNonAtomic(work, Z, H, (byte) 0); }"
    + "pin.update(b, (short) 24, (byte) H);",
    "tried_and_kept": "if (pin.check(b, N, (byte) N)) keep(b, N);",
    "kept_and_tried": "keep(b, N); pin.check(b, N, (byte) N);",
    "unwrapped_tried_and_sent": "unwrap(b); pin.check(b, H, (byte) H);",
    "kept_with_its_tag": "short at = find(b); key.setKey(b, at); keep(b, (short) (at - 2));",
    "looped_through_a_getter": KEY + EACH + "log[i] = at(b, (short) (N + i));",
    "gathered_and_parsed": "Util.arrayCopy(b, N, wide, cursor, b[4]); cursor += b[4];"
    + "if ((b[0] & 16) != 0) return;"
    + SET_WIDE % "find(wide)",
    "unwrapped_and_moved_by_a_loop": "unwrap(b);" + EACH + "b[(short) (N + i)] = b[i];" + KEY,
    "looped_after_the_setter": KEY + BY_LOOP % "log",
    "looped_before_the_setter": BY_LOOP % "log" + KEY,
    "looped_from_an_offset": "short at = b[4];"
    + EACH
    + "log[i] = b[(short) (at + i)]; key.setKey(b, at);",
    "looped_downwards": KEY + "for (short i = 15; i >= 0; i--) log[i] = b[(short) (N + i)];",
    "looped_by_a_cursor": KEY + "short at = N;" + EACH + "log[i] = (byte) ~b[at++];",
    "looped_through_a_setter": KEY + EACH + "put(log, i, b[(short) (N + i)]); put(slots, Z, b[2]);",
    "looped_by_a_helper_first": "move(b, N, log);" + KEY,
    "looped_by_the_helper_that_stages": STAGED % "move(b, N, work);" + "move(b, N, log);",
    "copied_by_the_helper_that_stages": "copy(b, N, log);" + STAGED % "copy(b, N, work);",
    "copied_before_a_loop_stages": "keep(b, N);" + STAGED % (BY_LOOP % "work"),
    "copied_after_a_loop_stages": STAGED % (BY_LOOP % "work") + "keep(b, N);",
    "copied_from_its_stage": STAGED % "Util.arrayCopy(b, N, work, Z, N); keep(work, Z);",
    "kept_as_a_short": KEY + "Util.setShort(log, Z, Util.getShort(b, N));",
    "kept_in_a_field": KEY + "held = b[17];",
    "staged_and_refused": "copy(b, N, work); if (b[2] != 0) ISOException.throwIt(N); setWork();",
    "staged_for_the_next_command": "if (b[1] == 1) {" + BY_LOOP % "work" + "return; } setWork();",
    "gathered_by_a_chain": CHAIN + "if ((b[0] & 16) != 0) return; setWork();",
    "gathered_and_committed": "if (b[1] == 1) {" + CHAIN + "return; } setWork();",
    "seed_stored_by_a_loop": "if (b[1] == 1) {" + BY_LOOP % "log" + "return; } hashAndSet(log, Z);",
    "mask_stored_by_a_loop": "if (b[1] == 1) {"
    + BY_LOOP % "log"
    + "return; }"
    + STAGED % (EACH + "work[i] = mix(log[i], b[i]);"),
    "seed_beside_a_caller_with_a_key": STORED
    + "if (b[1] == 2) hashAndSet(log, Z);"
    + "else try { key.getKey(work, Z); hashAndSet(work, Z); } finally { wipe(work); }",
    "unwrapped_looped_and_left": "unwrap(b);" + STAGED % (EACH + "work[i] = b[i];"),
    "unwrapped_and_looped": "unwrap(b);" + BY_LOOP % "log" + KEY,
    "unwrapped_and_shown": "unwrap(b); b[0] = b[20];" + KEY,
    "unwrapped_and_tested": "unwrap(b); if (b[20] == b[2]) return;" + KEY,
    "unwrapped_and_checked": "unwrap(b); if (b[1] == 1) { demand(b); key.setKey(b, N); }\n"
    + "else { demand(b); pin.check(b, N, (byte) N); }",
    "unwrapped_checked_and_thrown": "unwrap(b); byte last = testAndGive(b);\n"
    + KEY
    + "ISOException.throwIt(last);",
    "unwrapped_checked_and_kept": "unwrap(b); if (!testAndKeep(b, log)) return;" + KEY,
    "unwrapped_and_compared": "unwrap(b); if (Util.arrayCompare(b, N, log, Z, N) == 0) return;"
    + KEY,
    "unwrapped_and_summed": "unwrap(b); if (b[1] == 1) moveAndSum(b, log); else "
    + STAGED % "b[0] = moveAndSum(b, work);",
    "drawn_by_a_shared_helper": "draw(log); draw(b);" + SET,
    "drawn_twice_by_a_shared_helper": "drawTwice(log, slots);" + STAGED % "drawTwice(work, b);",
    "drawn_by_a_helper": "draw(b);" + SET,
    "relayed_and_left": IMPORT % "Z" + "setWork();",
    "kept_after_the_setter": "key.setKey(b, N); keep(b, N);",
    "kept_before_the_setter": "short at = b[4]; Util.arrayCopy(b, at, log, Z, N);"
    + "key.setKey(b, at);",
    "kept_at_the_start_of_data": "key.setKey(b, apdu.getOffsetCdata());"
    + "keep(b, apdu.getOffsetCdata());",
    "kept_by_a_helper_first": "short at = b[4]; keep(b, at); key.setKey(b, at);",
    "kept_after_a_helper_set_it": "short at = b[4]; new Set().run(this, b, at);"
    + "Util.arrayCopy(b, at, log, Z, N);",
    "kept_after_it_was_staged": "Util.arrayCopy(b, N, work, Z, N); setWork(); keep(b, N);",
    "kept_unless_drawn": "if (b[2] == 1) random.generateData(b, N, N); else keep(b, N);"
    + "key.setKey(b, N);",
    "kept_afterwards_with_its_command": "key.setKey(b, N);"
    + "Util.arrayCopy(b, Z, slots, Z, (short) (5 + b[4]));",
    "seed_drawn_for_a_store": "if (b[1] == 2) { hashAndSet(log, Z); return; }"
    + DRAW
    + "keep(b, Z);",
    "seed_unwrapped_for_a_store": "if (b[1] == 2) { hashAndSet(log, Z); return; }"
    + "unwrap(b); keep(b, Z);",
    "tagged_by_a_helper": "short at = (short) (b[2] & 7); random.generateData(b, at, N);"
    + "tag(b, at); key.setKey(b, at);",
    "upper_half_from_earlier": "AESKey[] all = {key, (AESKey) KeyBuilder.buildKey((byte) 15,"
    + "(short) 256, false)}; if (b[1] == 1) { Util.arrayCopy(b, N, wide, Z, N);"
    + "try { all[b[2]].setKey(wide, Z); } finally { wipe(wide); } return; }"
    + DRAW
    + "Util.arrayCopy(b, Z, wide, N, N);",
    "kept_with_its_command": "Util.arrayCopy(b, Z, slots, Z, b[4]); key.setKey(b, N);",
    "waits_between_three_commands": "if (b[1] == 2) Util.arrayCopy(work, Z, log, Z, N);"
    + "else if (b[1] == 3) { Util.arrayCopy(log, Z, b, N, N); key.setKey(b, N); }"
    + "else { random.generateData(work, Z, N); Util.arrayCopy(work, Z, b, Z, N); }",
    "in_a_slot_beside_flags": "short at = (short) ((b[2] & 1) * 32); if (b[1] == 2) {"
    + "for (short i = 0; i < 2; i++) slots[(short) (i * 32 + N)] = 0;"
    + "key.setKey(slots, at); return; }"
    + DRAW
    + "Util.arrayCopy(b, Z, slots, at, N);",
    "of_unknown_size_behind_a_copy": DRAW
    + "Util.arrayCopy(DIGITS, Z, b, Z, H);"
    + "keys[0].setKey(b, Z);",
    "computed_from_a_store": STORED
    + f"if (b[1] == 2) {{ {EACH} work[i] = mix(log[i], b[i]); setWork(); return; }}"
    + DUMP,
    "hashed_from_a_store": STORED + "if (b[1] == 2) { hashAndSet(log, Z); return; }" + DUMP,
    "hashed_from_a_seed": DRAW + "hashAndSet(b, Z);",
    "hashed_from_an_earlier_part": DRAW + "md5.update(b, Z, N); hashAndSet(DIGITS, Z);",
    "drawn_by_interface": STEP % "Draw" + "step.run(this, b, Z);" + SET,
    "set_by_interface": STEP % "Set" + DRAW + "step.run(this, b, Z);",
    "left_by_interface": STEP % "Set"
    + "if (b[1] == 2) { Util.arrayCopy(b, H, work, Z, N); step.run(this, work, Z); return; }"
    + SHOW,
    "left_by_a_shared_helper": "new Set().run(this, b[2] == 0 ? work : log, Z);"
    + "new Set().run(this, b, N); Util.arrayCopy(b, H, work, Z, N);",
    "fetched_from_a_store": "if (b[1] == 1) Util.arrayCopy(b, N, log, Z, N);"
    + "else if (b[1] == 2) { Util.arrayCopy(log, Z, work, Z, N); setWork(); }"
    + "else Util.arrayCopy(log, Z, b, Z, N);",
    "unwrapped_by_the_handler": "(b[2] == 0 ? new Handler() : new Unwrap()).run(this, b);",
    "behind_a_getter": "Store store = b[2] == 0 ? new Store() : file;"
    + "if (b[1] == 1) { Util.arrayCopy(b, N, store.data(), Z, N); return; }"
    + "if (b[1] == 2) key.setKey(file.data, Z); else Util.arrayCopy(store.data(), Z, b, Z, N);",
    "relayed_and_read": IMPORT % "N" + "try { b[0] = work[0]; } finally { setWork(); }",
    "relayed_behind_a_prefix": DRAW
    + "Util.arrayCopy(DIGITS, Z, b, Z, H); Util.arrayCopy(b, Z, wide, Z, (short) 32);"
    + "try { key.setKey(wide, Z); } finally { wipe(wide); }",
    "drawn_by_recursion": "drawAgain(b);" + SET,
    "set_by_recursion": DRAW + "setAgain(b, b[16]);",
    "set_in_handler": "try { drawAndFail(b); } catch (ISOException e) { key.setKey(b, Z); }",
    "set_by_next_command": LATER + SHOW,
    "set_after_a_status": LATER + SHOW + "apdu.setOutgoingAndSend(Z, N); ISOException.throwIt(N);",
    "by_one_shot": "RandomData.OneShot.open((byte) 2).nextBytes(b, Z, N);" + SET,
    "from_a_tag": "((AEADCipher) Cipher.getInstance(b[2], false)).retrieveTag(b, Z, N);" + SET,
    "half_drawn": "random.generateData(b, H, H); Util.arrayCopy(b, N, b, Z, H);" + SET,
    "through_a_result": DRAW + EACH + "work[i] = mix(b[i], b[20]); setWork();",
    "through_a_getter": DRAW + EACH + "work[i] = at(b, i); setWork();",
    "through_a_parameter": DRAW + EACH + "put(work, i, b[i]); setWork();",
    "arrays_of_one_maker": DRAW
    + "Util.arrayCopy(b, Z, one, Z, N); wipe(other);"
    + "try { key.setKey(one, Z); } finally { wipe(one); }",
    "through_a_field": DRAW + EACH + "{ held = b[i]; work[i] = held; } setWork();",
    "repacked": DRAW + "ArrayLogic.arrayCopyRepackNonAtomic(b, Z, N, work, Z); setWork();",
    "from_another_applet": "other().fill(b); key.setKey(b, H);",
    "unwrapped": "unwrap(b); key.setKey(b, H);",
    "unwrapped_and_copied": "unwrap(b); Util.arrayCopy(b, N, log, Z, N); key.setKey(b, N);",
    "unwrapped_and_wrapped": "unwrap(b); key.setKey(b, H); channel().wrap(b, Z, N); wipe(b);",
    "unwrapped_and_relayed": IMPORT % "H" + "setWork();",
    "unwrapped_and_moved": "unwrap(b); Util.arrayCopy(b, N, b, Z, N);"
    + "key.setKey(b, Z); Util.arrayFillNonAtomic(b, (short) 5, N, (byte) 0);",
    "relayed_and_copied": IMPORT % "N"
    + "try { Util.arrayCopy(work, Z, log, Z, N); } finally { setWork(); }",
    "unwrapped_and_repacked": "unwrap(b);"
    + "ArrayLogic.arrayCopyRepack(b, N, N, log, Z); key.setKey(b, N);",
    "unwrapped_into_a_record": "unwrap(b);"
    + "Util.arrayCopy(b, N, (byte[]) records[0], Z, N); key.setKey(b, N);",
    "unwrapped_for_later": "if (b[1] == 2) { setWork(); return; }" + IMPORT % "N",
    "parsed_with_too_short_a_step": PARSE % 16,
    "by_another_applets_results": EACH + "b[(short) (H + i)] = other().at(i); key.setKey(b, H);",
    "mixed_into_an_earlier_draw": OFFER % "work" + EACH + "work[i] ^= b[i]; setWork();",
    "earlier_draw_or_import": OFFER % "work"
    + "if (b[2] == 0) Util.arrayCopy(b, N, work, Z, N); setWork();",
    "earlier_half": OFFER % "work" + "Util.arrayCopy(b, N, work, Z, (short) 4); setWork();",
    "earlier_through_a_getter": OFFER % "log" + EACH + "work[i] = at(log, i); setWork();",
    "two_commands_earlier": OFFER % "log"
    + "if (b[1] == 2) Util.arrayCopy(log, Z, work, Z, N); else setWork();",
    "kept_in_a_record": OFFER % "(byte[]) records[0]"
    + "Util.arrayCopy((byte[]) records[0], Z, work, Z, N); setWork();",
    "arrays_of_one_class": DRAW
    + "Util.arrayCopy(b, Z, left.data, Z, N); right.clear();"
    + "try { key.setKey(left.data, Z); } finally { left.clear(); }",
    "padded_on_the_left": "short n = (short) (b[40] & 15);"
    + "random.generateData(b, n, (short) (N - n));"
    + "Util.arrayFillNonAtomic(b, Z, n, (byte) 0);"
    + SET,
    "halves_at_an_offset": "short at = b[40]; random.generateData(b, (short) (at + H), H);"
    + "Util.arrayCopy(DIGITS, Z, b, at, H); key.setKey(b, at);",
    "imported_by_a_loop_or_drawn": OFFER % "work"
    + "if (b[2] == 0) "
    + EACH
    + "work[i] = b[i]; setWork();",
    "half_imported_by_a_loop": OFFER % "work"
    + "for (short i = H; i < N; i++) work[i] = b[i]; setWork();",
    "copied_between_twins": OFFER % "one"
    + "Util.arrayCopy(one, Z, other, Z, N);"
    + "try { key.setKey(other, Z); } finally { wipe(other); }",
    "through_a_big_number": DRAW
    + "BigNumber n = new BigNumber(N); n.init(b, Z, N, (byte) 2);"
    + "try { n.toBytes(work, Z, N, (byte) 1); } finally { setWork(); }",
    "set_by_a_helper": DRAW + "new Set().run(this, b, Z);",
    "relayed": DRAW + "Util.arrayCopy(b, Z, work, Z, N); setWork();",
    "through_a_table": DRAW + EACH + "work[i] = DIGITS[b[i] & 7]; setWork();",
    "through_an_int": DRAW + "JCint.setInt(work, Z, JCint.getInt(b, Z)); setWork();",
    "under_a_short_fill": DRAW
    + "Util.arrayFillNonAtomic(b, Z, (short) (b[40] & 7), (byte) 0);"
    + SET,
    "in_the_handler_of_a_store": "try { saved = b; } catch (SecurityException e) {"
    + DRAW
    + SET
    + "}",
    "null_pin_skips_the_wipe": MADE_LATER + "later.check(work, Z, (byte) N); wipe(work);",
    "null_pin_is_caught": MADE_LATER
    + "try { later.check(work, Z, (byte) N); } catch (NullPointerException e) { return; }"
    + "wipe(work);",
    "null_key_skips_the_wipe": MADE_LATER + "laterKey.setKey(work, Z); wipe(work);",
    "item_set_and_kept_by_two_methods": ITEMS + "setItem(b); keepItem(b);",
    "item_kept_before_a_method_sets_it": ITEMS + "keep(b, item.at); setItem(b);",
    "item_that_sets_and_keeps": ITEMS + "item.set(this, b); item.keep(this, b);",
    "item_in_a_local": "Item x = b[2] == 0 ? item : label; x.keep(this, b); x.set(this, b);",
    "item_kept_after_another_is_stored": ITEMS
    + "key.setKey(b, item.at); label.at = b[3]; Util.arrayCopy(b, item.at, log, Z, N);",
    "item_kept_after_another_moved": ITEMS + "setItem(b); label.move(b[3]); keepItem(b);",
    "item_of_one_of_two_readers": READERS + "setRead(b); spare.move(b[3]); keep(b, reader.at());",
    "moved_and_moved_back": "cursor = find(b); key.setKey(b, cursor); cursor += N; cursor -= N;"
    + "keep(b, cursor);",
    "moved_and_moved_back_in_a_local": "short at = find(b); key.setKey(b, at); at += b[2];"
    + "held = b[at]; at -= b[2]; keep(b, at);",
    "moved_and_moved_back_by_helpers": "cursor = find(b); setAndSkip(b); back(); keepAtCursor(b);",
    "moved_back_for_the_setter": "cursor = find(b); keepAtCursor(b); next(); back();"
    + "setAtCursor(b);",
    "moved_and_kept_from_behind": "cursor = find(b); setAndSkip(b); keep(b, (short) (cursor - N));",
    "rehashed_and_sent": "hashAndSet(b, N);" + HASH % "b",
    "rehashed_first": HASH % "b" + "hashAndSet(b, N);",
    "rehashed_and_kept": "hashAndSet(b, N);" + HASH % "log",
    "rehashed_in_parts": "hashAndSet(b, N); md5.update(b, N, N); md5.doFinal(b, Z, Z, b, Z);",
    "rehashed_by_a_shared_helper": STAGED % "hash(b, N, work);" + "hash(b, N, b);",
    "rehashed_at_an_offset": "short at = find(b); hashAndSet(b, at); hash(b, at, log);",
    "rehashed_from_its_stage": "try { copy(b, N, one); hashAndSet(one, Z); hash(one, Z, b); }"
    + "finally { wipe(one); }",
    "rehashed_beside_its_stage": "try { copy(b, N, one); hashAndSet(one, Z); }"
    + "finally { wipe(one); }"
    + HASH % "b",
    "rehashed_once_of_twice": STAGED % (HASH % "work" + "md5.doFinal(work, Z, N, work, Z);")
    + HASH % "b",
    "rehashed_after_a_check": HASH % "work"
    + "pin.check(work, Z, (byte) N); wipe(work);"
    + HASH % "b",
    "seed_stored_by_a_helper_and_fetched": "if (b[1] == 1) { copy(b, N, log); return; }"
    + "try { copy(log, Z, one); hashAndSet(one, Z); } finally { wipe(one); }",
    "seed_fed": "if (b[1] == 1) { copy(b, N, log); return; }"
    + "md5.update(log, Z, N); hashAndSet(DIGITS, Z);",
}
PASSING = {
    "name_as_long_as_p1_says": "Util.arrayCopy(b, (short) 5, slots, Z, (short) (b[2] & 0xff));"
    + "key.setKey(b, (short) (5 + (b[2] & 0xff)));",
    "received_for_every_command": "receive(b); if (b[1] == 1) setWork(); else b[0] = work[0];",
    "received_by_a_shared_helper": "if (b[1] == 2) { receive(b);"
    + SHOW
    + "} else "
    + STAGED % "receive(b);",
    "received_for_code_that_never_runs": "if (b[1] == 2) { ISOException.throwIt(N);"
    + "Util.arrayCopy(b, N, work, Z, N); setWork(); } receive(b); b[0] = work[0];",
    "checked_under_a_handler": STAGED % "receive(b); if (work[0] < 48) ISOException.throwIt(N);",
    "read_for_every_command": "byte tag = b[N]; if (b[1] == 1) key.setKey(b, N); else held = tag;",
    "wiped_before_all_is_kept": KEY + "Util.arrayFillNonAtomic(b, N, N, (byte) 0);" + ALL_KEPT,
    "found_and_wiped_before_all_is_kept": "short at = find(b); key.setKey(b, at);"
    + "Util.arrayFillNonAtomic(b, at, N, (byte) 0);"
    + ALL_KEPT,
    "name_after_a_helper_moved_on": "cursor = find(b); setAndSkip(b); keepAtCursor(b);",
    "name_before_a_cursor_moved": "cursor = find(b); keepAtCursor(b); next(); setAtCursor(b);",
    "name_at_a_cursor_set_again": "parseAndSet(b); cursor = b[2]; keepAtCursor(b);",
    "nonce_or_none_beside_a_key": "if (b[2] == 0) random.generateData(b, Z, N);"
    + "keys[0].getKey(b, N);"
    + "try { md5.doFinal(b, Z, (short) 32, work, Z); key.setKey(work, Z); }"
    + "finally { md5.reset(); wipe(work); }",
    "tried_and_wiped": "if (b[1] == 1) {" + TRIED + "wipe(work); return; }" + SHOW,
    "tried_and_wiped_as_far_as_it_goes": "byte n = b[4]; if (n < 4 || n > 8) return;"
    + "Util.arrayCopyNonAtomic(b, N, work, Z, n);"
    + "try { pin.check(work, Z, n); } finally { Util.arrayFillNonAtomic(work, Z, n, (byte) 0); }",
    "decrypted_and_tried": "channel().decryptData(b, N, N); pin.check(b, N, (byte) N);",
    "name_at_the_offset_of_another": "Item x = new Item(), y = new Item();"
    + "x.move(find(b)); y.move(b[2]); keep(b, y.at); key.setKey(b, x.at);",
    "name_beside_a_password": "hashAndSet(b, N); keep(b, Z);",
    "tried_counted_and_wiped": TRIED + "held = pin.getTriesRemaining(); pin.reset(); wipe(work);",
    "tried_where_it_arrives": "if (pin.check(b, Z, (byte) N)) keep(b, N);",
    "unwrapped_and_tried": "unwrap(b); if (!pin.check(b, N, (byte) N)) ISOException.throwIt(N);",
    "name_after_the_next_item": "cursor = b[2]; key.setKey(b, next()); keep(b, next());",
    "name_found_after_its_tag_changed": "key.setKey(b, find(b)); b[5] = 2; keep(b, find(b));",
    "name_after_a_cursor_moved": "cursor = b[2]; key.setKey(b, cursor); cursor += N;"
    + "keep(b, cursor);",
    "looped_beside_the_key": BY_LOOP % "log" + "key.setKey(b, (short) 32);" + BY_LOOP % "log",
    "name_looped_before_the_key": "short at = H, n = b[2];"
    + "for (short i = 0; i < n; i++) log[i] = b[at++]; key.setKey(b, at);",
    "tags_kept_by_a_parser": "short at = H; while (b[at] != 1) {"
    + "log[0] = b[at]; at += (short) (2 + b[(short) (at + 1)]); } key.setKey(b, (short) (at + 2));",
    "length_kept_beside_the_key": "short at = apdu.getOffsetCdata(); held = b[at];"
    + "key.setKey(b, (short) (at + 1));",
    "name_by_the_helper_that_stages": STAGED % "move(b, N, work);" + "move(b, Z, log);",
    "name_by_the_helper_first": "copy(b, Z, log);" + STAGED % "copy(b, N, work);",
    "staged_for_a_helper": "Util.arrayCopy(b, N, work, Z, N); setWork();",
    "staged_and_tested": STAGED % "copy(b, N, work); if (b[2] != 0) ISOException.throwIt(N);",
    "unwrapped_and_looped_beyond_the_reply": "unwrap(b);" + STAGED % (BY_LOOP % "work"),
    "nonce_by_the_helper_that_draws": "if (b[1] == 1) draw(b); else " + STAGED % "draw(work);",
    "kept_beside_the_key": "key.setKey(b, (short) 32); keep(b, N);",
    "reply_kept_after_the_setter": "key.setKey(b, Z); wipe(b); keep(b, Z);",
    "name_kept_before_the_key": "Util.arrayCopy(b, H, log, Z, b[2]);"
    + "key.setKey(b, (short) (H + b[2]));",
    "fresh_seed_beside_a_serial": STORED
    + "if (b[1] == 2) { try { md5.update(log, Z, N); random.generateData(work, Z, N);"
    + "hashAndSet(work, Z); } finally { md5.reset(); wipe(work); } return; }"
    + DUMP,
    "kept_by_another_command": "if (b[1] == 1) key.setKey(b, N); else keep(b, N);",
    "nonce_beside_a_key_of_unknown_size": DRAW
    + "keys[0].setKey(b, N); keys[0].setKey(b, (short) 40);",
    "nonce_hashed_with_a_key": DRAW
    + "try { key.getKey(work, Z); md5.update(work, Z, N); hashAndSet(b, Z); }"
    + "finally { wipe(work); md5.reset(); }",
    "nonce_hashed_before_the_key": DRAW + "md5.doFinal(b, Z, N, b, Z); hashAndSet(b, N);",
    "serial_mixed_with_a_key": STORED
    + "if (b[1] == 2) { try { key.getKey(work, Z);"
    + EACH
    + "work[i] ^= log[i]; key.setKey(work, Z); }"
    + "finally { wipe(work); } return; }"
    + DUMP,
    "relayed_beyond_the_reply": IMPORT % "N"
    + "try { key.setKey(work, Z); } finally { Util.arrayFillNonAtomic(work, Z, N, (byte) 0); }",
    "nonce_in_a_twin": "random.generateData(one, Z, N); Util.arrayCopy(one, Z, b, Z, N);"
    + "try { random.generateData(one, Z, N); key.setKey(one, Z); } finally { wipe(one); }",
    "nonce_before_a_default": OFFER % "work" + EACH + "work[i] = 48; setWork();",
    "nonce_before_a_chain": OFFER % "work" + "Util.arrayCopy(b, N, work, b[2], b[4]); setWork();",
    "parsed_in_a_loop": PARSE % 17,
    "unwrapped_and_locked": "unwrap(b); key.setKey(b, N); GPSystem.lockCard();",
    "unwrapped_beyond_the_reply": "unwrap(b); if (b[5] == 1) key.setKey(b, N);",
    "unwrapped_beside_a_copy": "unwrap(b); Util.arrayCopy(b, H, log, Z, H); key.setKey(b, N);",
    "unwrapped_and_answered": "unwrap(b); key.setKey(b, N); channel().wrap(b, Z, H); wipe(b);",
    "only_read_by_the_platform": "Checksum.getInstance(b[2], false).update(b, Z, N);" + SET,
    "nonce_beside_interface": STEP % "Set" + "step.run(this, b, N);" + DRAW,
    "nonce_before_interface": STEP % "Set" + DRAW + "step.run(this, b, N);",
    "nonce_in_the_same_array": "if (b[1] == 2) {"
    + EACH
    + "work[i] = b[i]; setWork(); return; } random.generateData(work, Z, N);"
    + SHOW,
    "nonce_overwritten_by_halves": "random.generateData(work, Z, N);"
    + SHOW
    + "Util.arrayCopy(b, N, work, Z, H); Util.arrayCopy(b, N, work, H, H); setWork();",
    "null_pin_and_a_sure_wipe": MADE_LATER
    + "try { later.check(work, Z, (byte) N); } finally { wipe(work); }",
    "null_pin_is_ruled_out": "OwnerPIN p = later;"
    + MADE_LATER.replace("Util", "if (p == null) return; Util")
    + "p.check(work, Z, (byte) N); wipe(work);",
    "item_beside_a_label": ITEMS + "setItem(b); keepLabel(b);",
    "item_beside_a_label_that_keeps": ITEMS + "label.keep(this, b); item.set(this, b);",
    "item_that_is_stored_again": ITEMS + "setItem(b); item.at = b[3]; keepItem(b);",
    "item_that_has_moved": ITEMS + "setItem(b); item.move(b[3]); keepItem(b);",
    "item_of_the_other_reader": READERS + "setRead(b); keep(b, spare.at());",
    "item_of_a_reader_that_moved": READERS + "setRead(b); reader.move(b[3]); keep(b, reader.at());",
    "moved_twice_and_back_once": "cursor = find(b); setAndSkip(b); next(); back();"
    + "keepAtCursor(b);",
    "rehashed_name": "hashAndSet(b, (short) 32);" + HASH % "b",
    "rehashed_name_by_a_shared_helper": "hash(b, Z, log);"
    + STAGED % "hash(b, N, work);"
    + "hash(b, Z, b);",
    "rehashed_by_another_command": "if (b[1] == 1) hashAndSet(b, N); else " + HASH % "b",
    "rehashed_after_a_wipe": "hashAndSet(b, N); Util.arrayFillNonAtomic(b, N, N, (byte) 0);"
    + HASH % "b",
    "rehashed_for_a_check": HASH % "work"
    + "pin.check(work, Z, (byte) N); wipe(work); hashAndSet(b, N);",
    "rehashed_and_wiped": "hashAndSet(b, N); try {" + HASH % "work" + "} finally { wipe(work); }",
    "name_stored_beside_a_password": STORED + "if (b[1] == 2) hashAndSet(b, N); else " + DUMP,
}
RELEASED = 'declassify javacard.security.RandomData.generateData because "it is a nonce";'
LIBRARY = """package lib;
import javacard.framework.*;
import javacard.security.*;

public class L {
    static byte last;
    static byte[] log;
    public static void start() { log = new byte[16]; }
    public static void note(byte value) { last = value; }
    public static void noteAt(byte[] b, short at) { last = b[at]; }
    public static void file(byte value) { log[0] = value; }
    public static void keep(byte[] b, short at) {
        Util.arrayCopy(b, at, log, (short) 0, (short) 16);
    }
    public static void set(AESKey key, byte[] b, short at) { key.setKey(b, at); }
    public static void draw(RandomData r, byte[] b) { r.generateData(b, (short) 0, (short) 16); }
    public static void move(byte[] from, byte[] to) {
        Util.arrayCopy(from, (short) 0, to, (short) 0, (short) 16);
    }
}
"""
GLOBAL_PLATFORM = {
    "GPSystem": """public class GPSystem {
        public static native SecureChannel getSecureChannel();
        public static native boolean lockCard();
    }""",
    "SecureChannel": """public interface SecureChannel extends javacard.framework.Shareable {
        short wrap(byte[] b, short at, short length);
        short unwrap(byte[] b, short at, short length);
        short decryptData(byte[] b, short at, short length);
    }""",
}
COMPARE = "if (Util.arrayCompare(%s, slots, Z, N) != 0) held = 1;"
COMPARED_AT_WORK = "Util.arrayCopyNonAtomic(b, N, work, Z, N);" + COMPARE % "work, Z"
GUESSED = {
    "compared_and_kept": COMPARE % "b, N" + "keep(b, N);",
    "kept_and_compared": "keep(b, N); if (Util.arrayCompare(slots, Z, b, N, N) != 0) return;",
    "compared_and_left": COMPARED_AT_WORK,
    "compared_beside_a_hash": "md5.doFinal(b, Z, N, slots, (short) 32);" + COMPARED_AT_WORK,
    "compared_by_a_shared_helper": "if (b[1] == 1) { same(b, DIGITS); return; }"
    + "Util.arrayCopyNonAtomic(b, N, work, Z, N); if (same(work, slots)) held = 1;",
    "decrypted_and_compared": "Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false)"
    + ".doFinal(b, N, N, work, Z);"
    + COMPARE % "work, Z",
    "hash_compared_and_hashed_again": "md5.doFinal(b, N, N, b, Z);"
    + COMPARE % "b, Z"
    + "hashAndSet(b, N); keep(b, Z);",
    "compared_and_half_wiped": COMPARED_AT_WORK + "Util.arrayFillNonAtomic(work, Z, H, (byte) 0);",
}
NOT_GUESSED = {
    "compared_and_wiped": COMPARED_AT_WORK + "wipe(work);",
    "compared_with_a_slice": "keep(b, N);"
    + "if (Util.arrayCompare(b, N, slots, (short) 48, N) != 0) return;",
    "compared_beside_a_name": COMPARE % "b, N" + "keep(b, Z);",
    "compared_with_a_stored_code": "md5.doFinal(b, Z, N, slots, Z);"
    + COMPARE % "b, N"
    + "keep(b, N);",
    "compared_with_a_fresh_code": "try { md5.doFinal(slots, Z, N, wide, Z);"
    + "if (Util.arrayCompare(b, N, wide, Z, N) != 0) return; }"
    + "finally { md5.reset(); wipe(wide); } keep(b, N);",
}
BY_LIBRARY = {
    "byte_kept_and_set_by_library": "held = b[N]; lib.L.set(key, b, N);",
    "set_by_library": DRAW + "lib.L.set(key, b, Z);",
    "drawn_by_library": "lib.L.draw(random, b);" + SET,
    "both_by_library": "lib.L.draw(random, b); lib.L.set(key, b, Z);",
    "moved_by_library": DRAW + "lib.L.move(b, work); setWork();",
    "left_by_library": "if (b[1] == 2) { lib.L.move(b, work); lib.L.set(key, work, Z); return; }"
    + SHOW,
}
KEPT_BY_LIBRARY = {
    "byte_noted_by_library": KEY + "lib.L.note(b[N]);",
    "byte_noted_first_by_library": "lib.L.note(b[N]);" + KEY,
    "byte_read_by_library": KEY + "lib.L.noteAt(b, N);",
    "byte_filed_by_library": KEY + "lib.L.file(b[N]);",
    "key_kept_by_library": KEY + "lib.L.keep(b, N);",
    "unwrapped_and_noted_by_library": "unwrap(b); lib.L.noteAt(b, N);" + KEY,
}
BY_LIBRARY |= KEPT_BY_LIBRARY
INSTALLING = {
    "installed_and_looped": "a.key.setKey(b, o);" + EACH + "a.log[i] = b[(short) (o + i)];",
    "looped_and_installed": EACH + "a.log[i] = b[(short) (o + i)]; a.key.setKey(b, o);",
    "installed_with_all_kept_by_a_helper": "a.keepAll(b, o, l);"
    + "a.key.setKey(b, (short) (o + b[o] + 2));",
    "all_kept_by_a_helper_once_installed": "a.key.setKey(b, (short) (o + b[o] + 2));"
    + "a.keepAll(b, o, l);",
    "installed_with_all_kept": "Util.arrayCopy(b, o, a.log, Z, l);"
    + "a.key.setKey(b, (short) (o + b[o] + 2));",
}
ONLY_TRYING = """import javacard.framework.*;
public class A extends Applet {
    final byte[] log = new byte[8];
    PIN pin;
    public void process(APDU apdu) {
        pin.check(apdu.getBuffer(), (short) 5, (byte) 8);
        Util.arrayCopy(apdu.getBuffer(), (short) 5, log, (short) 0, (short) 8);
    }
}
"""
IMPORTED = {
    "imported_by_library": "lib.L.set(key, b, N);" + DRAW,
    "name_kept_by_library": KEY + "lib.L.note(b[2]); lib.L.noteAt(b, H); lib.L.keep(b, Z);",
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    sources = tmp_path_factory.mktemp("keys")
    (sources / "lib").mkdir()
    (sources / "lib/L.java").write_text(LIBRARY)
    (sources / "org/globalplatform").mkdir(parents=True)
    for name, text in GLOBAL_PLATFORM.items():
        (sources / f"org/globalplatform/{name}.java").write_text(
            "package org.globalplatform;" + text
        )
    for name, body in (LEAKING | PASSING | GUESSED | NOT_GUESSED | BY_LIBRARY | IMPORTED).items():
        (sources / name).mkdir()
        (sources / name / "A.java").write_text(APPLET % (name, body))
    for name, body in INSTALLING.items():
        (sources / name).mkdir()
        text = (APPLET % (name, "")).replace(
            "new A().register", f"A a = new A(); {body} a.register"
        )
        (sources / name / "A.java").write_text(text)
    return compile_java(sources, sources / "classes", classpath=jcardsim_jar())


@pytest.mark.parametrize("name", LEAKING)
def test_a_key_that_is_sent_is_a_leak(classes, tmp_path, name):
    assert ifverifier.prove(classes / name, output=tmp_path / "out", force=True).findings
    verdict = ifverifier.check(tmp_path / "out")
    assert {each.status for each in verdict.rejections} <= {"LEAK"}


@pytest.mark.parametrize("name", PASSING)
def test_a_nonce_stays_public(classes, tmp_path, name):
    assert ifverifier.prove(classes / name, output=tmp_path / "out").ok
    assert ifverifier.check(tmp_path / "out").ok


@pytest.mark.parametrize("name", ["half_drawn", "set_by_a_helper", "relayed", "drawn_by_a_helper"])
def test_a_released_draw_leaves_a_key_secret_once_it_is_handled(classes, tmp_path, name):
    (policy := tmp_path / "policy").write_text(RELEASED)
    assert ifverifier.prove(classes / name, policy=policy).findings


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("waits_between_three_commands", "secret {}.A.log, {}.A.work;"),
        ("seed_drawn_for_a_store", "secret {}.A.log;"),
        ("seed_unwrapped_for_a_store", "secret {}.A.log;"),
        ("hashed_from_a_seed", "secret {}.A.md5;"),
        ("upper_half_from_earlier", "secret {}.A.wide;"),
        ("in_a_slot_beside_flags", "secret {}.A.slots;"),
    ],
)
def test_a_policy_for_the_store_leaves_the_key_secret_elsewhere(classes, tmp_path, name, statement):
    (policy := tmp_path / "policy").write_text(statement.replace("{}", name))
    findings = ifverifier.prove(classes / name, policy=policy).findings
    assert any(each.target == "the APDU buffer" for each in findings)


def test_the_release_of_a_copy_lists_the_key_that_it_reads(classes, tmp_path):
    release = 'declassify Util.arrayCopyNonAtomic in relayed_and_left.A.process because "echoed";'
    (policy := tmp_path / "policy").write_text(release)
    report = ifverifier.prove(classes / "relayed_and_left", policy=policy)
    assert report.ok
    assert any("key material" in each for each in report.releases[0].secrets)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("looped_after_the_setter", "log"),
        ("looped_by_the_helper_that_stages", "log"),
        ("kept_in_a_field", "held"),
        ("gathered_by_a_chain", "work"),
        ("seed_stored_by_a_loop", "log"),
    ],
)
def test_the_first_remedy_labels_where_a_key_is_kept(classes, tmp_path, name, label):
    (found,) = ifverifier.prove(classes / name).findings
    assert "key material" in found.secret
    assert found.remedies[0].statement == f"secret {name}.A.{label};"
    (policy := tmp_path / "policy").write_text(found.remedies[0].statement)
    assert ifverifier.prove(classes / name, policy=policy, output=tmp_path / "out").ok
    assert ifverifier.check(tmp_path / "out", policy=policy).ok


def test_the_release_of_a_method_lists_the_numbers_that_it_reads(classes, tmp_path):
    (policy := tmp_path / "policy").write_text(
        'declassify unwrapped_and_summed.A.moveAndSum because "a check value";'
    )
    report = ifverifier.prove(classes / "unwrapped_and_summed", policy=policy)
    assert any("key material in" in each for each in report.releases[0].secrets)


def test_a_check_of_a_format_is_one_finding_that_its_release_settles(classes, tmp_path):
    (found,) = ifverifier.prove(classes / "unwrapped_and_checked").findings
    statement = found.remedies[0].statement
    assert statement == 'declassify unwrapped_and_checked.A.fold because "...";'
    (policy := tmp_path / "policy").write_text(statement.replace("...", "the format is known"))
    assert ifverifier.prove(classes / "unwrapped_and_checked", policy=policy).ok


@pytest.mark.parametrize("name", ["unwrapped_checked_and_kept", "unwrapped_checked_and_thrown"])
def test_a_byte_that_a_check_gives_away_is_a_finding_of_its_own(classes, name):
    findings = ifverifier.prove(classes / name).findings
    (given,) = (each for each in findings if each.kind == "value")
    assert not given.alike
    assert not any("A.testAnd" in (each.statement or "") for each in given.remedies[:1])


@pytest.mark.parametrize("name", INSTALLING)
def test_a_key_in_the_parameters_of_install_is_public_only_there(classes, name):
    (found,) = ifverifier.prove(classes / name).findings
    assert found.target == f"the public field {name}.A.log"


def test_a_pin_that_is_tried_is_a_secret_where_there_is_no_other(tmp_path):
    (source := tmp_path / "A.java").write_text(ONLY_TRYING)
    built = compile_java([source], tmp_path / "classes", classpath=[jcardsim_jar()])
    assert ifverifier.prove(built, output=tmp_path / "out", force=True).findings
    assert {each.status for each in ifverifier.check(tmp_path / "out").rejections} == {"LEAK"}


@pytest.mark.parametrize("name", GUESSED | NOT_GUESSED)
def test_what_is_compared_with_a_stored_secret_may_be_that_secret(classes, tmp_path, name):
    caller = "same" if "helper" in name else "process"
    (policy := tmp_path / "policy").write_text(
        f"import {name}.A; secret A.slots{'[0..47]' * ('slice' in name)};"
        f'declassify Util.arrayCompare in A.{caller} because "a PIN";'
    )
    report = ifverifier.prove(classes / name, policy=policy, output=tmp_path / "out")
    assert report.ok == (name in NOT_GUESSED)
    assert not report.ok or ifverifier.check(tmp_path / "out", policy=policy).ok


def test_a_public_array_is_no_seed(classes, tmp_path):
    (policy := tmp_path / "policy").write_text("public computed_from_a_store.A.log;")
    assert ifverifier.prove(classes / "computed_from_a_store", policy=policy).ok


def test_a_seed_is_told_from_a_key(classes):
    (found,) = ifverifier.prove(classes / "hashed_from_a_seed").findings
    assert "a key is made from its output" in found.trace[0].text
    assert any("only a salt" in each.text for each in found.remedies)


def test_the_release_of_a_setter_holds_for_each_caller(classes, tmp_path):
    release = 'declassify AESKey.setKey in left_by_a_shared_helper.A$Set.run because "imported";'
    (policy := tmp_path / "policy").write_text(release)
    report = ifverifier.prove(classes / "left_by_a_shared_helper", policy=policy)
    assert report.ok
    assert report.releases[0].secrets


@pytest.fixture(scope="module", params=["plain", "proved"])
def library(request, classes, tmp_path_factory):
    if request.param == "plain":
        return classes / "lib"
    out = tmp_path_factory.mktemp("library") / "lib"
    assert ifverifier.prove(classes / "lib", output=out).ok
    return out


@pytest.mark.slow
@pytest.mark.parametrize("name", BY_LIBRARY)
def test_a_library_hides_no_key(classes, library, name):
    assert ifverifier.prove(classes / name, classpath=library).findings


@pytest.mark.slow
@pytest.mark.parametrize("name", IMPORTED)
def test_a_library_may_handle_what_the_terminal_sent(classes, library, name):
    assert ifverifier.prove(classes / name, classpath=library).ok


@pytest.mark.slow
@pytest.mark.parametrize("name", [each for each in KEPT_BY_LIBRARY if "unwrapped" not in each])
def test_a_library_may_keep_a_key_where_it_has_a_label(classes, tmp_path, name):
    (policy := tmp_path / "policy").write_text("secret lib.L.last, lib.L.log;")
    assert ifverifier.prove(classes / "lib", policy=policy, output=tmp_path / "lib").ok
    assert ifverifier.prove(classes / name, classpath=tmp_path / "lib").ok


@pytest.mark.slow
def test_a_package_hides_no_key(classes, tmp_path):
    names = "set_by_interface", "set_by_next_command", "set_by_library", "in_the_handler_of_a_store"
    caps = convert([classes / each for each in ("lib", *names)], tmp_path)
    assert ifverifier.prove(caps["lib"], output=tmp_path / "proved.cap").ok
    for name in names:
        assert ifverifier.prove(caps[name], classpath=tmp_path / "proved.cap").findings


@pytest.mark.parametrize("name", ["kept_before_the_setter", "kept_and_tried"])
def test_a_search_that_is_cut_short_still_follows_the_keys_own_cells(classes, monkeypatch, name):
    earlier = pasts.Pasts.earlier

    def spending(self, met):
        self._search._steps = 0
        return earlier(self, met)

    monkeypatch.setattr(pasts.Pasts, "earlier", spending)
    report = ifverifier.prove(classes / name)
    assert report.findings
    assert any("arrayCopy" in each.name for each in report.secrets if each.origin == "material")


def test_a_search_that_is_cut_short_takes_all_that_is_drawn_for_keys(
    classes, tmp_path, monkeypatch
):
    monkeypatch.setattr(backwards, "_MOST_STEPS", 1)
    (found, *_) = ifverifier.prove(classes / "half_drawn", output=tmp_path / "out").findings
    assert "could not rule out" in found.trace[0].text


@pytest.fixture
def cut_short(monkeypatch):
    """Each setter's own search, and no other."""
    from_setter = keys.Keys._from_setter

    def spending(self, *arguments):
        self._search._steps = 0
        from_setter(self, *arguments)

    monkeypatch.setattr(keys.Keys, "_from_setter", spending)


@pytest.mark.parametrize(
    "name",
    [
        "hashed_from_a_store",
        "seed_stored_by_a_loop",
        "seed_fed",
        "seed_stored_by_a_helper_and_fetched",
    ],
)
@pytest.mark.parametrize("steps", [backwards._MOST_STEPS, 1])
@pytest.mark.usefixtures("cut_short")
def test_a_search_that_is_cut_short_finds_a_store_of_the_seed(classes, monkeypatch, name, steps):
    monkeypatch.setattr(backwards, "_MOST_STEPS", steps)
    findings = ifverifier.prove(classes / name).findings
    assert any(each.target == f"the public field {name}.A.log" for each in findings)


@pytest.mark.usefixtures("cut_short")
def test_a_search_that_is_cut_short_spares_a_store_that_no_key_comes_from(classes):
    findings = ifverifier.prove(classes / "name_stored_beside_a_password").findings
    assert not any(each.target.endswith(".log") for each in findings)
