/* Rule [floor]: keeps the store's policy, and holds each class to it. */
#include "policy.h"

#define RULE_NAMES 6

/* A build that leaves an analysis out would accept classes that break its rules. */
void ifv_check_analyses(checker *c, uint8_t known_sections) {
    uint8_t needed = (uint8_t)(c->facts.flags / FACT_NEEDS_SECTION(FIRST_OPTIONAL_SECTION));
    REQUIRE(c, !(needed & ~(known_sections >> FIRST_OPTIONAL_SECTION)), WHY_FLOOR_NEEDS_ANALYSIS);
}

/* The compiled policy is a first byte, and then rules. Each is a ROLE_ byte, a number, and six
 * names: a class, a member and its parameters, then the same for the method after `in`. The number
 * is the ports; or with `in`, the ordinal of the call that is meant. */
void ifv_store_floor(checker *c, uint16_t buckets, uint8_t known_sections) {
    address at = 1, size = c->config->size[IFV_INPUT];
    uint8_t first = size ? ifv_u1(c, 0) : DEFAULT_FLOOR;
    c->facts.flags = (first >> FLOOR_SECTIONS_SHIFT) * FACT_NEEDS_SECTION(FIRST_OPTIONAL_SECTION);
    ifv_check_analyses(c, known_sections);
    ifv_erase(c, buckets, first);
    while (at < size && OK(c)) {
        uint8_t role = ifv_u1(c, at), number = ifv_u1(c, at + 1);
        address record = ifv_start_record(c, RECORD_FLOOR, 0, 0);
        if (role & ROLES_OBSERVED) c->facts.flags |= FACT_HAS_ROLES;
        ifv_put_details(c, role, 0, number, 0, 0);
        at += 2;
        for (uint8_t name = 0; name < RULE_NAMES; name++, at = ifv_after(c, at))
            ifv_put_name(c, at);
        ifv_seal(c, record, ifv_hash(c, record + AT_NAMES));
    }
    ifv_commit_format(c);
}

/* The level and the CLASS_ bits of the class being loaded. */
void ifv_check_declared(checker *c) {
    REQUIRE(c, LEVEL_OF(c->declared) >= LEVEL_OF(c->floor), WHY_LOW_LEVEL);
    REQUIRE(c, !c->floor || !(c->declared & ~c->floor & CLASS_NAMED_ONLY), WHY_NAMED_ONLY);
    if (!(c->declared & CLASS_ALL_PUBLIC)) c->facts.flags |= FACT_NEEDS_ENTRY;
}

static bool names_cover(checker *c, address names, address name, address type) {
    return ifv_same(c, names, name) && ifv_type_fits(c, type, ifv_after(c, names));
}

/* `names` are a rule's member and its parameters. */
bool ifv_rule_covers(checker *c, address names, const key *member) {
    return names_cover(c, names, member->name, member->type);
}

/* The names after a rule's `in`. The first is empty if it has none. */
static address caller_of(checker *c, address rule) {
    return ifv_after(c, ifv_after(c, ifv_after(c, rule + AT_NAMES)));
}

static bool names_caller(checker *c, address rule, const assumption *call) {
    address caller = caller_of(c, rule);
    return ifv_same(c, caller, call->owner + AT_NAMES) &&
           names_cover(c, ifv_after(c, caller), call->within_name, call->within_type);
}

/* Rule [call-site]. A rule with `in` holds only at the calls that it names: all if its ordinal is
 * 0, all that are MIXED if it is just that, and otherwise one. `call` may be 0. */
bool ifv_rule_holds_at(checker *c, address rule, const assumption *call) {
    uint8_t ordinal;
    if (!ifv_u2(c, caller_of(c, rule))) return true;
    ordinal = ifv_u1(c, rule + AT_PORTS);
    return call && call->flags & CLAIM_LOCAL && names_caller(c, rule, call) &&
           (!ordinal || ordinal == call->ordinal || ordinal == (call->ordinal & MIXED));
}

/* Whether a `source ... in` names the method that makes this call and, unless it is 0, a callee
 * of this name. The floor repeats each such rule with no class, so that it can be found here. */
bool ifv_has_source_in(checker *c, const assumption *call, address callee) {
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_SOURCE));) {
        if (names_caller(c, rule, call) && (!callee || ifv_same(c, rule + AT_NAMES + 2, callee)))
            return true;
    }
    return false;
}

/* The next rule about a member of one class. Start with rule 0. */
static address next_rule_about(checker *c, address rule, address class, const key *member) {
    if (!c->floor) return 0;
    do {
        rule = rule ? ifv_find_next(c, rule)
                    : ifv_find(c, IFV_STORE, RECORD_FLOOR, ifv_u2(c, class + AT_HASH));
    } while (rule && !(ifv_same(c, rule + AT_NAMES, class + AT_NAMES) &&
                       ifv_rule_covers(c, ifv_after(c, rule + AT_NAMES), member)));
    return rule;
}

/* The roles that the floor gives a member of this class: at one call, or with 0 at all. */
uint8_t ifv_floor(checker *c, address class, const key *member, const assumption *call) {
    uint8_t roles = 0;
    for (address rule = 0; (rule = next_rule_about(c, rule, class, member));) {
        if (ifv_rule_holds_at(c, rule, call)) roles |= ifv_u1(c, rule + AT_ROLES);
    }
    return roles;
}

/* Rule [port]. A method must have the ports that the floor gives it in the class being loaded. If
 * it is inherited from `owner`, it was held to those of that class's supertypes already. */
void ifv_check_ports(checker *c, const key *method, address owner, uint8_t ports) {
    address supertype;
    for (uint8_t index = 0; c->floor && (supertype = ifv_supertype(c, c->class, index)); index++) {
        for (address rule = 0; (rule = next_rule_about(c, rule, supertype, method));) {
            REQUIRE(c,
                    !(ifv_u1(c, rule + AT_PORTS) & ~ports) || !ifv_rule_holds_at(c, rule, 0) ||
                        (owner && ifv_is_subtype(c, owner, supertype)),
                    WHY_PORT_MISSING);
        }
    }
}

static bool is_key_array(checker *c, address type) {
    address known;
    key k;
    ifv_set_key(c, &k, ROM(NAME_EMPTY), type);
    known = ifv_find_by_key(c, &k);
    return known && ifv_u1(c, known + AT_TRAITS) & TRAIT_KEY_ARRAY;
}

/* Rule [secret-field]. p->actual is a field that the class being loaded declares or inherits.
 * `secret` hides only the contents of an array or a card's object, unless its length is named. */
void ifv_admit_field(checker *c, const pair *p, address field) {
    uint8_t roles = ifv_floor(c, c->class, &p->member, 0), least = LABEL_SECRET;
    uint16_t label = p->actual.summary;
    if (!(roles & (ROLE_SECRET | ROLE_LENGTH))) return;
    if (ifv_resolve_field(c, c->class, &p->member) != field) return;
    if (!(roles & ROLE_SECRET)) {
        REQUIRE(c, !label, WHY_SEEN_FIELD_SECRET);
        return;
    }
    if (!(roles & ROLE_LENGTH) && ifv_has_contents(c, p->member.type)) least = LABEL_CONTENTS;
    /* Rule [bare-keys]. What the keys or PINs in an array hold is secret by their contracts. */
    if (least == LABEL_CONTENTS && !label && is_key_array(c, p->member.type))
        c->facts.flags |= FACT_BARE_KEYS;
    else REQUIRE(c, (label & 3) >= least, WHY_FIELD_NOT_SECRET);
}
