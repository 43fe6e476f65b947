/* Finds the store's books, and reads them. docs/certificate.md gives the bytes.
 *
 * Rule [access-book]. A book of the floor binds every class. One that classes have brought binds
 * those that carry it. Each is kept once, among the floor's rules. */
#include "access.h"

enum { BOOK_AT_START = 2, BOOK_AT_KILLABLE = 4, BOOK_AT_CLASSES = 6 };
enum { ENTRY_FIXED_BYTES = 12, ENTRY_NAMES = 5 };

/* It is laid out like a name. */
static address book_text(const book *b) {
    return b->record + AT_NAMES + 2;
}

address ifv_book_class(checker *c, const book *b, uint8_t position) {
    address name = book_text(b) + BOOK_AT_CLASSES + 1;
    while (position--) name = ifv_after(c, name);
    return name;
}

static void open_book(checker *c, book *b) {
    b->entries = ifv_book_class(c, b, ifv_u1(c, book_text(b) + BOOK_AT_CLASSES));
    b->end = ifv_after(c, book_text(b));
}

bool ifv_next_book(checker *c, book *b) {
    if (!HAS_FACTS(c, FACT_NEEDS_SECTION(SECTION_ACCESS))) return false;
    do {
        address last = b->record;
        b->record = last ? ifv_find_next(c, last) : ifv_find(c, IFV_STORE, RECORD_FLOOR, 0);
    } while (b->record && (ifv_u1(c, b->record + AT_ROLES) & ROLE_BOOK) != ROLE_BOOK);
    if (b->record) open_book(c, b);
    return b->record != 0;
}

/* Opens the store's book with this text, which it adds if there is none. */
void ifv_keep_book(checker *c, book *b, address text) {
    c->facts.flags |= FACT_NEEDS_SECTION(SECTION_ACCESS);
    for (b->record = 0; ifv_next_book(c, b);) {
        if (ifv_same(c, book_text(b), text)) return;
    }
    b->record = ifv_start_record(c, RECORD_FLOOR, 0, 0);
    ifv_put_details(c, ROLE_CARRIED_BOOK, 0, 0, 0, 0);
    ifv_put_name(c, ROM(NAME_EMPTY));
    ifv_put_name(c, text);
    ifv_seal(c, b->record, 0);
    open_book(c, b);
}

bool ifv_book_binds(checker *c, const book *b, address class) {
    return ifv_u1(c, b->record + AT_ROLES) == ROLE_BOOK || ifv_kept_table(c, b->record, class);
}

uint16_t ifv_book_start(checker *c, const book *b) {
    return ifv_u2(c, book_text(b) + BOOK_AT_START);
}

uint16_t ifv_book_killable(checker *c, const book *b) {
    return ifv_u2(c, book_text(b) + BOOK_AT_KILLABLE);
}

bool ifv_next_book_entry(checker *c, const book *b, book_entry *e) {
    address at = e->next;
    if (at == b->end) return false;
    ifv_spend(c, 1);
    e->on = ifv_u1(c, at);
    e->does = ifv_u1(c, at + 1);
    e->class = ifv_u1(c, at + 2) % MAX_BOOK_CLASSES;
    e->test = ifv_u1(c, at + 3);
    e->mask = ifv_u2(c, at + 4);
    e->places = ifv_u2(c, at + 6);
    e->number = ifv_u2(c, at + 8);
    e->value = ifv_u2(c, at + 10);
    e->next = e->names = at + ENTRY_FIXED_BYTES;
    for (uint8_t name = 0; name < ENTRY_NAMES; name++) e->next = ifv_after(c, e->next);
    REQUIRE(c, e->on > ON_WRITE || e->class < ifv_u1(c, book_text(b) + BOOK_AT_CLASSES),
            WHY_BOOK_CLASS);
    return REQUIRE(c, e->next <= b->end, WHY_BOOK) && OK(c);
}

bool ifv_passes(const book_entry *e, uint16_t number) {
    if (e->test == COMPARE_HAS) return HOLDS(number, e->value);
    return (number == e->value) == (e->test == COMPARE_EQUAL);
}
