/* Reads descriptors, such as "([BSLjava/lang/String;)V", and the special names. */
#include "../container.h"

/* Whether the text from here on starts with a known name. */
static bool starts_at(checker *c, address text, uint16_t known) {
    uint16_t length = ifv_u2(c, ROM(known)), same = 0;
    while (same < length && ifv_u1(c, text + same) == ifv_u1(c, ROM(known) + 2 + same)) same++;
    return same == length;
}

/* Steps over one type. */
void ifv_read_shape(checker *c, shape *s) {
    address start = s->next;
    uint8_t letter, dimensions = 0;
    while ((letter = ifv_u1(c, s->next++)) == '[') dimensions = dimensions ? 2 : 1;
    if (letter == 'L') s->next = ifv_past_byte(c, s->next, ';');
    s->is_string = letter == 'L' && s->next - start == ifv_u2(c, ROM(NAME_STRING_TYPE)) &&
                   ifv_same_bytes(c, start, ROM(NAME_STRING_TYPE) + 2, (uint16_t)(s->next - start));
    s->kind = TYPE_VALUE;
    s->slots = 1;
    if (letter == 'L' || dimensions > 1) s->kind = s->is_string ? TYPE_VALUE : TYPE_DEEP;
    else if (dimensions) s->kind = TYPE_FLAT;
    else s->slots = letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
}

void ifv_open_shapes(shape *s, address method_type) {
    s->next = method_type + 3; /* past its length and "(" */
}

void ifv_open_own_shapes(checker *c, shape *s, const declaration *method) {
    (void)c;
    ifv_open_shapes(s, method->type);
}

bool ifv_next_parameter(checker *c, shape *s) {
    bool is_result = !OK(c) || ifv_u1(c, s->next) == ')';
    s->next += is_result;
    ifv_read_shape(c, s);
    return !is_result;
}

uint8_t ifv_result_kind(checker *c, address method_type) {
    shape s;
    for (ifv_open_shapes(&s, method_type); ifv_next_parameter(c, &s);) continue;
    return s.kind;
}

/* Of a field's type, or a method's result: both end the descriptor. */
uint8_t ifv_range_of(checker *c, address type) {
    address last = ifv_after(c, type) - 1;
    uint8_t letter = ifv_u1(c, last - 1) == '[' ? 0 : ifv_u1(c, last);
    if (letter == 'Z') return RANGE_BIT;
    if (letter == 'C') return RANGE_CHAR;
    return letter == 'B' ? RANGE_BYTE : letter == 'S' ? RANGE_SHORT : RANGE_ANY;
}

bool ifv_is_special(checker *c, address name) {
    return ifv_u1(c, name + 2) == '<';
}

bool ifv_is_initialiser_type(checker *c, address method_type) {
    return ifv_is(c, method_type, NAME_VOID_TYPE);
}

bool ifv_is_command_type(checker *c, address method_type) {
    return ifv_is(c, method_type, NAME_PROCESS_TYPE);
}

bool ifv_is_array_class(checker *c, address class_name) {
    return ifv_u1(c, class_name + 2) == '[';
}

/* Whether a parameter is a key, or something else from the card's security package. */
bool ifv_takes_key(checker *c, address method_type) {
    shape s;
    ifv_open_shapes(&s, method_type);
    for (address at = s.next; ifv_next_parameter(c, &s); at = s.next) {
        while (ifv_u1(c, at) == '[') at++;
        if (starts_at(c, at, NAME_SECURITY_TYPE)) return true;
    }
    return false;
}

/* Whether `secret` on such a field hides only what it points to: an array, or a card's object. */
bool ifv_has_contents(checker *c, address field_type) {
    address prefix = ROM(NAME_ARRAY);
    for (; prefix <= ROM(NAME_PLATFORM_TYPE) && OK(c); prefix = ifv_after(c, prefix)) {
        if (ifv_starts(c, field_type, prefix)) return true;
    }
    return false;
}

/* A policy names a method's parameters, "([BS)", or nothing for every overload. */
bool ifv_type_fits(checker *c, address type, address pattern) {
    return ifv_starts(c, type, pattern);
}
