/* Decodes the Java Card VM's instructions, by the table in the contracts' image. */
#include "cap.h"

static address row_of_opcode(checker *c, address at) {
    uint8_t opcode = ifv_u1(c, at);
    if (!REQUIRE(c, opcode < OPCODES, WHY_OPCODE)) opcode = 0;
    return ROM(ROM_OPCODES) + (uint16_t)(OPCODE_ROW_BYTES * opcode);
}

static uint16_t signed_number(checker *c, address at, uint8_t bytes) {
    return bytes == 1 ? (uint16_t)(int8_t)ifv_u1(c, at) : ifv_u2(c, at);
}

/* ---- Switches. After the opcode and the default, a table has its lowest and highest key and then
 * the distances. A lookup has a count, and then each key with its distance. ---- */

static address switch_table(const code *in, const instruction *i) {
    return in->start + i->offset + 3;
}

static uint8_t key_bytes(const instruction *i) {
    return (uint8_t)(2 * i->takes);
}

static uint32_t key_at(checker *c, const instruction *i, address at) {
    return i->takes == 2 ? ifv_u4(c, at) : (uint32_t)(int32_t)(int16_t)ifv_u2(c, at);
}

static uint16_t count_cases(checker *c, const code *in, const instruction *i) {
    address table = switch_table(in, i);
    uint32_t count = ifv_u2(c, table);
    if (i->operator== OPERATOR_TABLE)
        count = key_at(c, i, table + key_bytes(i)) - key_at(c, i, table) + 1;
    return REQUIRE(c, count <= in->length, WHY_SWITCH_CASES) ? (uint16_t)count : 0;
}

/* Where a case starts; or with their count, where the instruction ends. */
static address case_at(const code *in, const instruction *i, uint16_t index) {
    address table = switch_table(in, i);
    if (i->operator== OPERATOR_TABLE) return table + 2 * (key_bytes(i) + (address)index);
    return table + 2 + (address)index * (uint8_t)(key_bytes(i) + 2);
}

bool ifv_case_value(checker *c, const code *in, const instruction *i, uint16_t index,
                    uint16_t *number) {
    *number = i->operator== OPERATOR_TABLE ? ifv_u2(c, switch_table(in, i)) + index
                                           : ifv_u2(c, case_at(in, i, index));
    return i->takes == 1;
}

uint32_t ifv_jump_distance(checker *c, const code *in, const instruction *i, uint16_t way) {
    uint16_t distance = i->operand;
    if (i->action == ACTION_SWITCH)
        distance = ifv_u2(c, (way ? case_at(in, i, way) : switch_table(in, i)) - 2);
    return (uint32_t)(int32_t)(int16_t)distance;
}

/* ---- Instructions ---- */

/* `dup_x` copies so many words to so far down, or with 0 to the top. `swap_x` exchanges the top
 * words with so many below them. */
static void read_sizes(checker *c, instruction *i, uint8_t sizes) {
    uint8_t top = sizes >> 4, other = sizes & 15;
    bool is_swap = i->action == ACTION_SWAP;
    REQUIRE(c, top && (is_swap ? top <= MOST_SWAPPED && other : !other || other >= top), WHY_SIZES);
    i->takes = top;
    i->gives = is_swap || !other ? other : other - top;
}

/* The first half of decoding: the opcode's row and the operand. It looks at no constant. */
void ifv_read_instruction(checker *c, const code *in, uint16_t offset, instruction *i) {
    address at = in->start + offset, row = row_of_opcode(c, at);
    uint8_t form = ifv_u1(c, row + OPCODE_AT_OPERAND);
    address length = ifv_u1(c, row + OPCODE_AT_LENGTH);
    i->offset = offset;
    i->action = ifv_u1(c, row + OPCODE_AT_ACTION);
    i->operator= ifv_u1(c, row + OPCODE_AT_OPERATOR);
    i->takes = ifv_u1(c, row + OPCODE_AT_TAKES);
    i->gives = ifv_u1(c, row + OPCODE_AT_GIVES);
    i->word = ifv_u1(c, row + OPCODE_AT_WORD);
    i->kind = i->word == WORD_REFERENCE ? TYPE_DEEP : TYPE_VALUE;
    i->on_this = form == OPERAND_THIS_CONSTANT;
    if (form == OPERAND_NONE) i->operand = signed_number(c, row + OPCODE_AT_IMPLIED, 1);
    else if (form == OPERAND_NUMBER || form == OPERAND_JUMP)
        i->operand = signed_number(c, at + 1, (uint8_t)(length - 1));
    else if (form == OPERAND_CONSTANT && length == 3) i->operand = ifv_u2(c, at + 1);
    else i->operand = ifv_u1(c, at + 1);
    if (form == OPERAND_SIZES) read_sizes(c, i, (uint8_t)i->operand);
    if (form == OPERAND_CASES) {
        i->operand = count_cases(c, in, i);
        length = case_at(in, i, i->operand) - at;
    }
    i->next = in->length;
    if (REQUIRE(c, length <= (uint16_t)(in->length - offset), WHY_CUT_INSTRUCTION) && OK(c))
        i->next = (uint16_t)(offset + length);
}

/* Rule [outline]. A parameter that is called a number points nowhere. If it could be read as a
 * reference, what is done through that would be in no signature. */
static void check_reference(checker *c, const code *in, uint16_t local) {
    uint16_t word = local - !(ifv_u1(c, in->row + OUTLINE_AT_TYPE) & METHOD_TYPE_STATIC);
    REQUIRE(c, word >= 16 || !(ifv_u2(c, in->row + OUTLINE_AT_NUMBERS) >> word & 1),
            WHY_NUMBER_AS_REFERENCE);
}

/* Rule [outline]. Callers take the result's size and kind from the method's type. */
static void check_result(checker *c, const code *in, const instruction *i) {
    uint8_t result = i->word == WORD_REFERENCE ? RESULT_REFERENCE : i->takes;
    REQUIRE(c, result == (ifv_u1(c, in->row + OUTLINE_AT_TYPE) & RESULT_BITS), WHY_OTHER_RESULT);
}

/* Turns the operand into the number of a constant, and returns that constant's tag. */
static uint8_t take_constant(checker *c, instruction *i) {
    i->operand = ifv_pool_constant(c, i->operand);
    return ifv_tag(c, i->operand);
}

static void resolve_field(checker *c, const code *in, instruction *i) {
    uint8_t wanted = i->operator== OPERATOR_STATIC ? SYMBOL_STATIC_FIELD : SYMBOL_FIELD;
    REQUIRE(c, take_constant(c, i) == wanted, WHY_CONSTANT_KIND);
    if (i->on_this) check_reference(c, in, 0);
    i->takes += i->on_this;
    if (i->action == ACTION_GET) return;
    i->takes += i->gives;
    i->gives = 0;
}

static bool suits_call(const instruction *i, uint8_t tag) {
    if (i->operator== OPERATOR_VIRTUAL) return tag == SYMBOL_VIRTUAL;
    return tag == SYMBOL_STATIC_METHOD || (tag == SYMBOL_SUPER && i->operator== OPERATOR_SPECIAL);
}

/* The type is that of the method which linking found. An `invokeinterface` states its arguments'
 * words too, and the VM finds the receiver by those. */
static void resolve_call(checker *c, const code *in, instruction *i) {
    uint16_t stated = i->operand, words;
    address type;
    if (i->operator== OPERATOR_INTERFACE)
        i->operand = ifv_interface_call(c, in->start + i->offset + 2);
    else REQUIRE(c, suits_call(i, take_constant(c, i)), WHY_NOT_A_METHOD);
    type = ifv_call_type(c, i);
    words = ifv_argument_words(c, type);
    REQUIRE(c, !(ifv_u1(c, type) & METHOD_TYPE_STATIC) == (i->operator!= OPERATOR_STATIC),
            WHY_RECEIVER);
    REQUIRE(c, words <= 0xFF && (i->operator!= OPERATOR_INTERFACE || words == stated),
            WHY_CALL_WORDS);
    i->takes = (uint8_t)words;
    i->gives = ifv_result_words(ifv_u1(c, type));
    i->kind = ifv_result_kind(c, type);
}

void ifv_decode(checker *c, const code *in, uint16_t offset, instruction *i) {
    ifv_read_instruction(c, in, offset, i);
    switch (i->action) {
    case ACTION_LOAD:
        if (i->word == WORD_REFERENCE) check_reference(c, in, i->operand);
        break;
    case ACTION_STORE: i->takes = i->gives; /* fall through */
    case ACTION_ARRAY_STORE: i->gives = 0; break;
    case ACTION_RETURN: check_result(c, in, i); break;
    case ACTION_GET:
    case ACTION_PUT: resolve_field(c, in, i); break;
    case ACTION_INVOKE: resolve_call(c, in, i); break;
    case ACTION_NEW: i->operand = ifv_pool_constant(c, i->operand); /* fall through */
    case ACTION_CAST: i->kind = TYPE_DEEP; break;
    case ACTION_NEW_ARRAY: i->kind = i->operator== OPERATOR_OTHER ? TYPE_FLAT : TYPE_DEEP; break;
    default: break;
    }
}

uint8_t ifv_given_range(checker *c, const instruction *i) {
    if (i->operator== OPERATOR_TO_BYTE) return RANGE_BYTE;
    if (i->action == ACTION_INVOKE)
        return (ifv_u1(c, ifv_call_type(c, i)) & RESULT_BITS) == RESULT_SHORT ? RANGE_SHORT
                                                                              : RANGE_ANY;
    if (i->action != ACTION_ARRAY_LOAD && i->action != ACTION_GET && i->action != ACTION_PUT)
        return RANGE_ANY;
    return i->word == WORD_BYTE ? RANGE_BYTE : i->word == WORD_SHORT ? RANGE_SHORT : RANGE_ANY;
}

#ifdef IFV_RANGES
int16_t ifv_increment(checker *c, const code *in, const instruction *i) {
    return (int16_t)signed_number(c, in->start + i->offset + 2, (uint8_t)(i->next - i->offset - 2));
}
#endif

/* Rule [call-mode]. A call of a super method starts at a class that its constant fixes. */
uint8_t ifv_least_mode(checker *c, const instruction *i) {
    (void)c;
    return i->operator== OPERATOR_STATIC || i->operator== OPERATOR_SPECIAL ? MODE_EXACT
                                                                           : MODE_FINAL;
}
