/* A method's type is two bytes: its RESULT_ and whether it is static, then its parameters' words.
 * Each word counts as a parameter, and may be a reference. */
#include "cap.h"

uint8_t ifv_result_words(uint8_t type) {
    return (type & RESULT_BITS) == RESULT_INT ? 2 : (type & RESULT_BITS) != RESULT_VOID;
}

uint16_t ifv_argument_words(checker *c, address type) {
    return (uint16_t)(ifv_u1(c, type + 1) + !(ifv_u1(c, type) & METHOD_TYPE_STATIC));
}

uint8_t ifv_result_kind(checker *c, address method_type) {
    return (ifv_u1(c, method_type) & RESULT_BITS) == RESULT_REFERENCE ? TYPE_DEEP : TYPE_VALUE;
}

/* The VM returns a whole word, whatever the method's result was declared to be. */
uint8_t ifv_range_of(checker *c, address type) {
    (void)c, (void)type;
    return RANGE_ANY;
}

void ifv_open_shapes(shape *s, address method_type) {
    s->next = method_type;
    s->position = 0;
    s->numbers = 0;
    s->is_string = false;
}

/* The decoder sees to it that no word which is called a number is read as a reference. */
void ifv_open_own_shapes(checker *c, shape *s, const declaration *method) {
    ifv_open_shapes(s, method->type);
    s->numbers = ifv_u2(c, method->body + OUTLINE_AT_NUMBERS);
}

bool ifv_next_parameter(checker *c, shape *s) {
    if (s->position == ifv_u1(c, s->next + 1) || !OK(c)) {
        s->kind = ifv_result_kind(c, s->next);
        return false;
    }
    s->kind = s->numbers & 1 ? TYPE_VALUE : TYPE_DEEP;
    s->slots = 1;
    s->numbers >>= 1;
    s->position++;
    return true;
}
