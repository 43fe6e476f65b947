/* Rule [outline]. A load file does not say where its methods start, or what they return. The
 * certificate's outline does, and all that it says is checked: here, or as code is decoded. */
#include "cap.h"

enum { METHOD_IS_EXTENDED = 0x80, METHOD_IS_ABSTRACT = 0x40, METHOD_OTHER_FLAGS = 0x30 };

/* The outline starts with two counts: of the methods that have a header, and of all. */
static address first_row(const checker *c) {
    return c->outline + 4;
}

static address row_at(const checker *c, uint16_t position) {
    return first_row(c) + (address)position * OUTLINE_ROW_BYTES;
}

static address end_of_headers(checker *c) {
    return row_at(c, ifv_u2(c, c->outline));
}

address ifv_interface_calls(checker *c) {
    return row_at(c, ifv_u2(c, c->outline + 2));
}

address ifv_method_header(checker *c, address row) {
    return c->methods + ifv_u2(c, row + OUTLINE_AT_OFFSET);
}

/* Each method ends where the next starts, and the last with the component. */
address ifv_method_end(checker *c, address row) {
    row += OUTLINE_ROW_BYTES;
    return row < end_of_headers(c) ? ifv_method_header(c, row) : ifv_after(c, c->methods - 2);
}

bool ifv_is_abstract(checker *c, address header) {
    return ifv_u1(c, header) & METHOD_IS_ABSTRACT;
}

/* Wherever the load file names a method, that must be a start in the outline. A call into the
 * middle of a method would run bytes that were checked as something else. */
uint16_t ifv_method_at(checker *c, uint16_t offset) {
    uint16_t low = 0, high = ifv_u2(c, c->outline);
    while (REQUIRE(c, low < high, WHY_NOT_A_START)) {
        uint16_t middle = low + (high - low) / 2;
        uint16_t start = ifv_u2(c, row_at(c, middle) + OUTLINE_AT_OFFSET);
        if (start == offset) return middle;
        if (start < offset) low = middle + 1;
        else high = middle;
    }
    return 0;
}

/* Gives the sizes in a method's header, and returns where its code starts. */
static address read_header(checker *c, address header, uint8_t *stack, uint8_t *arguments,
                           uint8_t *locals) {
    uint8_t first = ifv_u1(c, header), second = ifv_u1(c, header + 1);
    REQUIRE(c, !(first & METHOD_OTHER_FLAGS), WHY_METHOD_FLAGS);
    if (!(first & METHOD_IS_EXTENDED)) {
        *stack = first & 15;
        *arguments = second >> 4;
        *locals = second & 15;
        return header + 2;
    }
    *stack = second;
    *arguments = ifv_u1(c, header + 2);
    *locals = ifv_u1(c, header + 3);
    return header + 4;
}

/* The methods follow each other, so no byte is checked as part of two. */
static void check_method(checker *c, address row) {
    address header = ifv_method_header(c, row), type = row + OUTLINE_AT_TYPE;
    uint8_t stack, arguments, locals;
    address start = read_header(c, header, &stack, &arguments, &locals);
    REQUIRE(c, start + !ifv_is_abstract(c, header) <= ifv_method_end(c, row), WHY_METHOD_ORDER);
    REQUIRE(c, arguments == ifv_argument_words(c, type), WHY_METHOD_WORDS);
}

address ifv_listed_fields(checker *c) {
    address calls = ifv_interface_calls(c);
    return calls + 2 + (address)ifv_u2(c, calls) * INTERFACE_CALL_BYTES;
}

void ifv_read_outline(checker *c, unit *u) {
    address end, calls, row;
    uint16_t own = ifv_u2(c, c->pool);
    c->outline = ifv_section(c, SECTION_PACKAGE, &end);
    if (!REQUIRE(c, c->outline, WHY_NO_OUTLINE)) return;
    calls = ifv_interface_calls(c);
    u->methods = c->outline + 2;
    u->fields = ifv_listed_fields(c);
    u->interfaces = u->fields + 2 + (address)ifv_u2(c, u->fields) * SYMBOL_BYTES;
    REQUIRE(c, end_of_headers(c) <= calls && u->interfaces <= end, WHY_OUTLINE_LENGTH);
    REQUIRE(c, 2 + (address)own * SYMBOL_BYTES == ifv_u2(c, c->pool - 2), WHY_POOL_LENGTH);
    /* Both counts are held by the 64 KB of a component, so their sum fits. */
    c->constants = 1 + own + ifv_u2(c, calls);
    for (row = first_row(c); row < end_of_headers(c) && OK(c); row += OUTLINE_ROW_BYTES)
        check_method(c, row);
}

uint16_t ifv_count_members(checker *c, address *members) {
    *members += 2;
    return ifv_u2(c, *members - 2);
}

uint16_t ifv_first_interface_method(checker *c) {
    return ifv_u2(c, c->outline);
}

void ifv_read_field(checker *c, address *members, declaration *out) {
    out->name = *members;
    out->access = ifv_u1(c, *members) == SYMBOL_STATIC_FIELD ? ACCESS_STATIC : 0;
    out->type = out->body = 0;
    *members += SYMBOL_BYTES;
}

/* A method's body is its row. */
void ifv_read_method(checker *c, address *members, declaration *out) {
    address row = *members;
    bool has_code = row < end_of_headers(c) && !ifv_is_abstract(c, ifv_method_header(c, row));
    out->name = 0;
    out->type = row + OUTLINE_AT_TYPE;
    out->access = ifv_u1(c, out->type) & METHOD_TYPE_STATIC ? ACCESS_STATIC : 0;
    if (!has_code) out->access |= ACCESS_ABSTRACT;
    out->body = has_code ? row : 0;
    *members += OUTLINE_ROW_BYTES;
}

/* One slot is added to the stack, for the object of a `getfield_this` or a `putfield_this`. */
void ifv_open_code(checker *c, address body, code *out, uint16_t *locals, uint24 *slots) {
    uint8_t stack, arguments, others;
    out->row = body;
    out->start = read_header(c, ifv_method_header(c, body), &stack, &arguments, &others);
    out->length = (uint16_t)(ifv_method_end(c, body) - out->start);
    *locals = arguments + others;
    *slots = (uint24)*locals + stack + 1;
    ifv_find_handlers(c, out);
}
