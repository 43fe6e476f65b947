#include "apdu.h"

#include "link.h"

/* A length of 0 stands for the largest. 65,536 is more than any reply, so one less will do. */
static void expect(apdu *command, uint16_t le, uint8_t width)
{
    command->expected = le ? le : width == 1 ? 256 : UINT16_MAX;
}

void apdu_begin(apdu *command)
{
    int byte;
    *command = (apdu){.is_broken = 1};
    while ((byte = link_get()) == END_OF_FRAME) {}
    command->cla = (uint8_t)byte;
    if ((byte = link_get()) == END_OF_FRAME)
        return;
    command->ins = (uint8_t)byte;
    if ((byte = link_get()) == END_OF_FRAME)
        return;
    command->p1 = (uint8_t)byte;
    if ((byte = link_get()) == END_OF_FRAME)
        return;
    command->p2 = (uint8_t)byte;
    if ((byte = link_get()) > 0) {
        command->width = 1;
    } else if (!byte && (byte = link_get()) == END_OF_FRAME) {
        expect(command, 0, 1);
    } else if (byte != END_OF_FRAME) { /* A zero, and then an extended length. */
        uint16_t high = (uint16_t)byte << 8;
        if ((byte = link_get()) == END_OF_FRAME)
            return;
        command->length = high;
        command->width = 2;
    }
    if (command->width)
        command->left = command->length |= (uint8_t)byte;
    command->is_broken = 0;
}

int apdu_get(apdu *command)
{
    int byte;
    if (!command->left)
        return END_OF_DATA;
    if ((byte = link_get()) != END_OF_FRAME) {
        command->left--;
        return byte;
    }
    /* If nothing follows the length, it was no Lc but an Le. */
    command->is_broken = command->left != command->length;
    command->expected = command->length;
    command->length = command->left = command->width = 0;
    return END_OF_DATA;
}

void apdu_end(apdu *command)
{
    uint16_t le = 0;
    uint8_t count = 0;
    int byte;
    while (apdu_get(command) != END_OF_DATA) {}
    if (!command->width)
        return;
    while ((byte = link_get()) != END_OF_FRAME) {
        le = (uint16_t)(le << 8 | (uint8_t)byte);
        if (count < UINT8_MAX)
            count++;
    }
    /* No Lc is 0, so three zeros are an Le. */
    command->is_broken = count && (count != command->width || !command->length);
    if (count || !command->length)
        expect(command, le, command->width);
    command->width = 0;
}

status_word apdu_allows(const apdu *command, uint16_t bytes)
{
    if (!command->expected || bytes <= command->expected)
        return SW_OK;
    return bytes > 256 ? SW_WRONG_LENGTH : (status_word)(SW_WRONG_LE | (uint8_t)bytes);
}

void apdu_reply(status_word word)
{
    link_put(word, 2);
    link_end_frame();
}
