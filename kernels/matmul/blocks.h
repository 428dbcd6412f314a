/* The blocks of include/ferry/quantize.h. Two bytes of f16, the lower first, hold the scale. In 8
 * bits, a signed byte for each value follows. In 4 bits, byte i holds value i in its lower half and
 * value i + 16 in its upper half, each with 8 added. */
#ifndef FY_BLOCKS_H
#define FY_BLOCKS_H

#define BLOCK_VALUES 32
#define BLOCK_SCALE_BYTES 2
#define BLOCK_BYTES(bits) (BLOCK_SCALE_BYTES + BLOCK_VALUES / 8 * (bits))

#define BLOCK_SCALE(block) ((uint16_t)((block)[0] | (block)[1] << 8))
/* Which of the bytes after the scale holds a value, and the integer in the low bits of `byte`. */
#define BLOCK_BYTE_OF(bits, place) ((bits) == 8 ? (place) : (place)&15)
#define BLOCK_INTEGER(bits, byte, place) \
    ((bits) == 8 ? (int)(int8_t)(byte) : (int)((byte) >> ((place)&16) / 4 & 15) - 8)

typedef struct {
    int64_t count; /* of blocks */
    int32_t chunk; /* those of one group */
    int32_t bits;
} block_arguments;

#endif
