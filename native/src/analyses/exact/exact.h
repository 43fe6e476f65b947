/* Exact facts: what holds on every run, whatever the secrets. docs/rules.md gives their rules.
 *
 * Each is a *claim* in this section, which takes a false alarm from the flow analysis. That walks
 * first, and goes by the claims. The walks here then reject the class unless every claim is true.
 * There is one walk for each *topic* that the class claims something of. */
#ifndef IFV_EXACT_H
#define IFV_EXACT_H

#include "../analysis.h"

/* A place in the heap, and the name of the value that was last stored there. */
typedef struct {
    uint8_t kind; /* a MEMO_ */
    cell holder;
    /* A field's constant, or an index's name; or a bit for each of a new array's first 16 elements
     * that is still zero. */
    uint16_t selector;
    cell value;
} memo;

typedef struct {
    walker walker;
    uint8_t topic;
    memo memos[MEMOS];
} exact_walk;

#define EXACT(w) ((exact_walk *)(w))

/* section.c. A claim's value, or 0 if there is no such claim. */
uint16_t ifv_claimed_of_constant(checker *c, address class, uint8_t kind, uint16_t constant);
uint16_t ifv_claimed_of_slot(checker *c, uint16_t frame_offset, slot_index slot);
bool ifv_claims_any(checker *c, uint8_t first_kind, uint8_t last_kind);

/* One file for each topic. */
void ifv_classes_transfer(checker *c, walker *w);
void ifv_classes_arrive(checker *c, walker *w);
void ifv_classes_edge(checker *c, const walker *w, uint16_t target);
void ifv_stores_arrive(exact_walk *e);
void ifv_stores_transfer(checker *c, exact_walk *e);

#endif
