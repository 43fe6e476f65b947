/* Finds the entries and judges them, and holds a class to the store's policy. */
#include "checker.h"

enum { PLAIN_ENTRY, SHARED_ENTRY, MAY_BE_CAUGHT /* where no signature says so */ };

static uint8_t state_of(checker *c, uint8_t field) {
    return c->state >> field & 3;
}

static void raise_state(checker *c, uint8_t field, uint8_t level) {
    uint8_t old = state_of(c, field);
    if (level > old) c->state = c->state + ((unsigned)(level - old) << field);
}

/* Leaks count only once some class has a secret, and then at that class's level too. */
void ifv_has_secrets(checker *c) {
    raise_state(c, STATE_WANTED, LEVEL(c));
}

bool ifv_leaks(checker *c, uint8_t field) {
    return state_of(c, STATE_WANTED) + state_of(c, field) > LEVEL_FAULTS;
}

static bool covers_method(checker *c, address names, address name, address descriptor) {
    return ifv_same(c, names, name) && ifv_starts(c, descriptor, ifv_after(c, names));
}

/* What the store's policy says of the member at hand, as a member of this class. */
uint8_t ifv_floor(checker *c, address class) {
    linker *l = LINK(c);
    uint8_t roles = 0;
    address rule =
        c->floor_level ? ifv_find(c, IFV_STORE, RECORD_FLOOR, ifv_u2(c, class + AT_HASH)) : 0;
    for (l->ports = 0; rule; rule = ifv_find_next(c, rule)) {
        address member = ifv_after(c, rule + AT_NAMES);
        address within = ifv_after(c, ifv_after(c, member));
        if (ifv_same(c, rule + AT_NAMES, class + AT_NAMES) &&
            covers_method(c, member, l->name, l->descriptor) &&
            (!ifv_u2(c, within) ||
             (l->assumed.flags & CLAIM_RELEASED &&
              ifv_same(c, within, l->assumed.owner + AT_NAMES) &&
              covers_method(c, ifv_after(c, within), l->within_name, l->within_descriptor)))) {
            roles |= ifv_u1(c, rule + AT_FLAGS);
            l->ports |= ifv_u1(c, rule + AT_EXTRA);
        }
    }
    return roles;
}

/* Whether the class has a Shareable interface that is this one, or extends it. */
static bool is_shared(checker *c, address class, address interface) {
    address each;
    uint8_t index = 0;
    while (ifv_flags(c, class) & IS_SHAREABLE && (each = ifv_supertype(c, class, index++))) {
        if (!(~ifv_flags(c, each) & (IS_INTERFACE | IS_SHAREABLE)) &&
            ifv_is_subtype(c, each, interface))
            return true;
    }
    return false;
}

/* What the supertypes of a class, and the store's policy, make of the method at hand. */
uint16_t ifv_roles(checker *c, address class) {
    linker *l = LINK(c);
    const uint8_t inherited = ROLE_ENTRY | ROLE_SOURCE | ROLE_SINK;
    uint16_t roles = 0;
    uint8_t index = 0;
    address supertype;
    l->groups = 0;
    while ((supertype = ifv_supertype(c, class, index++))) {
        address method = ifv_find_member(c, supertype, RECORD_METHOD);
        uint16_t flags = ifv_flags(c, supertype);
        uint8_t declared = method ? ifv_u1(c, method + AT_FLAGS) : 0;
        roles |= (uint16_t)((ifv_floor(c, supertype) & inherited) << FLOOR_SHIFT);
        if ((method || flags & IS_INCOMPLETE) && flags & IS_INTERFACE &&
            is_shared(c, class, supertype))
            roles |= SHAREABLE_ENTRY;
        if (!(flags & IS_PLATFORM)) {
            roles |= declared & inherited;
        } else if (method) {
            roles |= declared & ROLE_ENTRY ? PLATFORM_ENTRY : OVERRIDES_PLATFORM;
            l->groups |= ifv_u1(c, method + AT_EXTRA);
        } else if (flags & IS_INCOMPLETE) {
            roles |= OVERRIDES_PLATFORM;
        }
        if (ifv_u1(c, l->name + 2) == '<') break;
    }
    /* A supertype with no contract may extend anything: a FileInputStream is an InputStream. The
     * store's policy lists the platform's sources and sinks under the empty class name. */
    for (uint8_t role = ROLE_SOURCE; role <= ROLE_SINK && ifv_flags(c, class) & IS_LOOSE; role *= 2) {
        for (address rule = 0; (rule = ifv_next_rule(c, rule, role));) {
            if (covers_method(c, rule + AT_NAMES + 2, l->name, l->descriptor))
                roles |= (uint16_t)(role << FLOOR_SHIFT);
        }
    }
    return roles;
}

static bool is_outcome(uint8_t target) {
    return target >= ROW_FAULT || target == NODE_RESULT || target == NODE_THROWN;
}

/* Whether a Shareable method's caller, who is checked too, is the one that receives this row. */
static bool goes_to_caller(const pool *p, uint8_t target) {
    return target >= FIRST_PARAMETER(p) + 3 || is_outcome(target);
}

/* Judges the linker's `actual` as an entry, and adds the result to one field of the state. */
static void judge(checker *c, uint8_t field, uint8_t as) {
    linker *l = LINK(c);
    const pool *p = &l->from;
    uint8_t lowest = LEVEL_FAULTS + 1;
    bool unseen = c->class_bits & CLASS_NAMED_ONLY && as != MAY_BE_CAUGHT;
    signature s;
    if (l->actual.flags & HOW_CONTRACT) l->from = c->contracts;
    else ifv_open_pool(c, &l->from, ifv_owner(c, l->actual.owner));
    ifv_open_signature(c, &s, p, l->actual.data);
    /* Only a lambda's target can have callbacks that no assumption has taken in. */
    if ((s.flags & SIGNATURE_OPEN || s.groups) && field == STATE_ENTRIES) c->state |= STATE_OPEN;
    while (ifv_next_row(c, &s)) {
        bool hidden = ifv_is_secret(p, s.target);
        entry e = {0, 0, 0};
        if (unseen && is_outcome(s.target)) continue;
        for (e.next = s.value; ifv_next_entry(c, p, &e);) {
            bool shared = e.kind == KIND_REFERENCE;
            uint8_t level = e.kind == KIND_IMPLICIT ? LEVEL_IMPLICIT : LEVEL_EXPLICIT;
            if (s.target == ROW_FAULT) level = as == MAY_BE_CAUGHT ? LEVEL_IMPLICIT : LEVEL_FAULTS;
            if (!ifv_is_secret(p, e.node)) {
                /* What is not judged may share no object with what is. */
                if (!shared || !(hidden || (unseen && is_outcome(e.node)))) continue;
            } else if (hidden) {
                if (!p->families ||
                    ifv_may_flow(c, p, s.target, e.node, shared, as != MAY_BE_CAUGHT))
                    continue;
                REQUIRE(c, field != STATE_ENTRIES || level > LEVEL(c), IFV_NOT_SHARED);
            } else if (as == SHARED_ENTRY && goes_to_caller(p, s.target) &&
                       ifv_is_shared_family(c, p, e.node)) {
                continue;
            }
            if (level < lowest) lowest = level;
        }
    }
    raise_state(c, field, lowest <= LEVEL(c) ? LEVEL_FAULTS : LEVEL_FAULTS + 1 - lowest);
    REQUIRE(c, !ifv_leaks(c, STATE_ENTRIES), IFV_LEAK);
}

/* An entry that was just judged may return an object, or put one in an argument. Its caller can
 * then ask that object for its text, or run it if it is a lambda, as the outside world can. */
static void note_handed_out(checker *c, bool has_receiver) {
    linker *l = LINK(c);
    const pool *p = &l->from;
    address at = l->descriptor + 3;
    uint8_t slots, first = (uint8_t)(FIRST_PARAMETER(p) + 3 * has_receiver);
    bool returns_object;
    signature s;
    if (c->class_bits & CLASS_NAMED_ONLY) return;
    while (!ifv_at_result(c, &at)) ifv_type(c, &at, &slots);
    returns_object = ifv_type(c, &at, &slots) == TYPE_DEEP;
    for (ifv_open_signature(c, &s, p, l->actual.data); ifv_next_row(c, &s);) {
        bool is_argument = s.target >= first && s.target < NO_NODE && !ifv_is_secret(p, s.target);
        entry e = {0, 0, 0};
        for (e.next = s.value; ifv_next_entry(c, p, &e);) {
            if (e.kind == KIND_REFERENCE &&
                (is_argument || (s.target == NODE_RESULT && returns_object)))
                c->state |= STATE_OPEN;
        }
    }
}

/* Makes the linker's `actual` known to those who may call it without naming its class: all who
 * call its name if it is `loose`, the platform's callbacks, and the outside world. */
static void publish(checker *c, uint16_t roles, bool loose) {
    linker *l = LINK(c);
    uint8_t groups = l->groups;
    /* A finaliser gets at objects that no signature lets escape. */
    if (ifv_is(c, l->name, NAME_FINALIZE) && ifv_is(c, l->descriptor, NAME_VOID_TYPE)) {
        raise_state(c, STATE_ENTRIES, LEVEL_FAULTS);
    }
    if (roles & OVERRIDES_PLATFORM) judge(c, STATE_OVERRIDES, MAY_BE_CAUGHT);
    if (loose) {
        address known = ifv_find(c, IFV_CONTRACTS, RECORD_GROUP, l->hash);
        for (; known; known = ifv_find_next(c, known)) {
            if (ifv_names_member(c, known + AT_NAMES)) groups |= ifv_u1(c, known + AT_EXTRA);
        }
        l->actual.groups = 0xFF;
        ifv_offer(c);
    }
    if (groups) {
        l->actual.groups = groups;
        l->actual.flags |= HOW_CALLBACK;
        ifv_set_member(c, ROM(NAME_EMPTY), ROM(NAME_VALUE_OF_TYPE));
        ifv_offer(c);
    }
}

/* A lambda implements any interface's method of its name. The store's policy lists those that are
 * entries, or have ports, under the empty class name. */
void ifv_admit_lambda(checker *c, bool is_entry) {
    linker *l = LINK(c);
    for (address rule = 0; (rule = ifv_next_rule(c, rule, ROLE_ENTRY));) {
        if (!covers_method(c, rule + AT_NAMES + 2, l->name, l->descriptor)) continue;
        REQUIRE(c, !ifv_u1(c, rule + AT_EXTRA), IFV_WEAK_POLICY);
        is_entry = true;
    }
    c->state |= STATE_HAS_LOOSE;
    if (is_entry || c->class_bits & CLASS_ALL_PUBLIC) judge(c, STATE_ENTRIES, PLAIN_ENTRY);
    if (is_entry) note_handed_out(c, false);
    publish(c, OVERRIDES_PLATFORM, true);
}

/* The method at hand must have the ports that the store's policy gives it in the class being
 * loaded. An inherited one was held to those of its owner's supertypes when that was loaded. */
void ifv_check_ports(checker *c, address owner, uint8_t ports) {
    address supertype;
    for (uint8_t index = 0; c->floor_level && (supertype = ifv_supertype(c, c->class, index));
         index++) {
        ifv_floor(c, supertype);
        REQUIRE(c, !(LINK(c)->ports & ~ports) || (owner && ifv_is_subtype(c, owner, supertype)),
                IFV_WEAK_POLICY);
    }
}

static void recall_method(checker *c, address method) {
    linker *l = LINK(c);
    ifv_recall(c, method, &l->actual);
    l->actual.flags = l->actual.captured = 0;
    l->assumed.flags = 0;
    ifv_set_member(c, method + AT_NAMES, ifv_after(c, method + AT_NAMES));
}

/* Where the platform starts a program. A supertype with no contract may be a vendor's applet. */
static bool is_start(checker *c, uint8_t access) {
    linker *l = LINK(c);
    if (ifv_flags(c, c->class) & IS_LOOSE && ifv_is(c, l->name, NAME_INSTALL))
        return ifv_is(c, l->descriptor, NAME_INSTALL_TYPE);
    return !(access & ACCESS_PRIVATE) && ifv_is(c, l->name, NAME_MAIN) &&
           (ifv_is(c, l->descriptor, NAME_MAIN_TYPE) || ifv_is(c, l->descriptor, NAME_VOID_TYPE));
}

/* Whether a nearer class's method of that name runs in place of the one at hand. */
static bool is_replaced(checker *c, uint8_t access) {
    address at = c->class;
    for (; at && at != LINK(c)->actual.owner && !(ifv_flags(c, at) & IS_PLATFORM);
         at = ifv_superclass(c, at)) {
        address nearer = ifv_find_member(c, at, RECORD_METHOD);
        if (nearer && (access & NOT_SELECTED || !(ifv_flags(c, nearer) & NOT_SELECTED)))
            return true;
    }
    return false;
}

/* Whether the class being loaded may inherit the method at hand from a class of the platform. */
static bool is_platforms(checker *c) {
    for (address at = c->class; at; at = ifv_superclass(c, at)) {
        uint16_t flags = ifv_flags(c, at);
        if (flags & IS_INCOMPLETE || (flags & IS_PLATFORM && ifv_find_member(c, at, RECORD_METHOD)))
            return true;
    }
    return false;
}

/* What the platform calls where no signature shows it. */
static void judge_hidden_calls(checker *c, uint16_t roles, uint8_t access) {
    linker *l = LINK(c);
    uint16_t flags = ifv_flags(c, c->class);
    /* Enum.valueOf calls `values`. */
    if (ifv_is(c, l->name, NAME_INITIALISER) ||
        (flags & IS_ENUM && ifv_is(c, l->name, NAME_VALUES)))
        judge(c, STATE_ENTRIES, MAY_BE_CAUGHT);
    if (access & NOT_SELECTED || ifv_u1(c, l->name + 2) == '<') return;
    /* Lambdas and switches call intValue and its like. */
    if (roles & OVERRIDES_PLATFORM && ifv_u2(c, l->descriptor) == 3 &&
        ifv_u1(c, l->name + 2) != 'g' &&
        ifv_same_bytes(c, ifv_after(c, l->name) - 5, ROM(NAME_VALUE + 2), 5)) {
        raise_state(c, STATE_ENTRIES, LEVEL_FAULTS);
    }
    /* The VM asks an exception that escapes for its text. */
    if (flags & IS_THROWABLE && l->groups) judge(c, STATE_ENTRIES, PLAIN_ENTRY);
    /* For the JVM, even a package-private method overrides a public one. */
    publish(c, roles, flags & IS_LOOSE);
}

/* Judges a method that the class being loaded declares or inherits. Returns whether it is an
 * entry that needs an instance. */
APART static bool admit_method(checker *c, address method) {
    linker *l = LINK(c);
    uint8_t access = (uint8_t)ifv_flags(c, method), declared = l->actual.roles, floor, held;
    uint16_t roles, flags = ifv_flags(c, c->class);
    bool own = l->actual.owner == c->class, special = ifv_u1(c, l->name + 2) == '<';
    bool is_entry, is_instance = !special && !(access & ACCESS_STATIC);
    bool is_public = own && c->class_bits & CLASS_ALL_PUBLIC && access & ACCESS_PUBLIC;
    if (!own && (special || is_replaced(c, access))) return false;
    roles = ifv_roles(c, c->class);
    if (is_start(c, access)) roles |= PLATFORM_ENTRY;
    if (access & NOT_SELECTED) roles &= (uint16_t)~SHAREABLE_ENTRY;
    floor = (uint8_t)roles >> FLOOR_SHIFT;
    held = (uint8_t)roles | floor;
    l->actual.roles = declared & ROLE_RELEASE ? 0 : held;
    if (own) {
        REQUIRE(c, !(floor & ~roles & ~(roles & PLATFORM_ENTRY || is_public ? ROLE_ENTRY : 0)),
                IFV_WEAK_POLICY);
        REQUIRE(c,
                !c->floor_level || !(declared & ROLE_RELEASE) ||
                    ifv_floor(c, c->class) & ROLE_RELEASE,
                IFV_WEAK_POLICY);
    }
    /* If the outside can call it, no signature shows that its result is secret. */
    if (roles & OVERRIDES_PLATFORM && held & ROLE_SOURCE && is_instance)
        raise_state(c, STATE_OVERRIDES, LEVEL_FAULTS);
    if (access & ACCESS_ABSTRACT) {
        /* The platform's code would be the entry, source or sink, and it is not checked. */
        REQUIRE(c,
                own || !(held & (ROLE_ENTRY | ROLE_SOURCE | ROLE_SINK)) || flags & IS_INTERFACE ||
                    !(ifv_flags(c, l->actual.owner) & IS_INTERFACE) || !is_platforms(c),
                IFV_WEAK_POLICY);
        /* A lambda has no roles to give a callback, so the method that it implements does. */
        if (held & (ROLE_SOURCE | ROLE_SINK)) publish(c, 0, false);
        return false;
    }
    if (!own) {
        /* A final, special or static call can reach it without naming this class. */
        REQUIRE(c, !(held & ~declared & (ROLE_SOURCE | ROLE_SINK)), IFV_WEAK_POLICY);
        ifv_check_ports(c, l->actual.owner, 0);
    }

    is_entry = roles & (PLATFORM_ENTRY | SHAREABLE_ENTRY) ||
               (c->floor_level && !(c->floor_level & OWN_ENTRIES) ? floor : held) & ROLE_ENTRY;
    if (is_entry) c->state |= STATE_HAS_ENTRY;
    if (held & ROLE_ENTRY || roles & PLATFORM_ENTRY || is_public) {
        judge(c, STATE_ENTRIES, PLAIN_ENTRY);
        if (held & ROLE_ENTRY) note_handed_out(c, !(access & ACCESS_STATIC));
        is_entry = true;
    } else if (is_entry) {
        judge(c, STATE_ENTRIES, SHARED_ENTRY);
    }
    judge_hidden_calls(c, roles, access);
    return is_entry && is_instance;
}

/* `secret` hides only the contents of an array or a card's object, unless its length is named.
 * What the keys or PINs in an array hold is secret by their contracts. */
static void admit_field(checker *c, address field) {
    linker *l = LINK(c);
    uint8_t floor = ifv_floor(c, c->class), least = LABEL_SECRET;
    address type = ROM(NAME_ARRAY), ending = ifv_after(c, l->descriptor) - 4;
    if (!(floor & (ROLE_SECRET | ROLE_LENGTH)) || ifv_resolve_field(c, c->class) != field) return;
    if (!(floor & ROLE_SECRET)) {
        REQUIRE(c, !l->actual.data, IFV_WEAK_POLICY);
        return;
    }
    for (uint8_t kinds = floor & ROLE_LENGTH ? 0 : 4; kinds--; type = ifv_after(c, type)) {
        if (ifv_starts(c, l->descriptor, type)) least = LABEL_CONTENTS;
    }
    if (least == LABEL_CONTENTS && !l->actual.data &&
        ifv_starts(c, l->descriptor, ROM(NAME_CARD_ARRAY)) &&
        (ifv_same_bytes(c, ending, ROM(NAME_KEY_AND_PIN + 2), 4) ||
         ifv_same_bytes(c, ending, ROM(NAME_KEY_AND_PIN + 6), 4))) {
        c->state |= STATE_BARE_KEYS;
        return;
    }
    REQUIRE(c, (l->actual.data & 3) >= least, IFV_WEAK_POLICY);
}

/* A class's members follow its record and those that name it as a subtype. */
static address next_member(checker *c, address record) {
    uint8_t kind;
    do {
        uint16_t size = ifv_u2(c, record + AT_SIZE);
        record += size;
        if (!OK(c) || !size || record >= c->end) return 0;
        kind = ifv_u1(c, record + AT_KIND);
    } while (kind == RECORD_SUBTYPE);
    return kind == RECORD_METHOD || kind == RECORD_FIELD ? record : 0;
}

/* The record of the class's own method will be gone by the time that anyone looks. */
static void blame(checker *c, address class, address member) {
    if (OK(c)) return;
    c->place.record = OFFSET(member);
    if (class == c->class && ifv_u1(c, member + AT_KIND) == RECORD_METHOD) {
        c->place.method = ifv_u2(c, member + AT_EXTRA);
    }
}

/* An inherited member can gain a role here only from a new interface, or from a rule that names
 * this class. */
APART void ifv_judge_members(checker *c) {
    bool inherits = ifv_u2(c, c->u.load.interfaces) ||
                    ifv_find(c, IFV_STORE, RECORD_FLOOR, ifv_u2(c, c->class + AT_HASH));
    uint16_t flags = ifv_flags(c, c->class);
    address class, member;
    uint8_t index = 0;
    if (flags & IS_KEY) c->state |= STATE_EXPOSED_KEYS;
    if (flags & IS_LOOSE) c->state |= STATE_EXPOSED_KEYS | STATE_HAS_LOOSE;
    if (flags & (IS_APPLET | IS_SHAREABLE)) c->state |= STATE_ON_CARD;
    /* A rule with no member says that the store's policy took this for a class, whose entries no
     * lambda can implement. */
    ifv_set_member(c, ROM(NAME_EMPTY), ROM(NAME_EMPTY));
    REQUIRE(c, !(flags & IS_INTERFACE) || !ifv_floor(c, c->class), IFV_WEAK_POLICY);
    /* Their own intValue may call any override. */
    if (ifv_extends(c, NAME_ATOMICS) || ifv_extends(c, NAME_BIG_NUMBERS))
        raise_state(c, STATE_ENTRIES, LEVEL_FAULTS);
    while ((class = ifv_supertype(c, c->class, index++)) && (class == c->class || inherits)) {
        if (ifv_flags(c, class) & IS_PLATFORM) continue;
        for (member = class; (member = next_member(c, member));) {
            bool is_field = ifv_u1(c, member + AT_KIND) == RECORD_FIELD;
            if (is_field && !c->floor_level) continue;
            recall_method(c, member);
            if (is_field) admit_field(c, member);
            else if (admit_method(c, member)) flags |= IS_ENTERED;
            blame(c, class, member);
        }
    }
    if (!(flags & IS_ENTERED)) return;
    ifv_write(c, c->class + AT_FLAGS, flags, 2);
    for (member = c->class; (member = next_member(c, member));) {
        if (ifv_u1(c, member + AT_KIND) != RECORD_METHOD || ifv_u1(c, member + AT_NAMES + 2) != '<')
            continue;
        recall_method(c, member);
        judge(c, STATE_ENTRIES, PLAIN_ENTRY);
        blame(c, c->class, member);
    }
}
