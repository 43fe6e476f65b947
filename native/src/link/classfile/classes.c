/* Classes and their supertypes, in the store and in the contracts.
 *
 * After its name, a class's record holds its superclass and then all its supertypes, in the order
 * in which the JVM looks for a field. */
#include "../link.h"

/* A class takes these flags from its supertypes: IS_STRICT, and every higher bit. */
#define PASSED_TO_SUBTYPES ((uint16_t)-IS_STRICT)

/* The platform's prefixes come in runs with one first letter: the letter, the run's size, and then
 * each prefix with its flags, the longest first. */
static uint16_t flags_of_prefix(checker *c, address name) {
    address at = ifv_address(c, ROM(ROM_PREFIXES));
    uint8_t first = ifv_u1(c, name + 2);
    while (ifv_u1(c, at) != first) {
        if (!ifv_u1(c, at)) return 0;
        at = ifv_after(c, at + 1);
    }
    for (address end = ifv_after(c, at + 1), prefix = at + 3; first && prefix < end && OK(c);) {
        if (ifv_starts(c, name, prefix)) return ifv_u2(c, ifv_after(c, prefix));
        prefix = ifv_after(c, prefix) + 2;
    }
    return 0;
}

/* IS_PLATFORM, and the flags of its prefix, if the name belongs to the platform. Rule [outside]:
 * so does a class in a package that the floor calls `outside`. Such a rule has no role. */
uint16_t ifv_platform_flags(checker *c, address name) {
    uint16_t flags = flags_of_prefix(c, name);
    for (address rule = 0; !flags && (rule = ifv_next_general_rule(c, rule, 0));) {
        address package = rule + AT_NAMES + 2;
        if (ifv_starts(c, name, package) && ifv_u2(c, package) == ifv_package_length(c, name))
            flags = IS_PLATFORM;
    }
    return flags;
}

/* Whether `other` is the class loader itself or one of its ancestors. */
bool ifv_sees(checker *c, uint8_t loader, uint8_t other) {
    while (loader > other) {
        const uint8_t *parents = c->config->parents;
        if (!REQUIRE(c, parents && parents[loader] < loader, WHY_LOADER_TREE)) return false;
        loader = parents[loader];
    }
    return loader == other;
}

static address class_in(checker *c, uint8_t area, address name, uint16_t hash, uint8_t loader) {
    address class = ifv_find(c, area, RECORD_CLASS, hash);
    while (class && !(ifv_same(c, class + AT_NAMES, name) &&
                      ifv_sees(c, loader, ifv_u1(c, class + AT_LOADER)))) {
        class = ifv_find_next(c, class);
    }
    return class;
}

/* No name is in both areas: ifv_add_class refuses the platform's. */
address ifv_loaded_class(checker *c, address name, uint8_t loader) {
    uint16_t hash = ifv_hash(c, name);
    address class = class_in(c, IFV_STORE, name, hash, loader);
    return class ? class : class_in(c, IFV_CONTRACTS, name, hash, loader);
}

static address start_class(checker *c, address name, address pool, address superclass) {
    address class = ifv_start_bare_record(c, RECORD_CLASS, pool, 0);
    ifv_put_name(c, name);
    ifv_put(c, superclass, 4);
    return class;
}

/* Returns 0 if the class is yet to be loaded. A platform class that has no contract gets a record
 * that says so, since a program may extend it. */
address ifv_find_class(checker *c, address name) {
    address class = ifv_loaded_class(c, name, c->config->loader), object;
    uint16_t flags;
    if (class || !(flags = ifv_platform_flags(c, name))) return class;
    object = class_in(c, IFV_CONTRACTS, ROM(NAME_OBJECT), ifv_hash(c, ROM(NAME_OBJECT)), 0);
    class = start_class(c, name, ifv_address(c, ROM(ROM_POOL)), object);
    ifv_put(c, object, 4);
    ifv_write(c, class + AT_LOADER, 0, 1);
    ifv_write(c, class + AT_SUPERTYPES, 1, 1);
    ifv_write(c, class + AT_CLASS_FLAGS, flags | IS_UNKNOWN | IS_INCOMPLETE | IS_LOOSE, 2);
    ifv_seal(c, class, ifv_hash(c, name));
    return class;
}

address ifv_superclass(checker *c, address class) {
    address superclass = ifv_address(c, ifv_after_name(c, class));
    return OK(c) && REQUIRE(c, superclass < class, WHY_CLASS_CIRCLE) ? superclass : 0;
}

/* Index 0 is the class itself. Returns 0 past the last one. */
address ifv_supertype(checker *c, address class, uint8_t index) {
    if (!OK(c) || index > ifv_u1(c, class + AT_SUPERTYPES) || index == 0xFF) return 0;
    return index ? ifv_address(c, ifv_after_name(c, class) + 4 * (uint16_t)index) : class;
}

bool ifv_is_subtype(checker *c, address class, address supertype) {
    address found;
    uint8_t index = 0;
    while ((found = ifv_supertype(c, class, index++)) && found != supertype) continue;
    return found != 0;
}

/* Whether the class being loaded has a supertype whose name starts so. */
bool ifv_extends(checker *c, uint16_t known_prefix) {
    address found;
    uint8_t index = 1;
    while ((found = ifv_supertype(c, c->class, index++)) &&
           !ifv_starts(c, found + AT_NAMES, ROM(known_prefix)))
        continue;
    return found != 0;
}

/* The index-th of the interfaces that the unit names, and after them its superclass. */
static address direct_supertype(checker *c, const unit *u, uint16_t index) {
    address found;
    c->place.constant =
        index < ifv_interface_count(c, u) ? ifv_interface(c, u, index) : c->super_class;
    found = ifv_find_class(c, ifv_class_name(c, c->place.constant));
    if (REQUIRE(c, found, WHY_NO_SUPERTYPE)) c->place.constant = IFV_NOWHERE;
    return found;
}

/* A second class of one name would run in place of the one that assumptions were checked on. */
static void check_name_is_free(checker *c, address name) {
    uint8_t loader = c->config->loader;
    address class = ifv_find(c, IFV_STORE, RECORD_CLASS, ifv_hash(c, name));
    REQUIRE(c, !ifv_platform_flags(c, name), WHY_PLATFORM_NAME);
    for (; class; class = ifv_find_next(c, class)) {
        uint8_t other = ifv_u1(c, class + AT_LOADER);
        REQUIRE(c,
                !ifv_same(c, class + AT_NAMES, name) ||
                    !(ifv_sees(c, loader, other) || ifv_sees(c, other, loader)),
                WHY_NAME_TAKEN);
    }
}

/* Records the class being loaded, and enters it among the subtypes of each of its supertypes.
 * `pool` is where the store keeps the summaries of its members and assumptions. */
APART void ifv_add_class(checker *c, const unit *u, address pool) {
    address name = ifv_class_name(c, c->this_class), direct, supertype;
    uint16_t interfaces = ifv_interface_count(c, u), flags = ifv_unit_flags(c, u), index;
    uint8_t count = 0, position;
    check_name_is_free(c, name);
    if (!REQUIRE(c, interfaces < IFV_MAX_SUPERTYPES, WHY_INTERFACES)) return;
    /* Finding one may append a record, which must not fall inside this one. */
    for (index = 0; index < interfaces && OK(c); index++) direct_supertype(c, u, index);
    c->class = start_class(c, name, pool, direct_supertype(c, u, interfaces));
    for (index = 0; index <= interfaces && OK(c); index++) {
        direct = direct_supertype(c, u, index);
        flags |= ifv_class_flags(c, direct) & PASSED_TO_SUBTYPES;
        for (position = 0; (supertype = ifv_supertype(c, direct, position)); position++) {
            if (ifv_is_subtype(c, c->class, supertype)) continue;
            REQUIRE(c, ++count < IFV_MAX_SUPERTYPES, WHY_SUPERTYPES);
            ifv_put(c, supertype, 4);
            ifv_write(c, c->class + AT_SUPERTYPES, count, 1);
        }
    }
    ifv_add_class_flags(c, flags);
    ifv_seal(c, c->class, ifv_hash(c, name));
    for (position = 1; (supertype = ifv_supertype(c, c->class, position)); position++) {
        address record = ifv_start_bare_record(c, RECORD_SUBTYPE, c->class, 0);
        ifv_seal(c, record, ifv_hash_of(c, supertype));
    }
}
