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
    address at = 1, size = c->size[IFV_INPUT];
    uint8_t first = size ? ifv_u1(c, 0) : DEFAULT_FLOOR;
    c->facts.flags = (first >> FLOOR_SECTIONS_SHIFT) * FACT_NEEDS_SECTION(FIRST_OPTIONAL_SECTION);
    ifv_check_analyses(c, known_sections);
    ifv_erase(c, buckets, first);
    while (at < size && OK(c)) {
        uint8_t role = ifv_u1(c, at), number = ifv_u1(c, at + 1);
        address record = ifv_start_record(c, RECORD_FLOOR, 0, 0);
        if (role & ROLES_OBSERVED) ifv_add_facts(c, FACT_HAS_ROLES);
        ifv_put_details(c, role, 0, number, 0, 0);
        at += 2;
        for (uint8_t name = 0; name < RULE_NAMES; name++, at = ifv_after(c, at))
            ifv_put_name(c, at);
        ifv_seal(c, record, ifv_hash(c, record + AT_NAMES));
    }
    ifv_commit_format(c);
}

#ifdef IFV_RANGES
/* Rule [slice]. The last name of a rule on a secret field lists the cells that may be public. */
void ifv_admit_slices(checker *c, address rule, address owner, uint16_t field) {
    address listed = rule + AT_NAMES;
    for (uint8_t name = 1; name < RULE_NAMES; name++) listed = ifv_after(c, listed);
    REQUIRE(c,
            !(ifv_u1(c, rule + AT_ROLES) & ROLE_SECRET) ||
                ifv_slices_within(c, owner, field, listed),
            WHY_OTHER_SLICES);
}
#endif

/* The level and the CLASS_ bits of the class being loaded. */
void ifv_check_declared(checker *c) {
    REQUIRE(c, LEVEL_OF(c->declared) >= LEVEL_OF(c->floor), WHY_LOW_LEVEL);
    REQUIRE(c, !c->floor || !(c->declared & ~c->floor & CLASS_NAMED_ONLY), WHY_NAMED_ONLY);
    if (!(c->declared & CLASS_ALL_PUBLIC)) ifv_add_facts(c, FACT_NEEDS_ENTRY);
}
