/* Weak scalars. They are written in passing, as in fy_add(x, fy_float(1)), where nobody can free
 * them unless a scope is open. So the number goes into the handle itself where it fits, and outside
 * a scope the others share one record with their recent equals. */
#include "tensor/scalar.h"

#include <ferry/tensor.h>

#define PAYLOAD_BITS (64 - FYI_TAG_BITS)
#define FRACTION_BITS 52
#define EXPONENT_BITS 8 /* the range of f32 */
#define PART_BITS (PAYLOAD_BITS / 2)
#define SHARED_BITS 8

const fyi_record fyi_tagged_records[] = {
    {.dtype = FY_DEFAULT_TYPE}, {.dtype = FY_BOOL}, {.dtype = FY_I64}, {.dtype = FY_U64},
    {.dtype = FY_F32},          {.dtype = FY_F64},  {.dtype = FY_C64}, {.dtype = FY_C128},
};

static const uint8_t tags[FYI_DTYPE_COUNT] = {
    [FY_BOOL] = 1, [FY_I64] = 2, [FY_U64] = 3, [FY_F32] = 4,
    [FY_F64] = 5,  [FY_C64] = 6, [FY_C128] = 7};

static uint64_t low_bits(uint64_t value, int count) {
    return value & (((uint64_t)1 << count) - 1);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The first `width` bits of a double whose exponent is narrowed. Zeros, infinities and NaN keep the
 * lowest and the highest exponent. */
static uint64_t pack(double value, int width) {
    uint64_t bits = bits_of(value);
    uint64_t exponent = low_bits(bits >> FRACTION_BITS, 11);
    exponent = exponent == 0 ? 0 : exponent == 2047 ? 255 : low_bits(exponent - 896, EXPONENT_BITS);
    uint64_t head = (bits >> 63) << EXPONENT_BITS | exponent;
    return (head << FRACTION_BITS | low_bits(bits, FRACTION_BITS)) >> (PAYLOAD_BITS - width);
}

static double unpack(uint64_t packed, int width) {
    packed = low_bits(packed, width) << (PAYLOAD_BITS - width);
    uint64_t exponent = low_bits(packed >> FRACTION_BITS, EXPONENT_BITS);
    exponent = exponent == 0 ? 0 : exponent == 255 ? 2047 : exponent + 896;
    uint64_t bits = (packed >> (PAYLOAD_BITS - 1)) << 63 | exponent << FRACTION_BITS |
                    low_bits(packed, FRACTION_BITS);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline fyi_number from_handle(const fy_tensor *x) {
    uint64_t payload = (uintptr_t)x >> FYI_TAG_BITS;
    uint64_t sign = (uint64_t)1 << (PAYLOAD_BITS - 1);
    switch (fyi_tagged_records[fyi_tag_of(x)].dtype) {
    case FY_BOOL:
        return (fyi_number){FYI_KIND_BOOL, payload};
    case FY_I64:
        return (fyi_number){FYI_KIND_SIGNED, (payload ^ sign) - sign};
    case FY_U64:
        return (fyi_number){FYI_KIND_UNSIGNED, payload};
    case FY_F32:
    case FY_F64:
        return (fyi_number){FYI_KIND_REAL, 0, unpack(payload, PAYLOAD_BITS)};
    default:
        return (fyi_number){FYI_KIND_COMPLEX, 0, unpack(payload >> PART_BITS, PART_BITS),
                            unpack(payload, PART_BITS)};
    }
}

fyi_number fyi_number_of(const fy_tensor *x) {
    return fyi_tag_of(x) ? from_handle(x) : fyi_slot_record(x)->number;
}

static bool is_same(const fyi_number *a, const fyi_number *b) {
    return a->integer == b->integer && bits_of(a->real) == bits_of(b->real) &&
           bits_of(a->imaginary) == bits_of(b->imaginary);
}

/* NULL if the number does not survive the trip. */
static inline fy_tensor *in_handle(const fyi_number *number, fy_dtype dtype) {
    size_t tag = tags[dtype];
    if (tag == 0)
        return NULL;
    uint64_t payload = number->integer;
    if (number->kind == FYI_KIND_REAL)
        payload = pack(number->real, PAYLOAD_BITS);
    else if (number->kind == FYI_KIND_COMPLEX)
        payload = pack(number->real, PART_BITS) << PART_BITS | pack(number->imaginary, PART_BITS);
    fy_tensor *x = (fy_tensor *)(uintptr_t)(payload << FYI_TAG_BITS | tag);
    fyi_number held = from_handle(x);
    return is_same(&held, number) ? x : NULL;
}

/* Records that no scope owns, by a hash of their number. They are not references. */
static _Atomic(fyi_record *) shared[1 << SHARED_BITS];

static _Atomic(fyi_record *) *place_of(const fyi_number *number, fy_dtype dtype) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = (number->integer + bits_of(number->real) + dtype) * golden;
    hash = ((hash ^ hash >> 32) + bits_of(number->imaginary)) * golden;
    return &shared[hash >> (64 - SHARED_BITS)];
}

static fy_tensor *in_record(const fyi_number *number, fy_dtype dtype) {
    if (fyi_scope_is_open())
        return fyi_scalar_handle_new(number, dtype);
    fy_tensor *x = NULL;
    _Atomic(fyi_record *) *place = place_of(number, dtype);
    fyi_records_lock();
    fyi_record *equal = *place;
    if (equal && equal->dtype == dtype && is_same(&equal->number, number)) {
        equal->sharers++;
        x = fyi_handle_of(equal);
    }
    fyi_records_unlock();
    if (!x && (x = fyi_scalar_handle_new(number, dtype)))
        *place = fyi_slot_record(x);
    return x;
}

fy_tensor *fyi_weak_scalar(const fyi_number *number, fy_dtype dtype) {
    fy_tensor *x = in_handle(number, dtype);
    return x ? x : in_record(number, dtype);
}

void fyi_scalar_release(fyi_record *record) {
    fyi_records_lock();
    bool is_last = record->sharers == 0;
    fyi_record *expected = record;
    if (is_last)
        atomic_compare_exchange_strong(place_of(&record->number, record->dtype), &expected, NULL);
    else
        record->sharers--;
    fyi_records_unlock();
    if (is_last) {
        fyi_record_close(record);
        fyi_record_free(record);
    }
}

fy_tensor *fy_bool(bool value) {
    return fyi_weak_scalar(&(fyi_number){FYI_KIND_BOOL, value}, FY_BOOL);
}

fy_tensor *fy_int(int64_t value) {
    return fyi_weak_scalar(&(fyi_number){FYI_KIND_SIGNED, (uint64_t)value}, FY_I64);
}

fy_tensor *fy_uint(uint64_t value) {
    return fyi_weak_scalar(&(fyi_number){FYI_KIND_UNSIGNED, value}, FY_U64);
}

fy_tensor *fy_float(double value) {
    return fyi_weak_scalar(&(fyi_number){FYI_KIND_REAL, 0, value}, fy_default_float());
}

fy_tensor *fy_complex(double real, double imaginary) {
    return fyi_weak_scalar(&(fyi_number){FYI_KIND_COMPLEX, 0, real, imaginary},
                           fyi_complex_type(fy_default_float()));
}
