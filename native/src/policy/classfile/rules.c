/* Rule [floor], for class files: finds the rules that name a member. */
#include "../policy.h"

static bool names_cover(checker *c, address names, address name, address type) {
    return ifv_same(c, names, name) && ifv_type_fits(c, type, ifv_after(c, names));
}

/* `names` are a rule's member and its parameters. */
LEAF bool ifv_rule_covers(checker *c, address names, const key *member) {
    return names_cover(c, names, member->name, member->type);
}

/* The names after a rule's `in`. The first is empty if it has none. */
static address caller_of(checker *c, address rule) {
    return ifv_after(c, ifv_after(c, ifv_after_name(c, rule)));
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
 * of this constant's name. The floor repeats each such rule with no class, to be found here. */
bool ifv_has_source_in(checker *c, const assumption *call, uint16_t callee) {
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_SOURCE));) {
        if (names_caller(c, rule, call) &&
            (!callee || ifv_same(c, rule + AT_NAMES + 2, ifv_member_name(c, callee))))
            return true;
    }
    return false;
}

/* The next rule about a member of one class. Start with rule 0. */
static address next_rule_about(checker *c, address rule, address class, const key *member) {
    if (!c->floor) return 0;
    do {
        rule = rule ? ifv_find_next(c, rule)
                    : ifv_find(c, IFV_STORE, RECORD_FLOOR, ifv_hash_of(c, class));
    } while (rule && !(ifv_same(c, rule + AT_NAMES, class + AT_NAMES) &&
                       ifv_rule_covers(c, ifv_after_name(c, rule), member)));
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

bool ifv_floor_releases_read(checker *c, const pair *p) {
    return p->actual.owner &&
           ifv_floor(c, p->actual.owner, &p->member, &p->assumed) & ROLE_RELEASED_READ;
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
#ifdef IFV_RANGES
    for (address rule = 0; (rule = next_rule_about(c, rule, c->class, &p->member));)
        ifv_admit_slices(c, rule, p->actual.owner, p->actual.item);
#endif
    if (!(roles & ROLE_LENGTH) && ifv_has_contents(c, p->member.type)) least = LABEL_CONTENTS;
    else ifv_check_unclaimed(c, field);
    /* Rule [bare-keys]. What the keys or PINs in an array hold is secret by their contracts. */
    if (least == LABEL_CONTENTS && !label && is_key_array(c, p->member.type))
        ifv_add_facts(c, FACT_BARE_KEYS);
    else REQUIRE(c, (label & 3) >= least, WHY_FIELD_NOT_SECRET);
}
