/* Finds the entries of the book that an instruction matches. It checks what they demand, against
 * the state before the instruction, and gathers the rest in a->effects. */
#include "access.h"

/* Rule [access-flag]. Zero fails every flag's test. A byte keeps only the low bits of a number. */
static void check_flag(checker *c, const access_walk *a, const book_entry *e, bool is_whole) {
    fact stored;
    ifv_operand(a, a->walker.at.takes - 1, &stored);
    if (is_whole && stored.flags & SLOT_IS_CONSTANT && !ifv_passes(e, stored.pivot) &&
        !ifv_passes(e, (uint16_t)(int8_t)stored.pivot))
        return;
    REQUIRE(c, HOLDS(a->state | ifv_learn(c, &a->book, &stored, false, 0), e->mask), WHY_FLAG_SET);
}

/* The operands are an array, an index and, last, what is written to so many elements from there. */
APART void ifv_store_elements(checker *c, access_walk *a, uint16_t width) {
    fact array, index;
    book_entry e;
    ifv_operand(a, 0, &array);
    ifv_operand(a, 1, &index);
    for (e.next = a->book.entries; array.places && ifv_next_book_entry(c, &a->book, &e);) {
        bool misses = index.flags & SLOT_IS_CONSTANT && width != ANY_WIDTH &&
                      (uint16_t)(e.number - index.pivot) >= width;
        if (e.on == ON_STORE && e.places & array.places && !misses)
            check_flag(c, a, &e, width != 2);
    }
}

/* Rules [access-fresh] and [access-constant]. */
static void check_written(checker *c, access_walk *a, const book_entry *e) {
    fact stored;
    bool is_constant, is_new;
    ifv_operand(a, a->walker.at.takes - 1, &stored);
    is_constant = stored.flags & SLOT_IS_CONSTANT;
    if (e->does == DOES_KEEPS_CONSTANT) {
        REQUIRE(c, is_constant && stored.pivot == e->value, WHY_CONSTANT_CHANGED);
        return;
    }
    is_new = e->number == MADE_OBJECT ? stored.flags & SLOT_IS_FRESH
                                      : a->made_at == a->walker.at.offset && a->made >= e->number;
    REQUIRE(c, is_new || (is_constant && !stored.pivot), WHY_NOT_NEW);
    a->effects.takes_fresh = true;
}

static void take_entry(checker *c, access_walk *a, const book_entry *e) {
    effects *all = &a->effects;
    switch (e->does) {
    case DOES_GUARDS: all->flags |= SLOT_IS_GUARDED; /* fall through */
    case DOES_PLACES: all->places |= e->mask; break;
    case DOES_GIVES: all->gives |= e->mask; break;
    case DOES_KILLS: all->kills |= e->mask; break;
    case DOES_MAKES: all->made = (uint8_t)e->number; break;
    case DOES_ACCESSES:
        all->accesses = true;
        all->width = e->number;
        break;
    case DOES_IS_CONSTANT:
        all->flags |= SLOT_IS_CONSTANT;
        all->constant = e->value;
        break;
    case DOES_REQUIRES: REQUIRE(c, HOLDS(a->state, e->mask), WHY_UNGUARDED); break;
    case DOES_SETS_FLAG: check_flag(c, a, e, true); break;
    case DOES_TAKES_NEW:
    case DOES_KEEPS_CONSTANT: check_written(c, a, e); break;
    default: break;
    }
}

/* Linking has checked what the class claims of each member's class: see meet.c. */
static bool is_its_member(checker *c, const access_walk *a, const book_entry *e) {
    return (GRANTS(e) ? a->used.must : a->used.may) & CLASS_BIT(e) &&
           ifv_entry_names_use(c, e, a->walker.at.operand);
}

static bool is_its_element(const access_walk *a, const book_entry *e) {
    fact index;
    ifv_operand(a, 1, &index);
    return index.flags & SLOT_IS_CONSTANT && index.pivot == e->number;
}

/* Of the receiver, or of the array. */
static uint16_t places_of_first(const access_walk *a, uint8_t on) {
    fact first;
    if (on > ON_LOAD || a->walker.at.operator == OPERATOR_STATIC) return 0;
    ifv_operand(a, 0, &first);
    return first.places;
}

/* Rules [access-event] and [access-test]. `on` is what the instruction is. */
APART void ifv_find_effects(checker *c, access_walk *a, uint8_t on) {
    uint16_t places = places_of_first(a, on);
    book_entry *e = &a->entry;
    if (on <= ON_WRITE ? !(a->used.may | a->used.must) : on == ON_LOAD && !places) return;
    for (e->next = a->book.entries; ifv_next_book_entry(c, &a->book, e);) {
        bool is_in_place = e->places & places;
        if (e->on != on || (on <= ON_WRITE && !is_its_member(c, a, e))) continue;
        if (e->does == DOES_PLACES && on == ON_CALL && e->number && ifv_calls_overridden(c, a))
            a->effects.is_verdict = true;
        if (on == ON_LOAD && !is_its_element(a, e)) continue;
        if (GRANTS(e) ? e->places && !is_in_place : is_in_place) continue;
        if (ifv_entry_is_within(c, a, e)) take_entry(c, a, e);
    }
}
