/* Reads the flow section, and hands what it declares and assumes to the linker.
 * docs/certificate.md gives the bytes. */
#include "flow.h"

enum { HAS_PROOF = 1, HAS_POLICY = 2, SIGNATURE_SHIFT = 2 };

void ifv_open_section(checker *c, flow_section *out) {
    address pool_at = ifv_section(c, SECTION_FLOW, &out->end) + 1;
    out->tables = ifv_after(c, pool_at) + 2;
    out->members = ifv_after(c, out->tables - 2);
}

void ifv_read_method_claims(checker *c, address *cursor, method_claims *out) {
    uint24 head = ifv_number(c, cursor);
    REQUIRE(c, head >> SIGNATURE_SHIFT < MAX_POOL, WHY_SIGNATURE_OFFSET);
    out->signature = (uint16_t)(head >> SIGNATURE_SHIFT);
    out->roles = out->ports = 0;
    out->assumptions = out->proof = 0;
    if (head & HAS_POLICY) {
        uint8_t count;
        out->roles = ifv_u1(c, (*cursor)++);
        out->ports = ifv_u1(c, (*cursor)++);
        out->assumptions = *cursor;
        count = ifv_u1(c, (*cursor)++);
        REQUIRE(c, count <= MAX_LOCAL_ASSUMPTIONS, WHY_LOCAL_ASSUMPTIONS);
        for (count *= 2; count--;) ifv_number(c, cursor);
    }
    if (head & HAS_PROOF) {
        uint24 size = ifv_number(c, cursor);
        out->proof = *cursor;
        *cursor += size;
    }
}

/* ---- The class's own members ---- */

/* Later classes will read its signatures, so its pool is copied to the store. */
static void declare_class(checker *c, const unit *u) {
    address end, start = ifv_section(c, SECTION_FLOW, &end), pool_at = start + 1, record;
    c->declared = ifv_u1(c, start);
    REQUIRE(c, LEVEL_OF(c->declared), WHY_NO_LEVEL);
    REQUIRE(c, ifv_u2(c, pool_at) <= MAX_POOL, WHY_POOL_SIZE);
    ifv_check_declared(c);
    record = ifv_start_record(c, RECORD_POOL, 0, 0);
    ifv_put_details(c, 0, 0, 0, 0, 0);
    ifv_put_name(c, pool_at);
    ifv_seal(c, record, (uint16_t)record);
    ifv_add_class(c, u, record + AT_NAMES);
}

LEAF static void take_declaration(checker *c, pair *p, const declaration *d, uint16_t position) {
    ifv_set_key(c, &p->member, d->name, d->type);
    p->actual.owner = c->class;
    p->actual.item = position;
    p->actual.access = d->access;
    p->actual.roles = p->actual.how = 0;
}

APART static void declare_fields(checker *c, const unit *u, pair *p, address *cursor) {
    address fields = u->fields;
    uint16_t count = ifv_count_members(c, &fields);
    pool own;
    ifv_open_pool(c, &own, c->class);
    ifv_check_domain(c, &own);
    for (uint16_t position = 0; position < count && OK(c); position++) {
        uint16_t label = ifv_short(c, cursor);
        declaration field;
        ifv_read_field(c, &fields, &field);
        if (label) {
            ifv_has_secrets(c);
            ifv_check_label(c, &own, label, field.access & ACCESS_STATIC);
        }
        take_declaration(c, p, &field, position);
        p->actual.summary = label;
        ifv_add_member(c, RECORD_FIELD, &p->member, &p->actual);
    }
#ifndef IFV_CAP
    /* Rule [strict-secret]. A clone would be another instance with the same secrets. */
    REQUIRE(c, !(ifv_class_flags(c, c->class) & IS_STRICT) || !ifv_extends(c, NAME_CLONEABLE),
            WHY_STRICT_CLONE);
#endif
}

#ifndef IFV_CAP
/* Rules [initialiser] and [native]. A load file has neither. */
static void check_body(checker *c, pair *p, address body) {
    if (ifv_is(c, p->member.name, NAME_INITIALISER)) {
        if (REQUIRE(c, body, WHY_INITIALISER_CODE) && !ifv_is_inert(c, body))
            ifv_add_class_flags(c, IS_ACTIVE);
    } else if (!body && !(p->actual.access & ACCESS_ABSTRACT)) {
        ifv_check_native(c, p);
    }
}
#else
#define check_body(c, p, body) ((void)(body))
#endif

/* Returns its body. */
APART static address declare_method(checker *c, pair *p, address *methods, address *cursor) {
    declaration method;
    method_claims claims;
    ifv_read_method(c, methods, &method);
    ifv_read_method_claims(c, cursor, &claims);
    take_declaration(c, p, &method, c->place.method);
    p->actual.summary = claims.signature;
    p->actual.roles = claims.roles;
    if (claims.roles & ROLES_OBSERVED) c->facts.flags |= FACT_HAS_ROLES;
    if (claims.roles & ROLE_SOURCE || claims.ports & ~RESULT_SEEN) ifv_has_secrets(c);
    ifv_check_ports(c, &p->member, 0, claims.ports);
    ifv_add_member(c, RECORD_METHOD, &p->member, &p->actual);
    return method.body;
}

APART void ifv_flow_declare(checker *c, const unit *u, pair *p) {
    address methods = u->methods;
    uint16_t count = ifv_count_members(c, &methods);
    flow_section section;
    declare_class(c, u);
    if (!OK(c)) return;
    ifv_open_section(c, &section);
    declare_fields(c, u, p, &section.members);
    if (!OK(c)) return;
    ifv_set_bookmark(c, BOOKMARK_METHODS, section.members);
    for (c->place.method = 0; c->place.method < count; c->place.method++) {
        check_body(c, p, declare_method(c, p, &methods, &section.members));
        if (!OK(c)) return;
    }
    c->place.method = IFV_NOWHERE;
    ifv_set_bookmark(c, BOOKMARK_CLAIMS, section.members);
}

/* ---- What it assumes of others ---- */

static uint24 link_label(checker *c, pair *p, uint24 label) {
    pool own;
    if (label) {
        ifv_open_pool(c, &own, c->class);
        REQUIRE(c, LABEL_KIND(label) <= LABEL_SECRET && LABEL_FAMILY(label) <= own.families,
                WHY_CLAIMED_LABEL);
        ifv_has_secrets(c);
    }
    return ifv_link_field(c, p, c->place.constant, (uint16_t)label, 0);
}

/* A method that is never called needs no claim. Its note is then 0, which has no mode. */
#ifdef IFV_CAP
/* Rule [domain]. A load file does not say which classes are abstract. So an applet or a service in
 * no domain is taken to be, and `new` is held to that. */
APART static uint8_t note_if_abstract(checker *c, address class) {
    pool own;
    if (AREA(class) != IFV_STORE || !(ifv_class_flags(c, class) & (IS_APPLET | IS_SHAREABLE)))
        return 0;
    ifv_open_pool(c, &own, class);
    return ifv_u2(c, DOMAIN_OF(&own)) ? 0 : NOTE_ABSTRACT;
}
#else
#define note_if_abstract(c, class) 0
#endif

APART static void link_references(checker *c, pair *p, address *cursor) {
    for (uint16_t constant = 1; constant < c->constants && OK(c); constant++) {
        uint8_t refers_to = ifv_refers_to(c, constant);
        uint24 claim, note = 0;
        if (refers_to == REFERS_TO_OTHER || refers_to == REFERS_TO_CALL_SITE) continue;
        c->place.constant = constant;
        claim = ifv_number(c, cursor);
        if (refers_to == REFERS_TO_CLASS) {
            REQUIRE(c, claim <= INIT_ACTIVE, WHY_CLASS_CLAIM);
            note = ifv_link_class(c, p, constant, claim == INIT_INERT);
            note |= note_if_abstract(c, p->member.class);
        } else if (refers_to == REFERS_TO_FIELD) {
            note = link_label(c, p, claim);
        } else if (claim) {
            uint16_t assumed = ifv_claimed_signature(c, claim);
            note = ifv_link_call(c, p, constant, assumed, CLAIM_FLAGS(claim));
        }
        ifv_set_note(c, constant, note);
    }
}

#ifndef IFV_CAP
/* A call site with no claim has the note 0, and is taken for reflection. */
APART static void link_call_sites(checker *c, const unit *u, pair *p, address *cursor) {
    call_site *site = &ROOM(p)->site;
    site->found = 0;
    for (uint16_t constant = 1; constant < c->constants && OK(c); constant++) {
        uint24 claim, note = 0;
        if (ifv_refers_to(c, constant) != REFERS_TO_CALL_SITE) continue;
        c->place.constant = constant;
        claim = ifv_number(c, cursor);
        if (claim) {
            uint16_t assumed = ifv_claimed_signature(c, claim);
            note = ifv_link_call_site(c, u, p, site, assumed, MODE_OF(claim));
        }
        if (note == NOTE_LAMBDA) ifv_admit_lambda(c, p, claim & CLAIM_ENTRY);
        else REQUIRE(c, !(claim & CLAIM_ENTRY), WHY_SITE_ENTRY);
        ifv_set_note(c, constant, note);
    }
}
#endif

/* Rule [callback]. One signature for each group whose overrides the class's calls may run. */
APART static void link_callbacks(checker *c, pair *p, address *cursor) {
    uint8_t groups = ifv_u1(c, (*cursor)++);
    for (uint8_t group = 1; group; group = (uint8_t)(group << 1)) {
        if (!(groups & group)) continue;
        p->assumed.owner = c->class;
        p->assumed.item = 0;
        p->assumed.summary = ifv_short(c, cursor);
        p->assumed.flags = MODE_VIRTUAL;
        p->assumed.groups = group;
        ifv_demand_callbacks(c, p);
    }
}

/* Call sites come after the other constants, since they look at those notes. */
void ifv_flow_assume(checker *c, const unit *u, pair *p) {
    address cursor = ifv_bookmark(c, BOOKMARK_CLAIMS), end;
    link_references(c, p, &cursor);
#ifndef IFV_CAP
    link_call_sites(c, u, p, &cursor);
#endif
    if (!OK(c)) return;
    c->place.constant = IFV_NOWHERE;
    ifv_set_bookmark(c, BOOKMARK_CLAIMS, cursor);
    link_callbacks(c, p, &cursor);
    ifv_section(c, SECTION_FLOW, &end);
    if (REQUIRE(c, cursor == end, WHY_SECTION_LENGTH) && OK(c)) ifv_link_sites(c, u->methods, p);
}
