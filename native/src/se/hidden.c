/* Initialisers, and the other methods that the VM calls where no signature shows it. */
#include "se.h"

static void advance(checker *c, const code *in, instruction *i) {
    ifv_decode(c, in, i->next, i);
}

static bool is_literal(const instruction *i) {
    return i->action == ACTION_NUMBER || (i->action == ACTION_COMPUTE && !i->takes && i->gives);
}

static bool is_index(const instruction *i, uint16_t length) {
    return i->action == ACTION_NUMBER && i->operand < length;
}

/* Steps over `dup; index; literal; store` for each element of a new array of primitives. */
static bool fills_array(checker *c, const code *in, instruction *i, uint16_t length) {
    for (advance(c, in, i); i->action == ACTION_DUPLICATE && OK(c); advance(c, in, i)) {
        if (i->takes != 1 || i->gives) return false;
        advance(c, in, i);
        if (!is_index(i, length)) return false;
        advance(c, in, i);
        if (!is_literal(i)) return false;
        advance(c, in, i);
        if (i->action != ACTION_ARRAY_STORE || i->kind != TYPE_VALUE) return false;
    }
    return true;
}

static bool stores_own_static(checker *c, const instruction *i) {
    address field;
    key k;
    if (i->action != ACTION_PUT || i->operator != OPERATOR_STATIC ||
        ifv_member_class(c, i->operand) != c->this_class)
        return false;
    ifv_set_key(c, &k, ifv_member_name(c, i->operand), ifv_member_type(c, i->operand));
    field = ifv_find_member(c, c->class, RECORD_FIELD, &k);
    return field && ifv_access(c, field) & ACCESS_STATIC;
}

/* Rule [inert-initialiser]. One that cannot fail, and only stores literals, or new arrays of them,
 * in its own class. No one can then tell when it ran. */
APART bool ifv_is_inert(checker *c, address body) {
    instruction i;
    code in;
    uint16_t locals;
    uint24 slots;
    ifv_open_code(c, body, &in, &locals, &slots);
    for (i.next = 0, advance(c, &in, &i); i.action != ACTION_RETURN && OK(c); advance(c, &in, &i)) {
        bool is_length = is_index(&i, 0x8000);
        uint16_t length = i.operand;
        if (!is_literal(&i)) return false;
        advance(c, &in, &i);
        if (i.action == ACTION_NEW_ARRAY && i.kind == TYPE_FLAT) {
            if (!is_length || !fills_array(c, &in, &i, length)) return false;
        }
        if (!stores_own_static(c, &i)) return false;
    }
    return true;
}

/* Whether an inert initialiser, which has no branch, writes a field of this name. */
APART bool ifv_inert_writes(checker *c, address body, address field_name) {
    bool writes = false;
    instruction i;
    code in;
    uint16_t locals;
    uint24 slots;
    ifv_open_code(c, body, &in, &locals, &slots);
    for (i.next = 0, advance(c, &in, &i); i.action != ACTION_RETURN && OK(c); advance(c, &in, &i))
        writes |= i.action == ACTION_PUT && ifv_same(c, ifv_member_name(c, i.operand), field_name);
    return writes;
}

/* Rule [initialiser]. The initialiser of the class being loaded, and an enum's `values`, which
 * Enum.valueOf calls. They can be judged as entries. */
bool ifv_runs_unseen(checker *c, const key *method) {
    return ifv_is(c, method->name, NAME_INITIALISER) ||
           (ifv_own_flags(c) & IS_ENUM && ifv_is(c, method->name, NAME_VALUES));
}

/* Rule [hidden-call]. A finaliser gets at objects that no signature lets escape. Lambdas and
 * switches call `intValue` and its like on any Number. Neither is allowed beside a secret. */
bool ifv_cannot_be_followed(checker *c, const key *method, bool overrides_platform) {
    address known = ifv_find_by_key(c, method);
    uint8_t traits = known ? ifv_u1(c, known + AT_TRAITS) : 0;
    return traits & TRAIT_FINALISER || (traits & TRAIT_UNBOXER && overrides_platform);
}

/* Rule [hidden-call]. The `intValue` that these classes inherit may call any override. */
bool ifv_unboxes_unseen(checker *c) {
    return ifv_extends(c, NAME_ATOMICS) || ifv_extends(c, NAME_BIG_NUMBERS);
}
