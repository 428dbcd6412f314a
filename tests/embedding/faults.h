/* Counting, and refusing, what Ferry asks of the system and of the drivers. The linker's --wrap
 * puts these between the library and malloc, mmap, pthread_create and the drivers' functions. */
#ifndef TEST_FAULTS_H
#define TEST_FAULTS_H

#include <ferry/ferry.h>

/* Which requests fail, on any thread. Set and end one while no other thread is in Ferry. */
typedef struct fault_plan {
    long first;     /* counted from 1; 0 for none */
    bool persists;  /* every later one fails too */
    bool of_memory; /* a driver says that it is out of memory, and not that it is broken */
    bool of_entry;  /* only attempts to enter a CUDA context count, which otherwise never do */
} fault_plan;

void heap_refuse(fault_plan wanted);
/* Ends the plan, and tells whether it refused anything. */
bool heap_relent(void);

/* Of the whole program, drivers and other shared libraries aside. */
typedef struct heap_totals {
    long blocks;
    long bytes;
    long requests;
} heap_totals;

heap_totals heap_now(void);

void driver_refuse(fault_plan wanted);
/* Ends the plan, and names the first function that it failed; NULL if none. */
const char *driver_relent(void);

/* From now on every call on the device's context or queue fails. NULL ends that. */
void driver_lose(fy_device *device);

/* References to contexts, queues, buffers, programs, kernels, events and the like. */
long driver_objects(void);

#endif
