/* Adds a package's classes to the store.
 *
 * A class's record holds its package and its superclass, and then its TABLES: each a first token, a
 * count, and a method's position or a field's offset for each token. Last come the interfaces that
 * it names, each with a count and the class's own token for each of the interface's. */
#include "../link.h"

/* A class takes these flags from its supertypes: IS_STRICT, and every higher bit. */
#define PASSED_TO_SUBTYPES ((uint16_t)-IS_STRICT)

/* Rule [call-mode]. A method is called in one way only: by one token, or by its offset. Its roles
 * and the access rules come with the token, so a second way in would get round them. */
static void list_method(checker *c, uint16_t position, uint8_t table, uint8_t token) {
    address row = ifv_method_row(c, c->class, position);
    uint8_t access = ifv_u1(c, row + METHOD_AT_ACCESS);
    if (table != TABLE_PACKAGE) access |= ACCESS_PUBLIC;
    if (table != TABLE_STATICS) {
        REQUIRE(c, !(access & ACCESS_STATIC), WHY_STATIC_IN_TABLE);
        REQUIRE(c, access & ACCESS_PRIVATE || ifv_u1(c, row + METHOD_AT_TOKEN) == token,
                WHY_TWO_TOKENS);
        ifv_write(c, row + METHOD_AT_TOKEN, token, 1);
        access &= (uint8_t)~ACCESS_PRIVATE;
    }
    ifv_write(c, row + METHOD_AT_ACCESS, access, 1);
}

/* An interface's methods are not in the load file. The outline has a count for each, and rows. */
typedef struct {
    address count;
    uint16_t position, end;
} interface_methods;

static uint16_t next_position(checker *c, interface_methods *next) {
    return REQUIRE(c, next->position < next->end, WHY_INTERFACE_ROWS) ? next->position++ : 0;
}

static void put_tables(checker *c, class_info *k, interface_methods *next) {
    bool is_interface = k->flags & IS_INTERFACE;
    if (is_interface) k->table[TABLE_PUBLIC].count = ifv_u1(c, next->count++);
    for (uint8_t table = 0; table < TABLES; table++) {
        uint8_t token = k->table[table].base, count = k->table[table].count;
        REQUIRE(c, table > TABLE_PACKAGE || token + count <= PACKAGE_TOKEN, WHY_TABLE_RANGE);
        ifv_put(c, token, 1);
        ifv_put(c, count, 1);
        if (table == TABLE_PACKAGE) token |= PACKAGE_TOKEN;
        for (uint8_t index = 0; index < count && OK(c); index++, token++) {
            uint16_t entry = is_interface && table == TABLE_PUBLIC
                                 ? next_position(c, next)
                                 : ifv_table_entry(c, k, table, index);
            ifv_put(c, entry, 2);
            if (table != TABLE_STATIC_FIELDS && entry != NO_METHOD)
                list_method(c, entry, table, token);
        }
    }
}

/* A vendor's class may implement any interface, and a final one's calls are checked against it
 * alone. So neither may be extended. */
static address find_supertype(checker *c, class_info *k, uint16_t reference, bool is_interface) {
    address found = ifv_referenced_class(c, reference);
    uint16_t flags;
    if (!REQUIRE(c, found, WHY_NO_SUPERTYPE)) return 0;
    flags = ifv_class_flags(c, found);
    REQUIRE(c,
            is_interface ? flags & IS_INTERFACE : !(flags & (IS_INTERFACE | IS_FINAL | IS_UNKNOWN)),
            WHY_SUPERTYPE_KIND);
    k->flags |= flags & PASSED_TO_SUBTYPES;
    return found;
}

static void put_interfaces(checker *c, class_info *k) {
    for (uint8_t left = k->interfaces; left-- && OK(c);) {
        address tokens;
        uint8_t count;
        ifv_put(c, find_supertype(c, k, ifv_next_interface(c, k, &tokens), true), 4);
        ifv_put(c, count = ifv_u1(c, tokens), 1);
        while (count--) {
            REQUIRE(c, ifv_u1(c, ++tokens) < PACKAGE_TOKEN, WHY_HIDDEN_IMPLEMENTATION);
            ifv_put(c, ifv_u1(c, tokens), 1);
        }
    }
}

/* Rule [inherited-role]. Only the class's own table says which of its methods stands for one of a
 * superinterface. Without that table the method would lose the roles that it has there. */
APART static void check_supertypes(checker *c, address class) {
    lineage own, above;
    uint8_t count = 0;
    for (ifv_open_lineage(&own, class); ifv_next_supertype(c, &own);) {
        REQUIRE(c, ++count < IFV_MAX_SUPERTYPES, WHY_SUPERTYPES);
        for (ifv_open_lineage(&above, own.type); own.tokens && ifv_next_supertype(c, &above);) {
            bool has_methods = ifv_table_size(c, above.type, TABLE_PUBLIC);
            REQUIRE(c, !has_methods || ifv_is_subtype(c, class, above.type), WHY_INTERFACE_OMITTED);
        }
    }
}

static void add_class(checker *c, class_info *k, interface_methods *next) {
    bool is_interface = k->flags & IS_INTERFACE;
    address class = ifv_start_record(c, RECORD_CLASS, ifv_owner(c, c->class), k->interfaces);
    ifv_put_details(c, 0, 0, k->fields, k->token, k->offset);
    ifv_put(c, c->class, 4);
    ifv_put(c, is_interface ? 0 : find_supertype(c, k, k->superclass, false), 4);
    put_tables(c, k, next);
    put_interfaces(c, k);
    ifv_write(c, class + AT_CLASS_FLAGS, k->flags, 2);
    ifv_seal(c, class, ifv_hash_of(c, c->class));
    /* Rule [firewall]. No other package can then run this one's code in a context of its own. */
    REQUIRE(c,
            k->token == NOT_EXPORTED || !ifv_has_applets(c, c->class) ||
                (ifv_is_service(c, class) && !k->table[TABLE_STATICS].count),
            WHY_APPLET_EXPORTS);
    if (!OK(c)) return;
    check_supertypes(c, class);
    if (!is_interface) ifv_add_class_flags(c, k->flags & (IS_APPLET | IS_SHAREABLE));
}

/* A supertype must come before its subtypes, or it is not found. */
APART void ifv_add_classes(checker *c, const unit *u) {
    interface_methods next;
    class_info k;
    address end;
    next.count = u->interfaces;
    next.position = ifv_first_interface_method(c);
    next.end = ifv_u2(c, u->methods);
    /* Rule [domain]. The package counts as one class, which is abstract unless it has an applet. */
    if (ifv_has_applets(c, c->class)) ifv_write(c, c->class + AT_CLASS_FLAGS, IS_APPLET, 2);
    for (ifv_open_classes(c, &k); ifv_next_class(c, &k);) add_class(c, &k, &next);
    ifv_section(c, SECTION_PACKAGE, &end);
    REQUIRE(c, next.count == end && next.position == next.end, WHY_OUTLINE_INTERFACES);
}
