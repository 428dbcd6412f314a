/* Writes GGUF files, right or wrong, into memory that the caller has made large enough. */
#ifndef TEST_GGUF_H
#define TEST_GGUF_H

#include <ferry/ferry.h>

#include <string.h>

enum gguf_value_type {
    AS_U8,
    AS_I8,
    AS_U16,
    AS_I16,
    AS_U32,
    AS_I32,
    AS_F32,
    AS_BOOL,
    AS_STRING,
    AS_LIST,
    AS_U64,
    AS_I64,
    AS_F64
};

enum gguf_tensor_type {
    GGUF_F32 = 0,
    GGUF_F16 = 1,
    GGUF_Q4_0 = 2,
    GGUF_Q8_0 = 8,
    GGUF_Q6_K = 14,
    GGUF_I8 = 24,
    GGUF_I16 = 25,
    GGUF_I32 = 26,
    GGUF_I64 = 27,
    GGUF_F64 = 28,
    GGUF_BF16 = 30
};

typedef struct gguf {
    char *data;
    size_t length;
} gguf;

static inline void gguf_bytes(gguf *out, const void *data, size_t bytes) {
    memcpy(out->data + out->length, data, bytes);
    out->length += bytes;
}

static inline void gguf_number(gguf *out, uint64_t bits, size_t bytes) {
    gguf_bytes(out, &bits, bytes);
}

static inline void gguf_string(gguf *out, const char *text, size_t bytes) {
    gguf_number(out, bytes, 8);
    gguf_bytes(out, text, bytes);
}

static inline gguf gguf_begin(void *memory, uint32_t version, uint64_t tensors, uint64_t entries) {
    gguf out = {memory};
    gguf_bytes(&out, "GGUF", 4);
    gguf_number(&out, version, 4);
    gguf_number(&out, tensors, 8);
    gguf_number(&out, entries, 8);
    return out;
}

/* The value follows. */
static inline void gguf_key(gguf *out, const char *key, uint32_t type) {
    gguf_string(out, key, strlen(key));
    gguf_number(out, type, 4);
}

/* The items follow. */
static inline void gguf_list(gguf *out, uint32_t type, uint64_t count) {
    gguf_number(out, type, 4);
    gguf_number(out, count, 8);
}

/* The shape is in row-major order. */
static inline void gguf_tensor(gguf *out, const char *name, fy_dims shape, uint32_t type,
                               uint64_t offset) {
    gguf_string(out, name, strlen(name));
    gguf_number(out, (uint64_t)shape.count, 4);
    for (int64_t axis = shape.count - 1; axis >= 0; axis--)
        gguf_number(out, (uint64_t)shape.values[axis], 8);
    gguf_number(out, type, 4);
    gguf_number(out, offset, 8);
}

static inline void gguf_pad(gguf *out, size_t alignment) {
    while (out->length % alignment != 0)
        gguf_number(out, 0, 1);
}

#define GGUF_SAMPLE_BYTES 1024

/* It has the keys "general.alignment", "scale" (0.1) and "words" ([["a", "b\0\xff"], []]), and
 * the tensors "x" (f32 3, 1, 4, 2), "other" (Q6_K) and "blocks" (Q8_0: -8 to 7.5 in halves). */
static inline gguf gguf_sample(void *memory, uint32_t version, uint32_t alignment) {
    gguf out = gguf_begin(memory, version, 3, 3);
    gguf_key(&out, "general.alignment", AS_U32);
    gguf_number(&out, alignment, 4);
    gguf_key(&out, "scale", AS_F32);
    gguf_bytes(&out, &(float){0.1f}, 4);
    gguf_key(&out, "words", AS_LIST);
    gguf_list(&out, AS_LIST, 2);
    gguf_list(&out, AS_STRING, 2);
    gguf_string(&out, "a", 1);
    gguf_string(&out, "b\0\xff", 3);
    gguf_list(&out, AS_I64, 0);
    gguf_tensor(&out, "x", FY_DIMS(4), GGUF_F32, 0);
    gguf_tensor(&out, "other", FY_DIMS(1, 256), GGUF_Q6_K, 192);
    gguf_tensor(&out, "blocks", FY_DIMS(1, 32), GGUF_Q8_0, 576);
    gguf_pad(&out, alignment);
    memset(out.data + out.length, 0, 576);
    memcpy(out.data + out.length, (const float[]){3, 1, 4, 2}, 16);
    out.length += 576;
    gguf_number(&out, 0x3800, 2); /* 0.5 in f16 */
    for (int step = -16; step < 16; step++)
        gguf_number(&out, (uint64_t)step, 1);
    return out;
}

#endif
