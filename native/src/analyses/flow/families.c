/* Sharing between applets. docs/sharing.md says what it means to a user.
 *
 * A *domain* is the code of one applet: a package, or a class. A library has none, and runs in its
 * caller's. A pool starts with labels, each a FAMILY_ kind and a list of *readers*: the names of
 * domains, the owner first. A name ends with '.' if that domain may also release the secret, else
 * with ';'. So "purse/.airline/;" is a secret of the purse that the airline may read.
 *
 * Label 0 is that of the ordinary secret nodes: the class's own domain, or empty in a library.
 * Each other label is a *family*, with a node of its own. */
#include "flow.h"

#define READERS(label) ((label) + 1)
#define END_OF(pool) ((pool)->bytes.start + (pool)->bytes.length)

address ifv_label(checker *c, const pool *p, uint8_t index) {
    address label = p->bytes.start + 1;
    while (index-- && REQUIRE(c, label + 3 <= END_OF(p), WHY_LABEL_PAST_POOL))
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
static uint16_t reader_length(checker *c, address at, address end) {
    uint16_t length = 0;
    for (; at + 1 < end && ifv_u1(c, at) != ';' && ifv_u1(c, at) != '.'; at++) length++;
    return length;
}

/* Whether everyone who may read, or release, what is in `inner` may do so in `outer`. */
static bool readers_within(checker *c, address inner, address outer, bool only_reads) {
    address inner_end = ifv_after(c, inner), outer_end = ifv_after(c, outer), at;
    uint16_t length, other;
    for (inner += 2; inner < inner_end; inner += length + 1u) {
        length = reader_length(c, inner, inner_end);
        for (at = outer + 2;; at += other + 1u) {
            if (at >= outer_end) return false;
            other = reader_length(c, at, outer_end);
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

/* Rule [shared-result]. Whether the node is a family that has a reader beside its owner. */
bool ifv_is_shared_family(checker *c, const pool *p, uint8_t node) {
    address readers = READERS(label_of(c, p, node)), end = ifv_after(c, readers);
    return node >= NODE_FIRST_PARAMETER && node < FIRST_PARAMETER(p) &&
           readers + 3 + reader_length(c, readers + 2, end) < end;
}

/* Rules [family] and [strict-secret]. Whether, in an entry, one secret node may depend on another.
 * It may if that gives the secret no new reader. To share an object they need the same readers. */
bool ifv_may_flow(checker *c, const pool *p, uint8_t target, const entry *source, bool is_called) {
    uint8_t to = ifv_family_kind(c, p, target), from = ifv_family_kind(c, p, source->node);
    address inner = readers_of(c, p, target), outer = readers_of(c, p, source->node);
    bool shared = source->kind == KIND_REFERENCE;
    /* An instance's secret may stay where it is, be seen by code, or be released. No more. */
    if (from == FAMILY_OWN && target == source->node) return true;
    if (shared && to != FAMILY_PLAIN) return false;
    if (from != FAMILY_PLAIN && (shared || (to != FAMILY_CODE && target != NODE_IO_SECRET)))
        return false;
    if (ifv_same(c, inner, outer)) return true;
    if (ifv_u2(c, inner) && ifv_u2(c, outer))
        return !shared && readers_within(c, inner, outer, to == FAMILY_CODE);
    /* A library that the platform enters has no caller. Only an applet's base class may take
     * secrets for its own, and then whose they are must not be in doubt. */
    if (!ifv_u2(c, inner) && !(is_called && ifv_own_flags(c) & IS_APPLET)) return false;
    ifv_add_facts(c, FACT_OWNERLESS_SECRET);
    return true;
}

/* Whether so many bytes are the name of the class being loaded, or of its package. */
static bool names_class(checker *c, address bytes, uint16_t length) {
    address name = c->class + AT_NAMES;
    return (length == ifv_u2(c, name) || length == ifv_package_length(c, name)) &&
           ifv_same_bytes(c, bytes, name + 2, length);
}

/* The labels must be within the pool, and each OWN family followed by its OTHER. */
static bool labels_are_well_formed(checker *c, const pool *p) {
    if (!REQUIRE(c,
                 p->families <= MAX_FAMILIES && ifv_u1(c, ifv_label(c, p, 0)) == FAMILY_PLAIN &&
                     ifv_label(c, p, p->families + 1) <= END_OF(p),
                 WHY_LABELS)) {
        return OK(c);
    }
    for (uint8_t index = 1; index <= p->families; index++) {
        address label = ifv_label(c, p, index), next = ifv_after(c, READERS(label));
        REQUIRE(c,
                ifv_u1(c, label) != FAMILY_OWN ||
                    (index < p->families && ifv_u1(c, next) == FAMILY_OTHER &&
                     ifv_same(c, READERS(label), READERS(next))),
                WHY_OWN_WITHOUT_OTHER);
    }
    return OK(c);
}

/* If a `shares with` rule names the class, or its package, that is its domain. It may not claim
 * a wider one, or none. `length` is that of the domain that it claims, with its '.'. */
static void check_named_domain(checker *c, uint16_t length) {
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_SHARES));) {
        address name = rule + AT_NAMES + 2;
        for (uint8_t side = 0; side < 2; side++, name = ifv_after(c, name)) {
            REQUIRE(c, length > ifv_u2(c, name) || !names_class(c, name + 2, ifv_u2(c, name)),
                    WHY_DOMAIN_TOO_WIDE);
        }
    }
}

/* Rule [domain]. A class is in its own domain, in its package's, or in none. An applet or a
 * service in none would run as whoever called it, with that caller's secrets. */
APART void ifv_check_domain(checker *c, const pool *own) {
    address domain = DOMAIN_OF(own), first = c->facts.first_domain;
    uint16_t length = ifv_u2(c, domain), flags = ifv_own_flags(c);
    if (!labels_are_well_formed(c, own)) return;
    check_named_domain(c, length);
    if (!length) {
        REQUIRE(c, flags & IS_ABSTRACT || !(flags & (IS_APPLET | IS_SHAREABLE)), WHY_NO_DOMAIN);
        return;
    }
    REQUIRE(c, names_class(c, domain + 2, length - 1) && ifv_u1(c, domain + 1 + length) == '.',
            WHY_FOREIGN_DOMAIN);
    /* ifv_code_sees counts on finding it there. */
    REQUIRE(c, !own->families || ifv_family(c, own, FAMILY_CODE, domain) == NODE_FIRST_PARAMETER,
            WHY_NO_CODE_FAMILY);
    if (length - 1u != ifv_package_length(c, c->class + AT_NAMES))
        ifv_add_facts(c, FACT_NO_FIREWALL);
    else ifv_wall_in(c, length - 1);
    if (!first) c->facts.first_domain = domain;
    else if (!ifv_same(c, first, domain)) ifv_add_facts(c, FACT_SEVERAL_DOMAINS);
}

static bool spells(checker *c, address name, address bytes, uint16_t length) {
    return ifv_u2(c, name) == length && ifv_same_bytes(c, name + 2, bytes, length);
}

/* Rule [floor]. The owner must be the class's own domain, and the floor must let it share with
 * each of the other readers, none of whom may release. */
static void check_readers(checker *c, address readers, address domain) {
    address end = ifv_after(c, readers), owner = readers + 2, rule;
    uint16_t owner_length = reader_length(c, owner, end), length;
    REQUIRE(c,
            !ifv_u2(c, domain) || (ifv_u2(c, domain) == owner_length + 1u &&
                                   ifv_same_bytes(c, domain + 2, owner, owner_length)),
            WHY_FOREIGN_OWNER);
    for (address at = owner + owner_length + 1; at < end && OK(c); at += length + 1u) {
        length = reader_length(c, at, end);
        for (rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_SHARES));) {
            address name = rule + AT_NAMES + 2;
            if (spells(c, name, owner, owner_length) && spells(c, ifv_after(c, name), at, length))
                break;
        }
        REQUIRE(c, rule && ifv_u1(c, at + length) == ';', WHY_READER);
    }
}

/* The label of a secret field that the class being loaded declares. */
void ifv_check_label(checker *c, const pool *own, uint16_t label, bool is_static) {
    address family;
    uint8_t kind;
    if (!REQUIRE(c, LABEL_FAMILY(label) <= own->families, WHY_FIELD_FAMILY)) return;
    family = ifv_label(c, own, (uint8_t)LABEL_FAMILY(label));
    kind = ifv_u1(c, family);
    REQUIRE(c, kind <= FAMILY_OWN, WHY_FIELD_FAMILY_KIND);
    if (kind == FAMILY_OWN) ifv_add_class_flags(c, IS_STRICT);
    if (!ifv_u2(c, READERS(family))) ifv_add_facts(c, FACT_OWNERLESS_SECRET);
    if (!c->floor) return;
    check_readers(c, READERS(family), DOMAIN_OF(own));
    if (is_static || kind == FAMILY_OWN) return;
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_STRICT));) {
        address name = rule + AT_NAMES + 2;
        REQUIRE(c, !names_class(c, name + 2, ifv_u2(c, name)), WHY_NOT_STRICT);
    }
}
