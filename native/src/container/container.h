/* The container: the parts of a unit of loading, in terms that hide its format.
 *
 * Nothing above this header sees an opcode, a tag or a descriptor. A member is a name and a
 * `type`, which others may compare and store but only this layer reads. A constant is a number
 * from 1 to below c->constants. classfile/ implements it for class files, and cap/ for a card's
 * load files. A build has one of the two: see IFV_CAP. */
#ifndef IFV_CONTAINER_H
#define IFV_CONTAINER_H

#include "../base/base.h"

/* ---- The unit and its members ---- */

typedef struct {
    address interfaces, fields, methods, bootstraps;
} unit;

/* A field or a method of the unit. */
typedef struct {
    address name, type;
    uint8_t access; /* ACCESS_ bits */
    address body;   /* for ifv_open_code; or of a field, its initial value. 0 if it has none */
} declaration;

/* Also sets what the checker holds of the class being loaded, but for its record. */
void ifv_read_unit(checker *c, unit *u);
/* `members` starts as u->fields or u->methods. Each of these moves it on. */
uint16_t ifv_count_members(checker *c, address *members);
void ifv_read_field(checker *c, address *members, declaration *out);
void ifv_read_method(checker *c, address *members, declaration *out);

/* The length of the array that a field starts with, or one of these. */
enum { STARTS_NULL = -1, STARTS_OTHERWISE = -2 }; /* the first is also a number's zero */
int32_t ifv_initial_length(checker *c, const declaration *field);

/* ---- Constants ---- */

enum { REFERS_TO_OTHER, REFERS_TO_CLASS, REFERS_TO_FIELD, REFERS_TO_METHOD, REFERS_TO_CALL_SITE };
uint8_t ifv_refers_to(checker *c, uint16_t constant);
/* Three bytes of scratch storage for each constant, in which linking leaves what it found. */
uint24 ifv_note(checker *c, uint16_t constant);
void ifv_set_note(checker *c, uint16_t constant, uint24 note);
/* There is no constant 0, so its scratch storage can hold two places in the input, 0 and 1. */
address ifv_bookmark(checker *c, uint8_t which);
void ifv_set_bookmark(checker *c, uint8_t which, address place);

/* ---- Names and types ---- */

/* What a type says of one parameter, result or field. */
typedef struct {
    address next;
    uint8_t kind;  /* TYPE_VALUE, TYPE_FLAT or TYPE_DEEP */
    uint8_t slots; /* 0 for void */
    bool is_string;
#ifdef IFV_CAP
    uint8_t position;
    uint16_t numbers;
#endif
} shape;

void ifv_open_shapes(shape *s, address method_type);
void ifv_open_own_shapes(checker *c, shape *s, const declaration *method); /* may know more */
bool ifv_next_parameter(checker *c, shape *s); /* once false, the shape is the result's */
uint8_t ifv_result_kind(checker *c, address method_type);
uint8_t ifv_range_of(checker *c, address type); /* a RANGE_, of a field or of a result */

/* ---- Code ---- */

typedef struct {
    address start;
    uint16_t length, handlers;
#ifdef IFV_CAP
    address row, first_handler;
#endif
} code;

typedef struct {
    uint16_t offset, next;
    uint8_t action, operator; /* ACTION_ and OPERATOR_ */
    uint8_t takes, gives;     /* slots. A duplicate copies, and a swap moves, `takes` slots to
                               * below `gives` more. */
    uint8_t kind;             /* the TYPE_ of what is loaded, stored, made or cast to */
    uint16_t operand;         /* a local, a constant or a number */
#ifdef IFV_CAP
    uint8_t word; /* the WORD_ that its mnemonic spells. An increment of WORD_INT has two locals. */
    bool on_this; /* its first operand is not on the stack, but in local 0 */
#endif
} instruction;

#ifdef IFV_CAP
#define MOST_SWAPPED 2                            /* slots that a swap moves */
#define MAY_BE_FLAT(kind) true                    /* any field may hold numbers, or their array */
#define CONTAINER_SECTIONS (1 << SECTION_PACKAGE) /* of the certificate, that it reads itself */
#else
#define MOST_SWAPPED 1
#define MAY_BE_FLAT(kind) ((kind) != TYPE_DEEP)
#define CONTAINER_SECTIONS 0
#endif

typedef struct {
    uint16_t start, end, target;
    uint16_t class; /* a constant; 0 catches everything */
} handler;

/* Gives the number of locals, and of locals and stack slots together. */
void ifv_open_code(checker *c, address body, code *out, uint16_t *locals, uint24 *slots);
void ifv_decode(checker *c, const code *in, uint16_t offset, instruction *out);
/* Where an instruction may jump. Start with *way = 0. A switch's default comes first. */
bool ifv_next_target(checker *c, const code *in, const instruction *i, uint16_t *way,
                     uint16_t *target);
/* The value of a switch's case, counted from 0. Returns false if it does not fit in a short. */
bool ifv_case_value(checker *c, const code *in, const instruction *i, uint16_t index,
                    uint16_t *number);
void ifv_read_handler(checker *c, const code *in, uint16_t position, handler *out);
uint8_t ifv_given_range(checker *c, const instruction *i); /* of the int that it gives or stores */
/* For ACTION_INVOKE and ACTION_DYNAMIC: */
address ifv_call_type(checker *c, const instruction *i);
uint8_t ifv_least_mode(checker *c, const instruction *i);
int16_t ifv_increment(checker *c, const code *in, const instruction *i); /* its amount */

/* Only for jumps.c. `way` is 0, or for a switch's cases from 1. */
void ifv_read_instruction(checker *c, const code *in, uint16_t offset, instruction *out);
uint32_t ifv_jump_distance(checker *c, const code *in, const instruction *i, uint16_t way);

#ifdef IFV_CAP
/* ======== Only in a load file ======== */

#define EXTERNAL 0x8000u    /* in a class reference: it is two tokens, and not an offset */
#define PACKAGE_TOKEN 0x80u /* in a virtual method's token: it is package-private */

/* A constant, or what a rule names. */
typedef struct {
    uint8_t kind;   /* SYMBOL_ */
    uint16_t place; /* a class reference; or if `is_own_static`, an offset or a method's position */
    uint8_t token;
    bool is_own_static, is_interface_call;
} symbol;

void ifv_read_symbol(checker *c, address at, symbol *out);
void ifv_read_constant(checker *c, uint16_t constant, symbol *out);
void ifv_set_member_type(checker *c, uint16_t constant, address type);
uint16_t ifv_argument_words(checker *c, address type); /* with the receiver */

/* A package is its minor and major version, the length of its AID, and that. */
enum { PACKAGE_AT_MAJOR = 1, PACKAGE_AT_AID };
address ifv_own_package(void);
address ifv_import(checker *c, uint8_t token);           /* 0 past the last */
uint16_t ifv_install_method(checker *c, uint8_t applet); /* NO_METHOD past the last */
uint16_t ifv_method_at(checker *c, uint16_t offset);     /* its position */
uint16_t ifv_first_interface_method(checker *c);
address ifv_listed_fields(checker *c); /* as in its unit */
uint32_t ifv_checksum(checker *c);
/* What a static field starts with, or 0 if that is null or zero. An array is like a name. */
address ifv_initial_array(checker *c, uint16_t offset);
address ifv_initial_value(checker *c, uint16_t offset);

typedef struct {
    uint8_t base, count;
    address entries;
} token_table;

typedef struct {
    address next, next_interface;
    uint16_t offset, superclass; /* as references name them */
    uint16_t flags;              /* IS_INTERFACE and IS_SHAREABLE */
    uint8_t token, interfaces, fields;
    token_table table[TABLES];
} class_info;

void ifv_open_classes(checker *c, class_info *k);
bool ifv_next_class(checker *c, class_info *k);
/* Returns a reference. `tokens` is a count, and the class's token for each of the interface's. */
uint16_t ifv_next_interface(checker *c, class_info *k, address *tokens);
/* A static field's offset, or a method's position; NO_METHOD if that is inherited. */
uint16_t ifv_table_entry(checker *c, const class_info *k, uint8_t table, uint8_t index);

#else
/* ======== Only in a class file ======== */

uint16_t ifv_unit_flags(checker *c, const unit *u); /* IS_FINAL, IS_INTERFACE, IS_ABSTRACT */
uint16_t ifv_interface_count(checker *c, const unit *u);
uint16_t ifv_interface(checker *c, const unit *u, uint16_t position); /* a constant */

address ifv_class_name(checker *c, uint16_t constant);
/* These three are for a constant that refers to a field or a method. */
uint16_t ifv_member_class(checker *c, uint16_t constant);
address ifv_member_name(checker *c, uint16_t constant);
address ifv_member_type(checker *c, uint16_t constant);

bool ifv_is_special(checker *c, address name); /* a constructor, or the class's initialiser */
bool ifv_is_initialiser_type(checker *c, address method_type);
bool ifv_is_command_type(checker *c, address method_type); /* that of an applet's `process` */
bool ifv_is_array_class(checker *c, address class_name);
bool ifv_takes_key(checker *c, address method_type);
bool ifv_has_contents(checker *c, address field_type);
bool ifv_type_fits(checker *c, address type, address pattern);

/* ---- Call sites, which only Java SE has ---- */

enum { CALLS_STATIC, CALLS_CONSTRUCTOR, CALLS_INSTANCE, CALLS_SUPER };

typedef struct {
    bool is_lambda;     /* else it only reads its arguments, as a concatenation does */
    uint8_t calls;      /* a lambda: how it calls its target, */
    uint16_t target;    /* which is this constant, */
    address name, type; /* to implement this method */
    address arguments;  /* otherwise: for ifv_next_read_field */
    uint16_t left;
    address found; /* the bootstrap method found last, from which the next search starts */
    uint16_t found_number;
} call_site;

/* Start with found = 0. Any other kind of call site is rejected. */
void ifv_read_call_site(checker *c, const unit *u, uint16_t constant, call_site *site);
uint16_t ifv_next_read_field(checker *c, const unit *u, call_site *site);

/* ---- Only for the files of classfile/ ---- */

uint8_t ifv_tag(checker *c, uint16_t constant);
address ifv_constant_body(checker *c, uint16_t constant, uint8_t tag);
address ifv_utf8(checker *c, uint16_t constant);
address ifv_index_constants(checker *c, uint16_t version);
void ifv_read_shape(checker *c, shape *s);
#endif

#endif
