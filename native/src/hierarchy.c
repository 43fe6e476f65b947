/* Classes, their supertypes and their members, in the store and in the contracts.
 *
 * After its name, a class's record holds its superclass and then all its supertypes, in the order
 * in which the JVM looks for a field. */
#include "checker.h"

static uint16_t flags_of_prefix(checker *c, address name) {
    address at = ifv_address(c, ROM(ROM_PREFIXES));
    uint8_t first = ifv_u1(c, name + 2);
    /* The prefixes come in runs with one first letter: the letter, the run's size, the run. */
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

/* The length of the package in a class's name, with its last slash. */
uint16_t ifv_package_length(checker *c, address name) {
    uint16_t length = ifv_u2(c, name);
    while (length && ifv_u1(c, name + 1 + length) != '/') length--;
    return length;
}

/* IS_PLATFORM, and the flags of its prefix, if the name belongs to the platform. So does a class
 * in a package that the store's policy calls `outside`: such a rule has no role. */
uint16_t ifv_platform_flags(checker *c, address name) {
    uint16_t flags = flags_of_prefix(c, name);
    for (address rule = 0; !flags && (rule = ifv_next_rule(c, rule, 0));) {
        address package = rule + AT_NAMES + 2;
        if (ifv_starts(c, name, package) && ifv_u2(c, package) == ifv_package_length(c, name))
            flags = IS_PLATFORM;
    }
    return flags;
}

/* Whether `other` is the loader itself or one of its ancestors. */
bool ifv_sees(checker *c, uint8_t loader, uint8_t other) {
    while (loader > other) {
        const uint8_t *parents = c->config->parents;
        if (!REQUIRE(c, parents && parents[loader] < loader, IFV_BAD_STORE)) return false;
        loader = parents[loader];
    }
    return loader == other;
}

static address class_in(checker *c, uint8_t area, address name, uint8_t loader) {
    address class = ifv_find(c, area, RECORD_CLASS, ifv_hash(c, name));
    while (class && !(ifv_same(c, class + AT_NAMES, name) &&
                      ifv_sees(c, loader, ifv_u1(c, class + AT_LOADER)))) {
        class = ifv_find_next(c, class);
    }
    return class;
}

/* No name is in both areas: ifv_add_class refuses the platform's. */
address ifv_loaded_class(checker *c, address name, uint8_t loader) {
    address class = class_in(c, IFV_STORE, name, loader);
    return class ? class : class_in(c, IFV_CONTRACTS, name, loader);
}

static address start_class(checker *c, address name, address pool_at, address superclass) {
    statement content = {0, 0, 0, 0, 0, 0};
    address class;
    content.owner = pool_at;
    class = ifv_append(c, RECORD_CLASS, &content);
    ifv_put_name(c, name);
    ifv_put(c, superclass, 4);
    return class;
}

/* A platform class that has no contract gets a record that says so. */
address ifv_find_class(checker *c, address name) {
    address class = RECALLED(LINK(c)->classes, name), object;
    uint16_t flags;
    if (!class)
        class = MEMORISE(LINK(c)->classes, name, ifv_loaded_class(c, name, c->config->loader));
    if (class || !(flags = ifv_platform_flags(c, name))) return class;
    object = class_in(c, IFV_CONTRACTS, ROM(NAME_OBJECT), 0);
    class = start_class(c, name, ifv_address(c, ROM(ROM_POOL)), object);
    ifv_put(c, object, 4);
    ifv_write(c, class + AT_LOADER, 0, 1);
    ifv_write(c, class + AT_DATA, 1, 2);
    ifv_write(c, class + AT_FLAGS, flags | IS_UNKNOWN | IS_INCOMPLETE | IS_LOOSE, 2);
    ifv_seal(c, class, ifv_hash(c, name));
    return class;
}

address ifv_superclass(checker *c, address class) {
    address superclass = ifv_address(c, ifv_after(c, class + AT_NAMES));
    return OK(c) && REQUIRE(c, superclass < class, IFV_BAD_STORE) ? superclass : 0;
}

/* Index 0 is the class itself. Returns 0 past the last one. */
address ifv_supertype(checker *c, address class, uint8_t index) {
    if (!OK(c) || index > ifv_u1(c, class + AT_DATA + 1) || index == 0xFF) return 0;
    return index ? ifv_address(c, ifv_after(c, class + AT_NAMES) + 4 * (uint16_t)index) : class;
}

bool ifv_is_subtype(checker *c, address class, address supertype) {
    address found;
    uint8_t index = 0;
    while ((found = ifv_supertype(c, class, index++)) && found != supertype) continue;
    return found != 0;
}

/* Whether the class being loaded has a supertype whose name starts so. */
bool ifv_extends(checker *c, uint16_t known_name) {
    address found;
    uint8_t index = 1;
    while ((found = ifv_supertype(c, c->class, index++)) &&
           !ifv_starts(c, found + AT_NAMES, ROM(known_name)))
        continue;
    return found != 0;
}

/* The index-th of the interfaces that the class file names, and after them its superclass. */
static address direct_supertype(checker *c, uint16_t index) {
    address list = c->u.load.interfaces, found;
    bool is_interface = index < ifv_u2(c, list);
    uint16_t constant = is_interface ? ifv_u2(c, list + 2 + 2 * (address)index) : c->super_class;
    c->place.constant = constant;
    found = ifv_find_class(c, ifv_class_name(c, constant));
    if (REQUIRE(c, found, IFV_NO_SUPERTYPE)) c->place.constant = IFV_NOWHERE;
    return found;
}

static void check_name_is_free(checker *c, address name) {
    uint8_t loader = c->config->loader;
    address class = ifv_find(c, IFV_STORE, RECORD_CLASS, ifv_hash(c, name));
    REQUIRE(c, !ifv_platform_flags(c, name), IFV_DUPLICATE);
    for (; class; class = ifv_find_next(c, class)) {
        uint8_t other = ifv_u1(c, class + AT_LOADER);
        REQUIRE(c,
                !ifv_same(c, class + AT_NAMES, name) ||
                    !(ifv_sees(c, loader, other) || ifv_sees(c, other, loader)),
                IFV_DUPLICATE);
    }
}

/* Records the class being loaded, and enters it among the subtypes of each of its supertypes. */
void ifv_add_class(checker *c, address pool_at) {
    address name = ifv_class_name(c, c->this_class), direct, supertype;
    uint16_t interfaces = ifv_u2(c, c->u.load.interfaces), access, flags, index;
    uint8_t count = 0, position;
    check_name_is_free(c, name);
    if (!REQUIRE(c, interfaces < IFV_MAX_SUPERTYPES, IFV_TOO_MANY_SUPERTYPES)) return;
    /* Finding one may append a record, which must not fall inside this one. */
    for (index = 0; index < interfaces && OK(c); index++) direct_supertype(c, index);
    c->class = start_class(c, name, pool_at, direct_supertype(c, interfaces));
    access = ifv_u2(c, c->u.load.interfaces - 6);
    flags = (access & 0x0010 ? IS_FINAL : 0) | (access & 0x0200 ? IS_INTERFACE : 0) |
            (access & 0x0600 ? IS_ABSTRACT : 0);
    for (index = 0; index <= interfaces && OK(c); index++) {
        direct = direct_supertype(c, index);
        flags |= ifv_flags(c, direct) & (uint16_t)-IS_STRICT;
        for (position = 0; (supertype = ifv_supertype(c, direct, position)); position++) {
            if (ifv_is_subtype(c, c->class, supertype)) continue;
            REQUIRE(c, ++count < IFV_MAX_SUPERTYPES, IFV_TOO_MANY_SUPERTYPES);
            ifv_put(c, supertype, 4);
            ifv_write(c, c->class + AT_DATA + 1, count, 1);
        }
    }
    ifv_write(c, c->class + AT_FLAGS, flags, 2);
    ifv_seal(c, c->class, ifv_hash(c, name));
    LINK(c)->actual.owner = c->class;
    for (position = 1; (supertype = ifv_supertype(c, c->class, position)); position++) {
        ifv_seal(c, ifv_append(c, RECORD_SUBTYPE, &LINK(c)->actual),
                 ifv_u2(c, supertype + AT_HASH));
    }
}

void ifv_set_member(checker *c, address name, address descriptor) {
    linker *l = LINK(c);
    l->name = name;
    l->descriptor = descriptor;
    l->hash = (uint16_t)(ifv_hash(c, name) * 7u + ifv_hash(c, descriptor));
}

/* Whether these two names, one after the other, are those of the member at hand. */
bool ifv_names_member(checker *c, address names) {
    return ifv_same(c, names, LINK(c)->name) &&
           ifv_same(c, ifv_after(c, names), LINK(c)->descriptor);
}

address ifv_find_member(checker *c, address class, uint8_t kind) {
    uint16_t hash = (uint16_t)(LINK(c)->hash + ifv_u2(c, class + AT_HASH));
    address member = ifv_find(c, AREA(class), kind, hash);
    while (member && !(ifv_owner(c, member) == class && ifv_names_member(c, member + AT_NAMES))) {
        member = ifv_find_next(c, member);
    }
    return member;
}

address ifv_resolve_field(checker *c, address class) {
    address supertype, field = 0;
    uint8_t index = 0;
    while (!field && (supertype = ifv_supertype(c, class, index++))) {
        field = ifv_find_member(c, supertype, RECORD_FIELD);
    }
    return field;
}
