/* The class loader: answers ISO 7816-4 command APDUs, one a frame. docs/devices.md lists them.
 * There is no buffer: a command's data goes to free storage as it arrives. */
#include "apdu.h"
#include "board.h"
#include "link.h"
#include "store.h"

enum {
    FORMAT = 0xE0,
    UNLOAD = 0xE4,
    LOAD = 0xE8,
    VERDICT = 0xF2,
    GET_PLACE = 0xF4,
    GET_USAGE = 0xF6,
    GET_REASON = 0xF8,
    NOTHING = 0
};

/* What the last command allows to follow: its own next block, or the questions on a rejection. */
static uint8_t expected;
static uint16_t next_block;

static uint8_t takes_data(uint8_t ins)
{
    return ins == FORMAT || ins == UNLOAD || ins == LOAD;
}

static uint8_t asks_why(uint8_t ins)
{
    return ins == GET_PLACE || ins == GET_REASON;
}

static uint8_t reply_bytes(uint8_t ins)
{
    return ins == GET_PLACE ? 10 : ins == GET_USAGE ? 8 : ins == GET_REASON;
}

static status_word check_header(uint8_t cla, uint8_t ins, uint16_t block)
{
    if (cla != CLA_PROPRIETARY && (cla != (CLA_PROPRIETARY | CLA_CHAINED) || !takes_data(ins)))
        return SW_WRONG_CLA;
    if (!takes_data(ins) && ins != VERDICT && !reply_bytes(ins))
        return SW_WRONG_INS;
    if (block && (!takes_data(ins) || ins != expected || block != next_block))
        return SW_WRONG_P1_P2;
    if (asks_why(ins) && expected != GET_PLACE)
        return SW_NOT_FOUND;
    return SW_OK;
}

/* Empty data needs a fifth byte of 00. Otherwise an UNLOAD that was cut after its Lc would name
 * the unnamed package. */
static uint8_t has_right_length(const apdu *command)
{
    if (!takes_data(command->ins))
        return !command->length;
    return command->length || command->expected > UINT8_MAX;
}

static status_word append_data(apdu *command)
{
    int byte;
    while ((byte = apdu_get(command)) != END_OF_DATA) {
        if (!store_append((uint8_t)byte))
            return SW_NO_ROOM;
    }
    return SW_OK;
}

/* Reads one command. Returns its INS if it is to be carried out now, else the status word.
 * It is not inlined, so that the command is off the stack while the checker runs. */
static __attribute__((noinline)) uint16_t receive(void)
{
    apdu command;
    uint16_t block;
    status_word word;
    apdu_begin(&command);
    block = (uint16_t)((uint16_t)command.p1 << 8 | command.p2);
    word = check_header(command.cla, command.ins, block);
    expected = NOTHING;
    if (!block)
        store_begin(command.ins == LOAD);
    if (word == SW_OK && takes_data(command.ins))
        word = append_data(&command);
    apdu_end(&command);
    if (command.is_broken || !has_right_length(&command))
        return SW_WRONG_LENGTH;
    if (word != SW_OK)
        return word;
    word = apdu_allows(&command, reply_bytes(command.ins));
    if (word != SW_OK) { /* The terminal asks again, with the right Le. */
        expected = asks_why(command.ins) ? GET_PLACE : NOTHING;
        return word;
    }
    if (command.cla == CLA_PROPRIETARY)
        return command.ins;
    expected = command.ins;
    next_block = block + 1;
    return SW_OK;
}

static status_word carry_out(uint8_t ins)
{
    const ifv_place *place = store_place();
    switch (ins) {
    case FORMAT:
        return store_format();
    case UNLOAD:
        return store_unload();
    case LOAD:
        return store_load();
    case VERDICT:
        return store_verdict();
    case GET_REASON:
        link_put(place->reason, 1);
        expected = GET_PLACE;
        return SW_OK;
    case GET_PLACE:
        link_put(place->method, 2);
        link_put(place->offset, 2);
        link_put(place->constant, 2);
        link_put(place->record, 4);
        return SW_OK;
    default:
        link_put(store_dictionary_bytes(), 4);
        link_put(store_log_bytes(), 4);
        return SW_OK;
    }
}

BOARD_MAIN int main(void)
{
    status_word word = ANSWER_TO_RESET;
    board_start();
    store_mount();
    for (;;) {
        apdu_reply(word);
        word = receive();
        if (word <= UINT8_MAX)
            word = carry_out((uint8_t)word);
        if ((word & 0xFF00u) == SW_CHECKER)
            expected = GET_PLACE;
    }
}
