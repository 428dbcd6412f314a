/* What the fused kernels for GPUs share. A work-item handles FY_WIDTH neighbouring columns at once,
 * and counts in fy_index_t, which has 32 bits where every position fits. An operand's access is
 * VECTOR (contiguous), UNIFORM (the same in every column), STRIDED or TILED.
 *
 * Offsets are arguments, so alignment is too: a skeleton's `packed` is true if every VECTOR operand
 * is aligned. Otherwise elements move one at a time. A skeleton that uses vectors defines
 * FY_LANE_COLUMN, the column of `lane` in the vector that begins at `column`. */

/* A launch may be one slice of the grid. */
#define FY_GROUP ((fy_count_t)a.plan[5] + (fy_count_t)fy_group_id(0))

#define FY_VECTOR_TYPE(n, suffix, access)                                          \
    typedef struct FY_ALIGNED(FY_MIN(16, FY_WIDTH * sizeof(FY_TYPE_OF(suffix)))) { \
        FY_TYPE_OF(suffix) lanes[FY_WIDTH];                                        \
    } fy_vector##n;
FY_LOADS(FY_VECTOR_TYPE)
FY_INDICES(FY_VECTOR_TYPE)
FY_OUTPUTS(FY_VECTOR_TYPE)

/* Declares place<n> for each operand: its element at column 0 of a row, where `row` counts through
 * the first `axes` axes. */
#define FY_PLACE_START(n, suffix, access) fy_index_t place##n = (fy_index_t)a.operands[n].offset;
#define FY_PLACE_STEP(n, suffix, access) \
    place##n += position * (fy_index_t)a.operands[n].strides[axis];
#define FY_EACH_OPERAND(X) FY_LOADS(X) FY_INDICES(X) FY_OUTPUTS(X)
#define FY_PLACE_OPERANDS(row, axes)                                                    \
    FY_EACH_OPERAND(FY_PLACE_START) {                                                   \
        fy_count_t rest = (row);                                                        \
        FY_UNROLL                                                                       \
        for (int axis = (axes)-1; axis >= 0; axis--) {                                  \
            const fy_count_t length = (fy_count_t)a.shape[axis];                        \
            const fy_index_t position = (fy_index_t)(axis == 0 ? rest : rest % length); \
            rest = axis == 0 ? 0 : rest / length;                                       \
            FY_EACH_OPERAND(FY_PLACE_STEP)                                              \
        }                                                                               \
    }

#define FY_AT(n, column) (place##n + (fy_index_t)(column) * (fy_index_t)FY_COLUMN_STRIDE(n))

/* Computes the element at `column` into result<n>. */
#define FY_ONE_LOAD(n, suffix, access) memory##n[FY_AT(n, column)],
#define FY_ONE_INDEX(n, suffix, access) (FY_TYPE_OF(suffix)) FY_AT(n, column),
#define FY_ONE_RESULT(n, suffix, access) FY_TYPE_OF(suffix) result##n;
#define FY_ONE_OUTPUT(n, suffix, access) &result##n,
#define FY_COMPUTE_ONE(LOAD)                                                     \
    FY_OUTPUTS(FY_ONE_RESULT)                                                    \
    fy_compute(FY_LOADS(LOAD) FY_INDICES(FY_ONE_INDEX) FY_OUTPUTS(FY_ONE_OUTPUT) \
                   FY_UNIFORM_ARGUMENTS 1)
#define FY_STORE_ONE(n, suffix, access) memory##n[FY_AT(n, column)] = result##n;

/* Computes the FY_WIDTH elements from `column` into vector<n>. */
#define FY_EACH_LANE FY_UNROLL for (int lane = 0; lane < FY_WIDTH; lane++)
/* The cast comes before the index, as rusticl 22.3 crashes on the other order for bytes. */
#define FY_FETCH_VECTOR(n)                                                                         \
    if (packed)                                                                                    \
        vector##n = ((                                                                             \
            FY_GLOBAL const fy_vector##n *)memory##n)[(fy_count_t)(place##n + column) / FY_WIDTH]; \
    else                                                                                           \
        FY_FETCH_STRIDED(n)
#define FY_FETCH_UNIFORM(n) FY_EACH_LANE vector##n.lanes[lane] = memory##n[place##n];
#define FY_FETCH_STRIDED(n) \
    FY_EACH_LANE vector##n.lanes[lane] = memory##n[FY_AT(n, FY_LANE_COLUMN)];
#define FY_FETCH(n, suffix, access) FY_FETCH_##access(n)
#define FY_DECLARE_VECTOR(n, suffix, access) fy_vector##n vector##n;
#define FY_LANE_LOAD(n, suffix, access) vector##n.lanes[lane],
#define FY_LANE_INDEX(n, suffix, access) (FY_TYPE_OF(suffix)) FY_AT(n, FY_LANE_COLUMN),
#define FY_LANE_OUTPUT(n, suffix, access) &vector##n.lanes[lane],
#define FY_COMPUTE_VECTOR                                                    \
    FY_LOADS(FY_DECLARE_VECTOR)                                              \
    FY_OUTPUTS(FY_DECLARE_VECTOR)                                            \
    FY_LOADS(FY_FETCH)                                                       \
    FY_EACH_LANE fy_compute(FY_LOADS(FY_LANE_LOAD) FY_INDICES(FY_LANE_INDEX) \
                                FY_OUTPUTS(FY_LANE_OUTPUT) FY_UNIFORM_ARGUMENTS 1)
