/* Reads the Class and Export components. */
#include "cap.h"

enum { INFO_IS_INTERFACE = 0x80, INFO_IS_SHAREABLE = 0x40, INFO_IS_REMOTE = 0x20 };
enum { INFO_AT_SUPERCLASS = 1, INFO_AT_FIELDS = 3, INFO_AT_RANGES = 6, INFO_AT_TABLES = 10 };
enum { NOT_MAPPED = 0xFF };

/* From format 2.2, the component starts with the types of remote methods. */
void ifv_open_classes(checker *c, class_info *k) {
    k->next = ifv_component(c, COMPONENT_CLASS) + 2;
    if (ifv_minor_version(c) > 1) k->next = ifv_after(c, k->next);
}

/* Format 2.3 can give a public method a token other than the one that its callers were built with.
 * A call would then run a method other than the one that it was checked against. */
static void check_token_mapping(checker *c, class_info *k) {
    uint16_t count = k->table[TABLE_PUBLIC].base + k->table[TABLE_PUBLIC].count;
    for (uint16_t token = 0; token < count; token++) {
        uint8_t mapped = ifv_u1(c, k->next++);
        REQUIRE(c, mapped == token || mapped == NOT_MAPPED, WHY_TOKEN_MAPPING);
    }
    k->next++;
}

static void read_class(checker *c, class_info *k, address at) {
    k->superclass = ifv_u2(c, at + INFO_AT_SUPERCLASS);
    k->fields = ifv_u1(c, at + INFO_AT_FIELDS);
    k->next = at + INFO_AT_TABLES;
    at += INFO_AT_RANGES;
    for (token_table *each = k->table; each <= &k->table[TABLE_PACKAGE]; each++) {
        each->base = ifv_u1(c, at++);
        each->count = ifv_u1(c, at++);
        each->entries = k->next;
        k->next += 2u * each->count;
    }
    k->next_interface = k->next;
    for (uint8_t left = k->interfaces; left--;) k->next += 3u + ifv_u1(c, k->next + 2);
    if (ifv_minor_version(c) == 3) check_token_mapping(c, k);
}

/* Each export is a class's offset and two counts, then its static fields and its static methods.
 * A class that is exported twice is found only by its first token. */
static void find_export(checker *c, class_info *k) {
    address at = ifv_component(c, COMPONENT_EXPORT);
    uint8_t count = ifv_u2(c, at) ? ifv_u1(c, at + 2) : 0;
    token_table *fields = &k->table[TABLE_STATIC_FIELDS], *methods = &k->table[TABLE_STATICS];
    uint16_t offset;
    for (at += 3, k->token = 0; k->token < count; k->token++) {
        fields->count = ifv_u1(c, at + 2);
        methods->count = ifv_u1(c, at + 3);
        fields->entries = at + 4;
        methods->entries = fields->entries + 2u * fields->count;
        offset = ifv_u2(c, at);
        at = methods->entries + 2u * methods->count;
        ifv_check_within(c, COMPONENT_EXPORT, at);
        if (offset == k->offset) return;
    }
    k->token = NOT_EXPORTED;
    fields->count = methods->count = 0;
}

APART bool ifv_next_class(checker *c, class_info *k) {
    address component = ifv_component(c, COMPONENT_CLASS), at = k->next;
    uint8_t flags;
    ifv_check_within(c, COMPONENT_CLASS, at);
    if (at == ifv_after(c, component) || !OK(c)) return false;
    flags = ifv_u1(c, at);
    /* The terminal calls a remote class's methods by name, with no instruction that shows it. */
    REQUIRE(c, !(flags & INFO_IS_REMOTE), WHY_REMOTE);
    k->offset = (uint16_t)(at - component - 2);
    k->flags = flags & INFO_IS_SHAREABLE ? IS_SHAREABLE : 0;
    k->interfaces = flags & 15;
    k->fields = 0;
    for (token_table *each = k->table; each < k->table + TABLES; each++)
        each->base = each->count = 0;
    if (flags & INFO_IS_INTERFACE) {
        k->flags |= IS_INTERFACE;
        k->next_interface = at + 1;
        k->next = k->next_interface + 2u * k->interfaces;
    } else {
        read_class(c, k, at);
    }
    find_export(c, k);
    return OK(c);
}

/* An interface lists those that it extends with no tokens. */
uint16_t ifv_next_interface(checker *c, class_info *k, address *tokens) {
    address at = k->next_interface;
    *tokens = k->flags & IS_INTERFACE ? ROM(NAME_EMPTY) : at + 2;
    k->next_interface += k->flags & IS_INTERFACE ? 2 : 3u + ifv_u1(c, *tokens);
    return ifv_u2(c, at);
}

uint16_t ifv_table_entry(checker *c, const class_info *k, uint8_t table, uint8_t index) {
    uint16_t offset = ifv_u2(c, k->table[table].entries + 2u * index);
    if (table == TABLE_STATIC_FIELDS || (table <= TABLE_PACKAGE && offset == NO_METHOD))
        return offset;
    return ifv_method_at(c, offset);
}
