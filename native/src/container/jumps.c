/* Where an instruction may jump, in either container. */
#include "container.h"

static uint16_t jump_target(checker *c, const code *in, const instruction *i, uint16_t way) {
    uint32_t target = i->offset + ifv_jump_distance(c, in, i, way);
    return REQUIRE(c, target < in->length, WHY_JUMP_OUT) ? (uint16_t)target : 0;
}

/* Rule [subroutine]. The local in which a `jsr` leaves its return address. The VM lets no
 * instruction copy that address out of a local, so only a `ret` of this local can use it. It can
 * be copied on the stack, though, so the subroutine must store it at once. */
APART static uint16_t return_local(checker *c, const code *in, const instruction *jsr) {
    instruction first;
    ifv_read_instruction(c, in, jump_target(c, in, jsr, 0), &first);
    REQUIRE(c, first.action == ACTION_STORE, WHY_SUBROUTINE);
    return first.operand;
}

/* Rule [subroutine]. A `ret` may go back to any `jsr` that uses its local. */
APART static bool next_return(checker *c, const code *in, uint16_t local, uint16_t *offset) {
    while (*offset < in->length && OK(c)) {
        instruction other;
        ifv_spend(c, 4);
        ifv_read_instruction(c, in, *offset, &other);
        *offset = other.next;
        if (other.action == ACTION_SUBROUTINE && return_local(c, in, &other) == local) return OK(c);
    }
    return false;
}

bool ifv_next_target(checker *c, const code *in, const instruction *i, uint16_t *way,
                     uint16_t *target) {
    if (i->action == ACTION_RESUME) {
        if (!next_return(c, in, i->operand, way)) return false;
        *target = *way;
    } else {
        if (*way > (i->action == ACTION_SWITCH ? i->operand : 0)) return false;
        *target = jump_target(c, in, i, (*way)++);
    }
    return OK(c);
}
