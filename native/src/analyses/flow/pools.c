/* Reads signatures and values in place. Nothing outside a pool is ever taken to be in it, so a
 * signature means the same whenever it is read. docs/certificate.md gives the bytes. */
#include "flow.h"

enum { HEAD_OPEN = 1, HEAD_FOLDED = 2, HEAD_EXTENDED = 4, HEAD_ROWS_SHIFT = 3 };
enum { ENTRY_KIND_BITS = 3, ENTRY_IS_LAST = 4, ENTRY_GAP_SHIFT = 3 };

void ifv_open_pool(checker *c, pool *p, address class) {
    address at = class ? ifv_owner(c, class) : ifv_address(c, ROM(ROM_POOL));
    ifv_open_run(c, &p->bytes, at + 2, ifv_u2(c, at));
    p->families = ifv_u1(c, at + 2);
}

static HOT uint8_t pool_byte(checker *c, const pool *p, uint16_t *at) {
    if (!REQUIRE(c, *at < p->bytes.length, WHY_PAST_POOL)) return 0;
    return ifv_run_byte(c, &p->bytes, (*at)++);
}

/* Seven bits a byte, the highest first, in at most three bytes. */
static LEAF HOT uint16_t pool_number_from(checker *c, const pool *p, uint16_t *at, uint8_t first) {
    uint8_t byte = pool_byte(c, p, at);
    uint16_t number = (uint16_t)((first & 0x7Fu) << 7 | (byte & 0x7F));
    return byte & 0x80 ? (uint16_t)(number << 7 | (pool_byte(c, p, at) & 0x7F)) : number;
}

static HOT uint16_t pool_number(checker *c, const pool *p, uint16_t *at) {
    uint8_t byte = pool_byte(c, p, at);
    return byte & 0x80 ? pool_number_from(c, p, at, byte) : byte;
}

/* Offset 0 is the signature with no row. */
void ifv_open_signature(checker *c, signature *s, const pool *p, uint16_t at) {
    uint16_t head = at ? pool_number(c, p, &at) : 0;
    s->pool = p;
    s->rows = (uint8_t)(head >> HEAD_ROWS_SHIFT);
    s->flags = head & HEAD_OPEN ? SIGNATURE_OPEN : 0;
    if (head & HEAD_FOLDED) s->flags |= SIGNATURE_FOLDED;
    s->groups = s->guard = 0;
    if (head & HEAD_EXTENDED) {
        s->flags |= pool_byte(c, p, &at);
        s->groups = pool_byte(c, p, &at);
        s->guard = pool_byte(c, p, &at);
    }
    s->next = at;
}

void ifv_first_row(row *r, const signature *s) {
    r->next = s->next;
    r->left = s->rows;
}

HOT bool ifv_next_row(checker *c, const pool *p, row *r) {
    if (!r->left) return false;
    r->left--;
    r->target = pool_byte(c, p, &r->next);
    r->value = pool_number(c, p, &r->next);
    return OK(c);
}

/* A row that is absent gives the empty value. NO_NODE never has one, whatever the signature says:
 * no caller applies such a row, so it could hide any flow into a node that the pool lacks. */
bool ifv_find_row(checker *c, const signature *s, uint8_t target, uint16_t *found) {
    row r;
    for (ifv_first_row(&r, s); ifv_next_row(c, s->pool, &r);) {
        if (r.target != target || target == NO_NODE) continue;
        *found = r.value;
        return true;
    }
    *found = 0;
    return false;
}

/* Nodes must rise, and kinds within a node, so that no value is longer than a few bytes a node. */
HOT bool ifv_next_entry(checker *c, const pool *p, entry *e) {
    while (e->next && OK(c)) {
        uint8_t byte = pool_byte(c, p, &e->next);
        uint8_t gap = byte >> ENTRY_GAP_SHIFT, kind = byte & ENTRY_KIND_BITS;
        bool rises = gap ? gap < (uint8_t)(NO_NODE - e->node) : kind > e->kind;
        if (!REQUIRE(c, rises, WHY_VALUE_ORDER)) break;
        e->node = (uint8_t)(e->node + gap);
        e->kind = kind;
        if (byte & ENTRY_IS_LAST) e->next = 0;
        if (kind) return true;
    }
    return false;
}

uint8_t ifv_kind_in(checker *c, const pool *p, uint16_t at, uint8_t node) {
    entry e = {0, 0, 0};
    uint8_t kind = KIND_NONE;
    for (e.next = at; ifv_next_entry(c, p, &e) && e.node <= node;) {
        if (e.node == node) kind = e.kind;
    }
    return kind;
}

/* How one node of a signature depends on another. */
uint8_t ifv_kind(checker *c, const signature *s, uint8_t target, uint8_t node) {
    uint16_t at;
    ifv_find_row(c, s, target, &at);
    return ifv_kind_in(c, s->pool, at, node);
}

/* node / 3, as a multiplication: small processors have no instruction to divide. */
uint8_t ifv_parameter_of(uint8_t node) {
    return (uint8_t)(node * 171u >> 9);
}

uint8_t ifv_part_of(uint8_t node) {
    return (uint8_t)(node - PARTS * ifv_parameter_of(node));
}

bool ifv_is_secret(const pool *p, uint8_t node) {
    if (node < FIRST_PARAMETER(p)) return node >= NODE_SEC;
    return node < NO_NODE && ifv_part_of(node - FIRST_PARAMETER(p)) == PART_SECRET;
}

/* A flow byte has two bits of kind for each of four pairs of parts. ifverifier.h offers its join
 * and meet to callers that show signatures in that form. The checker itself works on values. */
static uint8_t combine_flows(uint8_t a, uint8_t b, bool larger) {
    uint8_t result = 0;
    for (uint8_t field = 3; field; field = (uint8_t)(field << 2))
        result |= (((a & field) > (b & field)) == larger ? a : b) & field;
    return result;
}

uint8_t ifv_flow_join(uint8_t a, uint8_t b) {
    return combine_flows(a, b, true);
}

uint8_t ifv_flow_meet(uint8_t a, uint8_t b) {
    return combine_flows(a, b, false);
}
