/* Matches a book's entries with the members of class files, by their names. */
#include "access.h"

/* Whether it is about a member with this name and type, in whichever class. */
static bool entry_names(checker *c, const book_entry *e, address name, address type) {
    return ifv_same(c, e->names, name) && ifv_type_fits(c, type, ifv_after(c, e->names));
}

bool ifv_entry_is_within(checker *c, const access_walk *a, const book_entry *e) {
    address class = ifv_after(c, ifv_after(c, e->names)), method = ifv_after(c, class);
    return (!ifv_u2(c, class) || ifv_same(c, class, c->class + AT_NAMES)) &&
           (!ifv_u2(c, method) || ifv_same(c, method, a->name)) &&
           ifv_type_fits(c, a->type, ifv_after(c, method));
}

bool ifv_entry_names_use(checker *c, const book_entry *e, uint16_t constant) {
    return entry_names(c, e, ifv_member_name(c, constant), ifv_member_type(c, constant));
}

bool ifv_entry_names_method(checker *c, const book_entry *e, const pair *p) {
    return entry_names(c, e, p->member.name, p->member.type);
}

bool ifv_calls_overridden(checker *c, const access_walk *a) {
    const walker *w = &a->walker;
    return w->at.operator == OPERATOR_SPECIAL && ifv_holds_this(w, w->top) &&
           ifv_same(c, a->name, ifv_member_name(c, w->at.operand)) &&
           ifv_same(c, a->type, ifv_member_type(c, w->at.operand));
}

/* The supertype of the class that has this name, or 0. */
static address supertype_named(checker *c, address class, address name) {
    address found;
    uint8_t index = 0;
    while ((found = ifv_supertype(c, class, index++)) && !ifv_same(c, found + AT_NAMES, name))
        continue;
    return found;
}

/* The linker lists the program's subtypes of the class that a call names, but not the platform's.
 * Nor does it know what a lambda, or a class with an unknown supertype, is an instance of. */
static bool may_hide(checker *c, const pair *p, address name) {
    address class = ifv_loaded_class(c, name, 0);
    if (!p->receiver) return true;
    if (ifv_class_flags(c, p->receiver) & IS_LOOSE) return ifv_platform_flags(c, name);
    return MODE_OF(p->assumed.flags) != MODE_EXACT && AREA(class) == IFV_CONTRACTS &&
           ifv_is_subtype(c, class, p->receiver);
}

/* Nor does it list subtypes for a call of a final method. One may implement an interface by it. */
static bool may_be_inherited(checker *c, const pair *p, const book_entry *e) {
    return e->number && MODE_OF(p->assumed.flags) == MODE_FINAL &&
           !(p->actual.access & ACCESS_PRIVATE) && !(ifv_class_flags(c, p->receiver) & IS_FINAL);
}

bool ifv_match_entry(checker *c, const pair *p, access_room *room) {
    const book_entry *e = &room->entry;
    match *m = &room->match;
    bool is_field = p->assumed.flags & CLAIM_FIELD;
    address name;
    if (!ifv_entry_names_method(c, e, p)) return false;
    name = ifv_book_class(c, &room->book, e->class);
    m->found = is_field ? p->actual.owner : p->receiver;
    if (m->found) m->found = supertype_named(c, m->found, name);
    if (is_field && m->found != p->actual.owner) m->found = 0;
    m->is_named = true;
    m->is_platforms = ifv_platform_flags(c, name);
    m->may_hide = !m->found && !is_field && (may_hide(c, p, name) || may_be_inherited(c, p, e));
    return true;
}

static bool initialiser_writes(checker *c, address methods, const book_entry *e) {
    for (uint16_t count = ifv_count_members(c, &methods); count-- && OK(c);) {
        declaration method;
        ifv_read_method(c, &methods, &method);
        if (ifv_is(c, method.name, NAME_INITIALISER))
            return ifv_inert_writes(c, method.body, e->names);
    }
    return false;
}

/* Rule [access-constant]. No code may run before the field has its value. */
static void check_constant(checker *c, const unit *u, const book_entry *e) {
    address supertype;
    for (uint8_t index = 0; (supertype = ifv_supertype(c, c->class, index)); index++)
        REQUIRE(c, !(ifv_class_flags(c, supertype) & IS_ACTIVE), WHY_CONSTANT_READ_EARLY);
    REQUIRE(c, OK(c) && initialiser_writes(c, u->methods, e), WHY_CONSTANT_NOT_SET);
}

/* Rules [access-flag] and [access-constant]. No instruction stores a declared value, so it would
 * set a flag unseen. A second field with a constant's name would be taken for it, and be zero. */
APART static void check_declarations(checker *c, address fields, const book_entry *e) {
    bool is_found = false;
    for (uint16_t count = ifv_count_members(c, &fields); count-- && OK(c);) {
        declaration field;
        ifv_read_field(c, &fields, &field);
        if (!ifv_same(c, field.name, e->names)) continue;
        REQUIRE(c, e->does != DOES_SETS_FLAG || !field.body, WHY_FLAG_STARTS_SET);
        REQUIRE(c, e->does != DOES_KEEPS_CONSTANT || !is_found, WHY_CONSTANT_TWICE);
        is_found = true;
    }
}

void ifv_check_initial_value(checker *c, const unit *u, const access_room *room) {
    const book_entry *e = &room->entry;
    if (!ifv_same(c, ifv_book_class(c, &room->book, e->class), c->class + AT_NAMES)) return;
    check_declarations(c, u->fields, e);
    if (e->does == DOES_KEEPS_CONSTANT) check_constant(c, u, e);
}

/* Rule [access-unseen]. A record's own methods read its fields with no instruction. The other
 * assumptions have been met already, when the flow analysis linked them. */
APART void ifv_access_assume(checker *c, const unit *u, pair *p) {
    access_room *room = ACCESS_ROOM(p);
    room->site.found = 0;
    for (room->book.record = 0; ifv_next_book(c, &room->book);) {
        for (uint16_t constant = 1, field; constant < c->constants && OK(c); constant++) {
            if (ifv_refers_to(c, constant) != REFERS_TO_CALL_SITE || !ifv_note(c, constant))
                continue;
            ifv_read_call_site(c, u, constant, &room->site);
            while (!room->site.is_lambda && (field = ifv_next_read_field(c, u, &room->site))) {
                ifv_find_summary(c, &room->book, c->class, OF_CONSTANT(field), &room->assumed);
                REQUIRE(c, !room->assumed.may, WHY_SITE_READS_RULED);
            }
        }
    }
}
