/* Links the call sites of `invokedynamic`. */
#include "se.h"

#define MOST_CAPTURED 83u

static uint8_t count_captured(checker *c, uint16_t constant) {
    uint8_t count = 0;
    shape s;
    for (ifv_open_shapes(&s, ifv_member_type(c, constant)); ifv_next_parameter(c, &s);)
        REQUIRE(c, ++count <= MOST_CAPTURED, WHY_CAPTURED);
    return count;
}

/* Rule [lambda]. The claim is about the lambda's target. The lambda is then an implementation of
 * its interface's method, which does what the claim says; it is left in p for the policy. */
static void link_lambda(checker *c, pair *p, const call_site *site, uint16_t summary,
                        uint8_t mode) {
    uint24 note = ifv_link_call(c, p, site->target, summary, mode);
    implementation *lambda = &p->actual;
    bool is_instance = site->calls == CALLS_INSTANCE || site->calls == CALLS_SUPER;
    REQUIRE(c, !is_instance || mode >= (site->calls == CALLS_SUPER ? MODE_VIRTUAL : MODE_FINAL),
            WHY_LAMBDA_MODE);
    lambda->owner = c->class;
    lambda->item = c->place.constant;
    lambda->summary = NOTE_SUMMARY(note);
    lambda->access = lambda->roles = 0;
    lambda->captured = count_captured(c, c->place.constant);
    lambda->how = HOW_LAMBDA | (note & CLAIM_CONTRACT ? HOW_CONTRACT : 0);
    if (mode == MODE_VIRTUAL) lambda->how |= HOW_DISPATCHES;
    if (site->calls == CALLS_CONSTRUCTOR) lambda->how |= HOW_CONSTRUCTS;
    if (!is_instance && !(ifv_note(c, ifv_member_class(c, site->target)) & NOTE_INERT))
        lambda->how |= HOW_INITIALISES;
    ifv_set_key(c, &p->member, site->name, site->type);
}

/* Links the call site at c->place.constant, once every other kind of constant has its note.
 *
 * Rule [pure-call-site]. Concatenation, a record's own methods and a switch do no more to their
 * arguments than String.valueOf can, provided that they read no secret field. */
uint24 ifv_link_call_site(checker *c, const unit *u, pair *p, call_site *site, uint16_t summary,
                          uint8_t mode) {
    ifv_read_call_site(c, u, c->place.constant, site);
    if (site->is_lambda) {
        link_lambda(c, p, site, summary, mode);
        return NOTE_LAMBDA;
    }
    for (uint16_t field; (field = ifv_next_read_field(c, u, site));)
        REQUIRE(c, !ifv_note(c, field), WHY_SITE_READS_SECRET);
    REQUIRE(c, mode == MODE_EXACT, WHY_SITE_MODE);
    ifv_set_key(c, &p->member, ROM(NAME_VALUE_OF), ROM(NAME_VALUE_OF_TYPE));
    return ifv_assume_method(c, p, ROM(NAME_STRING), summary, mode);
}
