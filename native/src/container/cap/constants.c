/* A package's constants: those of its pool, from 1, and then the outline's interface calls. The
 * pool has no entry for an interface's method, and the certificate needs one to make a claim about.
 *
 * The scratch area holds each constant's note, and the type of the method that it was linked to. */
#include "cap.h"

#define NOTE_OF(constant) ADDRESS(IFV_SCRATCH, IFV_SCRATCH_BYTES((uint16_t)((constant) - 1)))
#define TYPE_OF(constant) (NOTE_OF(constant) + 3)

uint24 ifv_note(checker *c, uint16_t constant) {
    return OK(c) ? ifv_u3(c, NOTE_OF(constant)) : 0;
}

void ifv_set_note(checker *c, uint16_t constant, uint24 note) {
    ifv_write(c, NOTE_OF(constant), note, 3);
}

address ifv_bookmark(checker *c, uint8_t which) {
    return ifv_u3(c, ADDRESS(IFV_SCRATCH, 3u * which));
}

void ifv_set_bookmark(checker *c, uint8_t which, address place) {
    ifv_write(c, ADDRESS(IFV_SCRATCH, 3u * which), place, 3);
}

void ifv_set_member_type(checker *c, uint16_t constant, address type) {
    ifv_write(c, TYPE_OF(constant), ifv_u2(c, type), 2);
}

address ifv_call_type(checker *c, const instruction *i) {
    return OK(c) ? TYPE_OF(i->operand) : ROM(NAME_EMPTY);
}

uint16_t ifv_pool_constant(checker *c, uint16_t index) {
    return REQUIRE(c, index < ifv_u2(c, c->pool), WHY_NO_SUCH_CONSTANT) ? index + 1 : 1;
}

static address pool_entry(const checker *c, uint16_t constant) {
    return c->pool + 2 + (address)(constant - 1) * SYMBOL_BYTES;
}

uint8_t ifv_tag(checker *c, uint16_t constant) {
    if (!constant || constant >= c->constants) return 0;
    return constant > ifv_u2(c, c->pool) ? SYMBOL_VIRTUAL : ifv_u1(c, pool_entry(c, constant));
}

uint8_t ifv_refers_to(checker *c, uint16_t constant) {
    uint8_t tag = ifv_tag(c, constant);
    if (tag == SYMBOL_CLASS) return REFERS_TO_CLASS;
    if (tag == SYMBOL_FIELD || tag == SYMBOL_STATIC_FIELD) return REFERS_TO_FIELD;
    return tag && tag <= SYMBOL_STATIC_METHOD ? REFERS_TO_METHOD : REFERS_TO_OTHER;
}

/* The constant for an `invokeinterface` with this interface and token. */
uint16_t ifv_interface_call(checker *c, address operands) {
    uint16_t constant = ifv_u2(c, c->pool) + 1;
    address at = ifv_interface_calls(c) + 2;
    for (; constant < c->constants; constant++, at += INTERFACE_CALL_BYTES) {
        ifv_spend(c, 1);
        if (ifv_same_bytes(c, at, operands, INTERFACE_CALL_BYTES)) break;
    }
    return REQUIRE(c, constant < c->constants, WHY_UNLISTED_CALL) ? constant : 1;
}

void ifv_read_symbol(checker *c, address at, symbol *out) {
    out->kind = ifv_u1(c, at);
    out->place = ifv_u2(c, at + 1);
    out->token = ifv_u1(c, at + 3);
    out->is_own_static = (out->kind == SYMBOL_STATIC_FIELD || out->kind == SYMBOL_STATIC_METHOD) &&
                         !(out->place & EXTERNAL);
    if (out->is_own_static) out->place = ifv_u2(c, at + 2);
}

void ifv_read_constant(checker *c, uint16_t constant, symbol *out) {
    uint16_t own = ifv_u2(c, c->pool);
    address call = ifv_interface_calls(c) + 2;
    out->is_interface_call = constant > own;
    if (!out->is_interface_call) {
        ifv_read_symbol(c, pool_entry(c, constant), out);
        if (out->is_own_static && out->kind == SYMBOL_STATIC_METHOD)
            out->place = ifv_method_at(c, out->place);
        return;
    }
    call += (address)(constant - own - 1) * INTERFACE_CALL_BYTES;
    ifv_read_symbol(c, pool_entry(c, ifv_pool_constant(c, ifv_u2(c, call))), out);
    REQUIRE(c, out->kind == SYMBOL_CLASS, WHY_MEMBER_CLASS);
    out->kind = SYMBOL_VIRTUAL;
    out->token = ifv_u1(c, call + 2);
}
