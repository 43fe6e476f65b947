/* Reads terms, items and signatures. docs/certificate.md gives the bytes. */
#include "ranges.h"

static int32_t signed_at(checker *c, address *cursor) {
    uint24 number = ifv_number(c, cursor);
    return number & 1 ? ~(int32_t)(number >> 1) : (int32_t)(number >> 1);
}

static uint16_t symbol_at(checker *c, address *cursor) {
    uint24 name = ifv_number(c, cursor);
    return REQUIRE(c, name < SYMBOL(INDEX_END, 0), WHY_SYMBOL) ? (uint16_t)name : 0;
}

void ifv_open_term(checker *c, addends *t, address term) {
    t->left = ifv_u1(c, term);
    t->next = term + 1;
    t->constant = signed_at(c, &t->next);
}

bool ifv_next_addend(checker *c, addends *t) {
    if (!t->left) return false;
    t->left--;
    ifv_spend(c, 1);
    t->symbol = symbol_at(c, &t->next);
    t->coefficient = signed_at(c, &t->next);
    return OK(c);
}

address ifv_after_term(checker *c, address term) {
    addends t;
    for (ifv_open_term(c, &t, term); ifv_next_addend(c, &t);) continue;
    return t.next;
}

static bool has_symbol(uint8_t says) {
    return says != SAYS_FACT && says != SAYS_EQUALS;
}

void ifv_read_item(checker *c, address at, uint8_t scope, item *out) {
    uint8_t head = ifv_u1(c, at++), says = head & 15;
    ifv_spend(c, 1);
    out->says = says;
    out->when = head >> 4;
    out->scope = scope;
    out->count = says == SAYS_FACT ? ifv_u1(c, at++) : says >= SAYS_HOLE ? 2 : says == SAYS_EQUALS;
    REQUIRE(c, says <= SAYS_FREE && (out->count || has_symbol(says)), WHY_ITEM);
    out->symbol = has_symbol(says) ? symbol_at(c, &at) : 0;
    out->other = says == SAYS_FIELD     ? symbol_at(c, &at)
                 : says == SAYS_COLOURS ? ifv_number(c, &at)
                                        : 0;
    out->terms = at += says == SAYS_FIELD ? 4 : 0;
    for (uint8_t left = out->count; left && OK(c); left--) at = ifv_after_term(c, at);
    out->next = at;
}

uint32_t ifv_identity(checker *c, const item *field) {
    return ifv_u4(c, field->terms - 4);
}

void ifv_first_item(item *out, const range_signature *s, uint8_t scope) {
    out->next = s->items.at;
    out->scope = scope;
}

/* An item must mean the same in the store as in the input, so none may pass its signature's end. */
bool ifv_next_item(checker *c, const range_signature *s, item *out) {
    if (out->next >= s->items.end) return false;
    ifv_read_item(c, out->next, out->scope, out);
    return REQUIRE(c, out->next <= s->items.end, WHY_ITEM_LENGTH) && OK(c);
}

bool ifv_nth_item(checker *c, const range_signature *s, uint16_t position, uint8_t scope,
                  item *out) {
    for (ifv_first_item(out, s, scope); ifv_next_item(c, s, out);) {
        if (!position--) return true;
    }
    return false;
}

bool ifv_find_saying(checker *c, const range_signature *s, uint8_t says, item *out) {
    for (ifv_first_item(out, s, SCOPE_CALL); ifv_next_item(c, s, out);) {
        if (out->says == says) return true;
    }
    return false;
}

uint24 ifv_declared_colours(checker *c, const range_signature *s, uint16_t index) {
    item each;
    for (ifv_first_item(&each, s, SCOPE_OWN); ifv_next_item(c, s, &each);) {
        if (each.says == SAYS_COLOURS && each.symbol == SYMBOL(index, SORT_REFERENCE))
            return each.other;
    }
    return COLOUR_ANY;
}

bool ifv_terms_mention(checker *c, address term, uint8_t count, uint16_t name) {
    addends t;
    for (t.next = term; count--;) {
        for (ifv_open_term(c, &t, t.next); ifv_next_addend(c, &t);) {
            if (t.symbol == name) return true;
        }
    }
    return false;
}

bool ifv_item_mentions(checker *c, const item *each, uint16_t name) {
    return (has_symbol(each->says) && each->symbol == name) ||
           (each->says == SAYS_FIELD && each->other == name) ||
           ifv_terms_mention(c, each->terms, each->count, name);
}

/* Rule [range-default]. With no bytes, it may do anything to any array. */
void ifv_open_ranges(checker *c, const span *bytes, range_signature *out) {
    address at = bytes->at;
    out->flags = DEFAULT_FLAGS;
    out->reads = out->writes = out->unset = 0;
    if (at < bytes->end) {
        out->flags = ifv_short(c, &at);
        out->reads = ifv_number(c, &at) & COLOUR_ANY;
        out->writes = ifv_number(c, &at) & COLOUR_ANY;
        out->unset = ifv_number(c, &at);
        REQUIRE(c, at <= bytes->end, WHY_SIGNATURE_LENGTH);
    }
    /* The program's code lists the colours that it spares. */
    if (!(out->flags & FLAG_CONTRACT)) {
        out->reads ^= COLOUR_ANY;
        out->writes ^= COLOUR_ANY;
    }
    out->items.at = at;
    out->items.end = bytes->end;
}

/* The contracts' image has the offset of each signature, and of the end of the last. */
void ifv_contract_bytes(checker *c, uint8_t index, span *out) {
    address table = ifv_address(c, ROM(ROM_RANGES));
    out->at = table + ifv_u2(c, table + 2u * index);
    out->end = table + ifv_u2(c, table + 2u * index + 2);
}

void ifv_open_table(checker *c, address class, span *list) {
    address table = class ? ifv_kept_table(c, SECTION_RANGES, class) : 0;
    list->at = table ? table + TABLE_AT_LIST : 0;
    list->end = table ? ifv_after(c, table) : 0;
}

/* Returns the key of a table's next entry. */
uint24 ifv_next_listed(checker *c, span *list, span *bytes) {
    uint24 tag = ifv_number(c, &list->at), length = ifv_number(c, &list->at);
    ifv_spend(c, 1);
    bytes->at = list->at;
    bytes->end = list->at += length;
    return tag;
}

/* What a loaded class says of one of its methods, fields or constants. */
void ifv_listed_bytes(checker *c, address class, uint24 tag, span *out) {
    ifv_open_table(c, class, out);
    ifv_find_item(c, out, tag, false);
}
