#include "commands.h"

enum { CLA_SECURED = 0x0C, CLA_CHANNEL = 0x03, CLA_FURTHER_CHANNELS = 0x40 };
enum { BER_LONG = 0x80 };

void command_require(command *c, uint8_t condition, status_word fault)
{
    if (!condition && c->fault == SW_OK)
        c->fault = fault;
}

void command_begin(command *c)
{
    uint8_t cla;
    apdu_begin(&c->apdu);
    cla = c->apdu.cla & (uint8_t)~CLA_CHAINED;
    c->fault = SW_OK;
    if (cla == CLA_PROPRIETARY)
        return;
    if ((cla & ~(CLA_SECURED | CLA_CHANNEL)) == CLA_PROPRIETARY)
        c->fault = cla & CLA_CHANNEL ? SW_NO_CHANNELS : SW_ONLY_CLEAR;
    else
        c->fault = cla & CLA_PROPRIETARY && cla & CLA_FURTHER_CHANNELS ? SW_NO_CHANNELS : SW_WRONG_CLA;
}

status_word command_refuse(command *c, status_word fault)
{
    apdu_end(&c->apdu);
    c->apdu.cla = CLA_PROPRIETARY;
    return c->fault = c->apdu.is_broken ? SW_WRONG_LENGTH : fault;
}

/* Ends one APDU. Returns whether the command goes on in the next. */
static __attribute__((noinline)) uint8_t goes_on(command *c)
{
    apdu *now = &c->apdu;
    uint8_t ins = now->ins, p1 = now->p1, p2 = now->p2;
    apdu_end(now);
    if (now->is_broken)
        command_refuse(c, SW_WRONG_LENGTH);
    if (!(now->cla & CLA_CHAINED))
        return 0;
    apdu_reply(SW_OK);
    apdu_begin(now);
    if ((now->cla & ~CLA_CHAINED) != CLA_PROPRIETARY || now->ins != ins || now->p1 != p1
        || now->p2 != p2)
        command_refuse(c, SW_CHAIN_BROKEN);
    return 1;
}

int command_get(command *c)
{
    int byte;
    while ((byte = apdu_get(&c->apdu)) == END_OF_DATA && goes_on(c)) {}
    return byte;
}

uint8_t command_byte(command *c)
{
    int byte = command_get(c);
    if (byte != END_OF_DATA)
        return (uint8_t)byte;
    command_require(c, 0, SW_WRONG_DATA);
    return 0;
}

void command_aid(command *c, aid *out, uint8_t shortest)
{
    uint8_t length = command_byte(c);
    command_require(c, length >= shortest && length <= IFV_MAX_AID_BYTES, SW_WRONG_DATA);
    out->length = c->fault == SW_OK ? length : 0;
    for (uint8_t i = 0; i < out->length; i++)
        out->bytes[i] = command_byte(c);
}

uint16_t command_skip(command *c)
{
    uint16_t length = command_byte(c);
    if (length >= BER_LONG) {
        uint8_t bytes = (uint8_t)(length - BER_LONG);
        command_require(c, bytes == 1 || bytes == 2, SW_WRONG_DATA);
        length = command_byte(c);
        if (bytes == 2)
            length = (uint16_t)(length << 8 | command_byte(c));
    }
    for (uint16_t left = length; left && c->fault == SW_OK; left--)
        command_byte(c);
    return length;
}

status_word command_end(command *c)
{
    if (command_get(c) != END_OF_DATA) {
        command_require(c, 0, SW_WRONG_DATA);
        while (command_get(c) != END_OF_DATA) {}
    }
    return c->fault;
}
