/* Values that a host has worked out from a signature, so that it need not read them again. A cache
 * changes no answer: a device has no RAM for one, and works each value out every time. */
#include "flow.h"

#ifndef IFV_SMALL
void ifv_forget(cache *m) {
    m->filled = 0;
}

/* Sets `v` and returns true, if the cache has the node's value. */
HOT bool ifv_recall(const flow *f, const cache *m, uint8_t node, word *v) {
    uint8_t place = node % CACHE_PLACES;
    if (!(m->filled >> place & 1) || m->node[place] != node) return false;
    ifv_assign(f, v, m->known[place], EVERYTHING);
    return true;
}

HOT void ifv_remember(const flow *f, cache *m, uint8_t node, const word *v) {
    uint8_t place = node % CACHE_PLACES;
    m->filled |= (uint32_t)1 << place;
    m->node[place] = node;
    ifv_assign(f, m->known[place], v, EVERYTHING);
}
#endif
