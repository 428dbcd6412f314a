/* A job as the ending of another kernel (kernels/ending.h), in either shape. Every operand is
 * STRIDED, and all of an element's inputs are read before its result is stored, which may replace
 * one of them. */
#define FY_HAS_ENDING

typedef struct {
    fy_arguments a;
    FY_GLOBAL char *memories[FY_OPERAND_COUNT];
} fy_ending;

#define FY_ELEMENTS(n, suffix) ((FY_GLOBAL FY_TYPE_OF(suffix) *)ending->memories[n])
#define FY_PLACE(n, suffix, access)                                  \
    int64_t place##n = a.operands[n].offset;                         \
    FY_UNROLL for (int axis = 0; axis < FY_RANK; axis++) place##n += \
        origin[axis] * a.operands[n].strides[axis];
#define FY_PLACE_ALL FY_LOADS(FY_PLACE) FY_INDICES(FY_PLACE) FY_OUTPUTS(FY_PLACE)

#if FY_GPU_SHAPED

#define FY_LOAD(n, suffix, access) FY_ELEMENTS(n, suffix)[place##n],
#define FY_COUNT(n, suffix, access) (FY_TYPE_OF(suffix)) place##n,
#define FY_DECLARE(n, suffix, access) FY_TYPE_OF(suffix) result##n;
#define FY_RESULT(n, suffix, access) &result##n,
#define FY_STORE(n, suffix, access) FY_ELEMENTS(n, suffix)[place##n] = result##n;

FY_FUNCTION void fy_end(const fy_ending *ending, int64_t first, int64_t rows, int64_t pitch,
                        int64_t columns) {
    const fy_arguments a = ending->a;
    FY_NO_UNROLL for (int i = 0; i < (int)(rows * columns); i++) {
        fy_count_t position = (fy_count_t)(first + i / (int)columns * pitch + i % (int)columns);
        int64_t origin[FY_RANK];
        FY_UNROLL for (int axis = FY_RANK - 1; axis > 0; axis--) {
            origin[axis] = (int64_t)(position % (fy_count_t)a.shape[axis]);
            position /= (fy_count_t)a.shape[axis];
        }
        origin[0] = (int64_t)position;
        FY_PLACE_ALL
        FY_OUTPUTS(FY_DECLARE)
        fy_compute(FY_LOADS(FY_LOAD) FY_INDICES(FY_COUNT) FY_OUTPUTS(FY_RESULT)
                       FY_UNIFORM_ARGUMENTS 1);
        FY_OUTPUTS(FY_STORE)
    }
}

#else

#include "fused/boxes.h"

#define FY_DECLARE(n, suffix, access) FY_TYPE_OF(suffix) FY_ALIGNED(64) block##n[FY_BLOCK];
#define FY_BOX(n)                                                                            \
    (int)box.rows, (int)box.columns, fy_box_row_stride(box, a.operands[n].strides, FY_RANK), \
        FY_COLUMN_STRIDE(n)
#define FY_LOAD(n, suffix, access) \
    fy_gather##suffix(block##n, FY_ELEMENTS(n, suffix) + place##n, FY_BOX(n));
#define FY_COUNT(n, suffix, access) fy_count##suffix(block##n, place##n, FY_BOX(n));
#define FY_PASS(n, suffix, access) block##n,
#define FY_STORE(n, suffix, access) \
    fy_scatter##suffix(FY_ELEMENTS(n, suffix) + place##n, block##n, FY_BOX(n), 0);

FY_SLOW_FUNCTION void fy_end(const fy_ending *ending, int64_t first, int64_t rows, int64_t pitch,
                             int64_t columns) {
    const fy_arguments a = ending->a;
    fy_area area = {first, rows, pitch, columns};
    FY_LOADS(FY_DECLARE)
    FY_INDICES(FY_DECLARE)
    FY_OUTPUTS(FY_DECLARE)
    for (int64_t done = 0; area.rows > 0;) {
        int64_t origin[FY_RANK];
        const fy_box box = fy_take_box(&area, &done, FY_BLOCK, a.shape, FY_RANK, origin);
        FY_PLACE_ALL
        FY_LOADS(FY_LOAD)
        FY_INDICES(FY_COUNT)
        fy_compute(FY_LOADS(FY_PASS) FY_INDICES(FY_PASS) FY_OUTPUTS(FY_PASS)
                       FY_UNIFORM_ARGUMENTS(int)(box.rows * box.columns));
        FY_OUTPUTS(FY_STORE)
    }
}

#endif
