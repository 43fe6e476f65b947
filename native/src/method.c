/* One method: its part of the certificate, and the single pass over its code. */
#include "checker.h"

enum { HAS_PROOF = 1, HAS_POLICY = 2 };

#ifndef IFV_SMALL
#ifndef MOST_STEPS
#define MOST_STEPS 100000000u
#endif

/* Counts the work that grows with the product of two bounds. A device's bounds keep that small. */
HOT void ifv_spend(checker *c, uint32_t steps) {
    if (REQUIRE(c, steps <= MOST_STEPS - c->steps, IFV_TOO_MANY_STEPS)) c->steps += steps;
}
#endif

/* Steps over a method in the class and in the certificate. Gives its signature, access, roles and
 * (in `groups`) ports, and in `proof` where its own assumptions and its proof are. Returns its
 * code. */
address ifv_read_method(checker *c, address *method, statement *content, address *proof) {
    uint16_t access = ifv_u2(c, *method);
    uint24 head = ifv_number(c, &c->cursor);
    address code;
    *method += 6;
    code = ifv_attribute(c, method, NAME_CODE);
    REQUIRE(c, head >> 2 < MAX_POOL, IFV_BAD_CERTIFICATE);
    content->owner = c->class;
    content->data = (uint16_t)(head >> 2);
    content->flags = (uint8_t)((access & 63) | (access & 0x0400 ? ACCESS_ABSTRACT : 0));
    content->roles = content->groups = content->captured = 0;
    proof[0] = proof[1] = 0;
    if (head & HAS_POLICY) {
        uint8_t count;
        content->roles = ifv_u1(c, c->cursor++);
        content->groups = ifv_u1(c, c->cursor++);
        proof[0] = c->cursor;
        count = ifv_u1(c, c->cursor++);
        REQUIRE(c, count <= MAX_LOCAL_ASSUMPTIONS, IFV_BAD_CERTIFICATE);
        for (count *= 2; count--;) ifv_number(c, &c->cursor);
    }
    if (head & HAS_PROOF) {
        uint24 size = ifv_number(c, &c->cursor);
        proof[1] = c->cursor;
        c->cursor += size;
    }
    /* The VM ignores an initialiser's access bits, so code is never taken to be absent. */
    REQUIRE(c, !code == !!(access & 0x0500), IFV_BAD_CLASS);
    return code;
}

/* Numbers the parameters, and puts each in its slots. */
static uint16_t take_parameters(checker *c, address descriptor, bool is_static, uint8_t ports) {
    interpreter *m = &c->u.run;
    uint16_t count = 0;
    uint8_t slots = 1, type = m->has_this ? TYPE_FLAT : TYPE_DEEP;
    slot_index slot = 0;
    descriptor += 3;
    for (bool receiver = !is_static; receiver || !ifv_at_result(c, &descriptor); receiver = false) {
        if (!receiver) type = ifv_type(c, &descriptor, &slots);
        if (!REQUIRE(c, slots && slots <= m->locals - slot, IFV_BAD_CLASS)) break;
        while (slots--)
            m->slot[slot++] = PARAMETER((uint8_t)count, type) | (ports & 1 ? SECRET_PARAMETER : 0);
        ports >>= 1;
        count++;
    }
    while (slot < m->locals) m->slot[slot++] = 0;
    m->result_type = ifv_type(c, &descriptor, &slots);
    return count;
}

/* A proof is its private nodes, its frames and its steps. A method may need none of them. */
static void open_proof(checker *c, address at, uint16_t parameters) {
    interpreter *m = &c->u.run;
    uint16_t first = (uint16_t)(FIRST_PARAMETER(&c->own) + 3 * parameters), rows = 0;
    uint8_t private_nodes = at ? ifv_u1(c, at++) : 0;
    if (!REQUIRE(c, first + private_nodes <= IFV_MAX_NODES, IFV_TOO_MANY_NODES)) return;
    m->site = m->catch_node = m->first_private = (uint8_t)first;
    m->nodes = (uint8_t)(first + private_nodes);
    m->words = (uint8_t)(3 * ((m->nodes + WORD_BITS - 1) / WORD_BITS));
    m->frame_count = m->step_count = m->next_frame = m->next_step = 0;
    if (at) {
        if (private_nodes) rows = ifv_short(c, &at);
        if (m->handlers) m->catch_node = ifv_u1(c, at++);
        m->frame_count = ifv_short(c, &at);
        if (m->frame_count) m->base = c->tables + ifv_short(c, &at);
        m->frame_widths = (uint8_t)((m->length > 0x100) | (ifv_u2(c, c->tables - 2) > 0x100) << 1);
        m->frames = at;
        at +=
            (address)m->frame_count * (uint8_t)(2 + (m->frame_widths & 1) + (m->frame_widths >> 1));
        m->step_count = ifv_short(c, &at);
        m->steps = at;
    }
    ifv_open_signature(c, &m->private_rows, &c->own, rows);
}

/* A step names the region that an instruction opens, or the node for new objects from there on.
 * Or it asks to follow the class or constant that is pushed. Each is checked where it is used. */
static void take_steps(checker *c) {
    interpreter *m = &c->u.run;
    while (m->step_count && OK(c)) {
        address at = m->steps;
        uint24 head = ifv_number(c, &at), offset = m->next_step + (head >> 1);
        if (offset < m->quiet_until) m->quiet_until = (uint16_t)offset;
        if (offset != c->place.offset) break;
        m->next_step = c->place.offset;
        if ((head & 1) == STEP_REGION) m->next_region = ifv_short(c, &at);
        else if (ifv_u1(c, at++)) m->site = ifv_u1(c, at - 1);
        else m->follows = true;
        m->steps = at;
        m->step_count--;
    }
}

APART static void start(checker *c, address *method) {
    interpreter *m = &c->u.run;
    address descriptor = ifv_utf8(c, ifv_u2(c, *method + 4)), proof[2], code;
    bool is_initialiser = ifv_is(c, ifv_utf8(c, ifv_u2(c, *method + 2)), NAME_INITIALISER);
    uint32_t slots, length;
    statement content;
    code = ifv_read_method(c, method, &content, proof);
    m->length = 0;
    if (!code) return;
    slots = (uint32_t)ifv_u2(c, code) + ifv_u2(c, code + 2);
    length = ifv_u4(c, code + 4);
    REQUIRE(c, length && length <= 0xFFFF, IFV_BAD_CLASS);
    REQUIRE(c, !is_initialiser || content.flags & ACCESS_STATIC, IFV_BAD_CLASS);
    if (!REQUIRE(c, slots <= IFV_MAX_SLOTS, IFV_TOO_MANY_SLOTS)) return;
    m->limit = (slot_index)slots;
    m->top = m->locals = (slot_index)ifv_u2(c, code + 2);
    m->code = code + 8;
    m->length = (uint16_t)length;
    m->handlers = ifv_u2(c, m->code + m->length);
    REQUIRE(c, m->handlers <= IFV_MAX_HANDLERS, IFV_TOO_MANY_HANDLERS);
    m->assumptions = proof[0];
    m->result_seen = content.groups & RESULT_SEEN;
    m->released = content.roles & ROLE_RELEASE;
    m->has_this = c->class_bits & CLASS_STRICT && !(content.flags & ACCESS_STATIC);
    m->keeps_this = c->class_bits & CLASS_KEEPS_THIS && !(content.flags & ACCESS_STATIC);
    ifv_open_signature(c, &m->own, &c->own, content.data);
    REQUIRE(c, !(m->own.flags & ~SIGNATURE_OPEN) && !m->own.guard, IFV_BAD_CERTIFICATE);
    open_proof(c, proof[1],
               take_parameters(c, descriptor, content.flags & ACCESS_STATIC,
                               content.groups & ~RESULT_SEEN));
}

static void run(checker *c) {
    interpreter *m = &c->u.run;
    m->region = m->quiet_until = 0;
    m->flying = 0;
    m->fresh_class = m->this_slots = 0;
    m->alive = true;
    FORGET(m->rows);
    FORGET(m->places);
    FORGET(m->decoded);
    ifv_clear(c, m->pc, EVERYTHING);
    for (c->place.offset = 0; c->place.offset < m->length && OK(c);) {
        m->next_region = 0;
        m->follows = false;
        if (c->place.offset >= m->quiet_until) {
            m->quiet_until = m->length;
            ifv_arrive(c);
            take_steps(c);
        }
        if (OK(c)) ifv_step(c);
    }
    REQUIRE(c, !m->alive, IFV_BAD_CLASS);
    REQUIRE(c, m->next_frame == m->frame_count, IFV_BAD_FRAME);
    if (OK(c)) c->place.offset = IFV_NOWHERE;
}

/* The linker is done, and the interpreter takes its memory. */
APART void ifv_check_methods(checker *c) {
    address method = c->u.load.methods + 2;
    uint16_t count = ifv_u2(c, c->u.load.methods);
    for (c->place.method = 0; c->place.method < count && OK(c);) {
        start(c, &method);
        if (c->u.run.length && OK(c)) run(c);
        if (OK(c)) c->place.method++;
    }
    if (OK(c)) c->place.method = IFV_NOWHERE;
}
