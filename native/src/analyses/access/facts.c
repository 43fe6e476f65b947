/* What follows from a fact once something is known of its value. */
#include "access.h"

/* A value in a RANGE_ is in each wider one too. No value is known to be in that of a char. */
uint16_t ifv_range_flags(uint8_t range) {
    return (uint16_t)(((1u << range) - 1) * SLOT_IS_SHORT);
}

/* With the ranges that a constant is plainly in. */
uint16_t ifv_flags_of(const fact *f) {
    uint8_t range = (uint16_t)(f->pivot + 0x80) < 0x100 ? RANGE_BYTE : RANGE_SHORT;
    if (!(f->flags & SLOT_IS_CONSTANT)) return f->flags;
    return f->flags | ifv_range_flags(f->pivot < 2 ? RANGE_BIT : range);
}

/* Rule [access-test]. What a value from these places shows, by being this number or by not. */
uint16_t ifv_tests_passed(checker *c, const book *b, uint16_t places, bool is_equal,
                          uint16_t number) {
    uint16_t passed = 0;
    book_entry e;
    for (e.next = b->entries; places && ifv_next_book_entry(c, b, &e);) {
        if (e.on != ON_VALUE || !(e.places & places)) continue;
        if (is_equal ? ifv_passes(&e, number) : e.test == COMPARE_OTHER && e.value == number)
            passed |= e.mask;
    }
    return passed;
}

static uint16_t if_no_case(const fact *f) {
    return f->flags & SLOT_IS_CONSTANT ? ALL_CONDITIONS : f->if_other;
}

/* A case's conditions are in the proof, where they cannot be ended one by one. */
static uint16_t if_case(const fact *f, const fact_case *k) {
    return f->flags & SLOT_IS_STALE ? 0 : k->shown;
}

APART static uint16_t if_equal_to(checker *c, const fact *f, uint16_t number) {
    fact_case k;
    if (number == f->pivot) return f->if_equal;
    for (ifv_first_case(c, &k, f->cases); ifv_next_case(c, &k);) {
        if (k.number == number) return if_case(f, &k);
    }
    return if_no_case(f);
}

static bool is_among(checker *c, uint16_t number, uint16_t pivot, address cases) {
    fact_case k;
    for (ifv_first_case(c, &k, cases); ifv_next_case(c, &k);) {
        if (k.number == number) return true;
    }
    return number == pivot;
}

/* What holds if the value is neither this pivot nor one of these cases. */
static uint16_t if_none_of(checker *c, const fact *f, uint16_t pivot, address cases) {
    uint16_t learnt = if_no_case(f);
    fact_case k;
    if (!is_among(c, f->pivot, pivot, cases)) learnt &= f->if_equal;
    for (ifv_first_case(c, &k, f->cases); ifv_next_case(c, &k);) {
        if (!is_among(c, k.number, pivot, cases)) learnt &= if_case(f, &k);
    }
    return learnt;
}

static uint16_t tests_of(checker *c, const book *b, const fact *f, bool is_equal, uint16_t number) {
    return f->flags & SLOT_IS_STALE ? 0 : ifv_tests_passed(c, b, f->places, is_equal, number);
}

/* What holds if the value is this number, or if it is not. What cannot happen gives everything. */
uint16_t ifv_learn(checker *c, const book *b, const fact *f, bool is_equal, uint16_t number) {
    uint16_t learnt = is_equal ? if_equal_to(c, f, number) : if_none_of(c, f, number, 0);
    return learnt | tests_of(c, b, f, is_equal, number);
}

static bool flags_are_true(const fact *f, const fact *claim) {
    if (claim->flags & ~ifv_flags_of(f) & ~(SLOT_IS_GUARDED | SLOT_IS_STALE)) return false;
    if (claim->flags & SLOT_IS_CONSTANT && claim->pivot != f->pivot) return false;
    if (claim->places & ~f->places) return false;
    if (claim->places && f->flags & ~claim->flags & SLOT_IS_STALE) return false;
    /* A flag array stays one. If it is no longer known which, it cannot be used at all. */
    if (f->flags & ~claim->flags & SLOT_IS_GUARDED) return false;
    if (f->flags & SLOT_IS_GUARDED && claim->places && claim->places != f->places) return false;
    return true;
}

/* Rule [access-frame]. Whether a claim is true of a value with this fact, in this state. */
bool ifv_fact_covers(checker *c, const book *b, uint16_t state, const fact *f, const fact *claim) {
    uint16_t otherwise = if_none_of(c, f, claim->pivot, claim->cases);
    fact_case k;
    if (!HOLDS(state | ifv_learn(c, b, f, true, claim->pivot), claim->if_equal)) return false;
    for (ifv_first_case(c, &k, claim->cases); ifv_next_case(c, &k);) {
        if (!HOLDS(state | ifv_learn(c, b, f, true, k.number), k.shown)) return false;
    }
    otherwise |= tests_of(c, b, f, false, claim->pivot);
    if (!HOLDS(state | otherwise, claim->if_other)) return false;
    return flags_are_true(f, claim);
}
