#include "files.h"

enum { APPLET = 3, RESOURCES = 13, FIRST_CUSTOM = 0x80 };
enum { COMPONENT_HEAD_BYTES = 3, HEADER_AT_AID = 12, INSTALL_OFFSET_BYTES = 2 };

uint16_t read_number(address at)
{
    uint16_t high = nvm_read(at);
    return (uint16_t)(high << 8 | nvm_read(at + 1));
}

address file_after(address file)
{
    return file + LENGTH_BYTES + read_number(file);
}

static uint8_t is_aid(address at, address end)
{
    uint8_t length = nvm_read(at);
    return at < end && length >= MIN_AID_BYTES && length <= IFV_MAX_AID_BYTES && length < end - at;
}

address file_aid(address file)
{
    address at = file + LENGTH_BYTES + HEADER_AT_AID;
    return is_aid(at, file_after(file)) ? at : 0;
}

/* Only the static resources have four bytes of size. The checker rejects a file in which the first
 * two are not 0, or in which a component is cut short. */
static address after_component(address at, address end)
{
    uint8_t head = nvm_read(at) == RESOURCES ? COMPONENT_HEAD_BYTES + 2 : COMPONENT_HEAD_BYTES;
    uint16_t size = read_number(at + head - 2);
    if (end - at < head || size > end - at - head)
        return end;
    return at + head + size;
}

uint16_t file_code_length(address file)
{
    address start = file + LENGTH_BYTES, at = start, end = file_after(file);
    while (at < end && (nvm_read(at) < FIRST_CUSTOM || after_component(at, end) < end))
        at = after_component(at, end);
    return (uint16_t)(at - start);
}

/* The component has a count, and then each applet's AID and the offset of its `install`. */
address file_next_applet(address file, address applet)
{
    address at = file + LENGTH_BYTES, end = file_after(file), next;
    while (at < end && nvm_read(at) != APPLET)
        at = after_component(at, end);
    if (at == end)
        return 0;
    end = after_component(at, end);
    next = at + COMPONENT_HEAD_BYTES + 1;
    for (uint8_t left = nvm_read(next - 1); left && is_aid(next, end); left--) {
        if (next > applet)
            return next;
        next += 1 + nvm_read(next) + INSTALL_OFFSET_BYTES;
    }
    return 0;
}

uint8_t aid_starts_with(address at, const aid *prefix)
{
    if (nvm_read(at) < prefix->length)
        return 0;
    for (uint8_t i = 0; i < prefix->length; i++) {
        if (nvm_read(++at) != prefix->bytes[i])
            return 0;
    }
    return 1;
}

uint8_t aid_is(address at, const aid *other)
{
    return nvm_read(at) == other->length && aid_starts_with(at, other);
}
