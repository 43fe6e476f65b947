/* Rule [floor], for packages. A rule's first name lists the symbols of its member. The fourth lists
 * those of the method after `in`, and the fifth the offsets of the calls there, if not all. */
#include "../policy.h"

/* The floor's rules are the store's first records. Start with rule 0. */
static address next_rule(checker *c, address rule, uint8_t roles) {
    for (rule = rule ? ifv_after_record(c, rule) : ifv_first_record(c);
         rule < c->end && OK(c) && ifv_u1(c, rule + AT_KIND) == RECORD_FLOOR;
         rule = ifv_after_record(c, rule)) {
        uint8_t role = ifv_u1(c, rule + AT_ROLES);
        if ((roles ? role & roles : !role) && ifv_u2(c, rule + AT_NAMES)) return rule;
    }
    return 0;
}

static address caller_of(checker *c, address rule) {
    return ifv_after(c, ifv_after(c, ifv_after_name(c, rule)));
}

APART static bool names_caller(checker *c, address rule, address package, uint16_t position) {
    key caller;
    ifv_set_body(&caller, package, position);
    return ifv_is_listed(c, caller_of(c, rule), &caller, 0);
}

/* Rule [call-site]. A rule with `in` holds only at the calls that it names. `call` may be 0. */
static bool holds_at(checker *c, address rule, const assumption *call) {
    address sites = ifv_after(c, caller_of(c, rule));
    bool is_named = !ifv_u2(c, sites);
    if (!ifv_u2(c, caller_of(c, rule))) return true;
    if (!call || !(call->flags & CLAIM_LOCAL)) return false;
    for (address at = ifv_after(c, sites); (at -= 2) > sites && OK(c);)
        is_named |= ifv_u2(c, at) == call->site;
    return is_named && names_caller(c, rule, call->owner, call->caller);
}

bool ifv_has_source_in(checker *c, const assumption *call, uint16_t callee) {
    (void)call, (void)callee;
    for (address rule = 0; (rule = next_rule(c, rule, ROLE_SOURCE));) {
        if (names_caller(c, rule, c->class, c->place.method)) return true;
    }
    return false;
}

/* What the platform, or a loaded package, declares of one method that the class's stands for. */
APART static void inherit(checker *c, address supertype, uint16_t token, standing *out) {
    address row;
    uint8_t roles;
    key above;
    ifv_set_virtual(&above, supertype, token);
    row = ifv_row_of(c, &above);
    roles = row ? ifv_u1(c, row + METHOD_AT_ROLES) : 0;
    if (ifv_is_service(c, supertype)) out->is_shareable = true;
    if (AREA(supertype) == IFV_STORE) {
        if (AREA(row) == IFV_STORE) out->declared |= roles & ROLES_INHERITED;
    } else if (roles & ROLE_ENTRY) {
        out->is_platform_entry = true;
    } else if (row || ifv_class_flags(c, supertype) & IS_INTERFACE) {
        out->overrides_platform = true;
    }
    if (AREA(row) == IFV_CONTRACTS) out->groups |= ifv_u1(c, row + METHOD_AT_GROUPS);
}

APART static void inherit_all(checker *c, const key *method, standing *out) {
    lineage l;
    for (ifv_open_lineage(&l, method->class); ifv_next_supertype(c, &l);) {
        if (!l.tokens)
            inherit(c, l.type, ifv_token_below(c, &l, method->class, (uint8_t)method->token), out);
        for (uint8_t token = l.tokens ? ifv_u1(c, l.tokens) : 0; token--;) {
            ifv_spend(c, 1);
            if (ifv_token_below(c, &l, 0, token) == method->token) inherit(c, l.type, token, out);
        }
    }
}

/* Rule [inherited-role]. The key has the class. */
void ifv_find_standing(checker *c, address class, const key *method, const assumption *call,
                       standing *out) {
    out->declared = out->demanded = out->groups = 0;
    out->is_platform_entry = out->overrides_platform = out->is_shareable = false;
    if (method->kind == SYMBOL_VIRTUAL) inherit_all(c, method, out);
    else if (AREA(class) == IFV_STORE)
        out->declared = ifv_u1(c, ifv_row_of(c, method) + METHOD_AT_ROLES) & ROLES_INHERITED;
    for (address rule = 0; (rule = next_rule(c, rule, ROLES_INHERITED));) {
        if (ifv_is_listed(c, rule + AT_NAMES, method, 0) && holds_at(c, rule, call))
            out->demanded |= ifv_u1(c, rule + AT_ROLES);
    }
}

/* Rule [release]. A rule about a method does not release its overrides, which have other rows. */
bool ifv_floor_releases(checker *c, const key *method, const assumption *call) {
    for (address rule = 0; (rule = next_rule(c, rule, ROLE_RELEASE));) {
        if (ifv_is_listed(c, rule + AT_NAMES, method, ifv_row_of(c, method)) &&
            holds_at(c, rule, call))
            return true;
    }
    return !c->floor;
}

bool ifv_floor_releases_read(checker *c, const pair *p) {
    for (address rule = 0; (rule = next_rule(c, rule, ROLE_RELEASED_READ));) {
        if (ifv_is_listed(c, rule + AT_NAMES, &p->member, 0) && holds_at(c, rule, &p->assumed))
            return true;
    }
    return false;
}

/* Rule [release]. Only the method that the reference resolves to is released. */
APART bool ifv_is_released(checker *c, const pair *p) {
    key named;
    if (!(p->assumed.flags & CLAIM_RELEASED) || !p->receiver) return false;
    ifv_set_named(&named, p);
    if (ifv_row_of(c, &named) != ifv_row_of(c, &p->member)) return false;
    REQUIRE(c, ifv_floor_releases(c, &named, &p->assumed), WHY_CALL_RELEASED);
    return true;
}

/* Rule [port]. Rules with no role give ports. This is for the method at c->place.method. */
void ifv_check_ports(checker *c, const key *method, address owner, uint8_t ports) {
    (void)method, (void)owner;
    for (address rule = 0; (rule = next_rule(c, rule, 0));) {
        REQUIRE(c,
                !(ifv_u1(c, rule + AT_PORTS) & ~ports) ||
                    !ifv_lists_method(c, rule + AT_NAMES, c->place.method),
                WHY_PORT_MISSING);
    }
}

uint8_t ifv_floor_ports(checker *c, const key *method) {
    uint8_t ports = 0;
    for (address rule = 0; (rule = next_rule(c, rule, 0));) {
        if (ifv_is_listed(c, rule + AT_NAMES, method, 0)) ports |= ifv_u1(c, rule + AT_PORTS);
    }
    return ports;
}

/* Rule [secret-field]. A load file has no types, so the rule says what the type would: with
 * ROLE_LENGTH that the value itself is secret, and with a port that it is an array of keys. */
static void check_label(checker *c, address rule, uint16_t label) {
    uint8_t roles = ifv_u1(c, rule + AT_ROLES);
    if (!(roles & ROLE_SECRET)) REQUIRE(c, !label, WHY_SEEN_FIELD_SECRET);
    else if (!label && ifv_u1(c, rule + AT_PORTS)) ifv_add_facts(c, FACT_BARE_KEYS);
    else REQUIRE(c, (label & 3) >= (roles & ROLE_LENGTH ? LABEL_SECRET : LABEL_CONTENTS),
                 WHY_FIELD_NOT_SECRET);
}

APART void ifv_admit_fields(checker *c) {
    symbols list;
    for (address rule = 0; (rule = next_rule(c, rule, ROLE_SECRET | ROLE_LENGTH));) {
        for (ifv_open_symbols(c, &list, rule + AT_NAMES); ifv_next_symbol(c, &list);) {
            address field = ifv_find_field(c, &list.member);
            if (list.package != c->class) continue;
            check_label(c, rule, field ? ifv_u2(c, field + AT_DATA) : 0);
            if (field) ifv_admit_slices(c, rule, c->class, ifv_u2(c, field + AT_ITEM));
            if (field && !(~ifv_u1(c, rule + AT_ROLES) & (ROLE_SECRET | ROLE_LENGTH)))
                ifv_check_unclaimed(c, field);
        }
        ifv_blame(c, rule);
    }
}

/* Rule [build]. Offsets and field tokens change with each build. In another one, the floor's rules
 * would keep the wrong field secret, and release the wrong method. */
APART void ifv_check_build(checker *c) {
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_BUILD));) {
        address package = rule + AT_NAMES + 2;
        REQUIRE(c,
                !ifv_same(c, package, c->class + AT_NAMES) ||
                    ifv_u4(c, ifv_after(c, package) + 2) == ifv_checksum(c),
                WHY_OTHER_BUILD);
    }
}
