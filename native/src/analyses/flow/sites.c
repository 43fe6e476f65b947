/* Rule [call-site]: what one method, or one call in it, assumes apart from its class. */
#include "flow.h"

uint16_t ifv_claimed_signature(checker *c, uint24 claim) {
    REQUIRE(c, CLAIM_SIGNATURE(claim) < MAX_POOL, WHY_CLAIM_OFFSET);
    return (uint16_t)CLAIM_SIGNATURE(claim);
}

/* The note in force at a call: the last of the method's own claims that fits, or else the class's.
 * Linking and the walk both ask here, so no call is walked under a claim that was not linked. */
APART uint24 ifv_assumed_at(checker *c, address claims, const instruction *call) {
    uint24 note = ifv_note(c, call->operand);
    for (uint8_t left = claims ? ifv_u1(c, claims++) : 0; left--;) {
        uint24 which = ifv_number(c, &claims), claim = ifv_number(c, &claims);
        if (which != ((uint24)call->operand << 1 | (call->operator == OPERATOR_SPECIAL)) &&
            which != FIRST_SITE_KEY + call->offset)
            continue;
        REQUIRE(c, CLAIM_SIGNATURE(claim), WHY_LOCAL_CONTRACT);
        note = ifv_call_note(ifv_claimed_signature(c, claim), CLAIM_FLAGS(claim));
    }
    return note;
}

/* One method, while its calls are linked. */
typedef struct {
    address claims;
    code code;
    instruction call;
} caller;

/* Which call this is among the method's calls of that name, from 1. It is MIXED if one before it
 * has another class or type, and only MIXED if there are too many. It leaves m->call as it was. */
APART static uint8_t count_calls(checker *c, caller *m) {
    address name = ifv_member_name(c, m->call.operand);
    uint16_t constant = m->call.operand, last = m->call.offset;
    uint8_t ordinal = 0;
    for (m->call.next = 0; m->call.next <= last && OK(c);) {
        ifv_spend(c, 4);
        ifv_decode(c, &m->code, m->call.next, &m->call);
        if (m->call.action != ACTION_INVOKE || ordinal == MIXED ||
            !ifv_same(c, name, ifv_member_name(c, m->call.operand)))
            continue;
        ordinal++;
        if (!ordinal || m->call.operand != constant) ordinal |= MIXED;
    }
    return ordinal;
}

/* The class's own claim is linked again if a `source ... in` may be about this call. Otherwise a
 * certificate could get round that rule by claiming nothing here. */
static void link_site(checker *c, pair *p, caller *m) {
    uint16_t constant = m->call.operand;
    uint24 note = ifv_assumed_at(c, m->claims, &m->call);
    if (!note || (note == ifv_note(c, constant) &&
                  !ifv_has_source_in(c, &p->assumed, ifv_member_name(c, constant))))
        return;
    p->assumed.ordinal = count_calls(c, m);
    c->place.constant = constant;
    ifv_link_call(c, p, constant, NOTE_SUMMARY(note), NOTE_FLAGS(note) | CLAIM_LOCAL);
    if (OK(c)) c->place.constant = IFV_NOWHERE;
}

/* Says in p which method this is. If none of its calls can need linking, it is given no code. */
APART static void open_caller(checker *c, pair *p, address *methods, address *cursor, caller *m) {
    declaration method;
    method_claims claims;
    uint16_t locals;
    uint24 slots;
    ifv_read_method(c, methods, &method);
    ifv_read_method_claims(c, cursor, &claims);
    p->assumed.owner = c->class;
    p->assumed.within_name = method.name;
    p->assumed.within_type = method.type;
    m->claims = claims.assumptions;
    m->code.length = m->call.next = 0;
    if (method.body && (m->claims || ifv_has_source_in(c, &p->assumed, 0)))
        ifv_open_code(c, method.body, &m->code, &locals, &slots);
}

/* Once every constant has its note. */
APART void ifv_link_sites(checker *c, address methods, pair *p) {
    address cursor = ifv_bookmark(c, BOOKMARK_METHODS);
    uint16_t count = ifv_count_members(c, &methods);
    caller m;
    for (c->place.method = 0; c->place.method < count; c->place.method++) {
        for (open_caller(c, p, &methods, &cursor, &m); m.call.next < m.code.length && OK(c);) {
            c->place.offset = m.call.next;
            ifv_decode(c, &m.code, m.call.next, &m.call);
            if (m.call.action == ACTION_INVOKE && OK(c)) link_site(c, p, &m);
        }
        if (!OK(c)) return;
        c->place.offset = IFV_NOWHERE;
    }
    c->place.method = IFV_NOWHERE;
}
