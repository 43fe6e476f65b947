/* The method's heap: one row a node, the same at every instruction.
 *
 * A *private* node holds objects that do not outlive the call. Its row is in the proof. Every other
 * node is *visible*: it stands for all that is reached from it, and its row is in the signature,
 * for the caller to apply. */
#include "flow.h"

static bool is_private(const flow *f, uint8_t node) {
    return node >= f->first_private && node < NO_NODE;
}

/* Rule [load-from-node]. Joins what a load from the node gives. For a private node that is its row.
 * For a visible one it is the node itself, since only the caller knows what it holds. */
HOT void ifv_follow(checker *c, const flow *f, word *v, uint8_t node) {
    uint16_t at;
    if (node < f->first_private) ifv_set(v, node, EVERYTHING);
    else if (ifv_find_row(c, &f->private_rows, node, &at)) ifv_add_stored(c, f, v, at, false);
}

/* Joins what one load through the reference gives. */
void ifv_load_through(checker *c, const flow *f, word *v, const word *reference) {
    for (uint8_t node = 0; (node = ifv_next_pointer(f, reference, node));)
        ifv_follow(c, f, v, node);
}

/* Joins everything that can be loaded, in any number of steps, through the value. */
void ifv_reach(checker *c, const flow *f, word *v) {
    word done[MAX_WORDS];
    uint8_t node;
    for (node = 0; node < MAX_WORDS; node++) done[node] = 0;
    for (node = 0; (node = ifv_next_pointer(f, v, node));) {
        word bit = (word)((word)1 << node % WORD_BITS);
        if (done[node / WORD_BITS] & bit) continue;
        done[node / WORD_BITS] |= bit;
        ifv_follow(c, f, v, node);
        if (node >= f->first_private) node = 0; /* Its row may point to nodes already passed. */
    }
}

/* Replaces the value by pointers to the secret parts of the nodes that it points into. */
void ifv_to_secret(flow *f, word *v) {
    uint8_t first = FIRST_PARAMETER(&f->own);
    ifv_clear(f, f->row, EVERYTHING);
    for (uint8_t node = 0; (node = ifv_next_pointer(f, v, node));) {
        uint8_t secret = NODE_SEC;
        if (node <= NODE_IO) secret = node - NODE_STATIC + NODE_STATIC_SECRET;
        else if (node > NODE_SEC && node <= NODE_IO_SECRET) secret = node;
        else if (node >= first && node < f->first_private)
            secret = node - ifv_part_of(node - first) + PART_SECRET;
        ifv_set(f->row, secret, POINTS);
    }
    ifv_assign(f, v, f->row, POINTS);
}

/* Gives the value the type of the place where it goes. Rule [immutable-values]: a string cannot
 * change, so all that it points to becomes part of its value. Rule [flat-copy]: only a reference
 * that "points to" NODE_DEEP may be something other than an array of primitives. */
void ifv_give_type(checker *c, const flow *f, word *v, uint8_t type) {
    if (type == TYPE_VALUE) {
        ifv_reach(c, f, v);
        ifv_clear(f, v, POINTS);
    }
    v[POINTS >> 1] &= (word) ~((word)1 << NODE_DEEP);
    if (type == TYPE_DEEP && ifv_next_pointer(f, v, 0)) ifv_set(v, NODE_DEEP, POINTS);
}

/* Into f->row. Returns whether there is such a row. */
APART static bool decode_row(checker *c, flow *f, uint8_t target) {
    bool is_visible = !is_private(f, target);
    uint16_t at;
    bool found = ifv_find_row(c, is_visible ? &f->signature : &f->private_rows, target, &at);
    ifv_clear(f, f->row, EVERYTHING);
    ifv_set(f->row, NODE_DEEP, POINTS);
    ifv_add_stored(c, f, f->row, at, is_visible);
    return found;
}

/* The same, once for each method. */
static INLINE bool read_row(checker *c, flow *f, uint8_t target) {
    if (ifv_recall(f, &f->rows, target, f->row)) return true;
    if (!decode_row(c, f, target)) return false;
    ifv_remember(f, &f->rows, target, f->row);
    return true;
}

/* Rule [store-in-row]. These planes of the value flow into the target, so they must be in its row
 * already. Even an empty value needs a visible row: that tells the caller that there is a write. */
void ifv_write_row(checker *c, flow *f, uint8_t target, const word *v, uint8_t planes) {
    bool is_visible = !is_private(f, target);
    REQUIRE(c, read_row(c, f, target) || !is_visible, WHY_ROW_MISSING);
    /* Rule [release]. Its data must be in the row of IO^s instead. An alias is never released. */
    if (f->is_released && is_visible && !ifv_is_secret(&f->own, target)) {
        REQUIRE(c, ifv_below(f, v, f->row, planes & POINTS), WHY_ALIAS_OMITTED);
        read_row(c, f, NODE_IO_SECRET);
        planes &= DATA;
    }
    REQUIRE(c, ifv_below(f, v, f->row, planes), WHY_FLOW_OMITTED);
}

void ifv_write_through(checker *c, flow *f, const word *reference, const word *v, uint8_t planes) {
    for (uint8_t node = 0; (node = ifv_next_pointer(f, reference, node));)
        ifv_write_row(c, f, node, v, planes);
}

/* Rule [placement]. A new object may go in any node that is sure to stand for some node of the
 * caller. The result, what is thrown and a null argument have none, unless an alias from the node
 * to itself tells the caller to supply one. */
uint8_t ifv_place_in(checker *c, const flow *f, uint8_t node) {
    uint8_t first = FIRST_PARAMETER(&f->own);
    bool holds = node != NODE_DEEP && node < f->nodes;
    if (node == NODE_RESULT || node == NODE_THROWN || (node >= first && node < f->first_private)) {
        holds = (node < first || ifv_part_of(node - first) == PART_PUBLIC) &&
                ifv_kind(c, &f->signature, node, node) == KIND_REFERENCE;
    }
    return REQUIRE(c, holds, WHY_PLACEMENT) ? node : NODE_STATIC;
}

/* Rule [strict-secret]. In a strict class `this` is the only object whose reference does not point
 * to NODE_DEEP, so it can be told from all that is reached through it. */
bool ifv_is_this(const flow *f, const word *v) {
    uint8_t node = FIRST_PARAMETER(&f->own) + PART_PUBLIC;
    return f->tells_this && !ifv_has(v, NODE_DEEP, POINTS) && ifv_next_pointer(f, v, 0) == node &&
           !ifv_next_pointer(f, v, node);
}

/* Rule [code-sees]. A domain's code sees the value, so each family in it must be in the row of the
 * domain's FAMILY_CODE node, which is the first family. */
void ifv_code_sees(checker *c, const flow *f, const word *v) {
    if (!f->own.families || !ifv_u2(c, DOMAIN_OF(&f->own))) return;
    for (uint8_t node = NODE_FIRST_PARAMETER; node < FIRST_PARAMETER(&f->own); node++) {
        uint8_t kind = ifv_has(v, node, DEPENDS) + ifv_has(v, node, EXPLICIT);
        REQUIRE(c, ifv_kind(c, &f->signature, NODE_FIRST_PARAMETER, node) >= kind,
                WHY_SEEN_OMITTED);
    }
}
