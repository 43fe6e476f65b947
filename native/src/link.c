/* The dictionaries at work: every assumption meets every method that it could reach, whichever
 * of the two is loaded first.
 *
 * Methods are found through the class hierarchy. Where that cannot tell (lambdas, classes with an
 * unknown supertype, and the platform's callbacks) a method is an offer and an assumption a
 * demand, and they meet by name. */
#include "checker.h"

#define MODE(flags) ((flags) & 3)

static void conflict(checker *c, address record) {
    if (!OK(c) && !c->place.record && AREA(record) == IFV_STORE) c->place.record = OFFSET(record);
}

/* Only the method that the reference resolves to is released, and none of its overrides. */
static bool is_released(checker *c, address declaring) {
    linker *l = LINK(c);
    address named;
    uint8_t index = 0;
    if (!(l->assumed.flags & CLAIM_RELEASED) || !ifv_is_subtype(c, l->class, declaring))
        return false;
    while (c->floor_level) {
        named = ifv_supertype(c, l->class, index++);
        if (!REQUIRE(c, named, IFV_WEAK_POLICY)) break;
        if (ifv_is_subtype(c, named, declaring) && ifv_floor(c, named) & ROLE_RELEASE) break;
    }
    return true;
}

/* Whether the method that was just compared makes a release. */
APART static bool releases(checker *c) {
    signature actual;
    uint16_t row;
    ifv_open_signature(c, &actual, &LINK(c)->from, LINK(c)->actual.data);
    return ifv_find_row(c, &actual, NODE_IO_SECRET, &row);
}

/* A call on an instance of the class may run this method. */
static void meet(checker *c, address class, address method) {
    linker *l = LINK(c);
    uint8_t access;
    bool released;
    ifv_recall(c, method, &l->actual);
    access = l->actual.flags;
    released = is_released(c, l->actual.owner);
    l->actual.flags =
        (AREA(method) == IFV_CONTRACTS ? HOW_CONTRACT : 0) | (released ? HOW_RELEASED : 0);
    /* Which object's lock is held depends on the receiver. */
    if ((access & (ACCESS_SYNCHRONIZED | ACCESS_STATIC)) == ACCESS_SYNCHRONIZED)
        l->actual.flags |= HOW_DISPATCHES;
    l->actual.captured = access & ACCESS_STATIC ? 0xFF : 0;
    if (l->assumed.flags & CLAIM_CONTRACT && !l->assumed.data) {
        REQUIRE(c, l->actual.flags == HOW_CONTRACT, IFV_BAD_CERTIFICATE);
        l->assumed.data = l->actual.data;
    }
    if (!(access & ACCESS_ABSTRACT)) REQUIRE(c, ifv_covers(c, class), IFV_BAD_ASSUMPTION);
    /* With no floor, nothing says that a library's override may release for the caller's domain. */
    if (!c->floor_level && class != l->class && !(access & ACCESS_ABSTRACT) &&
        !ifv_u2(c, l->domain)) {
        if (AREA(method) == IFV_STORE && releases(c)) c->state |= STATE_OWNERLESS_SECRET;
    }
    if (c->state & STATE_HAS_ROLES && !released && !(l->actual.roles & ROLE_RELEASE)) {
        uint16_t roles = ifv_roles(c, class);
        ifv_check_roles(c, (uint8_t)(roles | (roles & 0xF0) >> FLOOR_SHIFT),
                        access & ACCESS_STATIC);
    }
    conflict(c, method);
}

/* Whether a parameter of the method at hand is a key, or something else that holds one. */
static bool takes_key(checker *c) {
    uint8_t slots;
    for (address at = LINK(c)->descriptor + 3; !ifv_at_result(c, &at); ifv_type(c, &at, &slots)) {
        while (ifv_u1(c, at) == '[') at++;
        if (ifv_is_at(c, at, NAME_SECURITY_TYPE)) return true;
    }
    return false;
}

/* A platform method with no contract. One that can get at a key is taken to send it. */
static void meet_outside(checker *c, address class) {
    uint16_t flags = ifv_flags(c, class);
    uint8_t stand_in = flags & IS_REFLECTIVE             ? ROM_REFLECTION
                       : flags & IS_KEY || takes_key(c) ? ROM_KEY_READER
                                                         : ROM_OUTSIDE;
    c->state |= STATE_EXPOSED_KEYS;
    meet(c, class, ifv_address(c, ROM(stand_in)));
}

/* With no method in a superclass: every default method, and the platform's first contract. */
static void meet_defaults(checker *c, address class, bool incomplete) {
    address supertype, method;
    bool found = false, contracted = false;
    uint8_t index = 1;
    while ((supertype = ifv_supertype(c, class, index++))) {
        uint16_t flags = ifv_flags(c, supertype);
        if (flags & IS_INCOMPLETE) incomplete = true;
        if (!(flags & IS_INTERFACE) || (flags & IS_PLATFORM && contracted)) continue;
        method = ifv_find_member(c, supertype, RECORD_METHOD);
        if (!method || ifv_flags(c, method) & NOT_SELECTED) continue;
        meet(c, class, method);
        found = true;
        if (flags & IS_PLATFORM) contracted = true;
    }
    if (!found || (incomplete && !contracted)) meet_outside(c, class);
}

/* Meets what the assumed class resolves the method to, or what one of its subtypes selects. A
 * package-private method may be selected past one that seems to override it, but then it is also
 * what its own class selects. Returns the method's access bits. */
static uint8_t select_method(checker *c, address class) {
    linker *l = LINK(c);
    uint16_t own = ifv_flags(c, class);
    bool incomplete = false;
    for (address at = class; at; at = ifv_superclass(c, at)) {
        address method = ifv_find_member(c, at, RECORD_METHOD);
        uint16_t flags = ifv_flags(c, at);
        uint8_t access = method ? (uint8_t)ifv_flags(c, method) : 0;
        if (class != l->class && access & ACCESS_STATIC) continue;
        if (method && (at == class || !(own & IS_INTERFACE) || access & ACCESS_PUBLIC)) {
            meet(c, class, method);
            /* A special call selects a private method, and a virtual one passes it. */
            if (class == l->class || !(access & ACCESS_PRIVATE)) return access;
        }
        if (flags & IS_UNKNOWN || ifv_u1(c, l->name + 2) == '<') {
            meet_outside(c, class);
            return 0;
        }
        if (flags & IS_INCOMPLETE) incomplete = true;
    }
    meet_defaults(c, class, incomplete);
    return 0;
}

static void check_field(checker *c) {
    linker *l = LINK(c);
    address field = ifv_resolve_field(c, l->class), label;
    uint16_t declared = field ? ifv_u2(c, field + AT_DATA) : 0, assumed = l->assumed.data;
    uint8_t node = NODE_SEC;
    if (declared) {
        ifv_open_pool(c, &l->from, ifv_owner(c, ifv_owner(c, field)));
        ifv_open_pool(c, &l->to, ifv_owner(c, l->assumed.owner));
        label = ifv_label(c, &l->from, (uint8_t)(declared >> 2));
        if (declared >> 2 || ifv_u2(c, label + 1))
            node = ifv_family(c, &l->to, ifv_u1(c, label), label + 1);
    }
    REQUIRE(c,
            node != NO_NODE && (declared & 3) == (assumed & 3) &&
                assumed >> 2 == (uint8_t)(node == NODE_SEC ? 0 : node - NODE_FIRST_PARAMETER + 1),
            IFV_BAD_LABEL);
    conflict(c, field);
}

/* While a class's code runs, it and its superclasses are initialised, or on their way. That is
 * not so of an interface, and using any other subclass changes that one's state. */
static void check_inert(checker *c) {
    linker *l = LINK(c);
    address supertype;
    uint8_t index = 0;
    while ((supertype = ifv_supertype(c, l->class, index++))) {
        uint16_t flags = ifv_flags(c, supertype);
        REQUIRE(c,
                !(flags & IS_ACTIVE) ||
                    (!(flags & IS_INTERFACE) && ifv_is_subtype(c, l->assumed.owner, l->class)),
                IFV_BAD_ASSUMPTION);
    }
}

static void resolve(checker *c) {
    linker *l = LINK(c);
    uint8_t access;
    if (l->assumed.flags & CLAIM_FIELD) {
        check_field(c);
    } else if (l->assumed.flags & CLAIM_INERT) {
        check_inert(c);
    } else {
        access = select_method(c, l->class);
        REQUIRE(c,
                MODE(l->assumed.flags) != MODE_FINAL || access & (ACCESS_PRIVATE | ACCESS_FINAL) ||
                    ifv_flags(c, l->class) & IS_FINAL,
                IFV_BAD_ASSUMPTION);
    }
}

/* Whether the record is an assumption of the same kind that is at least as tight as the one at
 * hand, which then adds nothing to their meet. */
static bool implies(checker *c, address record, address names) {
    linker *l = LINK(c);
    if (ifv_u1(c, record + AT_LOADER) != c->config->loader || !ifv_names_member(c, names))
        return false;
    ifv_recall(c, record, &l->actual);
    if (l->actual.groups != l->assumed.groups || MODE(l->actual.flags) != MODE(l->assumed.flags) ||
        !MODE(l->actual.flags) || l->actual.flags & CLAIM_RELEASED) {
        return false;
    }
    l->actual.flags = (l->actual.flags & CLAIM_CONTRACT) | HOW_BOUND;
    return ifv_covers(c, 0);
}

static address append_member(checker *c, uint8_t kind, const statement *content,
                             address class_name) {
    address record = ifv_append(c, kind, content);
    if (class_name) ifv_put_name(c, class_name);
    ifv_put_name(c, LINK(c)->name);
    ifv_put_name(c, LINK(c)->descriptor);
    return record;
}

/* Keeps the assumption for classes yet to come. Returns false if there was no need to. */
static bool remember(checker *c) {
    linker *l = LINK(c);
    uint16_t hash = l->class ? ifv_u2(c, l->class + AT_HASH) : ifv_hash(c, l->class_name);
    address record = ifv_find(c, IFV_STORE, RECORD_ASSUMPTION, hash);
    for (; record && MODE(l->assumed.flags) && !(l->assumed.flags & CLAIM_RELEASED);
         record = ifv_find_next(c, record)) {
        if (implies(c, record, ifv_after(c, record + AT_NAMES)) &&
            ifv_same(c, record + AT_NAMES, l->class_name)) {
            return false;
        }
    }
    record = append_member(c, RECORD_ASSUMPTION, &l->assumed, l->class_name);
    if (l->assumed.flags & CLAIM_RELEASED) {
        ifv_put_name(c, l->within_name);
        ifv_put_name(c, l->within_descriptor);
    }
    ifv_seal(c, record, hash);
    return true;
}

static void meet_offer(checker *c, address other) {
    linker *l = LINK(c);
    if (!(l->actual.groups & l->assumed.groups) || !ifv_names_member(c, other + AT_NAMES)) return;
    REQUIRE(c, ifv_covers(c, 0), IFV_BAD_ASSUMPTION);
    ifv_check_roles(c, l->actual.roles, false);
    conflict(c, other);
}

/* The linker's `assumed` bounds every offer of the member at hand. */
void ifv_demand(checker *c) {
    linker *l = LINK(c);
    address record = ifv_find(c, IFV_STORE, RECORD_DEMAND, l->hash);
    for (; record; record = ifv_find_next(c, record)) {
        if (implies(c, record, record + AT_NAMES)) return;
    }
    ifv_seal(c, append_member(c, RECORD_DEMAND, &l->assumed, 0), l->hash);
    for (record = ifv_find(c, IFV_STORE, RECORD_OFFER, l->hash); record;
         record = ifv_find_next(c, record)) {
        ifv_recall(c, record, &l->actual);
        meet_offer(c, record);
    }
}

/* The linker's `actual` may run for any demand of the member at hand. */
void ifv_offer(checker *c) {
    linker *l = LINK(c);
    address record;
    ifv_seal(c, append_member(c, RECORD_OFFER, &l->actual, 0), l->hash);
    for (record = ifv_find(c, IFV_STORE, RECORD_DEMAND, l->hash); record;
         record = ifv_find_next(c, record)) {
        ifv_recall(c, record, &l->assumed);
        meet_offer(c, record);
    }
}

static void demand_if_open(checker *c) {
    if (ifv_flags(c, LINK(c)->class) & (IS_INTERFACE | IS_PLATFORM)) ifv_demand(c);
}

/* Checks the linker's `assumed` against what is loaded, and keeps it if more may come. */
void ifv_assume(checker *c) {
    linker *l = LINK(c);
    address record;
    l->assumed.groups = 0xFF;
    l->class = ifv_find_class(c, l->class_name);
    if (!l->class) {
        REQUIRE(c, !(l->assumed.flags & CLAIM_CONTRACT), IFV_BAD_CERTIFICATE);
        remember(c);
        return;
    }
    resolve(c);
    if (MODE(l->assumed.flags) != MODE_VIRTUAL || !remember(c)) return;
    record = ifv_find(c, IFV_STORE, RECORD_SUBTYPE, ifv_u2(c, l->class + AT_HASH));
    for (; record; record = ifv_find_next(c, record)) {
        address subtype = ifv_owner(c, record);
        if (subtype != l->class && ifv_is_subtype(c, subtype, l->class)) select_method(c, subtype);
    }
    demand_if_open(c);
}

/* The class being loaded answers what was assumed of it, and of its supertypes. */
void ifv_answer_assumptions(checker *c) {
    linker *l = LINK(c);
    uint8_t index = 0;
    while ((l->class = ifv_supertype(c, c->class, index++))) {
        address record = ifv_find(c, IFV_STORE, RECORD_ASSUMPTION, ifv_u2(c, l->class + AT_HASH));
        for (; record; record = ifv_find_next(c, record)) {
            address name = ifv_after(c, record + AT_NAMES);
            bool is_virtual = MODE(ifv_flags(c, record)) == MODE_VIRTUAL;
            if (!(is_virtual || l->class == c->class) ||
                !ifv_same(c, record + AT_NAMES, l->class + AT_NAMES) ||
                !ifv_sees(c, ifv_u1(c, record + AT_LOADER), ifv_u1(c, l->class + AT_LOADER))) {
                continue;
            }
            ifv_recall(c, record, &l->assumed);
            ifv_set_member(c, name, ifv_after(c, name));
            if (l->assumed.flags & CLAIM_RELEASED) {
                l->within_name = ifv_after(c, l->descriptor);
                l->within_descriptor = ifv_after(c, l->within_name);
            }
            if (l->class != c->class) {
                select_method(c, c->class);
            } else {
                resolve(c);
                if (is_virtual) demand_if_open(c);
            }
            if (!OK(c)) c->place.record = OFFSET(record);
        }
    }
}
