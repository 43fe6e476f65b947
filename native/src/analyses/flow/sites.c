/* Rule [call-site]: what one method, or one call or read in it, assumes apart from its class. */
#include "flow.h"

LEAF uint16_t ifv_claimed_signature(checker *c, uint24 claim) {
    REQUIRE(c, CLAIM_SIGNATURE(claim) < MAX_POOL, WHY_CLAIM_OFFSET);
    return (uint16_t)CLAIM_SIGNATURE(claim);
}

/* The last of the method's own claims that fits a call or a read, or 0. Linking and the walk both
 * ask here, so nothing is walked under a claim that was not linked. */
APART uint24 ifv_own_claim(checker *c, address claims, const instruction *use) {
    uint24 found = 0;
    for (uint8_t left = claims ? ifv_u1(c, claims++) : 0; left--;) {
        uint24 which = ifv_number(c, &claims), claim = ifv_number(c, &claims);
        if (which == ((uint24)use->operand << 1 | (use->operator == OPERATOR_SPECIAL)) ||
            which == FIRST_SITE_KEY + use->offset)
            found = claim;
    }
    return found;
}

/* The note in force at a call: the method's own claim, or else the class's. */
APART uint24 ifv_assumed_at(checker *c, address claims, const instruction *call) {
    uint24 claim = ifv_own_claim(c, claims, call);
    if (!claim) return ifv_note(c, call->operand);
    REQUIRE(c, CLAIM_SIGNATURE(claim), WHY_LOCAL_CONTRACT);
    return ifv_call_note(ifv_claimed_signature(c, claim), CLAIM_FLAGS(claim));
}

/* One method, while its calls and reads are linked. */
typedef struct {
    address claims;
    code code;
    instruction use;
} caller;

#ifndef IFV_CAP /* There a rule names a call by its method's position and its offset. */
/* Which call this is among the method's calls of that name, from 1; or which read. It is MIXED if
 * one before it has another class or type, and only MIXED if there are too many. It leaves m->use
 * as it was. */
APART static uint8_t ordinal_of(checker *c, caller *m) {
    address name = ifv_member_name(c, m->use.operand);
    uint16_t constant = m->use.operand, last = m->use.offset;
    uint8_t ordinal = 0, action = m->use.action;
    for (m->use.next = 0; m->use.next <= last && OK(c);) {
        ifv_spend(c, 4);
        ifv_decode(c, &m->code, m->use.next, &m->use);
        if (m->use.action != action || ordinal == MIXED ||
            !ifv_same(c, name, ifv_member_name(c, m->use.operand)))
            continue;
        ordinal++;
        if (!ordinal || m->use.operand != constant) ordinal |= MIXED;
    }
    return ordinal;
}
#endif

/* A call is also linked, under the class's claim, if a `source ... in` may be about it. Otherwise a
 * certificate could get round that rule by claiming nothing here. */
static bool needs_linking(checker *c, const pair *p, const caller *m) {
    bool is_call = m->use.action == ACTION_INVOKE;
    if (!is_call && m->use.action != ACTION_GET) return false;
    return ifv_own_claim(c, m->claims, &m->use) ||
           (is_call && ifv_has_source_in(c, &p->assumed, m->use.operand));
}

/* Any claim about a read says that it is released. A call that has no note is never walked. */
static void link_site(checker *c, pair *p, caller *m) {
    uint16_t constant = c->place.constant = m->use.operand;
    uint24 note;
#ifndef IFV_CAP
    p->assumed.ordinal = ordinal_of(c, m);
#endif
    if (m->use.action == ACTION_GET)
        ifv_link_field(c, p, constant, (uint16_t)ifv_note(c, constant), CLAIM_LOCAL);
    else if (ifv_claimed_here(c, EXACT_RECEIVER))
        ifv_link_exact_call(c, p, &m->use, ifv_assumed_at(c, m->claims, &m->use));
    else if ((note = ifv_assumed_at(c, m->claims, &m->use)))
        ifv_link_call(c, p, constant, NOTE_SUMMARY(note), NOTE_FLAGS(note) | CLAIM_LOCAL);
    if (OK(c)) c->place.constant = IFV_NOWHERE;
}

/* Says in p which method this is. If nothing in it can need linking, it is given no code. */
APART static void open_caller(checker *c, pair *p, address *methods, address *cursor, caller *m) {
    declaration method;
    method_claims claims;
    uint16_t locals;
    uint24 slots;
    ifv_read_method(c, methods, &method);
    ifv_read_method_claims(c, cursor, &claims);
    p->assumed.owner = c->class;
#ifndef IFV_CAP
    p->assumed.within_name = method.name;
    p->assumed.within_type = method.type;
#endif
    m->claims = claims.assumptions;
    m->code.length = m->use.next = 0;
    if (method.body && (m->claims || ifv_has_source_in(c, &p->assumed, 0)))
        ifv_open_code(c, method.body, &m->code, &locals, &slots);
}

/* Once every constant has its note. */
APART void ifv_link_sites(checker *c, address methods, pair *p) {
    address cursor = ifv_bookmark(c, BOOKMARK_METHODS);
    uint16_t count = ifv_count_members(c, &methods);
    caller m;
    for (c->place.method = 0; c->place.method < count; c->place.method++) {
        for (open_caller(c, p, &methods, &cursor, &m); m.use.next < m.code.length && OK(c);) {
            c->place.offset = m.use.next;
            ifv_decode(c, &m.code, m.use.next, &m.use);
            if (OK(c) && needs_linking(c, p, &m)) link_site(c, p, &m);
        }
        if (!OK(c)) return;
        c->place.offset = IFV_NOWHERE;
    }
    c->place.method = IFV_NOWHERE;
}
