/* Decodes the JVM's instructions, by the table in the contracts' image. */
#include "../container.h"

void ifv_open_code(checker *c, address body, code *out, uint16_t *locals, uint24 *slots) {
    uint32_t length = ifv_u4(c, body + 4);
    REQUIRE(c, length && length <= 0xFFFF, WHY_CODE_LENGTH);
    *locals = ifv_u2(c, body + 2);
    *slots = (uint24)ifv_u2(c, body) + *locals;
    out->start = body + 8;
    out->length = (uint16_t)length;
    out->handlers = ifv_u2(c, out->start + out->length);
}

void ifv_read_handler(checker *c, const code *in, uint16_t position, handler *out) {
    address at = in->start + in->length + 2 + 8 * (address)position;
    out->start = ifv_u2(c, at);
    out->end = ifv_u2(c, at + 2);
    out->target = ifv_u2(c, at + 4);
    out->class = ifv_u2(c, at + 6);
}

static HOT address row_of_opcode(checker *c, address at) {
    uint8_t opcode = ifv_u1(c, at);
    if (!REQUIRE(c, opcode < OPCODES, WHY_OPCODE)) opcode = 0;
    return ROM(ROM_OPCODES) + (uint16_t)(OPCODE_ROW_BYTES * opcode);
}

/* A switch's default, and then its table, start at the next multiple of four. */
static address switch_table(const code *in, const instruction *i) {
    return in->start + (i->offset | 3u) + 1;
}

static uint16_t count_cases(checker *c, const code *in, const instruction *i) {
    address table = switch_table(in, i);
    uint32_t count = ifv_u4(c, table + 4);
    if (i->operator== OPERATOR_TABLE) count = ifv_u4(c, table + 8) - count + 1;
    return REQUIRE(c, count <= in->length, WHY_SWITCH_CASES) ? (uint16_t)count : 0;
}

/* A tableswitch has three words and then one for each case; a lookupswitch two, and two a case. */
static uint24 switch_length(const code *in, const instruction *i) {
    uint24 cases = i->operand, words = i->operator== OPERATOR_TABLE ? 3 + cases : 2 + 2 * cases;
    return switch_table(in, i) - (in->start + i->offset) + 4 * words;
}

/* The first half of decoding: the opcode's row and the operand. It looks at no constant. */
HOT void ifv_read_instruction(checker *c, const code *in, uint16_t offset, instruction *i) {
    address at = in->start + offset, row = row_of_opcode(c, at);
    bool is_wide = (i->action = ifv_u1(c, row + OPCODE_AT_ACTION)) == ACTION_WIDE;
    uint24 length;
    if (is_wide) {
        row = row_of_opcode(c, ++at);
        i->action = ifv_u1(c, row + OPCODE_AT_ACTION);
    }
    length = ifv_u1(c, row + OPCODE_AT_LENGTH);
    i->offset = offset;
    i->operator= ifv_u1(c, row + OPCODE_AT_OPERATOR);
    i->takes = ifv_u1(c, row + OPCODE_AT_TAKES);
    i->gives = ifv_u1(c, row + OPCODE_AT_GIVES);
    i->kind = i->operator== OPERATOR_REFERENCE ? TYPE_DEEP : TYPE_VALUE;
    REQUIRE(c,
            !is_wide || i->action == ACTION_RESUME ||
                (i->action >= ACTION_LOAD && i->action <= ACTION_INCREMENT && length > 1),
            WHY_WIDE);
    if (length == 1) i->operand = (uint16_t)(int8_t)ifv_u1(c, row + OPCODE_AT_IMPLIED);
    else if (is_wide || (length > 2 && i->action != ACTION_INCREMENT))
        i->operand = ifv_u2(c, at + 1);
    else if (i->action == ACTION_NUMBER) i->operand = (uint16_t)(int8_t)ifv_u1(c, at + 1);
    else i->operand = ifv_u1(c, at + 1);
    if (is_wide) length *= 2;
    if (i->action == ACTION_SWITCH) {
        i->operand = count_cases(c, in, i);
        length = switch_length(in, i);
    }
    i->next = in->length;
    if (REQUIRE(c, length <= (uint16_t)(in->length - offset), WHY_CUT_INSTRUCTION) && OK(c))
        i->next = (uint16_t)(offset + length);
}

static void resolve_value(checker *c, instruction *i) {
    shape s;
    s.next = ifv_member_type(c, i->operand) + 2;
    ifv_read_shape(c, &s);
    i->kind = s.kind;
    i->gives = i->action == ACTION_PUT ? 0 : s.slots;
    i->takes = (uint8_t)((i->operator== OPERATOR_INSTANCE) + s.slots - i->gives);
}

static void resolve_call(checker *c, instruction *i, bool has_receiver) {
    shape s;
    i->takes = has_receiver;
    for (ifv_open_shapes(&s, ifv_member_type(c, i->operand)); ifv_next_parameter(c, &s);) {
        if (REQUIRE(c, s.slots && s.slots <= 0xFF - i->takes, WHY_ARGUMENTS)) i->takes += s.slots;
    }
    i->kind = s.kind;
    i->gives = s.slots;
}

/* `ldc` of a number or a string is as good as any other literal. One of a computed constant runs
 * a bootstrap method. What is left is an object that the VM keeps, such as a Class. */
static void resolve_literal(checker *c, instruction *i) {
    uint8_t tag = ifv_tag(c, i->operand);
    if (tag <= TAG_DOUBLE || tag == TAG_STRING) i->action = ACTION_COMPUTE;
    if (tag != TAG_DYNAMIC) return;
    i->action = ACTION_DYNAMIC;
    resolve_value(c, i);
}

static void resolve_class(checker *c, instruction *i) {
    address name = ifv_class_name(c, i->operand);
    i->kind = ifv_u2(c, name) == 2 && ifv_is_array_class(c, name) ? TYPE_FLAT : TYPE_DEEP;
}

void ifv_decode(checker *c, const code *in, uint16_t offset, instruction *i) {
    ifv_read_instruction(c, in, offset, i);
    switch (i->action) {
    case ACTION_CONSTANT: resolve_literal(c, i); break;
    case ACTION_STORE: i->takes = i->gives; /* fall through */
    case ACTION_ARRAY_STORE: i->gives = 0; break;
    case ACTION_GET:
    case ACTION_PUT:
        ifv_constant_body(c, i->operand, TAG_FIELD);
        resolve_value(c, i);
        break;
    case ACTION_INVOKE:
        REQUIRE(c, ifv_refers_to(c, i->operand) == REFERS_TO_METHOD, WHY_NOT_A_METHOD);
        resolve_call(c, i, i->operator!= OPERATOR_STATIC);
        break;
    case ACTION_DYNAMIC:
        ifv_constant_body(c, i->operand, TAG_INVOKE_DYNAMIC);
        resolve_call(c, i, false);
        break;
    case ACTION_SWAP: i->takes = i->gives = 1; break;
    case ACTION_NEW:
    case ACTION_CAST: resolve_class(c, i); break;
    case ACTION_NEW_ARRAY:
        i->kind = i->operator== OPERATOR_OTHER ? TYPE_FLAT : TYPE_DEEP;
        if (i->operator== OPERATOR_MULTI) i->takes = ifv_u1(c, in->start + offset + 3);
        break;
    default: break;
    }
}

uint8_t ifv_given_range(checker *c, const instruction *i) {
    if (i->action == ACTION_ARRAY_LOAD) return (uint8_t)i->operand;
    if (i->action == ACTION_GET || i->action == ACTION_PUT || i->action == ACTION_INVOKE)
        return ifv_range_of(c, ifv_member_type(c, i->operand));
    if (i->operator== OPERATOR_TO_BYTE) return RANGE_BYTE;
    return i->operator== OPERATOR_TO_SHORT ? RANGE_SHORT : RANGE_ANY;
}

#ifdef IFV_RANGES
/* It is the last byte of `iinc`, or the last two of its wide form. */
int16_t ifv_increment(checker *c, const code *in, const instruction *i) {
    address end = in->start + i->next;
    return i->next - i->offset > 3 ? (int16_t)ifv_u2(c, end - 2) : (int8_t)ifv_u1(c, end - 1);
}

int32_t ifv_initial_length(checker *c, const declaration *field) {
    (void)c;
    return field->body ? STARTS_OTHERWISE : STARTS_NULL;
}
#endif

address ifv_call_type(checker *c, const instruction *i) {
    bool is_constant = ifv_tag(c, i->operand) == TAG_DYNAMIC;
    return is_constant ? ROM(NAME_VOID_TYPE) : ifv_member_type(c, i->operand);
}

/* Rule [call-mode]. The weakest MODE_ that covers every method that the call may run. If C extends
 * B and B extends A, an `invokespecial A.m` in C runs B.m if there is one. So a special call that
 * names a class above the direct superclass needs an assumption about all overrides. */
uint8_t ifv_least_mode(checker *c, const instruction *i) {
    uint16_t class = ifv_member_class(c, i->operand);
    if (i->operator== OPERATOR_STATIC) return MODE_EXACT;
    if (i->operator!= OPERATOR_SPECIAL) return MODE_FINAL;
    return ifv_is_special(c, ifv_member_name(c, i->operand)) ||
                   ifv_tag(c, i->operand) == TAG_INTERFACE_METHOD || class == c->this_class ||
                   class == c->super_class
               ? MODE_EXACT
               : MODE_VIRTUAL;
}

bool ifv_case_value(checker *c, const code *in, const instruction *i, uint16_t index,
                    uint16_t *number) {
    address table = switch_table(in, i);
    uint32_t whole = i->operator== OPERATOR_TABLE ? ifv_u4(c, table + 4) + index
                                                  : ifv_u4(c, table + 8 + 8 * (address)index);
    *number = (uint16_t)whole;
    return whole + 0x8000u <= 0xFFFFu;
}

uint32_t ifv_jump_distance(checker *c, const code *in, const instruction *i, uint16_t way) {
    uint8_t stride = i->operator== OPERATOR_TABLE ? 4 : 8;
    if (i->action == ACTION_SWITCH)
        return ifv_u4(c, switch_table(in, i) + (way ? 12 + (address)(way - 1) * stride : 0));
    if (i->next - i->offset > 3) return ifv_u4(c, in->start + i->offset + 1);
    return (uint32_t)(int32_t)(int16_t)i->operand;
}
