/* Turns what a class claims of each of its constants into an assumption. */
#include "../link.h"

static void assume_as(checker *c, pair *p, address class_name, uint16_t summary, uint8_t flags) {
    p->assumed.item = c->place.constant;
    p->assumed.summary = summary;
    p->assumed.flags = flags;
    if (!(flags & CLAIM_LOCAL)) p->assumed.ordinal = 0;
    ifv_assume(c, p, class_name);
}

/* Sets p->member from a constant, and returns the name of its class. */
static address name_member(checker *c, pair *p, uint16_t constant) {
    ifv_set_key(c, &p->member, ifv_member_name(c, constant), ifv_member_type(c, constant));
    return ifv_class_name(c, ifv_member_class(c, constant));
}

/* Of p->member. `flags` is a mode, and perhaps CLAIM_RELEASED. Summary 0 means the contract's. */
uint24 ifv_assume_method(checker *c, pair *p, address class_name, uint16_t summary, uint8_t flags) {
    REQUIRE(c, MODE_OF(flags), WHY_NO_MODE);
    if (!summary) flags |= CLAIM_CONTRACT;
    if (ifv_is_array_class(c, class_name)) class_name = ROM(NAME_ARRAY);
    assume_as(c, p, class_name, summary, flags);
    return ifv_call_note(p->assumed.summary, flags);
}

uint24 ifv_link_call(checker *c, pair *p, uint16_t constant, uint16_t summary, uint8_t flags) {
    REQUIRE(c, ifv_refers_to(c, constant) == REFERS_TO_METHOD, WHY_CLAIM_NOT_A_METHOD);
    return ifv_assume_method(c, p, name_member(c, p, constant), summary, flags);
}

LEAF uint24 ifv_link_field(checker *c, pair *p, uint16_t constant, uint16_t label, uint8_t flags) {
    assume_as(c, p, name_member(c, p, constant), label, flags | CLAIM_FIELD);
    return label;
}

/* Rule [handler]: the VM raises only the platform's exceptions, and never a status word. */
uint24 ifv_link_class(checker *c, pair *p, uint16_t constant, bool is_inert) {
    address name = ifv_class_name(c, constant);
    uint8_t note = is_inert ? NOTE_INERT : 0;
    if (!ifv_platform_flags(c, name)) {
        ifv_set_key(c, &p->member, ROM(NAME_EMPTY), ROM(NAME_EMPTY));
        if (is_inert) assume_as(c, p, name, 0, CLAIM_INERT);
        return note;
    }
    if (ifv_is(c, name, NAME_THROWABLE)) note |= NOTE_STOPS_FAULTS | NOTE_STOPS_ALL;
    if (ifv_is(c, name, NAME_EXCEPTION) || ifv_is(c, name, NAME_RUNTIME)) note |= NOTE_STOPS_FAULTS;
    if (!ifv_is(c, name, NAME_STATUS_WORD)) note |= NOTE_CATCHES_FAULTS;
    return note | NOTE_CATCHES_ERRORS;
}
