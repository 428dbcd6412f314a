/* mpirun -n N kmeans POINTS.npy K OUT.npz [DEVICE]: Lloyd's k-means from the first K points. Each
 * rank reads only its own rows, and computes on its own device.
 *
 * A rank that fails carries its NULL on to the next collective call, which then fails on all. */
#include <ferry_mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define MOST_STEPS 300

typedef struct shard {
    fy_tensor *points; /* (rows, columns) */
    /* The points as integers, in steps of `unit`. Their sums are exact, and so do not depend on how
     * many ranks there are. */
    fy_tensor *fixed;
    fy_tensor *unit;
} shard;

static fy_tensor *read_points(const fy_file *file, int64_t start, int64_t stop, fy_device *device) {
    return fy_to_as(fy_file_read_rows(file, fy_device_get("cpu"), "", start, stop), device, FY_F32);
}

static shard make_shard(fy_tensor *points, int64_t all_rows) {
    /* The row of tiny numbers serves an empty shard and a column of zeros. */
    fy_tensor *padded = fy_pad_constant(fy_abs(points), FY_DIMS(1, 0), FY_DIMS(0), fy_float(1e-18));
    fy_tensor *largest =
        fy_mpi_all_reduce(fy_max(padded, FY_DIMS(0), false), FY_COMBINE_MAX, WORLD);
    int64_t finite;
    if (fy_item_int(fy_all(fy_isfinite(largest), FY_ALL_AXES, false), &finite) == FY_OK &&
        !finite) {
        fy_error_set(FY_ERR_ARGUMENT, "the points are not all finite in single precision");
        return (shard){NULL};
    }
    fy_tensor *unit = fy_mul(largest, fy_float(ldexp((double)all_rows, -62)));
    return (shard){points, fy_astype(fy_round(fy_div(points, unit)), FY_I64), unit};
}

static fy_tensor *nearest(const shard *own, const fy_tensor *centres) {
    fy_tensor *differences = fy_sub(fy_view(own->points, ":, None"), centres);
    return fy_argmin(fy_sum(fy_square(differences), FY_DIMS(2), false), FY_DIMS(1), false);
}

/* The mean of each cluster over all the ranks. An empty cluster keeps its centre. */
static fy_tensor *move_centres(const shard *own, const fy_tensor *centres) {
    fy_tensor *clusters = fy_arange_int(fy_device_of(centres), FY_I64, 0, fy_dim(centres, 0), 1);
    fy_tensor *belongs =
        fy_equal(fy_view(nearest(own, centres), ":, None, None"), fy_view(clusters, ":, None"));
    fy_tensor *terms = fy_where(belongs, fy_view(own->fixed, ":, None"), fy_int(0));
    fy_tensor *sums = fy_mpi_all_reduce(fy_sum(terms, FY_DIMS(0), false), FY_COMBINE_SUM, WORLD);
    fy_tensor *counts =
        fy_mpi_all_reduce(fy_sum(belongs, FY_DIMS(0), false), FY_COMBINE_SUM, WORLD);
    return fy_where(counts, fy_mul(fy_div(sums, counts), own->unit), centres);
}

/* Returns the number of steps, or -1 on every rank. Devices of different makers may round
 * differently, so all the ranks go on while the centres of any of them move. */
static int converge(const shard *own, fy_tensor *centres) {
    int64_t moved = 1;
    int steps = 0;
    for (; moved && steps < MOST_STEPS; steps++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *next = move_centres(own, centres);
        fy_tensor *differs = fy_any(fy_not_equal(next, centres), FY_ALL_AXES, false);
        fy_status status = fy_item_int(fy_mpi_all_reduce(differs, FY_COMBINE_MAX, WORLD), &moved);
        status = fy_mpi_check(status == FY_OK ? fy_assign(centres, next) : status, WORLD);
        fy_scope_end(scope, NULL);
        if (status != FY_OK)
            return -1;
    }
    return steps;
}

static fy_status count_rows(const fy_file *file, int64_t k, int64_t *rows) {
    fy_member_properties table = {.size = sizeof table};
    if (fy_file_member_info(file, 0, &table) != FY_OK)
        return fy_error_code();
    *rows = table.shape.values[0];
    if (table.shape.count != 2 || k < 1 || k > *rows)
        return fy_error_set(FY_ERR_SHAPE, "the points must be a table, and K from 1 to its rows");
    return FY_OK;
}

static fy_status cluster(const fy_file *file, int64_t k, const char *output, const char *kind) {
    int rank;
    int ranks;
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    int64_t rows = 0;
    if (fy_mpi_check(count_rows(file, k, &rows), WORLD) != FY_OK)
        return fy_error_code();
    fy_device *device = fy_mpi_local_device(kind, WORLD);
    if (!device)
        return fy_error_code();

    fy_tensor *centres =
        fy_mpi_broadcast(rank == 0 ? read_points(file, 0, k, device) : NULL, 0, device, WORLD);
    shard own =
        make_shard(read_points(file, rows * rank / ranks, rows * (rank + 1) / ranks, device), rows);
    if (fy_mpi_check(fy_eval(FY_LIST(centres, own.fixed)), WORLD) != FY_OK)
        return fy_error_code();
    int steps = converge(&own, centres);
    fy_tensor *labels = steps < 0 ? NULL : fy_mpi_all_gather(nearest(&own, centres), 0, WORLD);
    if (!labels)
        return fy_error_code();

    const char *names[] = {"centres", "labels"};
    fy_status status =
        rank == 0 ? fy_save_members(output, names, FY_LIST(centres, labels), NULL) : FY_OK;
    if (rank == 0 && status == FY_OK)
        printf("%lld points on %d ranks, the first on %s: %d steps\n", (long long)rows, ranks,
               fy_device_name(device), steps);
    return fy_mpi_check(status, WORLD);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    fy_status status = fy_error_set(FY_ERR_ARGUMENT, "usage: kmeans POINTS.npy K OUT.npz [DEVICE]");
    if (argc == 4 || argc == 5) {
        fy_scope scope = fy_scope_begin();
        fy_file *file = fy_scope_adopt(fy_file_open(argv[1]));
        char *end;
        long long k = strtoll(argv[2], &end, 10);
        status = cluster(file, *end ? 0 : k, argv[3], argc == 5 ? argv[4] : "auto");
        fy_scope_end(scope, NULL);
    }
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    if (status != FY_OK && rank == 0)
        fprintf(stderr, "kmeans: %s\n", fy_error_message());
    MPI_Finalize();
    return status != FY_OK;
}
