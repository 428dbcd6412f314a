/* `ferry tune`: times the candidates of a device's settings, and saves the winners. */
#include "base/base.h"
#include "cli/bench/contest.h"
#include "cli/commands.h"
#include "cli/display.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SECONDS_A_TURN 0.02

typedef struct tuner {
    fy_device *device;
    char **names; /* of settings; none means all */
    int name_count;
    bool small;
    bool show;
    bool forget;
    int step;
    int steps;
    bool has_failed;
} tuner;

static fy_tuning_setting setting_at(fy_device *device, size_t index) {
    fy_tuning_setting setting = {.size = sizeof setting, .name = "", .benchmarks = ""};
    fy_tuning_info(device, index, &setting);
    return setting;
}

static bool is_chosen(const tuner *t, const fy_tuning_setting *setting) {
    bool is_named = t->name_count == 0;
    for (int i = 0; i < t->name_count; i++)
        is_named |= strcmp(t->names[i], setting->name) == 0;
    return is_named && setting->candidate_count > 1;
}

static const char *first_unknown_name(const tuner *t) {
    for (int i = 0; i < t->name_count; i++) {
        bool is_known = false;
        for (size_t index = 0; index < fy_tuning_count(t->device); index++)
            is_known |= strcmp(t->names[i], setting_at(t->device, index).name) == 0;
        if (!is_known)
            return t->names[i];
    }
    return NULL;
}

static double time_call(bench_trial *trial) {
    double times[BENCH_MAX_RUNS];
    int count = bench_time(trial, SECONDS_A_TURN, times);
    return count > 0 ? times[count / 2] : NAN;
}

static double time_small_call(bench_trial *trial) {
    double times[BENCH_MAX_RUNS];
    return bench_time(trial, 0, times) > 0 ? times[0] : NAN;
}

static const char *verdict_on(const bench_entrant *entrant) {
    if (entrant->is_ahead)
        return entrant->is_behind ? "ahead in one row and behind in another" : "ahead";
    return entrant->is_behind ? "behind" : "within the noise";
}

static void print_outcome(tuner *t, const bench_contest *contest, size_t winner) {
    const fy_tuning_setting *setting = &contest->setting;
    printf("%s: %lld %s\n", setting->name, (long long)setting->candidates[winner],
           winner == 0 ? "stays" : "wins");
    for (size_t i = 1; i < setting->candidate_count; i++) {
        const bench_entrant *entrant = &contest->entrants[i];
        printf("    %-17lld", (long long)setting->candidates[i]);
        if (entrant->fault[0])
            printf("FAILED in %s\n", entrant->fault);
        else
            printf("%.2f times as fast as %lld: %s\n", bench_contest_speed(contest, i),
                   (long long)setting->usual, verdict_on(entrant));
        t->has_failed |= entrant->fault[0] != '\0';
    }
}

/* Each winner is saved at once, so stopping the command keeps all that it has found. */
static fy_status tune_setting(tuner *t, fy_tuning_setting setting) {
    bench_contest contest = {t->device, setting, t->small, t->small ? time_small_call : time_call};
    fy_status status = FY_OK;
    const char *names = setting.benchmarks;
    for (const bench_row *row; (row = bench_next_row(&names)); t->step++) {
        if (status != FY_OK)
            continue;
        fyi_display_progress(t->step, t->steps, setting.name, row->name);
        status = bench_contest_add(&contest, row);
    }
    fyi_display_clear();
    if (status != FY_OK) {
        printf("%s: FAILED with the usual value, in %s\n", setting.name, fy_error_message());
        t->has_failed = true;
        return FY_OK;
    }
    size_t winner = bench_contest_winner(&contest);
    if (!t->small)
        FYI_TRY(fy_tuning_save(t->device, setting.name, setting.candidates[winner]));
    print_outcome(t, &contest, winner);
    /* The later settings are timed with it, even in deterministic mode. */
    return fy_tuning_set(t->device, setting.name, setting.candidates[winner]);
}

static fy_status print_path(fy_device *device, const char *verb) {
    char path[4200];
    if (fy_tuning_path(device, path, sizeof path) < 0)
        return fyi_last_failure();
    printf("%s %s\n", verb, path);
    return FY_OK;
}

static fy_status tune(tuner *t) {
    /* A folder that cannot be written shows before any time is spent. */
    fy_tuning_setting first = setting_at(t->device, 0);
    if (!t->small)
        FYI_TRY(fy_tuning_save(t->device, first.name, first.saved));
    FYI_TRY(fyi_display_device(t->device));
    printf("\n");
    size_t count = fy_tuning_count(t->device);
    for (size_t i = 0; i < count; i++) {
        fy_tuning_setting setting = setting_at(t->device, i);
        while (is_chosen(t, &setting) && bench_next_row(&setting.benchmarks))
            t->steps++;
    }
    for (size_t i = 0; i < count; i++) {
        fy_tuning_setting setting = setting_at(t->device, i);
        if (is_chosen(t, &setting))
            FYI_TRY(tune_setting(t, setting));
    }
    printf("\n");
    if (!t->small)
        return print_path(t->device, "Saved in");
    printf("Nothing is saved from sizes so small.\n");
    return FY_OK;
}

static fy_status show(fy_device *device) {
    FYI_TRY(fyi_display_device(device));
    printf("\n%-18s %-17s %s\n", "setting", "saved", "candidates, the usual one first");
    for (size_t i = 0; i < fy_tuning_count(device); i++) {
        fy_tuning_setting setting = setting_at(device, i);
        if (setting.saved != 0)
            printf("%-18s %-17lld", setting.name, (long long)setting.saved);
        else
            printf("%-18s %-17s", setting.name, "-");
        for (size_t k = 0; k < setting.candidate_count; k++)
            printf(" %lld", (long long)setting.candidates[k]);
        printf("\n");
    }
    printf("\n");
    return print_path(device, "The file is");
}

static fy_status forget(const tuner *t) {
    for (int i = 0; i < t->name_count; i++)
        FYI_TRY(fy_tuning_save(t->device, t->names[i], 0));
    if (t->name_count > 0)
        return print_path(t->device, "Removed from");
    FYI_TRY(fy_tuning_forget(t->device));
    return print_path(t->device, "Removed");
}

/* A file that is ignored says why. */
static void print_warning(fy_log_level level, const char *message, void *context) {
    (void)level;
    (void)context;
    fprintf(stderr, "ferry: %s\n", message);
}

static int run(tuner *t, const char *device) {
    /* The kernels that a long program ends up with are the ones to check and to time. */
    const fy_config config = {.size = sizeof config, .compile = FY_COMPILE_ALWAYS};
    if (fy_configure(&config) != FY_OK)
        return fyi_command_fail();
    fy_set_log_callback(FY_LOG_WARNING, print_warning, NULL);
    t->device = device ? fy_device_get(device) : fy_device_current();
    size_t count = fy_tuning_count(t->device);
    fy_set_log_callback(FY_LOG_WARNING, NULL, NULL);
    if (count == 0)
        return fyi_command_fail();
    const char *unknown = first_unknown_name(t);
    if (unknown) {
        fprintf(stderr, "ferry tune: %s has no setting \"%s\"; --show names them\n",
                fy_device_name(t->device), unknown);
        return FYI_EXIT_USAGE;
    }
    if ((t->show ? show(t->device) : t->forget ? forget(t) : tune(t)) != FY_OK)
        return fyi_command_fail();
    if (!t->forget && fy_is_deterministic())
        printf("Deterministic mode is on, and ignores what is saved.\n");
    return t->has_failed ? FYI_EXIT_FAILED : FYI_EXIT_OK;
}

int fyi_command_tune(int count, char **arguments) {
    tuner t = {.names = arguments};
    const char *device = NULL;
    for (int i = 0; i < count; i++) {
        bool *flag = strcmp(arguments[i], "--small") == 0    ? &t.small
                     : strcmp(arguments[i], "--show") == 0   ? &t.show
                     : strcmp(arguments[i], "--forget") == 0 ? &t.forget
                                                             : NULL;
        if (flag && !t.small && !t.show && !t.forget)
            *flag = true;
        else if (arguments[i][0] == '-')
            return fyi_command_refuse("tune", arguments[i]);
        else if (!device)
            device = arguments[i];
        else
            t.names[t.name_count++] = arguments[i];
    }
    return run(&t, device);
}
