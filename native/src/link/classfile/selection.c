/* Finds what a reference may reach in one class, as the VM would, and has each candidate meet the
 * assumption. Where the VM's choice depends on more than is known here, all candidates do. */
#include "../link.h"

/* Rule [assumption]. A call on an instance of p->receiver may run this method. */
static void meet_method(checker *c, pair *p, address method) {
    ifv_recall_member(c, method, &p->actual);
    if (!ifv_firewall_stops(c, p, p->assumed.class)) ifv_meet_method(c, p);
    ifv_blame(c, method);
}

/* A vendor's type may extend a standard key, and the checker never sees its supertypes. */
static bool is_key_getter(checker *c, const key *member) {
    address known = ifv_find_by_key(c, member);
    return known && ifv_u1(c, known + AT_TRAITS) & TRAIT_KEY_GETTER;
}

/* Rules [outside] and [key-reader]. A platform method with no contract has a stand-in. */
APART static address stand_in_for(checker *c, const pair *p) {
    uint16_t flags = ifv_class_flags(c, p->receiver);
    uint8_t stand_in = ROM_OUTSIDE;
    if (flags & IS_REFLECTIVE) stand_in = ROM_REFLECTION;
    else if (flags & IS_KEY || ifv_takes_key(c, p->member.type) || is_key_getter(c, &p->member))
        stand_in = ROM_KEY_READER;
    ifv_add_facts(c, FACT_EXPOSED_KEYS);
    return ifv_address(c, ROM(stand_in));
}

/* Rule [key-reader]. The card builds keys, so it may implement a program's interface that extends
 * one. A method that only such an interface declares then has no contract, and no code here. */
APART static bool card_may_implement(checker *c, const pair *p) {
    uint16_t kind = ifv_class_flags(c, p->receiver) & (IS_INTERFACE | IS_PLATFORM);
    bool is_key = false;
    address supertype;
    if (kind != IS_INTERFACE || MODE_OF(p->assumed.flags) != MODE_VIRTUAL) return false;
    for (uint8_t index = 1; (supertype = ifv_supertype(c, p->receiver, index)); index++) {
        if (!(ifv_class_flags(c, supertype) & IS_PLATFORM)) continue;
        if (ifv_find_member(c, supertype, RECORD_METHOD, &p->member)) return false;
        is_key |= ifv_starts(c, supertype + AT_NAMES, ROM(NAME_SECURITY_PACKAGE));
    }
    return is_key;
}

/* No superclass has the method, so the VM takes it from an interface. This meets every default
 * method that it could choose, and the first contract of a platform interface. If there is none, or
 * a supertype may have methods that the contracts omit, it meets the stand-in. */
static void meet_defaults(checker *c, pair *p, bool incomplete) {
    address supertype, method;
    bool found = false, contracted = false;
    for (uint8_t index = 1; (supertype = ifv_supertype(c, p->receiver, index)); index++) {
        uint16_t flags = ifv_class_flags(c, supertype);
        if (flags & IS_INCOMPLETE) incomplete = true;
        if (!(flags & IS_INTERFACE) || (flags & IS_PLATFORM && contracted)) continue;
        method = ifv_find_member(c, supertype, RECORD_METHOD, &p->member);
        if (!method || ifv_access(c, method) & NOT_SELECTED) continue;
        meet_method(c, p, method);
        found = true;
        if (flags & IS_PLATFORM) contracted = true;
    }
    if (!found || (incomplete && !contracted)) meet_method(c, p, stand_in_for(c, p));
}

/* Meets what the named class resolves the method to, or what one of its subtypes selects. A
 * package-private method may be selected past one that seems to override it, but then it is also
 * what its own class selects. Returns the method's access bits. */
uint8_t ifv_select(checker *c, pair *p, address receiver) {
    bool is_named = receiver == p->assumed.class, incomplete = false;
    bool is_interface = ifv_class_flags(c, receiver) & IS_INTERFACE;
    p->receiver = receiver;
    if (card_may_implement(c, p)) meet_method(c, p, stand_in_for(c, p));
    for (address at = receiver; at; at = ifv_superclass(c, at)) {
        address method = ifv_find_member(c, at, RECORD_METHOD, &p->member);
        uint16_t flags = ifv_class_flags(c, at);
        uint8_t access = method ? ifv_access(c, method) : 0;
        if (!is_named && access & ACCESS_STATIC) continue;
        /* An interface inherits only the public methods of Object. */
        if (method && (at == receiver || !is_interface || access & ACCESS_PUBLIC)) {
            meet_method(c, p, method);
            /* A special call selects a private method, and a virtual one passes it. */
            if (is_named || !(access & ACCESS_PRIVATE)) return access;
        }
        if (flags & IS_UNKNOWN || ifv_is_special(c, p->member.name)) {
            meet_method(c, p, stand_in_for(c, p));
            return 0;
        }
        if (flags & IS_INCOMPLETE) incomplete = true;
    }
    meet_defaults(c, p, incomplete);
    return 0;
}

/* Rule [field-label]. A field that no loaded class declares is the platform's, and public. */
static void meet_field(checker *c, pair *p) {
    address field = ifv_resolve_field(c, p->assumed.class, &p->member);
    p->actual.owner = p->actual.summary = 0;
    if (field) ifv_recall_member(c, field, &p->actual);
    ifv_analyses_meet(c, p);
    ifv_blame(c, field);
}

/* Rule [inert-initialiser]. While a class's code runs, it and its superclasses are initialised,
 * or on their way, so using them changes nothing. That is not so of an interface. */
static void check_inert(checker *c, const assumption *assumed) {
    address supertype;
    for (uint8_t index = 0; (supertype = ifv_supertype(c, assumed->class, index)); index++) {
        uint16_t flags = ifv_class_flags(c, supertype);
        REQUIRE(c,
                !(flags & IS_ACTIVE) ||
                    (!(flags & IS_INTERFACE) && ifv_is_subtype(c, assumed->owner, assumed->class)),
                WHY_NOT_INERT);
    }
}

/* Checks an assumption against the class that it names, which is loaded. */
void ifv_resolve(checker *c, pair *p) {
    uint8_t access;
    if (p->assumed.flags & CLAIM_FIELD) {
        meet_field(c, p);
    } else if (p->assumed.flags & CLAIM_INERT) {
        check_inert(c, &p->assumed);
    } else {
        access = ifv_select(c, p, p->assumed.class);
        /* Rule [call-mode]. */
        REQUIRE(c,
                MODE_OF(p->assumed.flags) != MODE_FINAL ||
                    access & (ACCESS_PRIVATE | ACCESS_FINAL) ||
                    ifv_class_flags(c, p->assumed.class) & IS_FINAL,
                WHY_NOT_FINAL);
    }
}
