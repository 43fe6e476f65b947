/* One instruction: its effect on the slots, and what the heap and the frames must allow.
 *
 * `result`, `fault` and `thrown` start as the open regions' condition, so whatever is pushed,
 * stored or raised inside a region takes that condition. */
#include "checker.h"

static uint16_t stack_bit(interpreter *m, slot_index slot) {
    return (slot_index)(slot - m->locals) < 16 ? (uint16_t)(1u << (slot - m->locals)) : 0;
}

/* Whether a stack slot was loaded from local 0 since the last frame. It is then not null. */
bool ifv_holds_this(checker *c, slot_index slot) {
    return c->u.run.this_slots & stack_bit(&c->u.run, slot);
}

static void note_this(interpreter *m, slot_index slot, bool is_this) {
    m->this_slots &= (uint16_t)~stack_bit(m, slot);
    if (is_this) m->this_slots |= stack_bit(m, slot);
}

static void copy_slot(checker *c, slot_index to, slot_index from) {
    c->u.run.slot[to] = c->u.run.slot[from];
    note_this(&c->u.run, to, ifv_holds_this(c, from));
}

void ifv_push(checker *c, reference r, uint8_t slots) {
    interpreter *m = &c->u.run;
    while (slots-- && REQUIRE(c, m->top < m->limit, IFV_BAD_CLASS)) {
        note_this(m, m->top, false);
        m->slot[m->top++] = r;
    }
}

/* The slots stay readable until something is kept or pushed. */
reference *ifv_pop(checker *c, uint8_t slots) {
    interpreter *m = &c->u.run;
    if (!REQUIRE(c, slots <= m->top - m->locals, IFV_BAD_CLASS)) return 0;
    m->top -= slots;
    if (m->top <= m->fresh_slot) m->fresh_class = 0;
    return m->slot + m->top;
}

static void pop_into(checker *c, word *v, uint8_t slots) {
    const reference *taken = ifv_pop(c, slots);
    while (taken && slots--) ifv_add(c, v, taken[slots]);
}

static void push_result(checker *c, uint8_t slots) {
    if (slots) ifv_push(c, ifv_keep(c, c->u.run.result), slots);
}

/* The slot is written, so it takes the condition. */
static void touch(checker *c, slot_index slot) {
    interpreter *m = &c->u.run;
    reference kept;
    if (!m->region) return;
    ifv_get(c, m->sum, m->slot[slot]);
    if (ifv_below(c, m->pc, m->sum, DEPENDS)) return;
    ifv_join(c, m->sum, m->pc, DEPENDS);
    kept = ifv_keep(c, m->sum);
    m->slot[slot] = kept;
}

static void move_local(checker *c, uint8_t rule, uint16_t local, uint8_t slots) {
    interpreter *m = &c->u.run;
    if (!REQUIRE(c, local < m->locals && slots <= m->locals - local, IFV_BAD_CLASS)) return;
    REQUIRE(c, rule == RULE_LOAD || local || !m->keeps_this, IFV_BAD_CERTIFICATE);
    if (rule == RULE_INCREMENT) {
        reference kept = m->slot[local];
        if (IS_CONSTANT(kept)) kept = ifv_keep(c, m->pc);
        m->slot[local] = kept;
        touch(c, (slot_index)local);
    }
    for (uint8_t half = 0; half < slots && OK(c); half++) {
        if (rule == RULE_LOAD) {
            ifv_push(c, m->slot[local + half], 1);
            if (!OK(c)) return;
            touch(c, m->top - 1);
            note_this(m, m->top - 1, m->keeps_this && !local);
        } else if (ifv_pop(c, 1)) {
            m->slot[local + slots - 1 - half] = m->slot[m->top];
            touch(c, (slot_index)(local + slots - 1 - half));
        }
    }
}

/* Copies the top `size` slots to below `skipped` more. With `keep` false, that is a swap. */
static void duplicate(checker *c, uint8_t size, uint8_t skipped, bool keep) {
    interpreter *m = &c->u.run;
    slot_index first, slot;
    uint16_t fresh_class = m->fresh_class;
    if (!ifv_pop(c, size + skipped)) return;
    if (!skipped) m->fresh_class = fresh_class;
    first = m->top;
    m->top += size + skipped;
    if (keep) ifv_push(c, 0, size);
    else m->top++; /* There is one slot to spare. */
    if (!OK(c)) return;
    for (slot = m->top; slot-- > first + size;) copy_slot(c, slot, slot - size);
    for (slot = 0; slot < size; slot++) copy_slot(c, first + slot, m->top - size + slot);
    if (!keep) m->top--;
    for (slot = skipped ? first : first + size; slot < m->top; slot++) touch(c, slot);
}

static void may_fault(checker *c, const word *cause) {
    c->u.run.faults = true;
    ifv_join(c, c->u.run.fault, cause, DATA);
}

static void load_through(checker *c) {
    interpreter *m = &c->u.run;
    for (uint8_t node = 0; (node = ifv_next_pointer(c, m->term, node));)
        ifv_follow(c, m->result, node);
}

static void push_loaded(checker *c, uint8_t type, uint8_t slots) {
    word *result = c->u.run.result;
    if (type == TYPE_VALUE) ifv_clear(c, result, POINTS);
    ifv_typed(c, result, type);
    ifv_handle(c, result);
    push_result(c, slots);
}

/* Pops an array and an index into `term`. */
static void pop_element(checker *c) {
    interpreter *m = &c->u.run;
    ifv_clear(c, m->term, EVERYTHING);
    pop_into(c, m->term, 1);
    ifv_join(c, m->result, m->term, DATA);
    pop_into(c, m->term, 1);
    may_fault(c, m->term);
}

static void load_element(checker *c, uint8_t opcode, uint8_t slots) {
    pop_element(c);
    ifv_join(c, c->u.run.result, c->u.run.term, DATA);
    load_through(c);
    push_loaded(c, opcode == OP_AALOAD ? TYPE_DEEP : TYPE_VALUE, slots);
}

static void store_element(checker *c, uint8_t opcode, uint8_t slots) {
    interpreter *m = &c->u.run;
    pop_into(c, m->result, slots);
    if (opcode == OP_AASTORE) may_fault(c, m->result); /* on the class of what it stores */
    pop_element(c);
    ifv_join(c, m->result, m->term, DEPENDS);
    ifv_store(c, m->term, m->result, EVERYTHING);
}

/* Turns `term`, an object, into the nodes that hold a secret field of it. */
static void to_labelled(checker *c, uint8_t label) {
    word *object = c->u.run.term;
    uint8_t node = NODE_FIRST_PARAMETER - 1 + (label >> 2);
    if (!(label >> 2)) {
        ifv_to_secret(c, object);
        return;
    }
    if (ifv_family_kind(c, &c->own, node) == FAMILY_OWN && !ifv_is_this(c, object)) node++;
    ifv_clear(c, object, EVERYTHING);
    ifv_set(object, node, POINTS);
}

static void access_field(checker *c, uint16_t index, bool is_static, bool stores) {
    interpreter *m = &c->u.run;
    address descriptor;
    uint8_t label, type, slots;
    ifv_constant(c, index, TAG_FIELD);
    label = (uint8_t)ifv_note(c, index);
    descriptor = ifv_member_descriptor(c, index) + 2;
    type = ifv_type(c, &descriptor, &slots);
    if (stores) {
        pop_into(c, m->result, slots);
        ifv_typed(c, m->result, type);
    }
    ifv_clear(c, m->term, EVERYTHING);
    if (is_static) {
        ifv_initialise(c, ifv_first_index(c, index));
        ifv_set(m->term, NODE_STATIC, POINTS);
    } else {
        pop_into(c, m->term, 1);
        if (!ifv_holds_this(c, m->top)) may_fault(c, m->term);
        ifv_join(c, m->result, m->term, stores ? DEPENDS : DATA);
    }
    if ((label & 3) == LABEL_SECRET) to_labelled(c, label);
    if (stores) ifv_store(c, m->term, m->result, (label & 3) == LABEL_CONTENTS ? DATA : EVERYTHING);
    else load_through(c);
    if ((label & 3) == LABEL_CONTENTS) {
        to_labelled(c, label);
        if (stores) ifv_store(c, m->term, m->result, POINTS);
        ifv_clear(c, m->result, POINTS);
        ifv_join(c, m->result, m->term, POINTS);
    }
    if (!stores && label == LABEL_SECRET) ifv_set(m->result, NODE_SEC, DATA);
    if (!stores) push_loaded(c, type, slots);
}

/* An array's length is part of the value of the reference to it. */
static void allocate(checker *c, uint8_t dimensions, uint8_t type) {
    interpreter *m = &c->u.run;
    uint8_t node = ifv_place_in(c, m->site);
    pop_into(c, m->result, dimensions);
    if (dimensions) may_fault(c, m->result);
    ifv_set(m->result, node, POINTS);
    if (dimensions > 1) ifv_flow(c, node, m->result, EVERYTHING);
    ifv_typed(c, m->result, type);
    push_result(c, 1);
}

static void load_constant(checker *c, uint16_t index, uint8_t slots) {
    uint8_t tag = ifv_tag(c, index);
    if (tag == TAG_DYNAMIC) {
        ifv_dynamic(c, index);
        return;
    }
    c->u.run.links = tag > TAG_DOUBLE && tag != TAG_STRING;
    if (c->u.run.links) {
        ifv_set(c->u.run.result, NODE_STATIC, POINTS);
        ifv_set(c->u.run.result, NODE_DEEP, POINTS);
    }
    push_result(c, slots);
}

static void cast(checker *c, uint16_t index) {
    word *result = c->u.run.result;
    address name = ifv_class_name(c, index);
    pop_into(c, result, 1);
    may_fault(c, result);
    if (ifv_u2(c, name) == 2 && ifv_u1(c, name + 2) == '[') ifv_typed(c, result, TYPE_FLAT);
    push_result(c, 1);
}

static void give_back(checker *c, uint8_t slots) {
    interpreter *m = &c->u.run;
    pop_into(c, m->result, slots);
    ifv_typed(c, m->result, m->result_type);
    ifv_leave(c);
    ifv_flow(c, ROW_R, m->result, slots ? DATA : 0);
    if (ifv_next_pointer(c, m->result, 0)) ifv_flow(c, NODE_RESULT, m->result, POINTS);
    if (m->result_seen) {
        ifv_reach(c, m->result);
        ifv_flow(c, NODE_IO, m->result, DATA);
    }
}

static void jump_by(checker *c, uint32_t distance) {
    uint32_t target = c->place.offset + distance;
    if (REQUIRE(c, target < c->u.run.length, IFV_NO_FRAME)) ifv_jump(c, (uint16_t)target, true);
}

static HOT_OR_APART uint32_t widened(uint16_t distance) {
    return distance & 0x8000 ? distance | 0xFFFF0000ul : distance;
}

/* Returns the length of a switch, and follows its edges if it can be reached. */
static uint24 do_switch(checker *c, bool is_table) {
    interpreter *m = &c->u.run;
    address table = m->code + (c->place.offset | 3u) + 1;
    uint32_t count = ifv_u4(c, table + 4);
    uint8_t stride = is_table ? 4 : 8;
    if (is_table) count = ifv_u4(c, table + 8) - count + 1;
    if (!REQUIRE(c, count <= m->length, IFV_BAD_CLASS)) return 0;
    if (m->alive) {
        pop_into(c, m->result, 1);
        ifv_branch(c, m->result);
        jump_by(c, ifv_u4(c, table));
        for (uint16_t index = 0; index < count && OK(c); index++) {
            jump_by(c, ifv_u4(c, table + 12 + (address)index * stride));
        }
        m->alive = false;
    }
    return table + (is_table ? 12 : 8) + count * stride - m->code - c->place.offset;
}

/* The rules that may raise something, or need the condition in `result`. */
static void compute(checker *c, uint8_t opcode, uint8_t rule, uint8_t takes, uint8_t gives,
                    uint16_t operand) {
    interpreter *m = &c->u.run;
    address at = m->code + c->place.offset;
    uint16_t exact_class = 0;
    ifv_clear(c, m->result, EVERYTHING);
    ifv_join(c, m->result, m->pc, DEPENDS);
    m->throws = m->faults = false;
    m->links = rule >= RULE_GET || rule == RULE_TEST;
    if (rule != RULE_COMPUTE) {
        ifv_clear(c, m->fault, EVERYTHING);
        ifv_clear(c, m->thrown, EVERYTHING);
        ifv_join(c, m->fault, m->pc, DEPENDS);
        ifv_join(c, m->thrown, m->pc, DEPENDS);
    }
    switch (rule) {
    case RULE_DIVIDE:
    case RULE_LENGTH:
        pop_into(c, m->result, gives);
        may_fault(c, m->result);
        takes -= gives;
        /* fall through */
    case RULE_COMPUTE:
    case RULE_TEST:
        if (gives) pop_into(c, m->result, takes);
        else ifv_pop(c, takes);
        ifv_clear(c, m->result, POINTS);
        push_result(c, gives);
        break;
    case RULE_CONSTANT: load_constant(c, operand, gives); break;
    case RULE_ARRAY_LOAD: load_element(c, opcode, gives); break;
    case RULE_ARRAY_STORE: store_element(c, opcode, gives); break;
    case RULE_BRANCH:
        pop_into(c, m->result, takes);
        ifv_branch(c, m->result);
        jump_by(c, widened(operand));
        break;
    case RULE_RETURN:
        give_back(c, takes);
        m->faults = ifv_covering(c); /* on a lock that is still held */
        m->alive = false;
        break;
    case RULE_GET:
    case RULE_PUT: access_field(c, operand, !takes, rule == RULE_PUT); break;
    case RULE_INVOKE: ifv_invoke(c, opcode, operand); break;
    case RULE_DYNAMIC:
        ifv_constant(c, operand, TAG_INVOKE_DYNAMIC);
        ifv_dynamic(c, operand);
        break;
    case RULE_NEW:
        ifv_initialise(c, operand);
        allocate(c, 0, TYPE_DEEP);
        if (m->follows) {
            m->fresh_class = operand;
            m->fresh_slot = m->top - 1;
        }
        break;
    case RULE_NEW_ARRAY:
        allocate(c, opcode == OP_MULTIANEWARRAY ? ifv_u1(c, at + 3) : 1,
                 opcode == OP_NEWARRAY ? TYPE_FLAT : TYPE_DEEP);
        break;
    case RULE_THROW:
        if (m->fresh_slot + 1 == m->top) exact_class = m->fresh_class;
        pop_into(c, m->thrown, 1);
        m->throws = true;
        m->alive = false;
        break;
    case RULE_CAST: cast(c, operand); break;
    default: /* RULE_MONITOR. Who holds a lock is public state. */
        pop_into(c, m->result, 1);
        may_fault(c, m->result);
        ifv_flow(c, NODE_STATIC, m->result, DEPENDS);
        break;
    }
    if (m->throws || m->faults || (m->links && m->handlers)) ifv_raise(c, exact_class);
    /* A proof may open a region that is not needed here, and count on it later. */
    if (m->next_region) ifv_branch(c, m->pc);
}

/* Checks the instruction at the present offset, and moves on to the next. */
HOT_OR_APART void ifv_step(checker *c) {
    interpreter *m = &c->u.run;
    address at = m->code + c->place.offset;
    uint8_t opcode = ifv_u1(c, at), rule, shape;
    bool wide = opcode < OPCODES && (ifv_u1(c, ROM(ROM_OPCODES) + 2u * opcode) & 31) == RULE_WIDE;
    uint24 length;
    uint16_t operand;
    if (wide) opcode = ifv_u1(c, ++at);
    rule = opcode < OPCODES ? ifv_u1(c, ROM(ROM_OPCODES) + 2u * opcode) : RULE_UNSUPPORTED;
    shape = ifv_u1(c, ROM(ROM_OPCODES + 1) + 2u * opcode);
    length = rule >> 5;
    rule &= 31;
    REQUIRE(c, rule != RULE_UNSUPPORTED, IFV_UNSUPPORTED);
    REQUIRE(c, !wide || (rule >= RULE_LOAD && rule <= RULE_INCREMENT && length > 1), IFV_BAD_CLASS);
    if (!OK(c)) return;
    if (length == 1) operand = shape >> 4;
    else if (!wide && (length == 2 || rule == RULE_INCREMENT)) operand = ifv_u1(c, at + 1);
    else operand = ifv_u2(c, at + 1);
    if (wide) length *= 2;

    if (rule == RULE_SWITCH) {
        ifv_clear(c, m->result, EVERYTHING);
        length = do_switch(c, opcode == OP_TABLESWITCH);
    } else if (!m->alive) {
        /* No edge leads here: it would need a frame. */
    } else if (rule >= RULE_LOAD && rule <= RULE_INCREMENT) {
        move_local(c, rule, operand, shape & 15);
    } else if (m->follows && opcode >= OP_ICONST_0 && opcode <= OP_ICONST_5) {
        ifv_push(c, CONSTANT(opcode - OP_ICONST_0), 1);
    } else if (m->follows && opcode == OP_BIPUSH) {
        ifv_push(c, CONSTANT(operand), 1);
    } else if (rule == RULE_DUPLICATE) {
        duplicate(c, shape >> 4, shape & 15, true);
    } else if (rule == RULE_SWAP) {
        duplicate(c, 1, 1, false);
    } else if (rule == RULE_GOTO) {
        jump_by(c, length == 3 ? widened(operand) : ifv_u4(c, at + 1));
        m->alive = false;
    } else {
        compute(c, opcode, rule, shape >> 4, shape & 15, operand);
    }
    if (REQUIRE(c, length <= (uint16_t)(m->length - c->place.offset), IFV_BAD_CLASS) && OK(c)) {
        c->place.offset += (uint16_t)length;
    }
}
