/* Values in RAM, and the cells by which slots name them. The order on values is that of sets, plane
 * by plane: ifv_join is its join, and ifv_below its test. */
#include "flow.h"

/* Every method has the fixed nodes, so a value has at least one word in each plane. */
#define PLANES_AT(v, node) ((v) + 3 * ((node) / WORD_BITS))
#define BIT_OF(node) ((word)((word)1 << (node) % WORD_BITS))
#define MOST_IN_FLIGHT ((slot_index)(CELL_DEAD - CELL_IN_FLIGHT))

HOT void ifv_clear(const flow *f, word *v, uint8_t planes) {
    const word *end = v + f->words;
    do {
        if (planes & DEPENDS) v[0] = 0;
        if (planes & EXPLICIT) v[1] = 0;
        if (planes & POINTS) v[2] = 0;
        v += 3;
    } while (v < end);
}

/* The other planes become empty. */
HOT void ifv_assign(const flow *f, word *v, const word *other, uint8_t planes) {
    const word *end = v + f->words;
    do {
        v[0] = planes & DEPENDS ? other[0] : 0;
        v[1] = planes & EXPLICIT ? other[1] : 0;
        v[2] = planes & POINTS ? other[2] : 0;
        v += 3, other += 3;
    } while (v < end);
}

HOT void ifv_join(const flow *f, word *v, const word *other, uint8_t planes) {
    const word *end = v + f->words;
    do {
        if (planes & DEPENDS) v[0] |= other[0];
        if (planes & EXPLICIT) v[1] |= other[1];
        if (planes & POINTS) v[2] |= other[2];
        v += 3, other += 3;
    } while (v < end);
}

HOT bool ifv_below(const flow *f, const word *v, const word *other, uint8_t planes) {
    const word *end = v + f->words;
    do {
        if (planes & DEPENDS && v[0] & ~other[0]) return false;
        if (planes & EXPLICIT && v[1] & ~other[1]) return false;
        if (planes & POINTS && v[2] & ~other[2]) return false;
        v += 3, other += 3;
    } while (v < end);
    return true;
}

HOT void ifv_set(word *v, uint8_t node, uint8_t planes) {
    word bit = BIT_OF(node);
    v = PLANES_AT(v, node);
    if (planes & DEPENDS) v[0] |= bit;
    if (planes & EXPLICIT) v[1] |= bit;
    if (planes & POINTS) v[2] |= bit;
}

bool ifv_has(const word *v, uint8_t node, uint8_t plane) {
    return (PLANES_AT(v, node)[plane >> 1] & BIT_OF(node)) != 0;
}

static INLINE uint8_t lowest_bit(word bits) {
#if defined __GNUC__ && !defined IFV_SMALL
    return (uint8_t)__builtin_ctzll(bits);
#else
    uint8_t position = 0;
    for (; !(bits & 1); bits >>= 1) position++;
    return position;
#endif
}

/* The first node above `after` that the value points into, or 0. So NODE_DEEP is never one. */
HOT uint8_t ifv_next_pointer(const flow *f, const word *v, uint8_t after) {
    uint8_t node = after + 1;
    word passed = (word)(BIT_OF(node) - 1);
    v = PLANES_AT(v, node);
    for (unsigned first = node - node % WORD_BITS; first < f->nodes; first += WORD_BITS, v += 3) {
        word rest = v[2] & (word)~passed;
        if (rest) return (uint8_t)(first + lowest_bit(rest));
        passed = 0;
    }
    return 0;
}

/* Joins a value from the class's pool. In a signature an alias includes the data, and no node is
 * private. */
void ifv_add_stored(checker *c, const flow *f, word *v, uint16_t at, bool in_signature) {
    uint8_t limit = in_signature ? f->first_private : f->nodes, first = FIRST_PARAMETER(&f->own);
    entry e = {0, 0, 0};
    for (e.next = at; ifv_next_entry(c, &f->own, &e);) {
        bool points = e.kind == KIND_REFERENCE;
        REQUIRE(c,
                !points || e.node < first || e.node >= f->first_private ||
                    ifv_part_of(e.node - first) != PART_VALUE,
                WHY_POINTS_TO_VALUE);
        if (REQUIRE(c, e.node < limit, WHY_NO_SUCH_NODE))
            ifv_set(v, e.node, points && !in_signature ? POINTS : PLANES_OF_KIND(e.kind));
    }
}

static LEAF word *in_flight(flow *f, slot_index index) {
    return f->flight + index * f->words;
}

/* Joins the value that a cell names. */
void ifv_add(checker *c, flow *f, word *v, cell named) {
    if (named < MAX_POOL) {
        ifv_add_stored(c, f, v, named, false);
    } else if (IS_CONSTANT(named)) {
        ifv_join(f, v, f->pc, DEPENDS);
    } else if (named < CELL_IN_FLIGHT) {
        uint8_t node = (uint8_t)(FIRST_PARAMETER(&f->own) + PARTS * (uint8_t)named);
        uint8_t type = named >> 8 & 3;
        ifv_set(v, node, DATA);
        if (named & CELL_SECRET) ifv_set(v, NODE_SEC, DATA);
        if (type != TYPE_VALUE) ifv_set(v, node + PART_PUBLIC, POINTS);
        if (type == TYPE_DEEP) ifv_set(v, NODE_DEEP, POINTS);
    } else if (REQUIRE(c, named != CELL_DEAD, WHY_DEAD_SLOT)) {
        ifv_join(f, v, in_flight(f, (slot_index)(named - CELL_IN_FLIGHT)), EVERYTHING);
    }
}

void ifv_get(checker *c, flow *f, word *v, cell named) {
    ifv_clear(f, v, EVERYTHING);
    ifv_add(c, f, v, named);
}

static LEAF bool are_equal(const flow *f, const word *v, const word *other) {
    for (const word *end = v + f->words; v < end;) {
        if (*v++ != *other++) return false;
    }
    return true;
}

/* A *root* is a cell that may name a value in flight: a memo, if the build has any, or a slot. */
#ifdef IFV_EXACT
#define FIRST_SLOT_ROOT MEMOS
#define ROOT(f, slots, n) (*((n) < MEMOS ? &(f)->memos[n] : &(slots)[(n) - MEMOS]))
#else
#define FIRST_SLOT_ROOT 0
#define ROOT(f, slots, n) ((slots)[n])
#endif

void ifv_empty_flight(flow *f) {
    f->flying = 0;
#ifdef IFV_EXACT
    for (uint8_t number = 0; number < MEMOS; number++) f->memos[number] = CELL_DEAD;
#endif
}

/* Keeps one copy of each value in flight that is still named. */
APART static void compact(flow *f) {
    cell *slots = f->walker.slot;
    slot_index kept = 0, index = 0, roots = FIRST_SLOT_ROOT + f->walker.top + f->held;
    for (slot_index old = 0; old < f->flying; old++) {
        bool is_moved = false;
        for (slot_index root = 0; root < roots; root++) {
            if (ROOT(f, slots, root) != CELL_IN_FLIGHT + old) continue;
            if (!is_moved) {
                index = 0;
                while (index < kept && !are_equal(f, in_flight(f, index), in_flight(f, old)))
                    index++;
                if (index == kept)
                    ifv_assign(f, in_flight(f, kept++), in_flight(f, old), EVERYTHING);
                is_moved = true;
            }
            ROOT(f, slots, root) = (cell)(CELL_IN_FLIGHT + index);
        }
    }
    f->flying = kept;
}

static bool has_room(flow *f) {
    return in_flight(f, f->flying) + f->words <= f->flight + sizeof f->flight / sizeof(word) &&
           f->flying < MOST_IN_FLIGHT;
}

/* A cell that names the value. To make room it may renumber the cells in the slots, so a cell that
 * is held anywhere else is no longer valid. */
cell ifv_keep(checker *c, flow *f, const word *v) {
    uint8_t index = 0;
    while (index < f->words && !v[index]) index++;
    if (index == f->words) return 0;
    if (f->flying && are_equal(f, v, in_flight(f, f->flying - 1)))
        return (cell)(CELL_IN_FLIGHT - 1 + f->flying);
    /* A host has room for thousands, and compacts early so that doing so stays cheap. */
    if (!has_room(f) || f->flying > f->walker.limit + 64) {
        ifv_spend(c, (uint32_t)f->flying * (f->walker.top + f->flying) / 4);
        compact(f);
    }
    if (!REQUIRE(c, has_room(f), WHY_VALUES)) return 0;
    ifv_assign(f, in_flight(f, f->flying), v, EVERYTHING);
    return (cell)(CELL_IN_FLIGHT + f->flying++);
}
