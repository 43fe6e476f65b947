/* What an assumption must say of a method or a field that it may reach. */
#include "flow.h"

/* Rule [field-label]. The same label, though the two pools may number its family differently. */
APART static void meet_label(checker *c, const pair *p) {
    uint16_t declared = p->actual.summary, assumed = p->assumed.summary;
    uint8_t node = NODE_SEC;
    if (declared) {
        pool from, to;
        address label;
        ifv_open_pool(c, &from, p->actual.owner);
        ifv_open_pool(c, &to, p->assumed.owner);
        label = ifv_label(c, &from, (uint8_t)LABEL_FAMILY(declared));
        if (LABEL_FAMILY(declared) || ifv_u2(c, label + 1))
            node = ifv_family(c, &to, ifv_u1(c, label), label + 1);
    }
    REQUIRE(c,
            node != NO_NODE && LABEL_KIND(declared) == LABEL_KIND(assumed) &&
                LABEL_FAMILY(assumed) ==
                    (uint8_t)(node == NODE_SEC ? 0 : node - NODE_FIRST_PARAMETER + 1),
            WHY_OTHER_LABEL);
    /* Rule [released-read]. */
    REQUIRE(c, !(p->assumed.flags & CLAIM_LOCAL) || !c->floor || ifv_floor_releases_read(c, p),
            WHY_READ_RELEASED);
}

/* The first node that a source fills if it writes it. The program's own method may fill `this`.
 * The platform's object only holds a position or a mode, so there it is the arguments alone. */
static uint8_t first_filled(checker *c, const comparison *m) {
    const implementation *source = &m->pair->actual;
    bool has_this = !(source->access & ACCESS_STATIC);
    bool fills_this = has_this && !(source->how & HOW_CONTRACT), fills = fills_this;
    shape s;
    for (ifv_open_shapes(&s, m->pair->member.type); ifv_next_parameter(c, &s);)
        fills |= s.kind != TYPE_VALUE;
    return fills ? ifv_parameter_node(m, has_this && !fills_this, PART_PUBLIC) : NO_NODE;
}

static bool is_filled(uint8_t node, uint8_t first) {
    return node >= first && node < NO_NODE && ifv_part_of(node - first) == 0;
}

/* Rule [source]. What it returns or fills must be shown to come from IO^s. */
APART static void need_source_marks(checker *c, comparison *m) {
    uint8_t first = first_filled(c, m);
    bool returns_object = ifv_result_kind(c, m->pair->member.type) != TYPE_VALUE;
    /* Some contracts release their result. A policy that names such a method a source takes that
     * back, and then whether the method fails is secret too. */
    bool withdraws = m->pair->actual.roles & BUILT_IN_RELEASE;
    row r;
    ifv_has_secrets(c);
    for (ifv_first_row(&r, &m->bound); ifv_next_row(c, &m->to, &r);) {
        entry e = {0, 0, 0};
        if (r.target == ROW_R || is_filled(r.target, first) || (r.target == ROW_FAULT && withdraws))
            ifv_need(c, m, r.target, NODE_IO_SECRET, KIND_VALUE);
        /* It may fill an argument that it has kept, and what it returns may be kept too. */
        for (e.next = r.value; ifv_next_entry(c, &m->to, &e);) {
            if (e.kind == KIND_REFERENCE &&
                ((r.target == NODE_RESULT && returns_object) || is_filled(e.node, first)))
                ifv_need(c, m, e.node, NODE_IO_SECRET, KIND_VALUE);
        }
    }
}

/* An offer carries its roles. Those of a method depend on the class that it is selected for. */
APART static uint8_t roles_at_call(checker *c, const comparison *m) {
    const pair *p = m->pair;
    standing *s = &ROOM(p)->standing;
    if (!p->receiver) return p->actual.roles;
    if (!HAS_FACTS(c, FACT_HAS_ROLES) || m->is_released || p->actual.roles & ROLE_RELEASE) return 0;
    ifv_find_standing(c, p->receiver, &p->member, &p->assumed, s);
    return s->declared | s->demanded;
}

/* A library's override runs in its caller's domain, so a release in it would let that applet's
 * secret out. A floor says whether it may. With none, it may only if there is one applet. */
APART static void note_library_release(checker *c, const comparison *m) {
    const pair *p = m->pair;
    signature actual;
    uint16_t found;
    if (c->floor || !p->receiver || p->receiver == p->assumed.class || ifv_u2(c, m->domain) ||
        p->actual.how & HOW_CONTRACT)
        return;
    ifv_open_signature(c, &actual, &m->from, p->actual.summary);
    if (ifv_find_row(c, &actual, NODE_IO_SECRET, &found)) ifv_add_facts(c, FACT_OWNERLESS_SECRET);
}

static void meet_code(checker *c, const pair *p) {
    comparison *m = ifv_open_comparison(c, p);
    uint8_t roles;
    m->is_released = ifv_is_released(c, p);
    if (!(p->actual.access & ACCESS_ABSTRACT)) {
        REQUIRE(c, ifv_covers(c, m), WHY_NOT_COVERED);
        note_library_release(c, m);
    } else if (m->bound.flags & SIGNATURE_HANDLES_SECRETS) {
        ifv_has_secrets(c); /* Rule [key-reader]. The card itself may implement it. */
    }
    roles = roles_at_call(c, m);
    m->covered = true;
    /* Rule [sink]. All that its arguments reach must be shown to go to IO. */
    if (roles & ROLE_SINK) ifv_need_arguments(c, m, NODE_IO, true);
    if (roles & ROLE_SOURCE) need_source_marks(c, m);
    REQUIRE(c, m->covered, WHY_ROLE_NOT_SHOWN);
}

#ifdef IFV_RANGES
/* Rule [range-fit]. Another domain would take the hidden view for a secret of its own. */
bool ifv_is_plain_call(checker *c, const pair *p, uint8_t groups) {
    comparison *m = ifv_open_comparison(c, p);
    pool caller;
    m->is_released = ifv_is_released(c, p);
    ifv_open_pool(c, &caller, p->assumed.owner);
    return !(m->bound.groups & ~groups) && !(roles_at_call(c, m) & ROLE_SINK) &&
           (!ifv_u2(c, m->domain) || ifv_same(c, m->domain, DOMAIN_OF(&caller)));
}
#endif

void ifv_flow_meet_pair(checker *c, const pair *p) {
    if (p->assumed.flags & CLAIM_FIELD) meet_label(c, p);
    else meet_code(c, p);
}

/* An assumption means something else in another domain, whose secrets its nodes would stand for. */
bool ifv_flow_implies(checker *c, const pair *p) {
    comparison *m = ifv_open_comparison(c, p);
    return ifv_same(c, m->domain, DOMAIN_OF(&m->to)) && ifv_covers(c, m);
}

#ifndef IFV_CAP
/* Rule [native]. p->actual has no code to check, so its signature is treated as an assumption
 * about the contract that stands for all native code. */
APART void ifv_check_native(checker *c, pair *p) {
    bool is_released = p->actual.roles & ROLE_RELEASE;
    comparison *m;
    p->assumed.owner = c->class;
    p->assumed.summary = p->actual.summary;
    p->assumed.flags = 0;
    p->receiver = 0;
    ifv_recall_member(c, ifv_address(c, ROM(ROM_NATIVE)), &p->actual);
    m = ifv_open_comparison(c, p);
    m->is_released = is_released;
    REQUIRE(c, ifv_covers(c, m), WHY_NATIVE);
}
#endif
