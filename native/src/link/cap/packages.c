/* Packages, in the store and in the contracts.
 *
 * After its name, a loaded package's record holds the store's state from before it was loaded, the
 * packages that it uses, and a row for each of its methods. It uses those that it imports, which
 * come first, and all that they use. The platform's packages share one table of rows. */
#include "../link.h"

static uint8_t hex_digit(checker *c, address aid, uint8_t index) {
    uint8_t byte = ifv_u1(c, aid + index / 2), digit = index & 1 ? byte & 15 : byte >> 4;
    return (uint8_t)(digit + (digit < 10 ? '0' : 'A' - 10));
}

/* A package's name is its AID in hexadecimal, and a slash. */
static bool has_aid(checker *c, address package, address aid, uint8_t length) {
    address name = package + AT_NAMES;
    uint8_t index = 0;
    if (ifv_u2(c, name) != 2u * length + 1) return false;
    while (index < 2 * length && ifv_u1(c, name + 2 + index) == hex_digit(c, aid, index)) index++;
    return index == 2 * length;
}

/* What ifv_hash gives for that name. */
static uint16_t hash_of_aid(checker *c, address aid, uint8_t length) {
    unsigned hash = 0;
    for (uint8_t at = 0; at < 2 * length; at++) hash = hash * 31 + hex_digit(c, aid, at);
    return (uint16_t)(hash * 31 + '/');
}

address ifv_package_with_aid(checker *c, address aid, uint8_t length) {
    address package = 0;
    if (length > IFV_MAX_AID_BYTES) return 0;
    for (uint8_t area = IFV_CONTRACTS; area <= IFV_STORE && !package; area++) {
        package = ifv_find(c, area, RECORD_PACKAGE, hash_of_aid(c, aid, length));
        while (package && !has_aid(c, package, aid, length)) package = ifv_find_next(c, package);
    }
    return package;
}

address ifv_package_named(checker *c, address name) {
    uint16_t hash = ifv_hash(c, name);
    address package = 0;
    for (uint8_t area = IFV_CONTRACTS; area <= IFV_STORE && !package; area++) {
        package = ifv_find(c, area, RECORD_PACKAGE, hash);
        while (package && !ifv_same(c, package + AT_NAMES, name))
            package = ifv_find_next(c, package);
    }
    return package;
}

address ifv_state_before(checker *c, address package) {
    return ifv_after_name(c, package);
}

address ifv_used_at(checker *c, address package, uint8_t index) {
    return ifv_state_before(c, package) + STORE_SLOT_BYTES + 4u * index;
}

bool ifv_uses(checker *c, address package, address other) {
    for (uint8_t index = ifv_u1(c, package + AT_USES); index--;) {
        if (ifv_address(c, ifv_used_at(c, package, index)) == other) return true;
    }
    return false;
}

bool ifv_has_applets(checker *c, address package) {
    return ifv_u1(c, package + AT_HAS_APPLETS);
}

address ifv_method_row(checker *c, address package, uint16_t position) {
    address first = AREA(package) == IFV_CONTRACTS
                        ? ifv_address(c, ROM(ROM_METHODS))
                        : ifv_used_at(c, package, ifv_u1(c, package + AT_USES));
    return first + (address)position * METHOD_ROW_BYTES;
}

void ifv_recall_method(checker *c, address package, uint16_t position, implementation *out) {
    address row = ifv_method_row(c, package, position);
    out->owner = package;
    out->item = position;
    out->summary = ifv_u2(c, row + METHOD_AT_SUMMARY);
    out->access = ifv_u1(c, row + METHOD_AT_ACCESS);
    out->roles = ifv_u1(c, row + METHOD_AT_ROLES);
    out->how = AREA(package) == IFV_CONTRACTS ? HOW_CONTRACT : 0;
    out->groups = out->captured = 0;
}

/* ---- Adding the package being loaded ---- */

static void add_use(checker *c, address used) {
    uint8_t count = ifv_u1(c, c->class + AT_USES);
    REQUIRE(c, count < 0xFF, WHY_IMPORTS);
    ifv_put(c, used, 4);
    ifv_write(c, c->class + AT_USES, count + 1u, 1);
}

/* Another major version is another package, whose tokens mean other things. */
static void add_imports(checker *c) {
    address import;
    uint8_t count = 0;
    for (; OK(c) && (import = ifv_import(c, count)); count++) {
        address aid = import + PACKAGE_AT_AID;
        address package = ifv_package_with_aid(c, aid + 1, ifv_u1(c, aid));
        c->place.constant = count;
        REQUIRE(c, package && ifv_u1(c, package + AT_MAJOR) == ifv_u1(c, import + PACKAGE_AT_MAJOR),
                WHY_NO_IMPORT);
        add_use(c, package);
    }
    if (OK(c)) c->place.constant = IFV_NOWHERE;
    while (count-- && OK(c)) {
        import = ifv_address(c, ifv_used_at(c, c->class, count));
        for (uint8_t index = ifv_u1(c, import + AT_USES); index--;) {
            address used = ifv_address(c, ifv_used_at(c, import, index));
            if (AREA(used) == IFV_STORE && !ifv_uses(c, c->class, used)) add_use(c, used);
        }
    }
}

/* A method is private until it is found in a virtual table, and public if that or an export is. */
static void add_methods(checker *c, address methods) {
    for (uint16_t count = ifv_count_members(c, &methods); count-- && OK(c);) {
        declaration method;
        ifv_read_method(c, &methods, &method);
        ifv_put(c, ifv_u2(c, method.type), 2);
        ifv_put(c, method.access | ACCESS_PRIVATE, 1);
        for (uint8_t at = METHOD_AT_ACCESS + 1; at < METHOD_ROW_BYTES; at++) ifv_put(c, 0, 1);
    }
}

/* A second package of one AID would run in place of the one that assumptions were checked on. */
APART static void add_package(checker *c, const unit *u, address pool) {
    address own = ifv_own_package(), aid = own + PACKAGE_AT_AID;
    uint8_t length = ifv_u1(c, aid++);
    if (!REQUIRE(c, length >= 5 && length <= IFV_MAX_AID_BYTES, WHY_AID)) return;
    REQUIRE(c, !ifv_package_with_aid(c, aid, length), WHY_NAME_TAKEN);
    c->class = ifv_start_record(c, RECORD_PACKAGE, pool, ifv_u2(c, own));
    ifv_put_details(c, 0, IS_ABSTRACT, 0, ifv_install_method(c, 0) != NO_METHOD, 0);
    ifv_put(c, 2u * length + 1, 2);
    for (uint8_t index = 0; index < 2 * length; index++) ifv_put(c, hex_digit(c, aid, index), 1);
    ifv_put(c, '/', 1);
    ifv_put_state_before(c);
    add_imports(c);
    add_methods(c, u->methods);
    ifv_seal(c, c->class, ifv_hash(c, c->class + AT_NAMES));
}

void ifv_add_class(checker *c, const unit *u, address pool) {
    add_package(c, u, pool);
    if (OK(c)) ifv_add_classes(c, u);
    if (OK(c)) ifv_find_types(c);
}

/* ---- Its members ---- */

/* Only a field has a name, which is its symbol. */
void ifv_set_key(checker *c, key *k, address name, address type) {
    symbol named;
    k->type = type;
    if (!name) return;
    ifv_read_symbol(c, name, &named);
    REQUIRE(c,
            ifv_resolve_symbol(c, c->class, &named, k) &&
                (k->kind == SYMBOL_FIELD || k->kind == SYMBOL_STATIC_FIELD),
            WHY_NO_SUCH_FIELD);
}

address ifv_find_field(checker *c, const key *k) {
    address field = ifv_find(c, IFV_STORE, RECORD_FIELD, k->token);
    while (field && ifv_address(c, field + AT_NAMES) != k->class) field = ifv_find_next(c, field);
    return field;
}

static void add_field(checker *c, key *k, const implementation *field) {
    address record;
    REQUIRE(c, !ifv_find_field(c, k), WHY_MEMBER_TWICE);
    record = ifv_start_record(c, RECORD_FIELD, c->class, field->summary);
    ifv_put_details(c, 0, 0, 0, 0, field->item);
    ifv_put(c, k->class, 4);
    ifv_seal(c, record, k->token);
}

void ifv_add_member(checker *c, uint8_t kind, key *k, const implementation *member) {
    address row = ifv_method_row(c, c->class, member->item);
    if (kind == RECORD_FIELD) {
        add_field(c, k, member);
        return;
    }
    ifv_write(c, row + METHOD_AT_SUMMARY, member->summary, 2);
    ifv_write(c, row + METHOD_AT_ROLES, member->roles & (ROLE_SECRET - 1), 1);
}

#ifdef IFV_RANGES
uint8_t ifv_contract_ranges(checker *c, const implementation *contract) {
    return ifv_u1(c, ifv_method_row(c, contract->owner, contract->item) + METHOD_AT_RANGES);
}

bool ifv_is_field_of(checker *c, const declaration *field, address class) {
    symbol named;
    key k;
    ifv_read_symbol(c, field->name, &named);
    return !class ||
           (ifv_resolve_symbol(c, c->class, &named, &k) && ifv_is_subtype(c, class, k.class));
}
#endif
