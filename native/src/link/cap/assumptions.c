/* Rule [assumption]: has each assumption meet every method that it could reach.
 *
 * A package arrives whole, and after all that it imports, so nothing waits for a missing class. An
 * assumption about a virtual call is kept, for the subtypes that later packages bring. What the
 * platform calls back is kept as an *offer*, and what is assumed of that as a *demand*. */
#include "../link.h"

enum { KEPT_AT_TOKEN = AT_NAMES + 4, KEPT_AT_CALLER, KEPT_AT_SITE = KEPT_AT_CALLER + 2 };

static void keep(checker *c, uint8_t kind, const assumption *assumed) {
    address record = ifv_start_record(c, kind, c->class, assumed->summary);
    ifv_put_details(c, 0, assumed->flags, assumed->groups, 0, assumed->item);
    ifv_put(c, assumed->class, 4);
    ifv_put(c, (uint8_t)assumed->token, 1);
    ifv_put(c, assumed->caller, 2);
    ifv_put(c, assumed->site, 2);
    ifv_seal(c, record, 0);
}

static void recall(checker *c, address record, assumption *out) {
    out->owner = ifv_owner(c, record);
    out->item = ifv_u2(c, record + AT_ITEM);
    out->summary = ifv_u2(c, record + AT_DATA);
    out->flags = ifv_u1(c, record + AT_FLAGS);
    out->groups = ifv_u1(c, record + AT_GROUPS);
    out->class = ifv_address(c, record + AT_NAMES);
    out->token = ifv_u1(c, record + KEPT_AT_TOKEN);
    out->caller = ifv_u2(c, record + KEPT_AT_CALLER);
    out->site = ifv_u2(c, record + KEPT_AT_SITE);
}

/* Rule [firewall]. An applet's code runs only in its own context. The objects there are of its own
 * classes and its libraries', and it can call any other only through a Shareable interface. */
static bool is_behind_firewall(checker *c, address caller, address class) {
    address package = ifv_package_of(c, class);
    return ifv_has_applets(c, caller) && package != caller &&
           (ifv_has_applets(c, package) || !ifv_uses(c, caller, package));
}

/* An interface with no contract may be Shareable. */
static bool may_be_shared(checker *c, address class) {
    return ifv_class_flags(c, class) & (IS_SHAREABLE | IS_LOOSE);
}

static bool crosses_firewall(checker *c, address named) {
    return ifv_class_flags(c, named) & IS_INTERFACE && may_be_shared(c, named);
}

/* A call on an instance of p->member.class may run p->member. The call was walked with the type of
 * the method that it names, so with any other the stack would not be what the checker saw. */
static void meet_method(checker *c, pair *p) {
    address row = ifv_row_of(c, &p->member);
    if (!REQUIRE(c, ifv_find_method(c, &p->member, &p->actual), WHY_NOT_IMPLEMENTED)) return;
    REQUIRE(c, ifv_u2(c, row + METHOD_AT_TYPE) == ifv_u2(c, p->member.type), WHY_OTHER_TYPE);
    if (p->actual.roles & STAND_IN) ifv_add_facts(c, FACT_EXPOSED_KEYS);
    p->receiver = p->member.class;
    ifv_meet_method(c, p);
}

/* Each class after this record that is a subtype of the named one, but for that itself. */
static void meet_subtypes(checker *c, pair *p, address class) {
    const assumption *assumed = &p->assumed;
    while ((class = ifv_next_record(c, class, RECORD_CLASS))) {
        ifv_set_virtual(&p->member, class,
                        ifv_token_in(c, class, assumed->class, (uint8_t)assumed->token));
        if (p->member.token == NO_SUBTYPE || class == assumed->class ||
            ifv_class_flags(c, class) & IS_INTERFACE)
            continue;
        /* Another package's class runs the package-private method that its superclass here does. */
        if (p->member.token == NO_TOKEN && assumed->token & PACKAGE_TOKEN) continue;
        if (crosses_firewall(c, assumed->class) || !is_behind_firewall(c, assumed->owner, class))
            meet_method(c, p);
        if (ifv_package_of(c, class) != c->class) ifv_blame(c, class);
    }
}

static void assume_of(checker *c, pair *p, uint16_t constant, uint16_t summary, uint8_t flags) {
    assumption *assumed = &p->assumed;
    ifv_resolve_constant(c, constant, &p->member);
    assumed->owner = c->class;
    assumed->item = constant;
    assumed->summary = summary;
    assumed->flags = flags;
    assumed->groups = ALL_GROUPS;
    assumed->class = p->member.class;
    assumed->token = p->member.token;
    assumed->caller = c->place.method;
    assumed->site = c->place.offset;
}

/* Summary 0 means the contract's. */
uint24 ifv_link_call(checker *c, pair *p, uint16_t constant, uint16_t summary, uint8_t flags) {
    address named;
    REQUIRE(c, MODE_OF(flags), WHY_NO_MODE);
    if (!summary) flags |= CLAIM_CONTRACT;
    assume_of(c, p, constant, summary, flags);
    named = p->assumed.class;
    p->member.type = ifv_row_of(c, &p->member) + METHOD_AT_TYPE;
    meet_method(c, p);
    /* Rule [call-mode]. Only the contracts say what is final. */
    REQUIRE(c,
            MODE_OF(flags) != MODE_FINAL || p->actual.access & ACCESS_FINAL ||
                ifv_class_flags(c, named) & IS_FINAL,
            WHY_NOT_FINAL);
    if (MODE_OF(flags) == MODE_VIRTUAL && p->member.kind == SYMBOL_VIRTUAL && OK(c)) {
        if (crosses_firewall(c, named) || !ifv_has_applets(c, c->class))
            keep(c, RECORD_ASSUMPTION, &p->assumed);
        meet_subtypes(c, p, 0);
    }
    return ifv_call_note(p->assumed.summary, NOTE_FLAGS(flags));
}

/* Rule [field-label]. A field that its package's outline does not list is public. */
uint24 ifv_link_field(checker *c, pair *p, uint16_t constant, uint16_t label, uint8_t flags) {
    address field;
    assume_of(c, p, constant, label, flags | CLAIM_FIELD);
    field = ifv_find_field(c, &p->member);
    p->actual.owner = ifv_package_of(c, p->member.class);
    p->actual.summary = field ? ifv_u2(c, field + AT_DATA) : 0;
    p->actual.item = field ? ifv_u2(c, field + AT_ITEM) : IFV_NOWHERE;
    if (OK(c)) ifv_analyses_meet(c, p);
    return label;
}

/* Rule [handler]. The contracts say what each of the platform's classes catches. */
uint24 ifv_link_class(checker *c, pair *p, uint16_t constant, bool is_inert) {
    (void)is_inert;
    ifv_resolve_constant(c, constant, &p->member);
    return ifv_u1(c, p->member.class + AT_CATCHES);
}

APART void ifv_answer_assumptions(checker *c, pair *p) {
    for (address record = 0; (record = ifv_next_record(c, record, RECORD_ASSUMPTION));) {
        recall(c, record, &p->assumed);
        ifv_set_virtual(&p->member, p->assumed.class, p->assumed.token);
        p->member.type = ifv_row_of(c, &p->member) + METHOD_AT_TYPE;
        meet_subtypes(c, p, c->class);
        ifv_blame(c, record);
    }
}

/* ---- Rule [callback] ---- */

static void meet_offer(checker *c, pair *p, address offer) {
    address class = ifv_address(c, offer + AT_NAMES);
    if (!(ifv_u1(c, offer + AT_GROUPS) & p->assumed.groups)) return;
    if (!may_be_shared(c, class) && is_behind_firewall(c, p->assumed.owner, class)) return;
    ifv_recall_method(c, ifv_owner(c, offer), ifv_u2(c, offer + AT_ITEM), &p->actual);
    p->actual.roles = ifv_u1(c, offer + AT_ROLES);
    p->actual.how = HOW_CALLBACK;
    p->member.kind = p->receiver = 0;
    p->member.type = ROM(NAME_CALLBACK_TYPE);
    ifv_analyses_meet(c, p);
}

void ifv_demand_callbacks(checker *c, pair *p) {
    p->assumed.class = 0;
    keep(c, RECORD_DEMAND, &p->assumed);
    for (address offer = 0; (offer = ifv_next_record(c, offer, RECORD_OFFER));) {
        meet_offer(c, p, offer);
        if (offer < c->class) ifv_blame(c, offer);
    }
}

void ifv_offer_callback(checker *c, pair *p, uint8_t groups) {
    address offer = ifv_start_record(c, RECORD_OFFER, p->actual.owner, 0);
    ifv_put_details(c, p->actual.roles, 0, groups, 0, p->actual.item);
    ifv_put(c, p->member.class, 4);
    ifv_seal(c, offer, 0);
    for (address demand = 0; (demand = ifv_next_record(c, demand, RECORD_DEMAND));) {
        recall(c, demand, &p->assumed);
        meet_offer(c, p, offer);
        ifv_blame(c, demand);
    }
}
