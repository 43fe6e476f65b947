/* Rule [leak]: judges the signature of an entry.
 *
 * A flow from a secret node to a public one is a leak only once some class has a secret, and only
 * if the `flows` level counts that kind of flow. That class may come later. So the store keeps how
 * *severe* the worst entry is: 3 if it leaks at every level, 2 from `implicit` up, 1 only at
 * `faults`, 0 if at none. It is a leak when severity and level together pass 3. */
#include "flow.h"

void ifv_has_secrets(checker *c) {
    if (LEVEL_OF(c->declared) > c->facts.level) c->facts.level = LEVEL_OF(c->declared);
}

static bool counts(const checker *c, uint8_t severity) {
    return c->facts.level + severity > LEVEL_FAULTS;
}

static bool is_outcome(uint8_t target) {
    return target >= ROW_FAULT || target == NODE_RESULT || target == NODE_THROWN;
}

/* The fault of an initialiser or a callback may be caught by code that no signature links to it.
 * That code would branch on the fault, so it counts as an implicit flow. */
static bool may_be_caught(uint8_t why) {
    return why == ENTRY_UNSEEN || why == ENTRY_OVERRIDE;
}

/* Under RIFL, what an entry returns or throws is not seen unless it is named. */
static bool outcome_is_unseen(const checker *c, uint8_t why) {
    return c->declared & CLASS_NAMED_ONLY && !may_be_caught(why);
}

/* The lowest level at which this flow is a leak, or 0 if it is none. */
static uint8_t leaking_level(checker *c, const pool *p, uint8_t target, const entry *e,
                             uint8_t why) {
    uint8_t level = e->kind == KIND_IMPLICIT ? LEVEL_IMPLICIT : LEVEL_EXPLICIT;
    bool is_hidden = ifv_is_secret(p, target);
    if (target == ROW_FAULT) level = may_be_caught(why) ? LEVEL_IMPLICIT : LEVEL_FAULTS;
    if (!ifv_is_secret(p, e->node)) {
        /* A secret place may not point into a public one, where later writes would be seen. Nor
         * may a public place point into a result that is not judged. */
        is_hidden |= outcome_is_unseen(c, why) && is_outcome(e->node);
        return e->kind == KIND_REFERENCE && is_hidden ? level : 0;
    }
    if (is_hidden) {
        if (!p->families || ifv_may_flow(c, p, target, e, !may_be_caught(why))) return 0;
        REQUIRE(c, why == ENTRY_OVERRIDE || level > LEVEL_OF(c->declared), WHY_NOT_A_READER);
        return level;
    }
    /* Rule [shared-result]. The caller is checked too, so it may be given a shared secret. */
    if (why == ENTRY_SHARED && (target >= FIRST_PARAMETER(p) + PARTS || is_outcome(target)) &&
        ifv_is_shared_family(c, p, e->node))
        return 0;
    return level;
}

/* Rule [handed-out]. An entry may return an object, or put one in an argument. Its caller can then
 * ask that object for its text, or run it if it is a lambda, as the outside world can. */
static bool hands_out(checker *c, const pair *entry_point, const pool *p, uint8_t target) {
    const implementation *method = &entry_point->actual;
    bool has_receiver = !(method->how & HOW_LAMBDA) && !(method->access & ACCESS_STATIC);
    if (target == NODE_RESULT) return ifv_result_kind(c, entry_point->member.type) == TYPE_DEEP;
    return target >= FIRST_PARAMETER(p) + PARTS * has_receiver && target < NO_NODE &&
           !ifv_is_secret(p, target);
}

APART void ifv_flow_judge(checker *c, const pair *p, uint8_t why) {
    uint8_t *worst = why == ENTRY_OVERRIDE ? &c->facts.overrides_leak : &c->facts.entries_leak;
    bool unseen = outcome_is_unseen(c, why);
    pool from;
    signature s;
    row r;
    if (why == ENTRY_ALSO_SHARED) return;
    ifv_open_pool(c, &from, p->actual.how & HOW_CONTRACT ? 0 : p->actual.owner);
    ifv_open_signature(c, &s, &from, p->actual.summary);
    /* Rule [open-world]. If the entry calls code with no contract, that may call any override. A
     * lambda's target may still list callbacks, whose effects are then not in its rows; that is
     * treated in the same way. */
    if ((s.flags & SIGNATURE_OPEN || s.groups) && why != ENTRY_OVERRIDE)
        ifv_add_facts(c, FACT_OPEN);
    for (ifv_first_row(&r, &s); ifv_next_row(c, &from, &r);) {
        entry e = {0, 0, 0};
        if (unseen && is_outcome(r.target)) continue;
        for (e.next = r.value; ifv_next_entry(c, &from, &e);) {
            uint8_t level = leaking_level(c, &from, r.target, &e, why), severity;
            /* What the class's own level counts is a leak whatever the level of the secret's. */
            severity = level <= LEVEL_OF(c->declared) ? LEVEL_FAULTS : LEVEL_FAULTS + 1 - level;
            if (level && severity > *worst) *worst = severity;
            if (e.kind == KIND_REFERENCE && why == ENTRY_NAMED && !unseen &&
                hands_out(c, p, &from, r.target))
                ifv_add_facts(c, FACT_OPEN);
        }
    }
    REQUIRE(c, !counts(c, c->facts.entries_leak), WHY_ENTRY_LEAKS);
}

/* These depend on the whole store, so any of the classes involved may be the one to fail. */
void ifv_flow_conclude(checker *c) {
    /* A lambda, or a class with an unknown supertype, may implement a Shareable interface. On a
     * card another applet could then call it. */
    if (HAS_FACTS(c, FACT_HAS_LOOSE | FACT_ON_CARD)) ifv_add_facts(c, FACT_OPEN);
    /* Rules [proved-base] and [firewall]. It does not run between the classes of one package. */
    REQUIRE(c, !HAS_FACTS(c, FACT_NEEDS_FIREWALL | FACT_NO_FIREWALL | FACT_SEVERAL_DOMAINS),
            WHY_NO_FIREWALL);
    REQUIRE(c, !counts(c, c->facts.entries_leak), WHY_EARLIER_ENTRY_LEAKS);
    REQUIRE(c, !(HAS_FACTS(c, FACT_OPEN) && counts(c, c->facts.overrides_leak)),
            WHY_OVERRIDE_LEAKS);
    REQUIRE(c, !HAS_FACTS(c, FACT_OWNERLESS_SECRET | FACT_SEVERAL_DOMAINS), WHY_OWNERLESS);
    /* Rule [bare-keys]. */
    REQUIRE(c, !HAS_FACTS(c, FACT_BARE_KEYS | FACT_EXPOSED_KEYS), WHY_BARE_KEYS);
}
