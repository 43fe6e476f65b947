/* A package has one table of exception handlers, whose offsets count from the Method component's
 * start. This finds those of one method. */
#include "cap.h"

#define STOP_BIT 0x8000u

enum { HANDLER_AT_START = 0, HANDLER_AT_LENGTH = 2, HANDLER_AT_TARGET = 4, HANDLER_AT_CLASS = 6 };

static address range_start(checker *c, address at) {
    return c->methods + ifv_u2(c, at + HANDLER_AT_START);
}

static address range_end(checker *c, address at) {
    return range_start(c, at) + (ifv_u2(c, at + HANDLER_AT_LENGTH) & ~STOP_BIT);
}

static bool overlaps(checker *c, address at, address start, address end) {
    return range_start(c, at) < end && start < range_end(c, at);
}

static address end_of_table(checker *c) {
    return c->methods + 1 + (address)ifv_u1(c, c->methods) * HANDLER_BYTES;
}

/* The VM may end its search at a handler with the stop bit. If a later one covered the same code,
 * the checker would take an exception for caught that in truth escapes. */
static void check_stop_bit(checker *c, address at) {
    if (!(ifv_u2(c, at + HANDLER_AT_LENGTH) & STOP_BIT)) return;
    for (address later = at; (later += HANDLER_BYTES) < end_of_table(c) && OK(c);)
        REQUIRE(c, !overlaps(c, later, range_start(c, at), range_end(c, at)), WHY_STOP_BIT);
}

/* A handler that led out of its method would run another's code on this one's locals. */
APART void ifv_find_handlers(checker *c, code *in) {
    address end = in->start + in->length, next = 0;
    in->handlers = 0;
    for (address at = c->methods + 1; at < end_of_table(c) && OK(c); at += HANDLER_BYTES) {
        address target = c->methods + ifv_u2(c, at + HANDLER_AT_TARGET);
        ifv_spend(c, 1);
        if (!overlaps(c, at, in->start, end)) continue;
        if (!in->handlers++) in->first_handler = next = at;
        REQUIRE(c, range_start(c, at) >= in->start && target >= in->start && target < end,
                WHY_HANDLER_OUTSIDE);
        REQUIRE(c, at == next, WHY_HANDLERS_APART);
        check_stop_bit(c, at);
        next += HANDLER_BYTES;
    }
}

void ifv_read_handler(checker *c, const code *in, uint16_t position, handler *out) {
    address at = in->first_handler + position * HANDLER_BYTES;
    uint16_t class = ifv_u2(c, at + HANDLER_AT_CLASS);
    address end = range_end(c, at) - in->start;
    out->start = (uint16_t)(range_start(c, at) - in->start);
    out->end = end < in->length ? (uint16_t)end : in->length;
    out->target = (uint16_t)(c->methods + ifv_u2(c, at + HANDLER_AT_TARGET) - in->start);
    out->class = class ? ifv_pool_constant(c, class) : 0;
}
