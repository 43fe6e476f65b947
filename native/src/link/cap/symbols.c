/* Resolves constants, and the symbols by which floors and books name members.
 *
 * One member has many spellings: by offset or by token, and through each class that inherits it.
 * So no spellings are compared. Each is resolved to a key, and those are. */
#include "../link.h"

/* A loaded package's classes share one hash, since each is found by its offset and by its token.
 * The platform's have only tokens, which are added to theirs. */
static address class_in(checker *c, address package, uint16_t reference) {
    uint16_t hash = ifv_hash_of(c, package);
    address class;
    if (AREA(package) == IFV_CONTRACTS) hash += (uint8_t)reference;
    class = ifv_find(c, AREA(package), RECORD_CLASS, hash);
    for (; class; class = ifv_find_next(c, class)) {
        uint8_t token = ifv_u1(c, class + AT_TOKEN);
        if ((reference & EXTERNAL ? token == (uint8_t)reference && token != NOT_EXPORTED
                                  : ifv_u2(c, class + AT_ITEM) == reference) &&
            ifv_package_of(c, class) == package)
            break;
    }
    return class;
}

/* The package that a reference of the one being loaded leads to, or 0. */
static address referenced_package(checker *c, uint16_t reference) {
    uint8_t token = (uint8_t)((reference & ~EXTERNAL) >> 8);
    if (!(reference & EXTERNAL)) return c->class;
    return ifv_import(c, token) ? ifv_address(c, ifv_used_at(c, c->class, token)) : 0;
}

address ifv_referenced_class(checker *c, uint16_t reference) {
    address package = referenced_package(c, reference);
    return package ? class_in(c, package, reference) : 0;
}

/* Returns false if the package has no such class, field or export. */
bool ifv_resolve_symbol(checker *c, address package, const symbol *s, key *out) {
    uint8_t table = s->kind == SYMBOL_STATIC_FIELD ? TABLE_STATIC_FIELDS : TABLE_STATICS;
    out->kind = s->kind;
    out->class = package;
    out->token = s->place;
    if (s->is_own_static) return AREA(package) == IFV_STORE;
    out->token = s->token;
    if (!(out->class = class_in(c, package, s->place))) return false;
    /* With a higher token it would be a subclass's field, under another label. */
    if (s->kind == SYMBOL_FIELD) return s->token < ifv_u1(c, out->class + AT_FIELDS);
    if (s->kind < SYMBOL_STATIC_FIELD || AREA(package) == IFV_CONTRACTS) return true;
    out->token = ifv_look_up(c, out->class, table, s->token);
    out->class = package;
    return out->token != NO_METHOD;
}

/* A call of a super method names the class that makes it. */
void ifv_resolve_constant(checker *c, uint16_t constant, key *out) {
    address package;
    symbol s;
    ifv_read_constant(c, constant, &s);
    package = s.is_own_static ? c->class : referenced_package(c, s.place);
    if (!REQUIRE(c, package && ifv_resolve_symbol(c, package, &s, out), WHY_UNRESOLVED)) {
        ifv_set_body(out, c->class, 0);
        return;
    }
    if (s.kind != SYMBOL_VIRTUAL && s.kind != SYMBOL_SUPER) return;
    REQUIRE(c, !(ifv_class_flags(c, out->class) & IS_INTERFACE) != s.is_interface_call,
            WHY_INTERFACE_CALL);
    /* The VM reads a package-private token in the caller's own package, whatever class is named. */
    REQUIRE(c, !(s.token & PACKAGE_TOKEN) || package == c->class, WHY_FOREIGN_TOKEN);
    if (s.kind == SYMBOL_SUPER) {
        out->token = ifv_token_in(c, out->class, ifv_superclass(c, out->class), s.token);
        ifv_set_virtual(out, ifv_superclass(c, out->class), out->token);
    }
}

/* Rule [outline]. A call takes and gives what the method that it names does. */
APART void ifv_find_types(checker *c) {
    for (c->place.constant = 1; c->place.constant < c->constants; c->place.constant++) {
        uint8_t refers_to = ifv_refers_to(c, c->place.constant);
        REQUIRE(c, refers_to != REFERS_TO_OTHER, WHY_UNKNOWN_CONSTANT);
        if (refers_to == REFERS_TO_METHOD) {
            address row;
            key k;
            ifv_resolve_constant(c, c->place.constant, &k);
            row = ifv_row_of(c, &k);
            REQUIRE(c, row, WHY_NO_SUCH_METHOD);
            REQUIRE(c,
                    k.kind == SYMBOL_VIRTUAL || AREA(row) == IFV_CONTRACTS ||
                        ifv_u1(c, row + METHOD_AT_ACCESS) & ACCESS_PRIVATE,
                    WHY_CALLED_BY_OFFSET);
            ifv_set_member_type(c, c->place.constant, row + METHOD_AT_TYPE);
        }
        if (!OK(c)) return;
    }
    c->place.constant = IFV_NOWHERE;
}

/* ---- Rules ---- */

/* A list of symbols is laid out like a name. Each symbol follows the name of its package. */
void ifv_open_symbols(checker *c, symbols *list, address name) {
    list->next = name + 2;
    list->end = ifv_after(c, name);
}

/* Passes over what is not loaded. */
bool ifv_next_symbol(checker *c, symbols *list) {
    while (list->next < list->end && OK(c)) {
        symbol s;
        ifv_spend(c, 16);
        list->package = ifv_package_named(c, list->next);
        list->next = ifv_after(c, list->next);
        ifv_read_symbol(c, list->next, &s);
        list->next += SYMBOL_BYTES;
        list->is_alias = s.kind == SYMBOL_ALIAS;
        if (list->is_alias) s.kind = SYMBOL_VIRTUAL;
        if (list->package && ifv_resolve_symbol(c, list->package, &s, &list->member)) return true;
    }
    return false;
}

bool ifv_stands_for(checker *c, const key *member, const key *other) {
    if (member->kind != other->kind) return false;
    if (member->kind != SYMBOL_VIRTUAL)
        return member->class == other->class && member->token == other->token;
    return ifv_token_in(c, member->class, other->class, (uint8_t)other->token) == member->token;
}

address ifv_is_listed(checker *c, address name, const key *member, address row) {
    symbols list;
    for (ifv_open_symbols(c, &list, name); ifv_next_symbol(c, &list);) {
        if (!list.is_alias && ifv_stands_for(c, member, &list.member) &&
            (!row || ifv_row_of(c, &list.member) == row))
            return list.package;
    }
    return 0;
}

/* Whether the member is this method of the package being loaded, or one that it overrides in some
 * class. Those classes follow the package's record. */
APART static bool is_own_method(checker *c, key *member, uint16_t position) {
    address row = ifv_method_row(c, c->class, position), named = member->class;
    uint8_t token = (uint8_t)member->token;
    if (member->kind != SYMBOL_VIRTUAL)
        return member->kind == SYMBOL_STATIC_METHOD && named == c->class &&
               member->token == position;
    member->class = c->class;
    while ((member->class = ifv_next_record(c, member->class, RECORD_CLASS))) {
        member->token = ifv_token_in(c, member->class, named, token);
        if (ifv_row_of(c, member) == row) return true;
    }
    return false;
}

APART bool ifv_lists_method(checker *c, address name, uint16_t position) {
    symbols list;
    for (ifv_open_symbols(c, &list, name); ifv_next_symbol(c, &list);) {
        if (!list.is_alias && is_own_method(c, &list.member, position)) return true;
    }
    return false;
}
