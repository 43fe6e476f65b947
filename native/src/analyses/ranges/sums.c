/* Rule [inequality]. A term is shown not to be negative by taking from it some facts, each times a
 * factor, until what is left is not negative whatever its symbols are. */
#include "ranges.h"

static int32_t least_of(uint8_t sort) {
    if (sort == SORT_INT) return INT32_MIN;
    return sort == SORT_SHORT ? INT16_MIN : sort == SORT_BYTE ? INT8_MIN : 0;
}

static int32_t greatest_of(uint8_t sort) {
    return sort == SORT_SHORT ? INT16_MAX : sort == SORT_BYTE ? INT8_MAX : INT32_MAX;
}

/* Every factor and coefficient fits a short, so no product of two overflows. */
static int16_t small(checker *c, int32_t number) {
    return REQUIRE(c, number >= INT16_MIN && number <= INT16_MAX, WHY_LARGE_SUM) ? (int16_t)number
                                                                                 : 0;
}

void ifv_start_sum(range_walk *r, int32_t constant) {
    r->constant = constant;
    r->addends = 0;
}

static void add_symbol(checker *c, range_walk *r, uint16_t name, int32_t times) {
    uint8_t at = 0;
    while (at < r->addends && r->symbol[at] != name) at++;
    if (at == r->addends) {
        if (!REQUIRE(c, at < MOST_ADDENDS, WHY_LONG_SUM)) return;
        r->symbol[r->addends++] = name;
        r->coefficient[at] = 0;
    }
    if ((r->coefficient[at] = small(c, r->coefficient[at] + times))) return;
    r->symbol[at] = r->symbol[--r->addends];
    r->coefficient[at] = r->coefficient[r->addends];
}

/* Adds the term that a cell names, whatever its kind. */
void ifv_add_cell(checker *c, range_walk *r, cell named, int32_t times) {
    uint16_t term = TERM_OF(named);
    addends t;
    times = small(c, times);
    if (!REQUIRE(c, term, WHY_UNKNOWN_VALUE)) return;
    if (term & CELL_NUMBER) {
        r->constant += NUMBER_IN(term) * times;
    } else if (term & CELL_SYMBOL) {
        add_symbol(c, r, SYMBOL_IN(term), times);
    } else {
        ifv_open_term(c, &t, r->pool + term);
        r->constant += (int64_t)t.constant * times;
        while (ifv_next_addend(c, &t)) add_symbol(c, r, t.symbol, small(c, t.coefficient) * times);
    }
}

void ifv_add_term(checker *c, range_walk *r, address term, uint8_t scope, int32_t times) {
    addends t;
    times = small(c, times);
    ifv_open_term(c, &t, term);
    r->constant += (int64_t)t.constant * times;
    while (ifv_next_addend(c, &t))
        ifv_add_cell(c, r, ifv_meaning(c, r, t.symbol, scope), small(c, t.coefficient) * times);
}

void ifv_require_zero(checker *c, const range_walk *r) {
    REQUIRE(c, !r->constant && !r->addends, WHY_OTHER_TERM);
}

/* A fact is in a register, or is one that the method was given. */
static void subtract_fact(checker *c, range_walk *r, uint16_t which, int32_t times) {
    item said;
    bool holds = which < REGISTERS
                     ? ifv_register(c, r, (uint8_t)which, &said)
                     : ifv_nth_item(c, &r->own, which - REGISTERS, SCOPE_OWN, &said) &&
                           said.when == WHEN_GIVEN;
    if (REQUIRE(c, holds && said.says == SAYS_FACT, WHY_NO_FACT))
        ifv_add_term(c, r, said.terms, SCOPE_OWN, -times);
}

/* The sum is a whole number, so it is enough that `scale` times it is above `-scale`. */
void ifv_prove_sum(checker *c, range_walk *r) {
    uint16_t form = ifv_hint(c, r);
    int32_t scale = form & 1 ? small(c, ifv_hint(c, r)) : 1;
    int64_t least;
    r->constant *= scale;
    for (uint8_t at = 0; at < r->addends; at++)
        r->coefficient[at] = small(c, r->coefficient[at] * scale);
    for (uint8_t left = form >> 1 & 7; left; left--) {
        uint16_t which = ifv_hint(c, r);
        subtract_fact(c, r, which, form & 1 ? ifv_hint(c, r) : 1);
    }
    least = r->constant;
    for (uint8_t at = 0; at < r->addends; at++) {
        uint8_t sort = SORT_OF(r->symbol[at]);
        least += (int64_t)r->coefficient[at] *
                 (r->coefficient[at] < 0 ? greatest_of(sort) : least_of(sort));
    }
    REQUIRE(c, scale && least > -scale, WHY_NOT_SHOWN);
}

void ifv_prove_within(checker *c, range_walk *r, cell named, int32_t least, int32_t greatest) {
    ifv_start_sum(r, 0);
    r->constant -= least;
    ifv_add_cell(c, r, named, 1);
    ifv_prove_sum(c, r);
    ifv_start_sum(r, greatest);
    ifv_add_cell(c, r, named, -1);
    ifv_prove_sum(c, r);
}

void ifv_prove_sort(checker *c, range_walk *r, cell named, uint8_t sort) {
    ifv_prove_within(c, r, named, least_of(sort), greatest_of(sort));
}
