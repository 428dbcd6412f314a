/* What the generator defines for a fused kernel, and the arguments that follow from it.
 *
 *   FY_RANK, FY_OPERAND_COUNT
 *   FY_UNSHARED                                 FY_RESTRICT, or nothing if the job is in place
 *   FY_LOADS(X), FY_INDICES(X), FY_OUTPUTS(X)   X(operand, type suffix, access) for each
 *   FY_TABLES(X), FY_READ_MEMORIES(X)           the same; the second has the loads and the tables
 *   FY_SCALARS(X)                               X(value, type suffix) for each
 *   FY_ARRAYS(X)                                X(number) for memory that is passed on whole
 *   FY_COMBINE(a, b)                            in a reduction, whose type is T and whose output
 *                                               is the last operand */

#define FY_TYPE_OF(suffix) fy##suffix##_t
/* A scalar fills whole words, so that no compiler pads the struct. */
#define FY_SCALAR_FIELD(n, suffix) \
    FY_TYPE_OF(suffix)             \
    scalar##n[(sizeof(FY_TYPE_OF(suffix)) + 7) / 8 * 8 / sizeof(FY_TYPE_OF(suffix))];

typedef struct {
    int64_t offset;
    int64_t strides[FY_RANK];
} fy_operand;

typedef struct {
    int64_t plan[6];
    int64_t shape[FY_RANK];
    fy_operand operands[FY_OPERAND_COUNT];
    FY_SCALARS(FY_SCALAR_FIELD)
} fy_arguments;

#define FY_LOAD_MEMORY(n, suffix, access) \
    FY_GLOBAL const FY_TYPE_OF(suffix) * FY_UNSHARED memory##n,
#define FY_OUTPUT_MEMORY(n, suffix, access) FY_GLOBAL FY_TYPE_OF(suffix) * FY_UNSHARED memory##n,
#define FY_ARRAY_PARAMETER(n) FY_GLOBAL char *array##n,
#define FY_KERNEL_PARAMETERS         \
    FY_READ_MEMORIES(FY_LOAD_MEMORY) \
    FY_OUTPUTS(FY_OUTPUT_MEMORY) FY_ARRAYS(FY_ARRAY_PARAMETER) fy_arguments a

/* Begins a kernel for a CPU, as a function that does one of `tasks`. PoCL compiles three copies of
 * a kernel's own body, and one of a function that it calls. */
#define FY_MEMORY_ARGUMENT(n, suffix, access) memory##n,
#define FY_TASK                                                                       \
    FY_SLOW_FUNCTION void fy_task(int64_t task, int64_t tasks, FY_KERNEL_PARAMETERS); \
    FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {                                         \
        FY_BEGIN_KERNEL                                                               \
        fy_task(fy_group_id(0), fy_group_count(0),                                    \
                FY_READ_MEMORIES(FY_MEMORY_ARGUMENT) FY_OUTPUTS(FY_MEMORY_ARGUMENT)   \
                    FY_ARRAYS(FY_ARRAY_ARGUMENT) a);                                  \
    }                                                                                 \
    FY_SLOW_FUNCTION void fy_task(int64_t task, int64_t tasks, FY_KERNEL_PARAMETERS)

#define FY_ROW_STRIDE(n) a.operands[n].strides[FY_RANK - 2]
#define FY_COLUMN_STRIDE(n) a.operands[n].strides[FY_RANK - 1]

/* fy_compute, which the generator writes, takes the inputs, the outputs, the tables, the arrays,
 * the scalars and a count. */
#define FY_SCALAR_PARAMETER(n, suffix) FY_TYPE_OF(suffix) scalar##n,
#define FY_SCALAR_ARGUMENT(n, suffix) a.scalar##n[0],
#define FY_ARRAY_ARGUMENT(n) array##n,
#define FY_TABLE_PARAMETER(n, suffix, access) FY_GLOBAL const FY_TYPE_OF(suffix) * table##n,
#define FY_TABLE_ARGUMENT(n, suffix, access) memory##n + a.operands[n].offset,
#define FY_UNIFORM_ARGUMENTS \
    FY_TABLES(FY_TABLE_ARGUMENT) FY_ARRAYS(FY_ARRAY_ARGUMENT) FY_SCALARS(FY_SCALAR_ARGUMENT)
#define FY_OUTPUT_PARAMETER(n, suffix, access) FY_TYPE_OF(suffix) * FY_RESTRICT output##n,
#define FY_COMPUTE_PARAMETERS       \
    FY_LOADS(FY_INPUT_PARAMETER)    \
    FY_INDICES(FY_INPUT_PARAMETER)  \
    FY_OUTPUTS(FY_OUTPUT_PARAMETER) \
    FY_TABLES(FY_TABLE_PARAMETER)   \
    FY_ARRAYS(FY_ARRAY_PARAMETER) FY_SCALARS(FY_SCALAR_PARAMETER) int count

#if FY_GPU_SHAPED
#define FY_INPUT_PARAMETER(n, suffix, access) FY_TYPE_OF(suffix) input##n,
/* In a job that folds it first takes each fold's result, and a place for what the fold takes in. */
#define FY_FOLD_PARAMETERS(n, suffix, combine) \
    FY_TYPE_OF(suffix) fold##n, FY_TYPE_OF(suffix) * term##n,
#else
#define FY_INPUT_PARAMETER(n, suffix, access) FY_PARAMETER_##access(FY_TYPE_OF(suffix)) input##n,
#define FY_PARAMETER_DIRECT(Type) FY_GLOBAL const Type *FY_RESTRICT
#define FY_PARAMETER_UNIFORM(Type) Type
#define FY_PARAMETER_STRIDED(Type) const Type *FY_RESTRICT
#define FY_PARAMETER_ROW(Type) const Type *FY_RESTRICT
#endif
