/* A command is one piece of work for a device's queue, as data: what to run, on which memory, with
 * which numbers. One that is submitted at once borrows all that from the caller's stack. One in a
 * list owns a copy, and holds its kernel and its buffers, so it can be submitted at any later time
 * and any number of times. */
#ifndef FYI_COMMAND_H
#define FYI_COMMAND_H

#include "device/device.h"

/* Each says what `launch.arguments` points to. */
typedef enum fyi_command_kind {
    FYI_COMMAND_KERNEL,   /* the kernel's struct; only two kinds use the memories and the grid */
    FYI_COMMAND_PIECE,    /* a fyi_piece and its data, for an interpreter; see device/batch.h */
    FYI_COMMAND_JOB,      /* a fyi_job, for a backend that runs those itself */
    FYI_COMMAND_GEMM,     /* a fyi_gemm */
    FYI_COMMAND_FFT,      /* a fyi_transform */
    FYI_COMMAND_CONV,     /* a fyi_conv_operands */
    FYI_COMMAND_SEQUENCE, /* nothing; the handle is one of device/sequencer.h */
    FYI_COMMAND_ROUTINE,  /* nothing; the code is a fyi_routine, which gets the memories */
    FYI_COMMAND_UPLOAD,   /* the bytes for `address` */
    FYI_COMMAND_DOWNLOAD, /* the place for the bytes at `address` */
    FYI_COMMAND_FETCH,    /* a fyi_fetch, for `address` */
    FYI_COMMAND_FACTOR    /* a fyi_factoring; one with no owners leaves an answer in it */
} fyi_command_kind;

typedef struct fyi_transform {
    fyi_address from;
    fyi_address to;
    fyi_address workspace;
    fyi_mutex *running; /* held while the handle is in use */
    const struct fyi_fft_library *library;
} fyi_transform;

/* Bytes of another device of the same backend. */
typedef struct fyi_fetch {
    fy_device *peer;
    fyi_address from;
    size_t bytes;
} fyi_fetch;

struct fyi_command;

/* Work that a layer above carries out. */
typedef struct fyi_routine {
    fyi_resource resource;
    fy_status (*run)(struct fyi_routine *routine, const struct fyi_command *command);
} fyi_routine;

/* What gives a recorded kernel other numbers each time, as a generator does. */
typedef struct fyi_supply {
    fyi_resource resource;
    void (*renew)(struct fyi_supply *supply, struct fyi_command *command);
} fyi_supply;

typedef struct fyi_command {
    fyi_command_kind kind;
    /* The work may be far more than `steps`, as that of a user's kernel may. */
    bool is_unbounded;
    /* A kernel's grid has one axis, whose groups are independent, and is cut into as many slices as
     * the device needs. The kernel adds word `first_group_word` of its struct to a group's number.
     */
    bool is_sliced;
    uint8_t first_group_word;
    bool is_brief;      /* the caller is given no notice of a delay */
    bool runs_alone;    /* a piece has launches of its own, at once */
    bool shares_launch; /* set if a piece has joined others */
    bool was_declined;  /* set if a library left the work undone */
    bool is_fallback;   /* in a list: it runs only if the product before it was declined */
    const char *label;  /* for messages and traces */
    double steps;       /* an estimate, as in device/watchdog.h */

    void *handle;                /* the backend's kernel, or its library's plan */
    fyi_resource *code;          /* that keeps the handle valid; NULL if nothing need do so */
    fyi_resource *const *owners; /* of the `launch.memory_count` memories that it touches */
    fyi_supply *supply;          /* only in a list, and optional */
    fyi_launch launch;
    fyi_address address;
} fyi_command;

/* An empty one, to copy on the path of a small call: a compiler clears so many bytes with an
 * instruction that is slow to start. */
extern const fyi_command fyi_blank_command;

/* Whether it moves bytes between devices, and is not counted as a launch. */
static inline bool fyi_command_is_transfer(const fyi_command *command) {
    return command->kind >= FYI_COMMAND_UPLOAD && command->kind <= FYI_COMMAND_FETCH;
}

/* Hands it to the backend, for device/queue.c. After a failure it may be started again, and goes on
 * from the slice that failed unless it has been rewound. */
fy_status fyi_command_start(fy_device *device, fyi_command *command);

void fyi_command_rewind(fyi_command *command);

/* False for a grid that is cut into slices. */
bool fyi_command_is_one_launch(const fy_device *device, const fyi_command *command);

/* Commands of one device, in order. Zeroed but for its device, it is empty. */
typedef struct fyi_commands {
    fy_device *device;
    size_t count;
    size_t capacity;
    fyi_command **commands;
    uint64_t computed_bytes; /* that running them adds to the counter */
} fyi_commands;

/* Appends a copy of a command whose memories all have owners. */
fy_status fyi_commands_add(fyi_commands *list, const fyi_command *command);

/* Drops all but the first `count`. At 0 the list owns nothing. */
void fyi_commands_truncate(fyi_commands *list, size_t count);

#endif
