/* What passes between the stand-in driver and a kernel compiled for the CPU. Both C and C++. */
#ifndef STAND_IN_KERNEL_ABI_H
#define STAND_IN_KERNEL_ABI_H

typedef struct stand_in_index {
    unsigned x;
    unsigned y;
    unsigned z;
} stand_in_index;

/* The thread that is running. */
typedef struct stand_in_machine {
    stand_in_index thread;
    stand_in_index block;
    stand_in_index block_size;
    stand_in_index grid_size;
    void (*barrier)(void);
    unsigned (*exchange)(unsigned lanes, unsigned word, int difference);
} stand_in_machine;

typedef struct stand_in_kernel {
    void (*run)(void **parameters); /* as one thread */
    unsigned parameter_count;
    const unsigned *sizes;
    const unsigned *alignments;
    char *shared_begin;
    char *shared_end;
} stand_in_kernel;

#endif
