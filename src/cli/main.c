/* The `ferry` command. */
#include "base/base.h"
#include "cli/commands.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *arguments;
    const char *summary;
    int (*run)(int count, char **arguments);
} command;

static const command commands[] = {
    {"bench", "[--small] [--list] [DEVICE [ROW | GROUP]...]",
     "Time and check the benchmarks on a device, and print a report", fyi_command_bench},
    {"cache", "[show | clear]", "Show or remove the compiled kernels that are kept on disk",
     fyi_command_cache},
    {"devices", "[--json]", "List the devices and the strings that select them",
     fyi_command_devices},
    {"info", "FILE",
     "Show the names, types, shapes and ranges in a .npy, .npz, .safetensors or .gguf file",
     fyi_command_info},
    {"selftest", "[DEVICE [FAMILY]...]", "Check every kernel on a device against cpu",
     fyi_command_selftest},
    {"tune", "[--show | --forget | --small] [DEVICE [SETTING]...]",
     "Time the candidates for a device's settings, and save the winners", fyi_command_tune},
};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < FYI_COUNT(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static void print_usage(FILE *stream) {
    fprintf(stream, "Usage: ferry COMMAND [ARGUMENTS]\n       ferry --help | --version\n\n");
    for (size_t i = 0; i < FYI_COUNT(commands); i++)
        fprintf(stream, "  %s %s\n      %s\n", commands[i].name, commands[i].arguments,
                commands[i].summary);
}

int fyi_command_refuse(const char *name, const char *argument) {
    const command *found = find_command(name);
    fprintf(stderr, "ferry %s: unexpected argument \"%s\"\nUsage: ferry %s %s\n", name, argument,
            name, found ? found->arguments : "");
    return FYI_EXIT_USAGE;
}

int fyi_command_fail(void) {
    fprintf(stderr, "ferry: %s\n", fy_error_message());
    return FYI_EXIT_FAILED;
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int dispatch(int count, char **arguments) {
    if (count <= 0) {
        print_usage(stderr);
        return FYI_EXIT_USAGE;
    }
    if (asks_for_help(arguments[0]) || strcmp(arguments[0], "help") == 0) {
        print_usage(stdout);
        return FYI_EXIT_OK;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        printf("ferry %s\n", fy_version());
        return FYI_EXIT_OK;
    }
    const command *found = find_command(arguments[0]);
    if (!found) {
        fprintf(stderr, "ferry: \"%s\" is not a command\n", arguments[0]);
        print_usage(stderr);
        return FYI_EXIT_USAGE;
    }
    if (count > 1 && asks_for_help(arguments[1])) {
        printf("Usage: ferry %s %s\n%s.\n", found->name, found->arguments, found->summary);
        return FYI_EXIT_OK;
    }
    return found->run(count - 1, arguments + 1);
}

static int run(int argc, char **argv) {
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "ferry: the output could not be written\n");
        return FYI_EXIT_FAILED;
    }
    return status;
}

#ifdef _WIN32
int wmain(int argc, wchar_t **argv);
int wmain(int argc, wchar_t **argv) {
    return fyi_run_command(run, argc, argv);
}
#else
int main(int argc, char **argv) {
    return run(argc, argv);
}
#endif
