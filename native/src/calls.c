/* Calls: a callee's signature is applied to everything that its arguments reach.
 *
 * While a call is checked, the interpreter's `result` is its context: what decides that the
 * callee's effects happen. The arguments are one to a slot, and above them is their join. */
#include "checker.h"

enum { CONDITIONS, CALLBACK_CONDITIONS, EFFECTS };

static reference argument(checker *c, const signature *s, uint8_t index) {
    interpreter *m = &c->u.run;
    if (s->flags & SIGNATURE_FOLDED) return m->slot[m->top - 1];
    return REQUIRE(c, index < m->count, IFV_BAD_CERTIFICATE) ? m->slot[m->arguments + index] : 0;
}

static bool allocates(checker *c, const signature *s, uint8_t node) {
    if (node < NODE_FIRST_PARAMETER) return s->fresh >> node & 1;
    return ifv_kind(c, s, node, node) == KIND_REFERENCE;
}

static void open_callee(checker *c, signature *s, const pool *p, uint16_t at) {
    signature row;
    ifv_open_signature(c, s, p, at);
    s->fresh = 0;
#ifndef IFV_SMALL
    c->u.run.callee = 0;
#endif
    for (row = *s; ifv_next_row(c, &row);) {
        if ((row.target == NODE_RESULT || row.target == NODE_THROWN) &&
            ifv_kind_in(c, p, row.value, row.target) == KIND_REFERENCE) {
            s->fresh |= (uint8_t)(1 << row.target);
        }
    }
}

static bool is_others(checker *c, const signature *s, uint8_t node) {
    return ifv_family_kind(c, s->pool, node) == FAMILY_OWN &&
           (!c->u.run.on_this || s->flags & SIGNATURE_FOLDED);
}

/* Sets `term` to what a node of the callee stands for here: its nodes, and what is in them. */
static void expand(checker *c, const signature *s, uint8_t node) {
    interpreter *m = &c->u.run;
    uint8_t first = FIRST_PARAMETER(s->pool), part = 1;
    ifv_clear(c, m->term, EVERYTHING);
    if (node >= first) {
        part = ifv_part(node - first);
        ifv_add(c, m->term, argument(c, s, ifv_parameter(node - first)));
        ifv_clear(c, m->term, part ? DATA : POINTS);
        if (!part) return;
        /* Null has no nodes, but the callee may have placed its own objects in them. */
        if (!ifv_next_pointer(c, m->term, 0)) {
            if (allocates(c, s, node - part + 1))
                ifv_set(m->term, ifv_place_in(c, m->site), POINTS);
            else if (allocates(c, s, node)) ifv_set(m->term, NODE_SEC, POINTS);
        }
    } else if (node != NODE_RESULT && node != NODE_THROWN) {
        ifv_set(m->term, node + is_others(c, s, node), POINTS);
    } else if (allocates(c, s, node)) {
        if (node == NODE_RESULT) node = m->site;
        else if (ifv_covering(c)) node = m->catch_node;
        ifv_set(m->term, ifv_place_in(c, node), POINTS);
    }
    ifv_reach(c, m->term);
    if (part == 2) {
        /* A private object's secret part is empty if this method writes no secret part. */
        uint16_t row;
        bool empty = ifv_next_pointer(c, m->term, 0) >= m->first_private && !c->own.families &&
                     !ifv_find_row(c, &m->own, NODE_SEC, &row);
        ifv_to_secret(c, m->term);
        if (!empty) ifv_reach(c, m->term);
    }
}

/* That term. It stays the same throughout a call, so a host keeps it. */
static HOT const word *term_of(checker *c, const signature *s, uint8_t node) {
    interpreter *m = &c->u.run;
#ifndef IFV_SMALL
    if (m->callee != s) m->expanded = 0;
    m->callee = s;
    if (node < 64) {
        if (m->expanded >> node & 1) return m->terms[node];
        m->expanded |= (uint64_t)1 << node;
        expand(c, s, node);
        ifv_clear(c, m->terms[node], EVERYTHING);
        ifv_join(c, m->terms[node], m->term, EVERYTHING);
        return m->term;
    }
#endif
    expand(c, s, node);
    return m->term;
}

/* Joins these planes of what a row's value stands for here. */
static void evaluate(checker *c, const signature *s, const signature *row, word *v,
                     uint8_t planes) {
    interpreter *m = &c->u.run;
    entry e = {0, 0, 0};
    for (e.next = row->value; ifv_next_entry(c, s->pool, &e);) {
        uint8_t wanted = (uint8_t)((1 << e.kind) - 1) & planes;
        if (s->flags & SIGNATURE_COPIES && e.node == FIRST_PARAMETER(s->pool) + 1 && !m->has_this) {
            ifv_get(c, m->term, argument(c, s, 0));
            if (!ifv_points(m->term, NODE_DEEP)) wanted &= row->target == ROW_FAULT ? 0 : DATA;
        }
        /* Whichever instance it is, its own secrets stay its own. */
        if (!wanted || (e.node == row->target && is_others(c, s, e.node))) continue;
        ifv_join(c, v, term_of(c, s, e.node), wanted);
    }
}

static void apply(checker *c, const signature *s, uint8_t phase, bool guarded) {
    interpreter *m = &c->u.run;
    signature row = *s;
    REQUIRE(c, !(s->flags & ~m->own.flags & SIGNATURE_OPEN), IFV_BAD_SIGNATURE);
    while (ifv_next_row(c, &row)) {
        uint8_t target = row.target;
        if (phase != EFFECTS) {
            if (target == ROW_FAULT) {
                m->faults = true;
                evaluate(c, s, &row, m->fault, DATA);
            }
            if (phase == CALLBACK_CONDITIONS && target >= ROW_FAULT)
                evaluate(c, s, &row, m->result, DATA);
        } else if (target == ROW_EX) {
            m->throws = true;
            evaluate(c, s, &row, m->thrown, DATA);
        } else if (target < NO_NODE && !(guarded && target == NODE_STATIC)) {
            if (target == NODE_THROWN) evaluate(c, s, &row, m->thrown, POINTS);
            if ((target == NODE_THROWN || target == NODE_RESULT) && !allocates(c, s, target))
                continue;
            ifv_clear(c, m->sum, EVERYTHING);
            ifv_join(c, m->sum, m->result, DATA);
            evaluate(c, s, &row, m->sum, EVERYTHING);
            ifv_store(c, term_of(c, s, target), m->sum, EVERYTHING);
        }
    }
}

/* The overrides that the callee may call. Their results and faults, and the objects that select
 * them, decide everything else that the callee does. */
static void call_back(checker *c, uint8_t groups, uint8_t phase) {
    interpreter *m = &c->u.run;
    uint8_t done = 0, assumed = ifv_u1(c, c->callbacks);
    while (groups != done && REQUIRE(c, !(groups & ~assumed), IFV_NO_ASSUMPTION)) {
        address at = c->callbacks + 1;
        for (uint8_t group = 1; group; group = (uint8_t)(group << 1)) {
            uint16_t offset = assumed & group ? ifv_short(c, &at) : 0;
            signature s;
            if (!(groups & assumed & ~done & group)) continue;
            done |= group;
            open_callee(c, &s, &c->own, offset);
            groups |= s.groups;
            s.flags |= SIGNATURE_FOLDED;
            if (s.rows && phase != EFFECTS) {
                ifv_get(c, m->term, m->slot[m->top - 1]);
                ifv_reach(c, m->term);
                ifv_join(c, m->result, m->term, DEPENDS);
            }
            apply(c, &s, phase, false);
        }
    }
}

/* Leaves the arguments one to a slot, each with its parameter's type. Returns the result's type. */
static address take_arguments(checker *c, address descriptor, uint8_t receivers) {
    interpreter *m = &c->u.run;
    address at = descriptor + 3;
    uint16_t size = receivers;
    slot_index from;
    uint8_t slots;
    for (; !ifv_at_result(c, &at); size += slots) {
        ifv_type(c, &at, &slots);
        REQUIRE(c, slots && size < 0xFF, IFV_BAD_CLASS);
    }
    m->count = 0;
    m->arguments = m->top;
    if (!OK(c) || !REQUIRE(c, size <= (slot_index)(m->top - m->locals), IFV_BAD_CLASS)) return at;
    m->arguments = (slot_index)(m->top - size);
    if (m->arguments <= m->fresh_slot) m->fresh_class = 0;
    m->count = receivers;
    from = m->arguments + receivers;
    for (at = descriptor + 3; !ifv_at_result(c, &at); from += slots) {
        bool is_string = ifv_u1(c, at) == 'L';
        if (ifv_type(c, &at, &slots) == TYPE_VALUE && is_string) {
            reference kept;
            ifv_get(c, m->sum, m->slot[from]);
            ifv_typed(c, m->sum, TYPE_VALUE);
            kept = ifv_keep(c, m->sum);
            m->slot[from] = kept;
        }
        m->slot[m->arguments + m->count++] = m->slot[from];
    }
    m->top = m->arguments + m->count;
    return at;
}

static void join_arguments(checker *c) {
    interpreter *m = &c->u.run;
    ifv_clear(c, m->sum, EVERYTHING);
    for (slot_index slot = m->arguments; slot < m->top; slot++) ifv_add(c, m->sum, m->slot[slot]);
}

static void push_join(checker *c) {
    reference joined;
    join_arguments(c);
    joined = ifv_keep(c, c->u.run.sum);
    c->u.run.slot[c->u.run.top++] = joined; /* There is one slot to spare. */
}

static void open_note(checker *c, signature *s, uint24 note) {
    open_callee(c, s, note & CLAIM_CONTRACT ? &c->contracts : &c->own, NOTE_DATA(note));
}

/* Whether the guarded argument, or each of its elements, is null, a string or a box. */
static bool points_nowhere(checker *c, const signature *s) {
    interpreter *m = &c->u.run;
    ifv_get(c, m->term, argument(c, s, (s->guard & ~(SIGNATURE_KEY | SIGNATURE_ELEMENTS)) - 1));
    if (!(s->guard & SIGNATURE_ELEMENTS)) return !ifv_next_pointer(c, m->term, 0);
    ifv_clear(c, m->sum, EVERYTHING);
    for (uint8_t node = 0; (node = ifv_next_pointer(c, m->term, node));) ifv_follow(c, m->sum, node);
    return !ifv_next_pointer(c, m->sum, 0);
}

/* The arguments are taken, and `result` and `fault` hold what the receiver adds. */
static void call(checker *c, const signature *s, address result_type) {
    interpreter *m = &c->u.run;
    signature row = *s;
    uint8_t groups = s->groups, slots, type;
    bool guarded = false;
    if (groups || s->flags & SIGNATURE_FOLDED) push_join(c);
    if (s->guard) {
        guarded = points_nowhere(c, s);
        if (guarded && !(s->guard & SIGNATURE_KEY)) groups = 0;
    }
    call_back(c, groups, CALLBACK_CONDITIONS);
    apply(c, s, CONDITIONS, guarded);
    if (m->faults && ifv_covering(c) & CATCHES_FAULTS) ifv_join(c, m->result, m->fault, DEPENDS);
    call_back(c, groups, EFFECTS);
    apply(c, s, EFFECTS, guarded);
    ifv_join(c, m->fault, m->result, DATA);
    ifv_join(c, m->thrown, m->result, DATA);

    type = ifv_type(c, &result_type, &slots);
    m->alive = false;
    while (ifv_next_row(c, &row)) {
        if (row.target == ROW_R) m->alive = true;
        if (slots && row.target == ROW_R) evaluate(c, s, &row, m->result, DATA);
        if (slots && row.target == NODE_RESULT) evaluate(c, s, &row, m->result, POINTS);
    }
    m->top = m->arguments;
    if (!slots || !m->alive) return;
    ifv_typed(c, m->result, type);
    ifv_handle(c, m->result);
    ifv_push(c, ifv_keep(c, m->result), slots);
}

/* Every initialiser is judged as an entry, so only when it runs can leak: a public event. */
static void run_initialiser(checker *c) {
    interpreter *m = &c->u.run;
    ifv_flow(c, NODE_STATIC, m->pc, DEPENDS);
    ifv_set(m->thrown, NODE_STATIC, POINTS);
    m->throws = true;
}

void ifv_initialise(checker *c, uint16_t class_index) {
    ifv_constant(c, class_index, TAG_CLASS);
    if ((ifv_note(c, class_index) & 3) != INIT_INERT) run_initialiser(c);
}

/* The method's own assumptions come before its class's. */
static uint24 assumption(checker *c, uint16_t index, bool special) {
    address at = c->u.run.assumptions;
    for (uint8_t count = at ? ifv_u1(c, at++) : 0; count--;) {
        uint24 key = ifv_number(c, &at), claim = ifv_number(c, &at);
        if (key == ((uint24)index << 1 | special)) return claim >> 3 << 4 | (claim & 7);
    }
    return ifv_note(c, index);
}

void ifv_invoke(checker *c, uint8_t opcode, uint16_t index) {
    interpreter *m = &c->u.run;
    uint8_t tag = ifv_tag(c, index), mode;
    uint16_t class = ifv_first_index(c, index);
    bool constructs = ifv_u1(c, ifv_member_name(c, index) + 2) == '<', exact = opcode == OP_STATIC;
    uint24 note;
    address result_type;
    signature s;
    REQUIRE(c, tag == TAG_METHOD || tag == TAG_INTERFACE_METHOD, IFV_BAD_CLASS);
    note = assumption(c, index, opcode == OP_SPECIAL);
    mode = note & 3;
    /* Named through a higher superclass, a special call may select an override below that. */
    if (opcode == OP_SPECIAL) {
        exact = constructs || tag == TAG_INTERFACE_METHOD || class == c->this_class ||
                class == c->super_class;
    }
    REQUIRE(c,
            mode >= (exact                  ? MODE_EXACT
                     : opcode == OP_SPECIAL ? MODE_VIRTUAL
                                            : MODE_FINAL),
            IFV_NO_ASSUMPTION);
    if (opcode == OP_STATIC) ifv_initialise(c, class);
    result_type = take_arguments(c, ifv_member_descriptor(c, index), opcode != OP_STATIC);
    m->on_this = false;
    if (opcode != OP_STATIC && OK(c)) {
        ifv_get(c, m->term, m->slot[m->arguments]);
        m->on_this = ifv_is_this(c, m->term);
        if (mode == MODE_VIRTUAL) ifv_join(c, m->result, m->term, DEPENDS);
        m->faults = !constructs && !ifv_holds_this(c, m->arguments);
        if (m->faults) ifv_join(c, m->fault, m->term, DATA);
    }
    open_note(c, &s, note);
    if (OK(c)) call(c, &s, result_type);
}

/* A call site, or a constant that a bootstrap method computes. */
void ifv_dynamic(checker *c, uint16_t index) {
    interpreter *m = &c->u.run;
    bool is_site = ifv_tag(c, index) == TAG_INVOKE_DYNAMIC;
    address descriptor = ifv_member_descriptor(c, index), result_type;
    uint24 note = is_site ? ifv_note(c, index) : 0;
    signature s;
    result_type = take_arguments(c, is_site ? descriptor : ROM(NAME_VOID_TYPE), 0);
    if (note == DYNAMIC_LAMBDA) {
        uint8_t node = ifv_place_in(c, m->site);
        run_initialiser(c); /* of its interface */
        join_arguments(c);
        ifv_join(c, m->sum, m->pc, DEPENDS);
        if (m->count) ifv_flow(c, node, m->sum, EVERYTHING);
        m->top = m->arguments;
        ifv_set(m->result, node, POINTS);
        ifv_set(m->result, NODE_DEEP, POINTS);
        ifv_push(c, ifv_keep(c, m->result), 1);
        return;
    }
    if (!note)
        note =
            (uint24)ifv_u2(c, ifv_address(c, ROM(ROM_REFLECTION)) + AT_DATA) << 4 | CLAIM_CONTRACT;
    open_note(c, &s, note);
    s.flags |= SIGNATURE_FOLDED;
    if (OK(c)) call(c, &s, is_site ? result_type : descriptor + 2);
}
