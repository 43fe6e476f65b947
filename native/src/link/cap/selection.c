/* Finds the method that a token stands for in a class, as the VM would. */
#include "../link.h"

enum { CLASS_AT_PACKAGE = AT_NAMES, CLASS_AT_SUPER = AT_NAMES + 4, CLASS_AT_TABLES = AT_NAMES + 8 };

address ifv_package_of(checker *c, address class) {
    return ifv_u1(c, class + AT_KIND) == RECORD_CLASS ? ifv_address(c, class + CLASS_AT_PACKAGE)
                                                      : class;
}

address ifv_superclass(checker *c, address class) {
    address superclass = ifv_address(c, class + CLASS_AT_SUPER);
    return OK(c) && REQUIRE(c, superclass < class, WHY_CLASS_CIRCLE) ? superclass : 0;
}

bool ifv_is_service(checker *c, address class) {
    return !(~ifv_class_flags(c, class) & (IS_INTERFACE | IS_SHAREABLE));
}

/* With TABLES, this is where the interfaces start. */
address ifv_class_table(checker *c, address class, uint8_t table) {
    address at = class + CLASS_AT_TABLES;
    while (table--) at += 2 + 2u * ifv_u1(c, at + 1);
    return at;
}

uint8_t ifv_table_size(checker *c, address class, uint8_t table) {
    return ifv_u1(c, ifv_class_table(c, class, table) + 1);
}

uint16_t ifv_look_up(checker *c, address class, uint8_t table, uint8_t token) {
    address at = ifv_class_table(c, class, table);
    token -= ifv_u1(c, at);
    return token < ifv_u1(c, at + 1) ? ifv_u2(c, at + 2 + 2u * token) : NO_METHOD;
}

/* ---- Supertypes ---- */

void ifv_open_lineage(lineage *l, address class) {
    l->next_class = class;
    l->left = 0;
}

bool ifv_next_supertype(checker *c, lineage *l) {
    ifv_spend(c, 1);
    if (l->left) {
        l->left--;
        l->type = ifv_address(c, l->next_interface);
        l->tokens = l->next_interface + 4;
        l->next_interface = l->tokens + 1 + ifv_u1(c, l->tokens);
        return OK(c);
    }
    if (!(l->type = l->next_class)) return false;
    l->tokens = 0;
    l->left = ifv_u1(c, l->type + AT_SUPERTYPES);
    l->next_interface = ifv_class_table(c, l->type, TABLES);
    l->next_class = ifv_superclass(c, l->type);
    return OK(c);
}

/* A subclass keeps its superclass's tokens, but for the package-private ones of another package. */
uint16_t ifv_token_below(checker *c, const lineage *l, address class, uint8_t token) {
    if (l->tokens)
        return token < ifv_u1(c, l->tokens) ? ifv_u1(c, l->tokens + 1 + token) : NO_TOKEN;
    if (token & PACKAGE_TOKEN && ifv_package_of(c, class) != ifv_package_of(c, l->type))
        return NO_TOKEN;
    return token;
}

/* The nearest class that names an interface decides what its tokens stand for. */
uint16_t ifv_token_in(checker *c, address class, address supertype, uint8_t token) {
    lineage l;
    for (ifv_open_lineage(&l, class); ifv_next_supertype(c, &l);) {
        if (l.type == supertype) return ifv_token_below(c, &l, class, token);
    }
    return NO_SUBTYPE;
}

bool ifv_is_subtype(checker *c, address class, address supertype) {
    return ifv_token_in(c, class, supertype, 0) != NO_SUBTYPE;
}

/* ---- Methods ---- */

void ifv_set_virtual(key *k, address class, uint16_t token) {
    k->kind = SYMBOL_VIRTUAL;
    k->class = class;
    k->token = token;
}

void ifv_set_body(key *k, address package, uint16_t position) {
    k->kind = SYMBOL_STATIC_METHOD;
    k->class = package;
    k->token = position;
}

void ifv_set_named(key *k, const pair *p) {
    k->kind = p->member.kind;
    k->class = p->assumed.class;
    k->token = p->assumed.token;
}

/* Gives the class whose table has the method, and returns its position or NO_METHOD. */
static uint16_t select_method(checker *c, const key *k, address *class) {
    uint8_t table = k->token & PACKAGE_TOKEN ? TABLE_PACKAGE : TABLE_PUBLIC;
    *class = k->class;
    if (k->kind == SYMBOL_STATIC_METHOD)
        return AREA(*class) == IFV_STORE ? k->token
                                         : ifv_look_up(c, *class, TABLE_STATICS, (uint8_t)k->token);
    for (; *class && k->token < NO_TOKEN; *class = ifv_superclass(c, *class)) {
        uint16_t position = ifv_look_up(c, *class, table, k->token & (PACKAGE_TOKEN - 1));
        ifv_spend(c, 1);
        if (table == TABLE_PACKAGE && ifv_package_of(c, *class) != ifv_package_of(c, k->class))
            break;
        if (position != NO_METHOD) return position;
    }
    return NO_METHOD;
}

address ifv_row_of(checker *c, const key *k) {
    address class;
    uint16_t position = select_method(c, k, &class);
    return position == NO_METHOD ? 0 : ifv_method_row(c, ifv_package_of(c, class), position);
}

bool ifv_find_method(checker *c, const key *k, implementation *out) {
    address class;
    uint16_t position = select_method(c, k, &class);
    if (position != NO_METHOD) ifv_recall_method(c, ifv_package_of(c, class), position, out);
    return position != NO_METHOD;
}
