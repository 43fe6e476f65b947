/* What an assumption must say of each member that it may reach, and what an entry may need. */
#include "access.h"

static void find_actual(checker *c, const pair *p, access_room *room) {
    const implementation *actual = &p->actual;
    /* A lambda does what was assumed of its target, which is nothing: see check_summaries. */
    ifv_find_summary(c, &room->book, actual->how & HOW_CONTRACT ? 0 : actual->owner,
                     actual->how & HOW_LAMBDA ? 0 : OF_METHOD(actual->item), &room->actual);
}

/* Rule [access-event]. A use that may be the entry's event must say so. That is asked even of a
 * class that does not carry the book, if the member's own class has published it. */
static void meet_event(checker *c, const pair *p, const access_room *room) {
    address found = room->match.found;
    bool is_field = p->assumed.flags & CLAIM_FIELD;
    bool is_claimed = room->match.is_named && room->assumed.may & CLASS_BIT(&room->entry);
    bool is_bound = ifv_book_binds(c, &room->book, p->assumed.owner);
    bool is_event = found ? is_bound || ifv_book_binds(c, &room->book, found)
                          : is_bound && room->match.may_hide;
    REQUIRE(c, is_claimed || !is_event, WHY_EVENT_OMITTED);
    /* Reading a flag's array puts it in a place, so that claim must be exact. */
    REQUIRE(c, !is_claimed || !is_field || found, WHY_OTHER_FIELD);
}

/* Rule [access-test]. A use that is taken for the entry's test must be one. The platform's test
 * speaks only for the platform's code, so an override must pass on the answer that it was given. */
static void meet_test(checker *c, const pair *p, const access_room *room) {
    const book_entry *e = &room->entry;
    bool is_field = p->assumed.flags & CLAIM_FIELD;
    if (!room->match.is_named || !(room->assumed.must & CLASS_BIT(e))) return;
    REQUIRE(c, room->match.found || (!is_field && !p->receiver), WHY_NOT_THE_TEST);
    if (is_field || p->actual.how == HOW_CONTRACT || p->actual.access & ACCESS_ABSTRACT ||
        !room->match.is_platforms)
        return;
    REQUIRE(c,
            e->does == DOES_PLACES && e->number &&
                ifv_learn(c, &room->book, &room->actual.result, false, 0) & VERDICT,
            WHY_TEST_OVERRIDDEN);
}

static void meet_entries(checker *c, const pair *p, access_room *room) {
    book_entry *e = &room->entry;
    bool is_field = p->assumed.flags & CLAIM_FIELD;
    for (e->next = room->book.entries; ifv_next_book_entry(c, &room->book, e);) {
        if (e->on > ON_WRITE || (e->on != ON_CALL) != is_field || e->does == DOES_REENTERS ||
            !ifv_match_entry(c, p, room))
            continue;
        if (GRANTS(e)) meet_test(c, p, room);
        else meet_event(c, p, room);
    }
}

/* Rule [access-fit]. The method may need no more, end no more and give no less than is assumed. */
static void meet_summary(checker *c, const access_room *room) {
    const summary *assumed = &room->assumed, *actual = &room->actual;
    uint16_t owed = assumed->owed_slot == actual->owed_slot ? assumed->owed : 0;
    REQUIRE(c, HOLDS(assumed->needs, actual->needs), WHY_NEEDS_MORE);
    REQUIRE(c, HOLDS(assumed->needs | owed, actual->owed), WHY_OWES_MORE);
    REQUIRE(c, HOLDS(assumed->kills, actual->kills), WHY_KILLS_MORE);
    REQUIRE(c, HOLDS(actual->gives, assumed->gives), WHY_GIVES_LESS);
    REQUIRE(c, ifv_fact_covers(c, &room->book, actual->gives, &actual->result, &assumed->result),
            WHY_RESULT_SHOWS_LESS);
}

static bool is_reflection(checker *c, const implementation *actual) {
    return actual->how & HOW_CONTRACT &&
           actual->summary == ifv_u2(c, ifv_address(c, ROM(ROM_REFLECTION)) + AT_DATA);
}

APART void ifv_access_meet_pair(checker *c, const pair *p) {
    access_room *room = ACCESS_ROOM(p);
    for (room->book.record = 0; ifv_next_book(c, &room->book);) {
        bool is_code = !(p->assumed.flags & CLAIM_FIELD);
        ifv_find_summary(c, &room->book, p->assumed.owner, OF_CONSTANT(p->assumed.item),
                         &room->assumed);
        if (is_code) find_actual(c, p, room);
        meet_entries(c, p, room);
        if (!is_code || p->actual.access & ACCESS_ABSTRACT) continue;
        meet_summary(c, room);
        /* Rule [access-unseen]. */
        if (is_reflection(c, &p->actual))
            REQUIRE(c, !ifv_book_binds(c, &room->book, p->assumed.owner), WHY_REFLECTION_RULED);
    }
}

/* Only if the two say the same, which is taken to be so only where neither says anything. */
APART bool ifv_access_implies(checker *c, const pair *p) {
    access_room *room = ACCESS_ROOM(p);
    address newer = p->assumed.owner, older = p->actual.owner;
    book *b = &room->book;
    for (b->record = 0; ifv_next_book(c, b);) {
        if (ifv_book_binds(c, b, newer) != ifv_book_binds(c, b, older)) return false;
        if (ifv_find_summary(c, b, newer, OF_CONSTANT(p->assumed.item), &room->assumed) ||
            ifv_find_summary(c, b, older, OF_CONSTANT(p->actual.item), &room->actual))
            return false;
    }
    return true;
}

/* Whether it can be entered in the middle of another entry's work. */
static bool interrupts(checker *c, const pair *p, access_room *room, uint8_t why) {
    book_entry *e = &room->entry;
    for (e->next = room->book.entries; ifv_next_book_entry(c, &room->book, e);) {
        if (e->does == DOES_REENTERS && ifv_entry_names_method(c, e, p)) return true;
    }
    return why == ENTRY_UNSEEN;
}

/* Rule [access-entry]. Its caller is not checked, and so has made no test. */
APART void ifv_access_judge(checker *c, const pair *p, uint8_t why) {
    access_room *room = ACCESS_ROOM(p);
    /* On a card, only checked code makes objects. */
    if (why == ENTRY_CONSTRUCTOR && ifv_class_flags(c, c->class) & (IS_APPLET | IS_SHAREABLE))
        return;
    for (room->book.record = 0; ifv_next_book(c, &room->book);) {
        bool is_shared = why == ENTRY_SHARED || why == ENTRY_ALSO_SHARED;
        uint16_t needs, given = is_shared ? 0 : ifv_book_start(c, &room->book);
        if (!ifv_book_binds(c, &room->book, p->actual.owner)) continue;
        find_actual(c, p, room);
        needs = room->actual.needs | room->actual.owed;
        if (why == ENTRY_OVERRIDE) {
            if (needs || room->actual.kills) c->facts.flags |= FACT_RULED_OVERRIDE;
            continue;
        }
        if (interrupts(c, p, room, why)) {
            given = 0;
            REQUIRE(c, !room->actual.kills, WHY_UNSEEN_KILLS);
        }
        REQUIRE(c, HOLDS(given, needs), WHY_ENTRY_NEEDS);
    }
}

void ifv_access_conclude(checker *c) {
    REQUIRE(c, !HAS_FACTS(c, FACT_OPEN | FACT_RULED_OVERRIDE), WHY_OVERRIDE_NEEDS);
}
