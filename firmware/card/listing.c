#include "listing.h"

#include "link.h"
#include "store.h"

enum { TAG_ENTRY = 0xE3, TAG_AID = 0x4F, TAG_APPLET = 0x84 };
#define STATE_IS_LOADED 0x9F700101ul
#define VERSION_FOLLOWS 0xCE02u
#define STATE_AND_VERSION_BYTES 8

static uint8_t aid_bytes(address at)
{
    return 2 + nvm_read(at);
}

static void put_aid(uint8_t tag, address at)
{
    link_put(tag, 1);
    for (uint8_t left = 1 + nvm_read(at); left--;)
        link_put(nvm_read(at++), 1);
}

static uint16_t content_bytes(address file, uint8_t with_applets)
{
    uint16_t bytes = aid_bytes(file_aid(file)) + STATE_AND_VERSION_BYTES;
    for (address applet = 0; with_applets && (applet = file_next_applet(file, applet));)
        bytes += aid_bytes(applet);
    return bytes;
}

/* In BER, the bytes of a length after its first. */
static uint8_t more_length_bytes(uint16_t length)
{
    return length < 0x80 ? 0 : length <= UINT8_MAX ? 1 : 2;
}

static void put_entry(address file, uint8_t with_applets, uint16_t length)
{
    address own = file_aid(file);
    uint8_t more = more_length_bytes(length);
    link_put(TAG_ENTRY, 1);
    link_put(more ? 0x80u | more : length, 1);
    link_put(length, more);
    put_aid(TAG_AID, own);
    link_put(STATE_IS_LOADED, 4);
    link_put(VERSION_FOLLOWS, 2);
    link_put(nvm_read(own - 1), 1); /* A load file has the minor version first. */
    link_put(nvm_read(own - 2), 1);
    for (address applet = 0; with_applets && (applet = file_next_applet(file, applet));)
        put_aid(TAG_APPLET, applet);
}

status_word list_files(const apdu *command, const aid *prefix, uint8_t with_applets, address *next)
{
    uint16_t sent = 0, most = command->expected ? command->expected : 256;
    for (; *next < store_files_end(); *next = file_after(*next)) {
        uint16_t length, whole;
        if (!aid_starts_with(file_aid(*next), prefix))
            continue;
        length = content_bytes(*next, with_applets);
        whole = 2 + more_length_bytes(length) + length;
        if (sent && whole > most - sent)
            return SW_MORE;
        if (whole > most)
            return command->expected ? apdu_allows(command, whole) : SW_WRONG_LENGTH;
        put_entry(*next, with_applets, length);
        sent += whole;
    }
    return sent ? SW_OK : SW_NOT_FOUND;
}
