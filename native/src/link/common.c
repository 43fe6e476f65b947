/* What linking does in the same way for both containers. */
#include "link.h"

uint16_t ifv_class_flags(checker *c, address class) {
    return ifv_u2(c, class + AT_CLASS_FLAGS);
}

LEAF uint16_t ifv_own_flags(checker *c) {
    return ifv_class_flags(c, c->class);
}

/* To those of the class being loaded. */
void ifv_add_class_flags(checker *c, uint16_t flags) {
    ifv_write(c, c->class + AT_CLASS_FLAGS, ifv_own_flags(c) | flags, 2);
}

uint24 ifv_call_note(uint16_t summary, uint8_t flags) {
    return (uint24)summary << 4 | flags;
}

/* After a rejection, says which record of the store it conflicts with. */
void ifv_blame(checker *c, address record) {
    if (!OK(c) && !c->place.record && AREA(record) == IFV_STORE) c->place.record = OFFSET(record);
}

/* Rule [assumption]. p->assumed may reach the method p->actual. */
void ifv_meet_method(checker *c, pair *p) {
    /* A class need not copy a contract: it may say "whatever the reference resolves to". */
    if (p->assumed.flags & CLAIM_CONTRACT && !p->assumed.summary) {
        REQUIRE(c, p->actual.how & HOW_CONTRACT && !(p->assumed.flags & CLAIM_RELEASED),
                WHY_NOT_A_CONTRACT);
        p->assumed.summary = p->actual.summary;
    }
    ifv_analyses_meet(c, p);
}

/* Copies a part of an analysis's section to the store, where it can be read when later classes
 * load. The table is laid out like a name: two bytes of length, and its bytes. Members and
 * assumptions have an `item`, by which the analysis finds their entries in it. The `tag` tells it
 * from the class's other tables: use the section's number, or the address of some record. */
void ifv_keep_table(checker *c, address tag, address table) {
    address record = ifv_start_bare_record(c, RECORD_TABLE, c->class, 0);
    ifv_put(c, tag, 4);
    ifv_put_name(c, table);
    ifv_seal(c, record, ifv_hash_of(c, c->class));
}

/* The table that was kept for a class, or 0. */
address ifv_kept_table(checker *c, address tag, address class) {
    address record = ifv_find(c, IFV_STORE, RECORD_TABLE, ifv_hash_of(c, class));
    while (record && (ifv_owner(c, record) != class || ifv_address(c, record + AT_NAMES) != tag))
        record = ifv_find_next(c, record);
    return record ? record + AT_NAMES + 4 : 0;
}
