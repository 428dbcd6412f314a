/* Ferry's side of ci/bench, on one device. It describes itself, and then answers each line of its
 * input with a line of JSON:
 *
 *     load ROW [FOLDER]    makes the inputs, saves them in the folder, and checks the first call
 *     time SECONDS         times calls for about that long
 *     drop                 frees the row */
#include "bare_launch.h"

#include "cli/bench/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_text(const char *key, const char *text) {
    printf("\"%s\": \"", key);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    }
    putchar('"');
}

static void print_doubles(const char *key, const double *values, int64_t count) {
    printf("\"%s\": [", key);
    for (int64_t i = 0; i < count; i++)
        printf("%s%.17g", i ? ", " : "", values[i]);
    printf("], ");
}

static void print_integers(const char *key, const int64_t *values, int64_t count) {
    printf("\"%s\": [", key);
    for (int64_t i = 0; i < count; i++)
        printf("%s%lld", i ? ", " : "", (long long)values[i]);
    printf("], ");
}

static void describe_row(const char *group, const bench_row *row) {
    printf("{\"name\": \"%s\", \"group\": \"%s\", \"dtype\": \"%s\", \"calls\": %d, \"targets\": [",
           row->name, group, fy_dtype_name(row->dtype), row->calls ? (int)row->calls : 1);
    for (int i = 0; i < BENCH_MAX_TARGETS && row->targets[i].peers; i++) {
        const bench_target *target = &row->targets[i];
        printf("%s{\"peers\": \"%s\", \"host\": %g, \"driver\": %g, \"gpu\": %g}", i ? ", " : "",
               target->peers, target->host, target->driver, target->gpu);
    }
    printf("], ");
    print_text("title", row->title);
    printf("}");
}

static void describe(const fy_device_properties *device) {
    bool host = strcmp(device->backend, "host") == 0;
    const char *kind = device->is_gpu ? "gpu" : host ? "host" : "driver";
    printf("\"kind\": \"%s\", \"units\": %d, \"rows\": [", kind, device->compute_units);
    for (const bench_group *const *group = bench_groups; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            describe_row((*group)->name, &(*group)->rows[i]);
            printf(", ");
        }
    }
    describe_row("basic", &bare_launch);
    printf("], \"version\": \"%s\", ", fy_version());
    print_text("product", device->name);
}

static const bench_row *find_row(const char *name) {
    for (const bench_group *const *group = bench_groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            if (strcmp((*group)->rows[i].name, name) == 0)
                return &(*group)->rows[i];
    return strcmp(name, bare_launch.name) == 0 ? &bare_launch : NULL;
}

static fy_status save_inputs(const bench_job *job, const char *folder) {
    fy_status status = FY_OK;
    for (int i = 0; status == FY_OK && i < BENCH_MAX_INPUTS && job->in[i]; i++) {
        char path[4200];
        snprintf(path, sizeof path, "%s/%d.npy", folder, i);
        /* NumPy has no bf16, whose values f32 holds. */
        fy_dtype dtype = fy_dtype_of(job->in[i]);
        fy_tensor *saved = fy_astype(job->in[i], dtype == FY_BF16 ? FY_F32 : dtype);
        status = fy_save(path, saved);
        fy_free(saved);
    }
    return status;
}

static void load(bench_trial *trial, fy_status status, const char *folder) {
    if (status == FY_OK && folder)
        status = save_inputs(&trial->job, folder);
    if (status == FY_OK)
        status = bench_check(trial);
    if (status != FY_OK) {
        print_text(status == FY_ERR_UNAVAILABLE ? "absent" : "error", fy_error_message());
        return;
    }
    const bench_job *job = &trial->job;
    print_integers("shape", job->shape.values, job->shape.count);
    print_integers("places", trial->places, trial->probes);
    print_doubles("expected", trial->expected, trial->probes);
    printf("\"count\": %lld, \"tolerance\": %g, \"floor\": %g, \"bytes\": %.17g, "
           "\"operations\": %.17g, \"first\": %g",
           (long long)trial->result_count, job->tolerance, trial->row->floor, job->bytes,
           job->operations, trial->first);
}

static void take_turn(bench_trial *trial, double seconds) {
    double times[BENCH_MAX_RUNS];
    int count = bench_time(trial, seconds, times);
    if (count == 0) {
        print_text("error", fy_error_message());
        return;
    }
    print_doubles("times", times, count);
    printf("\"note_missed\": %s, ", trial->job.note_missed ? "true" : "false");
    print_text("note", trial->job.note);
}

static const bench_row *unspoiled;

static fy_tensor *wrong_run(bench_job *job) {
    return fy_mul(unspoiled->run(job), fy_float(1.02));
}

static fy_tensor *unfinished_run(bench_job *job) {
    fy_negative(job->in[0]);
    return unspoiled->run(job);
}

/* Only the first call, which is checked, does the work. */
static fy_tensor *idle_run(bench_job *job) {
    static bool has_run;
    fy_tensor *result = has_run ? job->in[0] : unspoiled->run(job);
    has_run = true;
    return result;
}

typedef fy_tensor *(*run_function)(bench_job *job);

/* The row with a fault, if one is given, to show that the checks notice. */
static const bench_row *spoil(const bench_row *row, run_function fault) {
    static bench_row spoiled;
    unspoiled = row;
    spoiled = *row;
    spoiled.run = fault;
    return fault ? &spoiled : row;
}

static void serve(fy_device *device, bool small, run_function fault) {
    static bench_trial trial;
    bool loaded = false;
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        const char *command = strtok(line, " \n");
        const char *argument = command ? strtok(NULL, " \n") : NULL;
        const bench_row *row = argument ? find_row(argument) : NULL;
        printf("{");
        if (row && !loaded && strcmp(command, "load") == 0) {
            const char *folder = strtok(NULL, "\n");
            load(&trial, bench_open(&trial, spoil(row, fault), device, small), folder);
            loaded = true;
        } else if (argument && loaded && strcmp(command, "time") == 0) {
            take_turn(&trial, strtod(argument, NULL));
        } else if (command && loaded && strcmp(command, "drop") == 0) {
            bench_close(&trial);
            loaded = false;
        } else {
            print_text("error", "the worker does not understand the request");
        }
        printf("}\n");
        fflush(stdout);
    }
    if (loaded)
        bench_close(&trial);
}

static bool has_flag(int argc, char **argv, const char *flag) {
    for (int i = 2; i < argc; i++)
        if (strcmp(argv[i], flag) == 0)
            return true;
    return false;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: bench_worker DEVICE [--small] [--spoil | --unfinished | --idle]\n");
        return 2;
    }
    fy_device *device = fy_device_get(argv[1]);
    fy_device_properties properties = {.size = sizeof properties};
    bool opened = fy_device_info(device, &properties) == FY_OK;
    printf("{");
    if (opened)
        describe(&properties);
    else
        print_text("error", fy_error_message());
    printf("}\n");
    fflush(stdout);
    run_function fault = has_flag(argc, argv, "--spoil")        ? wrong_run
                         : has_flag(argc, argv, "--unfinished") ? unfinished_run
                         : has_flag(argc, argv, "--idle")       ? idle_run
                                                                : NULL;
    if (opened)
        serve(device, has_flag(argc, argv, "--small"), fault);
    return !opened;
}
