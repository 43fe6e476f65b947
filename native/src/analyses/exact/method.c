/* The walks: one for each topic. Only classes are followed over frames. */
#include "exact.h"

enum { TOPIC_CLASSES, TOPIC_STORES, TOPICS };

static bool has_topic(checker *c, uint8_t topic) {
    if (topic == TOPIC_CLASSES) return ifv_claims_any(c, EXACT_RECEIVER, EXACT_FRESH);
    return ifv_claims_any(c, EXACT_KEEP, EXACT_RELOAD);
}

bool ifv_exact_begin(checker *c, walker *w, bool is_first) {
    exact_walk *e = EXACT(w);
    e->topic = is_first ? 0 : e->topic + 1;
    while (e->topic < TOPICS && !has_topic(c, e->topic)) e->topic++;
    return e->topic < TOPICS;
}

/* The walker has set every local to 0, which says nothing of its class. */
void ifv_exact_enter(checker *c, walker *w, const declaration *method) {
    (void)c;
    if (method->body && EXACT(w)->topic == TOPIC_STORES) ifv_stores_arrive(EXACT(w));
}

void ifv_exact_arrive(checker *c, walker *w, uint16_t frame) {
    (void)frame;
    ifv_spend(c, w->top);
    if (EXACT(w)->topic == TOPIC_CLASSES) ifv_classes_arrive(c, w);
    else ifv_stores_arrive(EXACT(w));
}

void ifv_exact_transfer(checker *c, walker *w) {
    if (EXACT(w)->topic == TOPIC_CLASSES) ifv_classes_transfer(c, w);
    else ifv_stores_transfer(c, EXACT(w));
}

void ifv_exact_edge(checker *c, walker *w, const edge *e) {
    if (EXACT(w)->topic == TOPIC_CLASSES && e->kind != EDGE_PASS) ifv_classes_edge(c, w, e->target);
}

/* A copy is the same value, and nothing is known of an exception. */

void ifv_exact_copied(checker *c, walker *w, slot_index slot) {
    (void)c, (void)w, (void)slot;
}

cell ifv_exact_caught(checker *c, walker *w, bool is_fault) {
    (void)c, (void)w, (void)is_fault;
    return 0;
}

void ifv_exact_escape(checker *c, walker *w) {
    (void)c, (void)w;
}
