/* Runs on every rank of two or more. The ranks share a seed, so each knows what the others bring.
 */
#include "support/support.h"

#include <ferry_mpi.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static int ranks;

/* The ranks alternate between "cpu" and a driver. */
static fy_device *own_device(void) {
    return rank % 2 ? test_second_device() : test_cpu();
}

static fy_tensor *own_vector(fy_dtype dtype, size_t count, const double *values) {
    return tensor_on(own_device(), dtype, FY_DIMS((int64_t)count), values);
}

static void assert_still_in_step(void) {
    fy_tensor *sum = fy_mpi_all_reduce(own_vector(FY_I32, DOUBLES(1)), FY_COMBINE_SUM, WORLD);
    assert_values(sum, ranks);
}

static void each_rank_takes_its_own_device(void **state) {
    fy_device *own = fy_device_get(test_text("pocl:%d", rank % 2));
    assert_made(own);
    assert_ptr_equal(fy_mpi_local_device("pocl", WORLD), own);
    assert_ptr_equal(fy_mpi_local_device("mps, PoCL ,cpu", WORLD), own);
    assert_ptr_equal(fy_mpi_local_device("pocl:1", WORLD), fy_device_get("pocl:1"));
    assert_ptr_equal(fy_mpi_local_device("pocl", MPI_COMM_SELF), fy_device_get("pocl:0"));
    assert_ptr_equal(fy_mpi_local_device("cpu", WORLD), test_cpu());
    assert_made(fy_mpi_local_device("auto", WORLD));
    assert_fails(fy_mpi_local_device(rank == 1 ? "pocl:9" : "cpu", WORLD), FY_ERR_DEVICE, "rank 1",
                 "pocl:9");
    assert_fails(fy_mpi_local_device(NULL, WORLD), FY_ERR_ARGUMENT, "NULL");
}

static void broadcasts_every_type_from_every_root(void **state) {
    const fy_dims shapes[] = {FY_NO_DIMS, FY_DIMS(2, 0), FY_DIMS(3, 5)};
    FOR_EACH_TYPE (dtype) {
        int root = (int)dtype % ranks;
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            fy_tensor *x = tensor_random(dtype, shapes[i], 0, 100);
            fy_tensor *copy = fy_mpi_broadcast(rank == root ? x : NULL, root, own_device(), WORLD);
            assert_same_bits(copy, x);
            assert_ptr_equal(fy_device_of(copy), own_device());
        }
    }
    assert_int_equal(fy_error_code(), FY_OK);
}

static void gathers_random_parts(void **state) {
    for (int round = 0; round < 40; round++) {
        fy_dims shape = {test_random_int(1, 4)};
        for (int axis = 0; axis < shape.count; axis++)
            shape.values[axis] = test_random_int(0, 6);
        int axis = (int)test_random_int(-shape.count, shape.count);
        fy_tensor *whole = tensor_random((fy_dtype)test_random_int(FY_I8, FY_C128), shape, 0, 100);
        int64_t bounds[] = {0, 0};
        fy_tensor *own = NULL;
        for (int other = 0; other < ranks; other++) {
            int64_t length = fy_dim(whole, axis);
            bounds[0] = bounds[1];
            bounds[1] = other == ranks - 1 ? length : test_random_int(bounds[0], length + 1);
            if (other == rank)
                own = fy_to(fy_slice(whole, axis, bounds[0], bounds[1], 1), own_device());
        }
        fy_tensor *joined = fy_mpi_all_gather(own, axis, WORLD);
        assert_same_bits(joined, whole);
        assert_ptr_equal(fy_device_of(joined), own_device());
    }
}

static double combined(fy_combiner combiner, double a, double b) {
    if (combiner == FY_COMBINE_SUM || combiner == FY_COMBINE_PROD)
        return combiner == FY_COMBINE_SUM ? a + b : a * b;
    return isnan(a) || (combiner == FY_COMBINE_MIN ? a < b : a > b) ? a : b;
}

static void reduces_in_the_order_of_the_ranks(void **state) {
    const fy_dtype dtypes[] = {FY_F64, FY_F32, FY_I16};
    for (int round = 0; round < 48; round++) {
        fy_combiner combiner = (fy_combiner)(FY_COMBINE_SUM + round % 4);
        fy_dtype dtype = dtypes[round % 3];
        size_t count = (size_t)test_random_int(0, 12);
        double *expected = NULL;
        fy_tensor *own = NULL;
        for (int other = 0; other < ranks; other++) {
            double *values = test_random_reals(count + 1, -9, 9);
            values[0] = other == 1 && dtype != FY_I16 ? NAN : values[0];
            for (size_t i = 0; i < count; i++)
                values[i] = dtype == FY_I16 ? trunc(values[i]) : round_to_type(dtype, values[i]);
            own = other == rank ? own_vector(dtype, count, values) : own;
            for (size_t i = 0; expected && i < count; i++) {
                double exact = combined(combiner, expected[i], values[i]);
                values[i] = dtype == FY_F32 ? (float)exact : exact;
            }
            expected = values;
        }
        fy_tensor *result = fy_mpi_all_reduce(own, combiner, WORLD);
        assert_type(result, dtype);
        assert_close(result, count, expected, 0, 0);
        assert_ptr_equal(fy_device_of(result), own_device());
    }
    assert_values(fy_mpi_all_reduce(fy_int(rank), FY_COMBINE_MAX, WORLD), ranks - 1);
}

/* Element i is `factor` times i % 251, which no shift by a piece leaves the same. */
static fy_tensor *pattern(int64_t start, int64_t stop, int factor) {
    fy_tensor *positions = fy_arange_int(test_cpu(), FY_I64, start, stop, 1);
    return fy_astype(fy_mul(fy_remainder(positions, fy_int(251)), fy_int(factor)), FY_U8);
}

static void assert_pattern(fy_tensor *x, int64_t length, int factor) {
    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(x, &native);
    assert_made(pin);
    assert_shape(x, FY_DIMS(length));
    const uint8_t *bytes = (const uint8_t *)native.memory + native.byte_offset;
    uint8_t period[251];
    for (int i = 0; i < 251; i++)
        period[i] = (uint8_t)(i * factor);
    for (int64_t i = 0; i < length; i += 251)
        if (memcmp(bytes + i, period, (size_t)(length - i < 251 ? length - i : 251)) != 0)
            FAIL("the elements from %lld on are wrong", (long long)i);
    fy_unpin(pin);
    fy_free(x);
}

static void check_all_three(int64_t length) {
    fy_scope scope = fy_scope_begin();
    assert_pattern(fy_mpi_broadcast(pattern(0, length, 1), 1, test_cpu(), WORLD), length, 1);
    /* Rank 1 brings all but one element for each of the others. */
    int64_t start = rank < 2 ? rank : length - (ranks - rank);
    int64_t stop = rank == 1 ? length - (ranks - 2) : start + 1;
    assert_pattern(fy_mpi_all_gather(pattern(start, stop, 1), 0, WORLD), length, 1);
    assert_pattern(fy_mpi_all_reduce(pattern(0, length, rank + 1), FY_COMBINE_SUM, WORLD), length,
                   ranks * (ranks + 1) / 2);
    fy_scope_end(scope, NULL);
}

static void moves_several_pieces(void **state) {
    check_all_three((INT64_C(33) << 20) + 5);
}

static void moves_more_elements_than_an_int_counts(void **state) {
    if (!test_full() || ranks > 2)
        SKIP("2^31 elements over MPI, which run on two ranks under FERRY_TEST_FULL=1");
    check_all_three((INT64_C(1) << 31) + 1001);
}

static void a_rank_that_differs_fails_them_all(void **state) {
    bool odd = rank == ranks - 1;
    const char *who = test_text("rank %d:", ranks - 1);
    fy_tensor *x = fy_zeros(test_cpu(), FY_F32, FY_DIMS(2, 3));
    fy_tensor *wider = odd ? fy_zeros(test_cpu(), FY_F32, FY_DIMS(2, 4)) : x;
    assert_fails(fy_mpi_all_reduce(wider, FY_COMBINE_SUM, WORLD), FY_ERR_SHAPE, who, "(2, 4)",
                 "(2, 3)");
    assert_fails(fy_mpi_all_gather(wider, 0, WORLD), FY_ERR_SHAPE, who, "(2, 4)");
    assert_fails(fy_mpi_all_gather(odd ? fy_astype(x, FY_I32) : x, 0, WORLD), FY_ERR_TYPE, "i32");
    assert_fails(fy_mpi_all_gather(x, odd, WORLD), FY_ERR_ARGUMENT, who, "axis is 1");
    assert_fails(fy_mpi_all_gather(x, 2, WORLD), FY_ERR_INDEX, "axis 2");
    assert_fails(fy_mpi_all_reduce(x, odd ? FY_COMBINE_MAX : FY_COMBINE_SUM, WORLD),
                 FY_ERR_ARGUMENT, who, "combiner");
    assert_fails(fy_mpi_all_reduce(x, FY_COMBINE_CONCAT, WORLD), FY_ERR_ARGUMENT, "no reduction");
    assert_fails(fy_mpi_broadcast(x, odd, test_cpu(), WORLD), FY_ERR_ARGUMENT, who, "root is 1");
    assert_fails(fy_mpi_broadcast(x, ranks, test_cpu(), WORLD), FY_ERR_ARGUMENT, "not one of");
    assert_fails(odd ? fy_mpi_all_gather(x, 0, WORLD) : fy_mpi_broadcast(x, 0, test_cpu(), WORLD),
                 FY_ERR_ARGUMENT, "fy_mpi_all_gather", "fy_mpi_broadcast");
    assert_still_in_step();
}

static void a_rank_that_has_failed_fails_them_all(void **state) {
    fy_tensor *x = fy_zeros(test_cpu(), FY_F32, FY_DIMS(6));
    for (int culprit = 0; culprit < ranks; culprit++) {
        const char *who = test_text("rank %d: reshape", culprit);
#define BROKEN fy_reshape(x, FY_DIMS(6 + (rank == culprit)))
        assert_fails(fy_mpi_all_reduce(BROKEN, FY_COMBINE_SUM, WORLD), FY_ERR_SHAPE, who);
        assert_fails(fy_mpi_all_gather(BROKEN, 0, WORLD), FY_ERR_SHAPE, who);
        assert_fails(fy_mpi_broadcast(BROKEN, culprit, test_cpu(), WORLD), FY_ERR_SHAPE, who);
        assert_refused(fy_mpi_check(fy_eval(FY_LIST(BROKEN)), WORLD), FY_ERR_SHAPE, who);
    }
    assert_refused(fy_mpi_check(rank ? FY_ERR_IO : FY_OK, WORLD), FY_ERR_IO, "rank 1");
    assert_ok(fy_mpi_check(FY_OK, WORLD));
    assert_still_in_step();
}

/* Rising limits stop rank 1 before the exchange, within it, and at the last upload. */
static void a_rank_out_of_memory_fails_them_all(void **state) {
    fy_tensor *x = tensor_on(own_device(), FY_F32, FY_DIMS(1 << 18), test_memory(8 << 18));
    fy_device *limited[] = {test_cpu(), own_device()};
    for (size_t i = 0; i < COUNT_OF(limited); i++) {
        uint64_t used = test_memory_stats(limited[i]).used;
        fy_tensor *sum = NULL;
        int failures = -1;
        for (; !sum; failures++) {
            assert_at_most(failures, 100);
            assert_ok(fy_memory_empty_cache(limited[i]));
            uint64_t limit = used + 1 + (uint64_t)(failures + 1) * 100000;
            assert_ok(fy_memory_set_limit(limited[i], rank == 1 ? limit : 0));
            sum = fy_mpi_all_reduce(x, FY_COMBINE_SUM, WORLD);
            if (!sum) {
                assert_int_equal(fy_error_code(), FY_ERR_MEMORY);
                assert_contains(fy_error_message(), "rank 1");
                assert_int_equal(test_memory_stats(limited[i]).used, used);
            }
        }
        assert_true(failures > 0);
        assert_ok(fy_memory_set_limit(limited[i], 0));
        assert_all(sum, 0);
    }
}

static void keeps_to_the_callers_communicator(void **state) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    fy_tensor *sum = fy_mpi_all_reduce(fy_int(1), FY_COMBINE_SUM, half);
    int expected = (ranks + 1 - rank % 2) / 2;
    assert_values(sum, expected);
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(half, &handler);
    assert_true(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&half);
    assert_fails(fy_mpi_all_gather(sum, 0, MPI_COMM_NULL), FY_ERR_ARGUMENT, "MPI_COMM_NULL");
}

static bool is_refused(const char *words) {
    return !fy_mpi_all_reduce(NULL, FY_COMBINE_SUM, WORLD) && strstr(fy_error_message(), words);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(each_rank_takes_its_own_device),
        TEST(broadcasts_every_type_from_every_root),
        TEST(gathers_random_parts),
        TEST(reduces_in_the_order_of_the_ranks),
        TEST(moves_several_pieces),
        TEST(moves_more_elements_than_an_int_counts),
        TEST(a_rank_that_differs_fails_them_all),
        TEST(a_rank_that_has_failed_fails_them_all),
        TEST(a_rank_out_of_memory_fails_them_all),
        TEST(keeps_to_the_callers_communicator),
    };
    bool refused_before = is_refused("MPI_Init");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    if (RUN_TESTS(tests) != 0)
        MPI_Abort(WORLD, 1);
    MPI_Finalize();
    if (refused_before && is_refused("MPI_Finalize"))
        return 0;
    fprintf(stderr, "a call outside MPI_Init and MPI_Finalize was not refused\n");
    return 1;
}
