/* The commands of `ferry`. Each takes the arguments after its name, and returns the exit status. */
#ifndef FYI_COMMANDS_H
#define FYI_COMMANDS_H

enum {
    FYI_EXIT_OK = 0,
    FYI_EXIT_FAILED = 1,
    FYI_EXIT_USAGE = 2
};

int fyi_command_bench(int count, char **arguments);
int fyi_command_cache(int count, char **arguments);
int fyi_command_devices(int count, char **arguments);
int fyi_command_info(int count, char **arguments);
int fyi_command_selftest(int count, char **arguments);
int fyi_command_tune(int count, char **arguments);

/* These print to standard error and return the exit status: the first for an argument that the
 * command does not take, the second for the library's last error. */
int fyi_command_refuse(const char *name, const char *argument);
int fyi_command_fail(void);

#endif
