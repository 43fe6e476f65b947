/* Matches a book's entries with the members of load files. An entry's first name lists the symbols
 * of its member, and its third those of the methods that it is for, if it is not for all. */
#include "access.h"

/* Whether a call through `named` may be of the entry's member: one of the two stands for the other.
 * Only the packages that the caller uses count. They cannot be deleted while it is loaded, so the
 * answer is the same during its walk as when a later package is held to its claims. */
APART static bool may_name(checker *c, const book_entry *e, const key *named, address user) {
    symbols list;
    for (ifv_open_symbols(c, &list, e->names); ifv_next_symbol(c, &list);) {
        if (AREA(list.package) == IFV_STORE && list.package != user &&
            !ifv_uses(c, user, list.package))
            continue;
        if (ifv_stands_for(c, named, &list.member) || ifv_stands_for(c, &list.member, named))
            return true;
    }
    return false;
}

bool ifv_entry_names_use(checker *c, const book_entry *e, uint16_t constant) {
    key named;
    ifv_resolve_constant(c, constant, &named);
    return may_name(c, e, &named, c->class);
}

bool ifv_entry_names_method(checker *c, const book_entry *e, const pair *p) {
    return ifv_is_listed(c, e->names, &p->member, 0);
}

bool ifv_entry_is_within(checker *c, const access_walk *a, const book_entry *e) {
    address methods = ifv_after(c, ifv_after(c, e->names));
    (void)a;
    return !ifv_u2(c, methods) || ifv_lists_method(c, methods, c->place.method);
}

/* A method has one token, so the super method with that token is the one that it overrides. */
APART bool ifv_calls_overridden(checker *c, const access_walk *a) {
    const walker *w = &a->walker;
    address own = ifv_method_row(c, c->class, c->place.method);
    key called;
    ifv_resolve_constant(c, w->at.operand, &called);
    return w->at.operator == OPERATOR_SPECIAL && ifv_holds_this(w, w->top) &&
           called.kind == SYMBOL_VIRTUAL && !(ifv_u1(c, own + METHOD_AT_ACCESS) & ACCESS_PRIVATE) &&
           called.token == ifv_u1(c, own + METHOD_AT_TOKEN);
}

/* The linker lists no subtypes of the platform's. A callback has no key, and is no entry's. */
APART bool ifv_match_entry(checker *c, const pair *p, access_room *room) {
    match *m = &room->match;
    key named;
    if (!p->member.kind) return false;
    ifv_set_named(&named, p);
    m->is_named = may_name(c, &room->entry, &named, p->assumed.owner);
    m->found = ifv_is_listed(c, room->entry.names, &p->member, 0);
    m->is_platforms = AREA(m->found) == IFV_CONTRACTS;
    m->may_hide = m->is_named && AREA(p->member.class) == IFV_CONTRACTS &&
                  MODE_OF(p->assumed.flags) == MODE_VIRTUAL;
    return true;
}

static bool is_all_zero(checker *c, address array) {
    address at = ifv_after(c, array);
    while (at > array + 2 && !ifv_u1(c, at - 1)) at--;
    return at == array + 2;
}

/* Rules [access-flag], [access-fresh] and [access-constant]. No instruction stores what a static
 * field starts with, so that is held to the entry here. A constant's `number` is its bytes. */
static void check_static(checker *c, const book_entry *e, uint16_t offset) {
    address array = ifv_initial_array(c, offset), bytes = ifv_initial_value(c, offset);
    uint16_t number = 0;
    if (bytes) number = e->number == 1 ? (uint16_t)(int8_t)ifv_u1(c, bytes) : ifv_u2(c, bytes);
    REQUIRE(c, e->does != DOES_SETS_FLAG || !(bytes || array), WHY_FLAG_STARTS_SET);
    REQUIRE(c, e->does != DOES_KEEPS_CONSTANT || number == e->value, WHY_CONSTANT_NOT_SET);
    REQUIRE(c,
            e->does != DOES_TAKES_NEW || !array || e->number == MADE_OBJECT ||
                (e->number == MADE_ARRAY && is_all_zero(c, array)),
            WHY_STARTS_NOT_NEW);
}

APART void ifv_check_initial_value(checker *c, const unit *u, const access_room *room) {
    symbols list;
    (void)u;
    for (ifv_open_symbols(c, &list, room->entry.names); ifv_next_symbol(c, &list);) {
        if (list.package == c->class && list.member.kind == SYMBOL_STATIC_FIELD)
            check_static(c, &room->entry, list.member.token);
    }
}

/* The flow analysis has linked every assumption, and a load file has no call sites. */
void ifv_access_assume(checker *c, const unit *u, pair *p) {
    (void)c, (void)u, (void)p;
}
