/* The card: GlobalPlatform's commands that load, list and delete packages, in clear, and a few of
 * our own. docs/card.md lists them. A package is kept only if the checker accepts it. */
#include "commands.h"
#include "layout.h"
#include "link.h"
#include "listing.h"
#include "store.h"

enum {
    FORMAT = 0xE0,
    DELETE = 0xE4,
    INSTALL = 0xE6,
    LOAD = 0xE8,
    GET_STATUS = 0xF2,
    GET_PLACE = 0xF4,
    GET_USAGE = 0xF6,
    GET_REASON = 0xF8,
    VERDICT = 0xFA,
    NOTHING = 0
};

enum { FOR_LOAD = 0x02, FOR_INSTALL = 0x04, MAKE_SELECTABLE = 0x08 }; /* P1 of INSTALL */
enum { LAST_BLOCK = 0x80 };                                           /* P1 of LOAD */
enum { WITH_RELATED = 0x80 };                                         /* P2 of DELETE */
enum { OF_DOMAIN = 0x80, OF_APPLETS = 0x40, OF_FILES = 0x20, OF_MODULES = 0x10 }; /* P1 and P2 of */
enum { WITH_TAGS = 0x02, NEXT_ENTRIES = 0x01 };                                   /* GET STATUS */
enum { TAG_AID = 0x4F, TAG_LIST = 0x5C, TAG_LOAD_FILE = 0xC4, BER_LONG = 0x80 };

/* How far the blocks have come. 1 to 4 are the bytes of a long length that are still to come. */
enum { IN_FILE = 0, MOST_LENGTH_BYTES = 4, AT_LENGTH, AT_TAG };

/* What the last command allows to follow: LOAD, more of GET STATUS, or GET_PLACE and GET_REASON. */
static uint8_t expected;
static union {
    struct {
        uint8_t block, stage;
        uint16_t length; /* of the load file, and then of what is still to come */
    } load;
    address next_listed;
    uint8_t wants_receipt; /* while a load file is checked */
} pending;

/* GlobalPlatform's commands answer with the length of a confirmation, and this card gives none. */
static status_word with_receipt(uint8_t is_wanted, status_word word)
{
    if (word == SW_OK && is_wanted)
        link_put(0, 1);
    return word;
}

static status_word format(command *c)
{
    int byte;
    /* Formatting is not whole or nothing, so it must have nothing to lose. */
    if (store_files_end() != NVM_FILES)
        return command_refuse(c, SW_NOT_NOW);
    store_begin();
    while ((byte = command_get(c)) != END_OF_DATA) {
        if (store_room())
            store_append((uint8_t)byte);
        else
            command_require(c, 0, SW_NO_ROOM);
    }
    return c->fault == SW_OK ? store_format() : c->fault;
}

/* The card can verify neither a hash nor a token, so it refuses them. Parameters only ask for
 * memory that a VM would need. */
static status_word install_for_load(command *c)
{
    aid package, domain;
    status_word word;
    command_aid(c, &package, MIN_AID_BYTES);
    command_aid(c, &domain, 0);
    command_require(c, !command_byte(c), SW_WRONG_DATA);
    command_skip(c);
    command_require(c, !command_byte(c), SW_WRONG_DATA);
    if ((word = command_end(c)) != SW_OK || (word = store_state()) != SW_OK)
        return word;
    store_name(&package);
    store_begin();
    expected = LOAD;
    pending.load.block = 0;
    pending.load.stage = AT_TAG;
    return SW_OK;
}

/* This is where a card with a VM would run the applet's `install`, if the answer is SW_OK. */
static status_word install_for_install(command *c)
{
    aid package, applet, instance;
    address file, at = 0;
    command_aid(c, &package, MIN_AID_BYTES);
    command_aid(c, &applet, MIN_AID_BYTES);
    command_aid(c, &instance, MIN_AID_BYTES);
    command_skip(c); /* the privileges */
    command_skip(c); /* the parameters */
    command_require(c, !command_byte(c), SW_WRONG_DATA);
    if (command_end(c) != SW_OK)
        return c->fault;
    file = store_find(&package);
    while (file && (at = file_next_applet(file, at)) && !aid_is(at, &applet)) {}
    return at ? store_verdict() : SW_NOT_FOUND;
}

/* The blocks together are a tag, a BER length and the load file. They may be cut anywhere. */
static void take_head(command *c, uint8_t byte)
{
    uint8_t stage = pending.load.stage--;
    if (stage == AT_TAG) {
        command_require(c, byte == TAG_LOAD_FILE, SW_WRONG_DATA);
    } else if (stage != AT_LENGTH) {
        command_require(c, pending.load.length <= UINT8_MAX, SW_NO_ROOM);
        pending.load.length = (uint16_t)(pending.load.length << 8 | byte);
    } else {
        command_require(c, byte != BER_LONG && byte <= BER_LONG + MOST_LENGTH_BYTES, SW_WRONG_DATA);
        pending.load.stage = byte < BER_LONG ? IN_FILE : byte - BER_LONG;
        pending.load.length = byte < BER_LONG ? byte : 0;
    }
    if (pending.load.stage == IN_FILE)
        command_require(c, pending.load.length <= store_room(), SW_NO_ROOM);
}

/* Returns LOAD if the file is whole. */
static uint16_t load_block(command *c, uint8_t allowed)
{
    uint8_t is_last = c->apdu.p1;
    int byte;
    if (allowed != LOAD)
        return command_refuse(c, SW_NOT_NOW);
    if (is_last & ~LAST_BLOCK || c->apdu.p2 != pending.load.block++)
        return command_refuse(c, SW_WRONG_P1_P2);
    while (c->fault == SW_OK && (byte = command_get(c)) != END_OF_DATA) {
        if (pending.load.stage != IN_FILE)
            take_head(c, (uint8_t)byte);
        else if (pending.load.length--)
            store_append((uint8_t)byte);
        else
            c->fault = SW_WRONG_DATA;
    }
    if (command_end(c) != SW_OK)
        return c->fault;
    if (!is_last) {
        expected = LOAD;
        return SW_OK;
    }
    if (pending.load.stage != IN_FILE || pending.load.length)
        return SW_WRONG_DATA;
    pending.wants_receipt = c->apdu.expected != 0;
    return LOAD;
}

static status_word delete(command *c)
{
    aid package;
    address file;
    if (c->apdu.p1 || c->apdu.p2 & ~WITH_RELATED)
        return command_refuse(c, SW_WRONG_P1_P2);
    command_require(c, command_byte(c) == TAG_AID, SW_WRONG_DATA);
    command_aid(c, &package, MIN_AID_BYTES);
    if (command_end(c) != SW_OK)
        return c->fault;
    return (file = store_find(&package)) ? store_delete(file) : SW_NOT_FOUND;
}

/* An entry always has all its tags, whichever a list asks for. */
static status_word get_status(command *c, uint8_t allowed)
{
    uint8_t of = c->apdu.p1, is_next = c->apdu.p2 & NEXT_ENTRIES;
    aid prefix;
    status_word word;
    int tag;
    if (of < OF_MODULES || of & (of - 1) || (c->apdu.p2 & ~NEXT_ENTRIES) != WITH_TAGS)
        return command_refuse(c, SW_WRONG_P1_P2);
    if (is_next && allowed != GET_STATUS)
        return command_refuse(c, SW_NOT_NOW);
    command_require(c, command_byte(c) == TAG_AID, SW_WRONG_DATA);
    command_aid(c, &prefix, 0);
    if ((tag = command_get(c)) != END_OF_DATA) {
        command_require(c, tag == TAG_LIST, SW_WRONG_DATA);
        command_skip(c);
    }
    if (command_end(c) != SW_OK)
        return c->fault;
    if (of == OF_DOMAIN || of == OF_APPLETS)
        return SW_NOT_FOUND;
    if (!is_next)
        pending.next_listed = NVM_FILES;
    word = list_files(&c->apdu, &prefix, of == OF_MODULES, &pending.next_listed);
    if (word != SW_OK && word != SW_NOT_FOUND)
        expected = GET_STATUS;
    return word;
}

/* The commands that have no data. */
static status_word answer(command *c, uint8_t allowed)
{
    const ifv_place *place = store_place();
    uint8_t ins = c->apdu.ins;
    status_word word;
    if (command_end(c) != SW_OK)
        return c->fault;
    if (ins == VERDICT)
        return store_verdict();
    if (ins != GET_USAGE && allowed != GET_PLACE)
        return SW_NOT_FOUND;
    if (ins != GET_USAGE)
        expected = GET_PLACE;
    if ((word = apdu_allows(&c->apdu, ins == GET_PLACE ? 10 : ins == GET_USAGE ? 8 : 1)) != SW_OK)
        return word;
    if (ins == GET_REASON) {
        link_put(place->reason, 1);
    } else if (ins == GET_PLACE) {
        link_put(place->method, 2);
        link_put(place->offset, 2);
        link_put(place->constant, 2);
        link_put(place->record, 4);
    } else {
        link_put(store_dictionary_bytes(), 4);
        link_put(store_files_end() - NVM_FILES, 4);
    }
    return SW_OK;
}

/* Returns the status word, or LOAD if a load file is to be checked. That needs the most stack, so
 * it is done after this function has returned. */
static __attribute__((noinline)) uint16_t serve(void)
{
    uint8_t allowed = expected;
    uint16_t word;
    command c;
    command_begin(&c);
    expected = NOTHING;
    if (c.fault != SW_OK)
        return command_refuse(&c, c.fault);
    switch (c.apdu.ins) {
    case LOAD:
        word = load_block(&c, allowed);
        break;
    case INSTALL:
        if (!c.apdu.p2 && c.apdu.p1 == FOR_LOAD)
            word = install_for_load(&c);
        else if (!c.apdu.p2 && (c.apdu.p1 & ~MAKE_SELECTABLE) == FOR_INSTALL)
            word = install_for_install(&c);
        else
            word = command_refuse(&c, SW_WRONG_P1_P2);
        break;
    case DELETE:
        word = delete(&c);
        break;
    case GET_STATUS:
        return get_status(&c, allowed);
    case FORMAT:
    case GET_PLACE:
    case GET_USAGE:
    case GET_REASON:
    case VERDICT:
        if (c.apdu.p1 || c.apdu.p2)
            return command_refuse(&c, SW_WRONG_P1_P2);
        return c.apdu.ins == FORMAT ? format(&c) : answer(&c, allowed);
    default:
        return command_refuse(&c, SW_WRONG_INS);
    }
    return with_receipt(c.apdu.expected != 0, word);
}

BOARD_MAIN int main(void)
{
    status_word word = ANSWER_TO_RESET;
    board_start();
    store_mount();
    for (;;) {
        apdu_reply(word);
        word = serve();
        if (word == LOAD)
            word = with_receipt(pending.wants_receipt, store_load());
        if ((word & 0xFF00u) == SW_CHECKER)
            expected = GET_PLACE;
    }
}
