/* The methods and fields of classes, in the store and in the contracts. */
#include "../link.h"

void ifv_set_key(checker *c, key *k, address name, address type) {
    k->name = name;
    k->type = type;
    k->hash = (uint16_t)(ifv_hash(c, name) * 7u + ifv_hash(c, type));
}

/* From a record, where a member's name and its type follow each other. */
LEAF void ifv_key_at(checker *c, key *k, address names) {
    ifv_set_key(c, k, names, ifv_after(c, names));
}

bool ifv_is_key_at(checker *c, const key *k, address names) {
    return ifv_same(c, names, k->name) && ifv_same(c, ifv_after(c, names), k->type);
}

static uint16_t member_hash(checker *c, address class, const key *k) {
    return (uint16_t)(k->hash + ifv_hash_of(c, class));
}

/* `kind` is RECORD_METHOD or RECORD_FIELD. */
address ifv_find_member(checker *c, address class, uint8_t kind, const key *k) {
    address member = ifv_find(c, AREA(class), kind, member_hash(c, class, k));
    while (member && !(ifv_owner(c, member) == class && ifv_is_key_at(c, k, member + AT_NAMES)))
        member = ifv_find_next(c, member);
    return member;
}

/* To the class being loaded. */
void ifv_add_member(checker *c, uint8_t kind, key *k, const implementation *member) {
    address record;
    REQUIRE(c, !ifv_find_member(c, c->class, kind, k), WHY_MEMBER_TWICE);
    record = ifv_start_record(c, kind, c->class, member->summary);
    ifv_put_details(c, member->roles, member->access, 0, 0, member->item);
    ifv_put_name(c, k->name);
    ifv_put_name(c, k->type);
    ifv_seal(c, record, member_hash(c, c->class, k));
}

address ifv_resolve_field(checker *c, address class, const key *k) {
    address supertype, field = 0;
    for (uint8_t index = 0; !field && (supertype = ifv_supertype(c, class, index)); index++)
        field = ifv_find_member(c, supertype, RECORD_FIELD, k);
    return field;
}

/* A loaded class's members follow its record, and those that name it as a subtype. Start with the
 * class itself. */
address ifv_next_member(checker *c, address record) {
    uint8_t kind;
    do {
        uint16_t size = ifv_u2(c, record + AT_SIZE);
        record += size;
        if (!OK(c) || !size || record >= c->end) return 0;
        kind = ifv_u1(c, record + AT_KIND);
    } while (kind == RECORD_SUBTYPE);
    return kind == RECORD_METHOD || kind == RECORD_FIELD ? record : 0;
}

LEAF uint8_t ifv_access(checker *c, address member) {
    return ifv_u1(c, member + AT_FLAGS);
}

void ifv_recall_member(checker *c, address record, implementation *out) {
    out->owner = ifv_owner(c, record);
    out->item = ifv_u2(c, record + AT_ITEM);
    out->summary = ifv_u2(c, record + AT_DATA);
    out->access = ifv_access(c, record);
    out->roles = ifv_u1(c, record + AT_ROLES);
    out->how = AREA(record) == IFV_CONTRACTS ? HOW_CONTRACT : 0;
    out->groups = out->captured = 0;
}

/* The record of what the contracts say of any member with this key, in whatever class: its
 * TRAIT_s and its callback groups. Returns 0 if they say nothing. */
address ifv_find_by_key(checker *c, const key *k) {
    address record = ifv_find(c, IFV_CONTRACTS, RECORD_KEY, k->hash);
    while (record && !ifv_is_key_at(c, k, record + AT_NAMES)) record = ifv_find_next(c, record);
    return record;
}

#ifdef IFV_RANGES
uint8_t ifv_contract_ranges(checker *c, const implementation *contract) {
    (void)c;
    return (uint8_t)contract->item;
}

bool ifv_is_field_of(checker *c, const declaration *field, address class) {
    (void)field;
    return !class || ifv_is_subtype(c, class, c->class);
}
#endif
