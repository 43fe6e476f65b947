/* Lets test_c_lattice.py call the checker's own join and order. A value is given as a byte for each
 * node, with a bit for each plane. */
#include "ifverifier.c"

static flow state;

static void pack(word *v, const uint8_t *bytes, uint8_t nodes) {
    state.nodes = nodes;
    state.words = (uint8_t)(3 * ((nodes + WORD_BITS - 1) / WORD_BITS));
    ifv_clear(&state, v, EVERYTHING);
    for (uint8_t node = 0; node < nodes; node++) ifv_set(v, node, bytes[node]);
}

/* The result replaces `a`. */
void join(uint8_t *a, const uint8_t *b, int nodes, int planes) {
    pack(state.sum, a, (uint8_t)nodes);
    pack(state.term, b, (uint8_t)nodes);
    ifv_join(&state, state.sum, state.term, (uint8_t)planes);
    for (uint8_t node = 0; node < nodes; node++) {
        a[node] = 0;
        for (uint8_t plane = DEPENDS; plane <= POINTS; plane *= 2)
            a[node] |= ifv_has(state.sum, node, plane) ? plane : 0;
    }
}

int below(const uint8_t *a, const uint8_t *b, int nodes, int planes) {
    pack(state.sum, a, (uint8_t)nodes);
    pack(state.term, b, (uint8_t)nodes);
    return ifv_below(&state, state.sum, state.term, (uint8_t)planes);
}
