/* What the files of cap/ share. The Java Card VM's specification gives the bytes of a load file,
 * and docs/certificate.md those of the outline. */
#ifndef IFV_CONTAINER_CAP_H
#define IFV_CONTAINER_CAP_H

#include "../container.h"

enum {
    COMPONENT_HEADER = 1,
    COMPONENT_DIRECTORY,
    COMPONENT_APPLET,
    COMPONENT_IMPORT,
    COMPONENT_CONSTANTS,
    COMPONENT_CLASS,
    COMPONENT_METHOD,
    COMPONENT_STATICS,
    COMPONENT_LOCATIONS,
    COMPONENT_EXPORT,
    COMPONENT_DESCRIPTOR,
    COMPONENT_DEBUG,
    COMPONENT_RESOURCES,
    COMPONENT_CUSTOM = 0x80
};

enum { HANDLER_BYTES = 8, INTERFACE_CALL_BYTES = 3 };

/* components.c. A component is laid out like a name, so ifv_after finds its end. */
address ifv_component(checker *c, uint8_t tag); /* an empty one if there is none */
void ifv_check_within(checker *c, uint8_t tag, address end);
uint8_t ifv_minor_version(checker *c);

/* outline.c */
void ifv_read_outline(checker *c, unit *u);
address ifv_interface_calls(checker *c);
address ifv_method_header(checker *c, address row);
address ifv_method_end(checker *c, address row);
bool ifv_is_abstract(checker *c, address header);

/* handlers.c */
void ifv_find_handlers(checker *c, code *in);

/* constants.c */
uint8_t ifv_tag(checker *c, uint16_t constant);
uint16_t ifv_pool_constant(checker *c, uint16_t index);
uint16_t ifv_interface_call(checker *c, address operands);

/* types.c */
uint8_t ifv_result_words(uint8_t type);

#endif
