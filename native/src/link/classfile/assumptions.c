/* Rule [assumption]: keeps assumptions for the classes yet to come, and has each new class answer
 * those that were kept.
 *
 * Most methods are found through the class hierarchy. That cannot find a lambda, a method of a
 * class with an unknown supertype, or what the platform calls back. Such code is kept as an
 * *offer*, an assumption that could reach it as a *demand*, and the two meet by their key. */
#include "../link.h"

static address start_assumption(checker *c, uint8_t kind, const assumption *assumed) {
    address record = ifv_start_record(c, kind, assumed->owner, assumed->summary);
    ifv_put_details(c, 0, assumed->flags, assumed->groups, assumed->ordinal, assumed->item);
    return record;
}

static void put_key(checker *c, const key *k) {
    ifv_put_name(c, k->name);
    ifv_put_name(c, k->type);
}

static void recall_assumption(checker *c, address record, assumption *out) {
    out->owner = ifv_owner(c, record);
    out->item = ifv_u2(c, record + AT_ITEM);
    out->summary = ifv_u2(c, record + AT_DATA);
    out->flags = ifv_u1(c, record + AT_FLAGS);
    out->groups = ifv_u1(c, record + AT_GROUPS);
    out->ordinal = ifv_u1(c, record + AT_ORDINAL);
}

static void recall_offer(checker *c, address record, implementation *out) {
    ifv_recall_member(c, record, out);
    out->access = 0;
    out->how = ifv_u1(c, record + AT_FLAGS);
    out->groups = ifv_u1(c, record + AT_GROUPS);
    out->captured = ifv_u1(c, record + AT_CAPTURED);
}

/* Whether a kept assumption about the same member is at least as tight as p->assumed. Whatever
 * meets the old one then meets the new, which need not be kept. */
static bool is_implied(checker *c, pair *p, address record, address names) {
    uint8_t flags = ifv_u1(c, record + AT_FLAGS);
    if (ifv_u1(c, record + AT_LOADER) != c->config->loader ||
        ifv_u1(c, record + AT_GROUPS) != p->assumed.groups || !MODE_OF(flags) ||
        MODE_OF(flags) != MODE_OF(p->assumed.flags) || flags & CLAIM_RELEASED ||
        !ifv_is_key_at(c, &p->member, names)) {
        return false;
    }
    recall_offer(c, record, &p->actual);
    p->actual.how = HOW_BOUND | (flags & CLAIM_CONTRACT ? HOW_CONTRACT : 0);
    p->receiver = 0;
    /* Rule [firewall]. A walled class's assumption binds fewer classes than any other's. */
    return !ifv_is_walled_from(c, p->actual.owner, p->assumed.owner) && ifv_analyses_imply(c, p);
}

/* Returns false if there was no need to keep it. */
static bool remember(checker *c, pair *p, address class_name) {
    uint16_t hash = ifv_hash(c, class_name);
    /* The floor may forbid a release, or demand more of one call, whatever else was assumed. */
    bool must_keep = p->assumed.flags & (CLAIM_RELEASED | CLAIM_LOCAL);
    address record = ifv_find(c, IFV_STORE, RECORD_ASSUMPTION, hash);
    for (; record && MODE_OF(p->assumed.flags) && !must_keep; record = ifv_find_next(c, record)) {
        if (is_implied(c, p, record, ifv_after_name(c, record)) &&
            ifv_same(c, record + AT_NAMES, class_name)) {
            return false;
        }
    }
    record = start_assumption(c, RECORD_ASSUMPTION, &p->assumed);
    ifv_put_name(c, class_name);
    put_key(c, &p->member);
    if (p->assumed.flags & CLAIM_LOCAL) {
        ifv_put_name(c, p->assumed.within_name);
        ifv_put_name(c, p->assumed.within_type);
    }
    ifv_seal(c, record, hash);
    return true;
}

/* `other` is the record of whichever of the two was kept earlier. */
static void meet_offer(checker *c, pair *p, address other) {
    if (!(p->actual.groups & p->assumed.groups) || !ifv_is_key_at(c, &p->member, other + AT_NAMES))
        return;
    p->receiver = 0;
    if (p->actual.how == HOW_CALLBACK && ifv_firewall_stops(c, p, p->actual.owner)) return;
    ifv_analyses_meet(c, p);
    ifv_blame(c, other);
}

/* p->assumed must cover every offer of p->member, now and later. */
void ifv_demand(checker *c, pair *p) {
    address record = ifv_find(c, IFV_STORE, RECORD_DEMAND, p->member.hash);
    for (; record; record = ifv_find_next(c, record)) {
        if (is_implied(c, p, record, record + AT_NAMES)) return;
    }
    record = start_assumption(c, RECORD_DEMAND, &p->assumed);
    put_key(c, &p->member);
    ifv_seal(c, record, p->member.hash);
    record = ifv_find(c, IFV_STORE, RECORD_OFFER, p->member.hash);
    for (; record; record = ifv_find_next(c, record)) {
        recall_offer(c, record, &p->actual);
        meet_offer(c, p, record);
    }
}

/* Rule [callback]. All callbacks meet under one key, and differ by their groups. */
void ifv_demand_callbacks(checker *c, pair *p) {
    ifv_set_key(c, &p->member, ROM(NAME_EMPTY), ROM(NAME_VALUE_OF_TYPE));
    p->assumed.ordinal = 0;
    ifv_demand(c, p);
}

/* p->actual may run for any demand of p->member, now and later. */
void ifv_offer(checker *c, pair *p) {
    const implementation *actual = &p->actual;
    address record = ifv_start_record(c, RECORD_OFFER, actual->owner, actual->summary);
    ifv_put_details(c, actual->roles, actual->how, actual->groups, actual->captured, actual->item);
    put_key(c, &p->member);
    ifv_seal(c, record, p->member.hash);
    /* Earlier demands see only what later ones will, so the order of loading does not matter. */
    recall_offer(c, record, &p->actual);
    record = ifv_find(c, IFV_STORE, RECORD_DEMAND, p->member.hash);
    for (; record; record = ifv_find_next(c, record)) {
        recall_assumption(c, record, &p->assumed);
        meet_offer(c, p, record);
    }
}

/* The receiver of a call through an interface or a platform class may be a lambda, or have an
 * unknown supertype. The hierarchy does not lead to its method, so that needs a demand. */
static void demand_if_open(checker *c, pair *p) {
    if (ifv_class_flags(c, p->assumed.class) & (IS_INTERFACE | IS_PLATFORM)) ifv_demand(c, p);
}

/* Checks p->assumed against what is loaded, and keeps it if more may come. */
void ifv_assume(checker *c, pair *p, address class_name) {
    address class = p->assumed.class = ifv_find_class(c, class_name), record;
    p->assumed.owner = c->class;
    p->assumed.groups = ALL_GROUPS;
    if (!class) {
        REQUIRE(c, !(p->assumed.flags & CLAIM_CONTRACT), WHY_CONTRACT_OF_ABSENT);
        remember(c, p, class_name);
        return;
    }
    ifv_resolve(c, p);
    if (MODE_OF(p->assumed.flags) != MODE_VIRTUAL || !remember(c, p, class_name)) return;
    record = ifv_find(c, IFV_STORE, RECORD_SUBTYPE, ifv_hash_of(c, class));
    for (; record; record = ifv_find_next(c, record)) {
        address subtype = ifv_owner(c, record);
        if (subtype != class && ifv_is_subtype(c, subtype, class)) ifv_select(c, p, subtype);
    }
    demand_if_open(c, p);
}

/* Whether a kept assumption is about this class, and binds the one being loaded. */
static bool binds(checker *c, address record, address class) {
    return (class == c->class || MODE_OF(ifv_u1(c, record + AT_FLAGS)) == MODE_VIRTUAL) &&
           ifv_same(c, record + AT_NAMES, class + AT_NAMES) &&
           ifv_sees(c, ifv_u1(c, record + AT_LOADER), ifv_u1(c, class + AT_LOADER));
}

/* The class being loaded answers what was assumed of it, and of its supertypes. */
APART void ifv_answer_assumptions(checker *c, pair *p) {
    address class;
    for (uint8_t index = 0; (class = ifv_supertype(c, c->class, index)); index++) {
        address record = ifv_find(c, IFV_STORE, RECORD_ASSUMPTION, ifv_hash_of(c, class));
        for (; record; record = ifv_find_next(c, record)) {
            if (!binds(c, record, class)) continue;
            recall_assumption(c, record, &p->assumed);
            p->assumed.class = class;
            ifv_key_at(c, &p->member, ifv_after_name(c, record));
            if (p->assumed.flags & CLAIM_LOCAL) {
                p->assumed.within_name = ifv_after(c, p->member.type);
                p->assumed.within_type = ifv_after(c, p->assumed.within_name);
            }
            if (class != c->class) {
                ifv_select(c, p, c->class);
            } else {
                ifv_resolve(c, p);
                if (MODE_OF(p->assumed.flags) == MODE_VIRTUAL) demand_if_open(c, p);
            }
            if (!OK(c)) c->place.record = OFFSET(record);
        }
    }
}

/* No class may run while another, of which it assumes something, is missing. */
void ifv_check_pending(checker *c) {
    for (address record = 0; (record = ifv_next_record(c, record, RECORD_ASSUMPTION));) {
        REQUIRE(c, ifv_loaded_class(c, record + AT_NAMES, ifv_u1(c, record + AT_LOADER)),
                WHY_PENDING);
        ifv_blame(c, record);
    }
}
