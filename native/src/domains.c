/* Sharing between applets.
 *
 * A pool starts with labels: each a FAMILY_ kind and a list of readers. A reader is a domain's
 * name, ended by '.' if it may also release the secret and else by ';'. Label 0 is that of the
 * ordinary secret nodes: the class's own domain, or empty in a library. The rest are families. */
#include "checker.h"

#define READERS(label) ((label) + 1)

address ifv_label(checker *c, const pool *p, uint8_t index) {
    address label = p->base + 1;
    while (index-- && REQUIRE(c, label + 3 <= p->base + p->size, IFV_BAD_CERTIFICATE))
        label = ifv_after(c, READERS(label));
    return label;
}

static address label_of(checker *c, const pool *p, uint8_t node) {
    bool is_family = node >= NODE_FIRST_PARAMETER && node < FIRST_PARAMETER(p);
    return ifv_label(c, p, is_family ? (uint8_t)(node - NODE_FIRST_PARAMETER + 1) : 0);
}

uint8_t ifv_family_kind(checker *c, const pool *p, uint8_t node) {
    return p->families ? ifv_u1(c, label_of(c, p, node)) : FAMILY_PLAIN;
}

/* The node that has this label in the pool, or NO_NODE. */
uint8_t ifv_family(checker *c, const pool *p, uint8_t kind, address readers) {
    uint8_t index;
    for (index = 0; index <= p->families && OK(c); index++) {
        address label = ifv_label(c, p, index);
        if (ifv_u1(c, label) == kind && ifv_same(c, READERS(label), readers)) {
            return index ? (uint8_t)(NODE_FIRST_PARAMETER + index - 1) : NODE_SEC;
        }
    }
    return NO_NODE;
}

/* The length of the reader's name that starts here. */
static uint16_t name_length(checker *c, address at, address end) {
    uint16_t length = 0;
    for (; at + 1 < end && ifv_u1(c, at) != ';' && ifv_u1(c, at) != '.'; at++) length++;
    return length;
}

/* Whether everyone who may read, or release, what is in `inner` may do so in `outer`. */
static bool within(checker *c, address inner, address outer, bool only_reads) {
    address inner_end = ifv_after(c, inner), outer_end = ifv_after(c, outer), at;
    uint16_t length, other;
    for (inner += 2; inner < inner_end; inner += length + 1u) {
        length = name_length(c, inner, inner_end);
        for (at = outer + 2;; at += other + 1u) {
            if (at >= outer_end) return false;
            other = name_length(c, at, outer_end);
            if (other == length && ifv_same_bytes(c, inner, at, length)) break;
        }
        if (!only_reads && ifv_u1(c, inner + length) == '.' && ifv_u1(c, at + length) != '.') {
            return false;
        }
    }
    return true;
}

/* A library's label with no reader stands for its caller's domain. */
static address readers_of(checker *c, const pool *p, uint8_t node) {
    address readers = READERS(label_of(c, p, node));
    return ifv_u2(c, readers) ? readers : READERS(ifv_label(c, p, 0));
}

/* Whether the node is a family that some rule shares: one with a reader beside its owner. */
bool ifv_is_shared_family(checker *c, const pool *p, uint8_t node) {
    address readers = READERS(label_of(c, p, node)), end = ifv_after(c, readers);
    return node >= NODE_FIRST_PARAMETER && node < FIRST_PARAMETER(p) &&
           readers + 3 + name_length(c, readers + 2, end) < end;
}

/* Whether one secret node may depend on another, or share an object with it. */
bool ifv_may_flow(checker *c, const pool *p, uint8_t target, uint8_t source, bool shared,
                  bool is_called) {
    uint8_t to = ifv_family_kind(c, p, target), from = ifv_family_kind(c, p, source);
    address inner = readers_of(c, p, target), outer = readers_of(c, p, source);
    if (from == FAMILY_OWN && target == source) return true;
    if (shared && to != FAMILY_PLAIN) return false;
    if (from != FAMILY_PLAIN && (shared || (to != FAMILY_CODE && target != NODE_IO_SECRET)))
        return false;
    if (ifv_same(c, inner, outer)) return true;
    if (ifv_u2(c, inner) && ifv_u2(c, outer))
        return !shared && within(c, inner, outer, to == FAMILY_CODE);
    /* A library that the platform enters has no caller. Only an applet's base class may take
     * secrets for its own, and then whose they are must not be in doubt. */
    if (!ifv_u2(c, inner) && !(is_called && ifv_flags(c, c->class) & IS_APPLET)) return false;
    c->state |= STATE_OWNERLESS_SECRET;
    return true;
}

/* Whether so many bytes are the name of the class being loaded, or of its package. */
static bool names_class(checker *c, address bytes, uint16_t length) {
    address name = c->class + AT_NAMES;
    return (length == ifv_u2(c, name) || length == ifv_package_length(c, name)) &&
           ifv_same_bytes(c, bytes, name + 2, length);
}

/* The store's rules on packages and lambdas are kept under the empty class name, of hash 0. */
address ifv_next_rule(checker *c, address rule, uint8_t role) {
    do rule = rule ? ifv_find_next(c, rule) : ifv_find(c, IFV_STORE, RECORD_FLOOR, 0);
    while (rule && (ifv_u1(c, rule + AT_FLAGS) != role || ifv_u2(c, rule + AT_NAMES)));
    return rule;
}

/* A class is in its own domain or its package's. An applet, a service, or what the store's rules
 * name is never in none. */
APART void ifv_check_domain(checker *c) {
    const pool *p = &c->own;
    address own = ifv_label(c, p, 0), first = c->u.load.first_domain;
    uint16_t length = ifv_u2(c, READERS(own));
    uint8_t index;
    if (!REQUIRE(c,
                 p->families <= MAX_FAMILIES && ifv_u1(c, own) == FAMILY_PLAIN &&
                     ifv_label(c, p, p->families + 1) <= p->base + p->size,
                 IFV_BAD_CERTIFICATE)) {
        return;
    }
    for (index = 1; index <= p->families; index++) {
        address label = ifv_label(c, p, index), next = ifv_after(c, READERS(label));
        REQUIRE(c,
                ifv_u1(c, label) != FAMILY_OWN ||
                    (index < p->families && ifv_u1(c, next) == FAMILY_OTHER &&
                     ifv_same(c, READERS(label), READERS(next))),
                IFV_BAD_CERTIFICATE);
    }
    for (address rule = 0; (rule = ifv_next_rule(c, rule, ROLE_SHARES));) {
        address name = rule + AT_NAMES + 2;
        for (index = 0; index < 2; index++, name = ifv_after(c, name)) {
            REQUIRE(c, length > ifv_u2(c, name) || !names_class(c, name + 2, ifv_u2(c, name)),
                    IFV_WEAK_POLICY);
        }
    }
    if (!length) {
        uint16_t flags = ifv_flags(c, c->class);
        REQUIRE(c, flags & IS_ABSTRACT || !(flags & (IS_APPLET | IS_SHAREABLE)), IFV_NOT_SHARED);
        return;
    }
    REQUIRE(c, names_class(c, own + 3, length - 1) && ifv_u1(c, own + 2 + length) == '.',
            IFV_NOT_SHARED);
    REQUIRE(c, !p->families || ifv_family(c, p, FAMILY_CODE, READERS(own)) == NODE_FIRST_PARAMETER,
            IFV_BAD_CERTIFICATE);
    if (length - 1u != ifv_package_length(c, c->class + AT_NAMES)) c->state |= STATE_CLASS_DOMAIN;
    if (!first) c->u.load.first_domain = READERS(own);
    else if (!ifv_same(c, first, READERS(own))) c->state |= STATE_SEVERAL_DOMAINS;
}

static bool spells(checker *c, address name, address bytes, uint16_t length) {
    return ifv_u2(c, name) == length && ifv_same_bytes(c, name + 2, bytes, length);
}

/* The first reader is the owner. The store's policy must let it share with each of the others. */
static void check_readers(checker *c, address readers) {
    address end = ifv_after(c, readers), owner = readers + 2, at, rule, name;
    uint16_t owner_length = name_length(c, owner, end), length;
    address own = READERS(ifv_label(c, &c->own, 0));
    REQUIRE(c,
            !ifv_u2(c, own) || (ifv_u2(c, own) == owner_length + 1u &&
                                ifv_same_bytes(c, own + 2, owner, owner_length)),
            IFV_WEAK_POLICY);
    for (at = owner + owner_length + 1; at < end && OK(c); at += length + 1u) {
        length = name_length(c, at, end);
        for (rule = 0; (rule = ifv_next_rule(c, rule, ROLE_SHARES));) {
            name = rule + AT_NAMES + 2;
            if (spells(c, name, owner, owner_length) && spells(c, ifv_after(c, name), at, length))
                break;
        }
        REQUIRE(c, rule && ifv_u1(c, at + length) == ';', IFV_WEAK_POLICY);
    }
}

/* Checks the label of a secret field that the class being loaded declares. */
void ifv_check_label(checker *c, uint16_t label, bool is_static) {
    address family, rule = 0;
    uint8_t kind;
    if (!REQUIRE(c, label >> 2 <= c->own.families, IFV_BAD_CERTIFICATE)) return;
    family = ifv_label(c, &c->own, (uint8_t)(label >> 2));
    kind = ifv_u1(c, family);
    REQUIRE(c, kind <= FAMILY_OWN, IFV_BAD_CERTIFICATE);
    if (kind == FAMILY_OWN)
        ifv_write(c, c->class + AT_FLAGS, ifv_flags(c, c->class) | IS_STRICT, 2);
    if (!ifv_u2(c, READERS(family))) c->state |= STATE_OWNERLESS_SECRET;
    if (!c->floor_level) return;
    check_readers(c, READERS(family));
    while (!is_static && kind != FAMILY_OWN && (rule = ifv_next_rule(c, rule, ROLE_STRICT))) {
        address name = rule + AT_NAMES + 2;
        REQUIRE(c, !names_class(c, name + 2, ifv_u2(c, name)), IFV_WEAK_POLICY);
    }
}
