/* Reads the access section. It has one part for each book that the class carries: the book, the
 * summaries and the proofs, each laid out like a name. docs/certificate.md gives the bytes.
 *
 * Whatever a class leaves out claims nothing, so one that no rule touches needs no section. */
#include "access.h"

/* A byte has said which numbers follow. The others are 0. */
static uint16_t optional_number(checker *c, address *cursor, uint8_t *present) {
    bool is_present = *present & 1;
    *present >>= 1;
    return is_present ? ifv_short(c, cursor) : 0;
}

void ifv_first_case(checker *c, fact_case *k, address cases) {
    k->left = cases ? ifv_u1(c, cases) : 0;
    k->next = cases + 1;
}

bool ifv_next_case(checker *c, fact_case *k) {
    if (!k->left) return false;
    k->left--;
    ifv_spend(c, 1);
    k->number = ifv_short(c, &k->next);
    k->shown = ifv_short(c, &k->next);
    return OK(c);
}

void ifv_read_fact(checker *c, address *cursor, fact *out) {
    fact_case k;
    uint8_t present = ifv_u1(c, (*cursor)++);
    out->pivot = optional_number(c, cursor, &present);
    out->if_equal = optional_number(c, cursor, &present);
    out->if_other = optional_number(c, cursor, &present);
    out->places = optional_number(c, cursor, &present);
    out->flags = optional_number(c, cursor, &present);
    out->cases = present ? *cursor : 0;
    for (ifv_first_case(c, &k, out->cases); ifv_next_case(c, &k);) continue;
    if (present) *cursor = k.next;
}

/* Returns where it ends. */
static address read_summary(checker *c, address at, summary *out) {
    uint8_t present = ifv_u1(c, at++);
    address nothing = ROM(NAME_EMPTY);
    out->may = optional_number(c, &at, &present);
    out->must = optional_number(c, &at, &present);
    out->needs = optional_number(c, &at, &present) & ~VERDICT;
    out->kills = optional_number(c, &at, &present);
    out->gives = optional_number(c, &at, &present) & ~VERDICT;
    out->owed = optional_number(c, &at, &present) & ~VERDICT;
    out->owed_slot = optional_number(c, &at, &present);
    ifv_read_fact(c, present ? &at : &nothing, &out->result);
    REQUIRE(c, !out->result.cases, WHY_RESULT_CASES);
    return at;
}

/* Returns whether the class claims anything of that item. `class` is 0 for the platform. A class
 * that the book does not bind was not walked, so it may end any condition. */
bool ifv_find_summary(checker *c, const book *b, address class, uint24 item, summary *out) {
    span list;
    bool found;
    list.at = list.end = class ? ifv_kept_table(c, b->record, class) : 0;
    if (list.at) {
        list.end = ifv_after(c, list.at);
        list.at += 2;
    }
    found = ifv_find_item(c, &list, item, false);
    read_summary(c, found ? list.at : ROM(NAME_EMPTY), out);
    if (class && !ifv_book_binds(c, b, class)) out->kills = ifv_book_killable(c, b);
    return found;
}

static address next_part(checker *c, address part) {
    return ifv_after(c, ifv_after(c, ifv_after(c, part)));
}

/* Those of the class being loaded. */
void ifv_find_proofs(checker *c, const book *b, span *out) {
    address end, part = ifv_section(c, SECTION_ACCESS, &end);
    out->at = out->end = 0;
    for (; part && part < end && OK(c); part = next_part(c, part)) {
        if (!ifv_same(c, part, b->record + AT_NAMES + 2)) continue;
        out->at = ifv_after(c, ifv_after(c, part)) + 2;
        out->end = next_part(c, part);
    }
}

/* A summary must mean the same when it is read from the store, so it must lie within the list.
 * Rule [access-unseen]: a call site can claim nothing, since no instruction calls its target. */
static void check_summaries(checker *c, address at, summary *each) {
    address end = ifv_after(c, at);
    for (at += 2; at < end && OK(c);) {
        uint24 item = ifv_number(c, &at), length = ifv_number(c, &at);
        uint8_t refers_to = item & 1 ? REFERS_TO_METHOD : ifv_refers_to(c, (uint16_t)(item >> 1));
        REQUIRE(c, refers_to == REFERS_TO_METHOD || refers_to == REFERS_TO_FIELD, WHY_SUMMARY_ITEM);
        REQUIRE(c, read_summary(c, at, each) == at + length && at + length <= end,
                WHY_SUMMARY_LENGTH);
        at += length;
    }
}

/* What the book asks of the fields of the class being loaded. */
static void check_fields(checker *c, const unit *u, access_room *room) {
    book_entry *e = &room->entry;
    for (e->next = room->book.entries; ifv_next_book_entry(c, &room->book, e);) {
        if (e->on == ON_WRITE) ifv_check_initial_value(c, u, room);
    }
}

APART void ifv_access_declare(checker *c, const unit *u, pair *p) {
    access_room *room = ACCESS_ROOM(p);
    address end, part = ifv_section(c, SECTION_ACCESS, &end);
    for (; part && part < end && OK(c); part = next_part(c, part)) {
        REQUIRE(c, next_part(c, part) <= end, WHY_PART_LENGTH);
        check_summaries(c, ifv_after(c, part), &room->actual);
        ifv_keep_book(c, &room->book, part);
        ifv_keep_table(c, room->book.record, ifv_after(c, part));
    }
    for (room->book.record = 0; OK(c) && ifv_next_book(c, &room->book);) {
        if (ifv_book_binds(c, &room->book, c->class)) check_fields(c, u, room);
    }
}
