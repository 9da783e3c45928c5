#include "x86.h"

#include <stdbool.h>
#include <string.h>

// What follows each opcode, sixteen opcodes to a row:
//
//     .  nothing               m  a ModRM byte, with the address that it announces
//     1  that many bytes       b  a ModRM and one byte
//     z  2 or 4 bytes          Z  a ModRM and 2 or 4 bytes
//     v  2, 4 or 8 bytes       t  a ModRM, and for the instruction `test` an operand
//     a  an address            p  it is a prefix            x  it is not valid
static const char one_byte_opcodes[] = "mmmm1zxxmmmm1zxx"
                                       "mmmm1zxxmmmm1zxx"
                                       "mmmm1zpxmmmm1zpx"
                                       "mmmm1zpxmmmm1zpx"
                                       "pppppppppppppppp"
                                       "................"
                                       "xxxmppppzZ1b...."
                                       "1111111111111111"
                                       "bZxbmmmmmmmmmmmm"
                                       "..........x....."
                                       "aaaa....1z......"
                                       "11111111vvvvvvvv"
                                       "bb2.xxbZ3.2..1x."
                                       "mmmmxxx.mmmmmmmm"
                                       "1111111144x1...."
                                       "p.pp..tt......mm";

static const char after_0f[] = "mmmmx.....x.xm.b"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmxxxxmmmmmmmm"
                               "......x.xxxxxxxx"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm"
                               "bbbbmmm.mmxxmmmm"
                               "4444444444444444"
                               "mmmmmmmmmmmmmmmm"
                               "...mbmxx...mbmmm"
                               "mmmmmmmmmmbmmmmm"
                               "mmbmbbbm........"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm";

enum {
    MAX_PREFIXES = 14, // an instruction has at most 15 bytes
    PADDED_BYTES = 32  // more than the decoding can read
};

static size_t modrm_length(const uint8_t *at) {
    int mode = at[0] >> 6;
    if (mode == 3)
        return 1;
    bool has_index = (at[0] & 7) == 4;
    bool has_no_base = mode == 0 && (at[has_index] & 7) == 5;
    size_t displacement = mode == 2 || has_no_base ? 4 : (size_t)mode;
    return 1 + has_index + displacement;
}

// Reads the opcode, with the escape bytes or the vector prefix that choose its map.
static char read_opcode(const uint8_t **at) {
    const uint8_t *bytes = *at;
    int map = 0;
    if (bytes[0] == 0x0F) {
        map = bytes[1] == 0x38 ? 2 : bytes[1] == 0x3A ? 3 : 1;
        bytes += map == 1 ? 1 : 2;
    } else if (bytes[0] == 0xC5) { // VEX
        map = 1;
        bytes += 2;
    } else if (bytes[0] == 0xC4 || bytes[0] == 0x62) { // long VEX, and EVEX
        map = bytes[1] & 7;
        bytes += bytes[0] == 0xC4 ? 3 : 4;
    }
    *at = bytes + 1;
    if (map <= 1)
        return (map ? after_0f : one_byte_opcodes)[*bytes];
    return map == 3 ? 'b' : 'm';
}

instruction_t decode_instruction(const uint8_t *code, size_t room) {
    uint8_t bytes[PADDED_BYTES] = {0};
    memcpy(bytes, code, room < sizeof bytes ? room : sizeof bytes);
    const uint8_t *at = bytes;
    bool is_short = false;
    bool is_wide = false;
    size_t address = 8;
    for (; one_byte_opcodes[*at] == 'p' && at < &bytes[MAX_PREFIXES]; at++) {
        is_short |= *at == 0x66;
        is_wide = (*at & 0xF8) == 0x48;
        address = *at == 0x67 ? 4 : address;
    }
    size_t prefixes = (size_t)(at - bytes);
    size_t operand = is_short && !is_wide ? 2 : 4;
    char form = read_opcode(&at);
    if (form == 't') {
        bool is_test = (at[0] >> 3 & 7) <= 1;
        form = (char)(!is_test ? 'm' : at[-1] == 0xF6 ? 'b' : 'Z');
    }
    if (form == 'x' || form == 'p')
        return (instruction_t){0};
    if (strchr("mbZ", form))
        at += modrm_length(at);
    if (form >= '1' && form <= '4')
        at += form - '0';
    else if (form == 'b')
        at++;
    else if (form == 'z' || form == 'Z' || form == 'v')
        at += form == 'v' && is_wide ? 8 : operand;
    else if (form == 'a')
        at += address;
    size_t length = (size_t)(at - bytes);
    return length <= room ? (instruction_t){length, prefixes} : (instruction_t){0};
}
