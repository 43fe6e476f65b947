/* Rule [exact-class], while linking: a call whose receiver has an exact class has one callee, and
 * the call's own assumption need cover only that. */
#include "exact.h"

/* The lambda was offered to the calls of its method when its call site was linked. */
static void meet_own_lambda(checker *c, pair *p, uint16_t site) {
    address offer = ifv_find(c, IFV_STORE, RECORD_OFFER, p->member.hash);
    for (; offer; offer = ifv_find_next(c, offer)) {
        ifv_recall_member(c, offer, &p->actual);
        p->actual.how = ifv_u1(c, offer + AT_FLAGS);
        if (p->actual.owner == c->class && p->actual.item == site &&
            (p->actual.how & (HOW_LAMBDA | HOW_CALLBACK)) == HOW_LAMBDA &&
            ifv_is_key_at(c, &p->member, offer + AT_NAMES))
            break;
    }
    if (!REQUIRE(c, offer, WHY_NOT_THE_LAMBDA)) return;
    p->receiver = p->actual.access = 0;
    p->actual.captured = ifv_u1(c, offer + AT_CAPTURED);
    ifv_analyses_meet(c, p);
}

/* Returns the name of the receiver's class; or 0 for a lambda, which has met the assumption. */
APART static address open_exact_call(checker *c, pair *p, const instruction *call, uint24 note) {
    uint16_t maker = ifv_claimed_here(c, EXACT_RECEIVER), constant = call->operand;
    ifv_set_key(c, &p->member, ifv_member_name(c, constant), ifv_member_type(c, constant));
    p->assumed.summary = NOTE_SUMMARY(note);
    /* A static or special call does not go by its receiver's class. A release, and a source at one
     * call, are of the method that the code names, so such a call is linked by that name. */
    if (!REQUIRE(c,
                 ifv_least_mode(c, call) == MODE_FINAL && NOTE_FLAGS(note) == MODE_EXACT &&
                     !ifv_has_source_in(c, &p->assumed, constant),
                 WHY_EXACT_CALL))
        return 0;
    if (ifv_refers_to(c, maker) == REFERS_TO_CLASS) return ifv_class_name(c, maker);
    if (REQUIRE(c,
                MODE_OF(ifv_note(c, constant)) == MODE_VIRTUAL &&
                    ifv_claimed_of_constant(c, c->class, EXACT_PLAIN_METHOD, constant),
                WHY_LAMBDA_NOT_PLAIN)) {
        p->assumed.item = constant;
        p->assumed.flags = MODE_EXACT;
        p->assumed.groups = ALL_GROUPS;
        meet_own_lambda(c, p, maker);
    }
    return 0;
}

/* It is kept small, since a device's stack is at its deepest in the linker. */
void ifv_link_exact_call(checker *c, pair *p, const instruction *call, uint24 note) {
    address class = open_exact_call(c, p, call, note);
    if (class) ifv_assume_method(c, p, class, p->assumed.summary, MODE_EXACT | CLAIM_MADE);
}

static bool in_one_package(checker *c, address class, address other) {
    uint16_t length = ifv_package_length(c, class + AT_NAMES);
    return ifv_u1(c, class + AT_LOADER) == ifv_u1(c, other + AT_LOADER) &&
           length == ifv_package_length(c, other + AT_NAMES) &&
           ifv_same_bytes(c, class + AT_NAMES + 2, other + AT_NAMES + 2, length);
}

/* The linker has found the nearest method with the call's key. The VM may run another if any with
 * that key is private or static, or is package-private where the nearest cannot override it. */
static bool nearest_is_selected(checker *c, const pair *p) {
    address supertype;
    for (uint8_t index = 0; (supertype = ifv_supertype(c, p->receiver, index)); index++) {
        address method = ifv_find_member(c, supertype, RECORD_METHOD, &p->member);
        uint8_t access = method ? ifv_access(c, method) : ACCESS_PUBLIC;
        if (access & NOT_SELECTED) return false;
        if (!(access & (ACCESS_PUBLIC | ACCESS_PROTECTED)) &&
            !in_one_package(c, supertype, p->actual.owner))
            return false;
    }
    return true;
}

/* A lambda's own code shows no role: it is a source or a sink only by its interface. And a private
 * method of an interface runs whatever the receiver is. A *plain* method is none of these. */
static bool is_plain(checker *c, const pair *p) {
    standing s;
    if (p->receiver != p->assumed.class && !(ifv_class_flags(c, p->receiver) & IS_INTERFACE))
        return true;
    ifv_find_standing(c, p->receiver, &p->member, 0, &s);
    return !(p->actual.access & ACCESS_PRIVATE) && !((s.declared | s.demanded) & ROLES_OBSERVED);
}

static bool is_claimed_plain(checker *c, const pair *p) {
    return MODE_OF(p->assumed.flags) == MODE_VIRTUAL &&
           ifv_claimed_of_constant(c, p->assumed.owner, EXACT_PLAIN_METHOD, p->assumed.item);
}

APART void ifv_exact_meet_pair(checker *c, const pair *p) {
    if (p->assumed.flags & CLAIM_MADE) REQUIRE(c, nearest_is_selected(c, p), WHY_NOT_SELECTED);
    if (p->receiver && is_claimed_plain(c, p)) REQUIRE(c, is_plain(c, p), WHY_NOT_PLAIN);
}

bool ifv_exact_implies(checker *c, const pair *p) {
    return !(p->assumed.flags & CLAIM_MADE) && !is_claimed_plain(c, p);
}

/* No claim is about a whole method, or about the store. */

void ifv_exact_judge(checker *c, const pair *p, uint8_t why) {
    (void)c, (void)p, (void)why;
}

void ifv_exact_assume(checker *c, const unit *u, pair *p) {
    (void)c, (void)u, (void)p;
}

void ifv_exact_conclude(checker *c) {
    (void)c;
}
