/* Running a grid. The threads of a block take turns on fibers. A fiber whose thread ends goes
 * straight on to the next thread, so a kernel without barriers needs one fiber and no switches.
 * A warp runs as far as it can before the next begins, so an exchange is no barrier for a block. */
#include "stand_in.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_BYTES ((size_t)256 << 10)
#define WARP_THREADS 32u

/* The compiler's own jumps save three registers and make no system call. ucontext serves only to
 * move onto a new stack. */
typedef struct fiber {
    void *jump[5];
    bool made;
    stand_in_index thread;
    long accesses;   /* of that thread, to global memory */
    unsigned number; /* of that thread, in its block */
} fiber;

static void barrier(void);
static unsigned exchange(unsigned lanes, unsigned word, int difference);

stand_in_machine stand_in_state = {.barrier = barrier, .exchange = exchange};

static fiber scheduler;
static fiber fibers[MAX_BLOCK_THREADS];
static fiber *running;

static struct {
    const stand_in_kernel *kernel;
    void **parameters;
    unsigned thread_count;
    unsigned started;
    unsigned waiting;
    unsigned warp_end; /* the first thread that may not start yet */
    unsigned exchanging;
    unsigned offered[WARP_THREADS];
    unsigned passed[WARP_THREADS];
    CUresult fault;
} block;

static __attribute__((noinline, noreturn)) void jump_to(fiber *to) {
    __builtin_longjmp(to->jump, 1);
}

static __attribute__((noinline)) void switch_fiber(fiber *from, fiber *to) {
    if (__builtin_setjmp(from->jump) == 0)
        jump_to(to);
}

static void barrier(void) {
    block.waiting++;
    switch_fiber(running, &scheduler);
}

static unsigned exchange(unsigned lanes, unsigned word, int difference) {
    unsigned other = running->number ^ (unsigned)difference;
    if (lanes != 0xffffffffu || (unsigned)difference >= WARP_THREADS || other >= block.thread_count)
        kernel_fault(CUDA_ERROR_LAUNCH_FAILED, "a shuffle with a thread that takes no part", other);
    block.offered[running->number % WARP_THREADS] = word;
    block.exchanging++;
    /* After a direct call the compiler would count on registers that other fibers use. */
    void (*volatile yield)(fiber *, fiber *) = switch_fiber;
    yield(running, &scheduler);
    return block.passed[other % WARP_THREADS];
}

static stand_in_index index_of(uint64_t flat, stand_in_index size) {
    if (flat < size.x)
        return (stand_in_index){(unsigned)flat, 0, 0};
    return (stand_in_index){(unsigned)(flat % size.x), (unsigned)(flat / size.x % size.y),
                            (unsigned)(flat / size.x / size.y)};
}

static void fiber_main(void) {
    for (;;) {
        while (block.started < block.warp_end) {
            running->number = block.started;
            running->thread = index_of(block.started++, stand_in_state.block_size);
            stand_in_state.thread = running->thread;
            running->accesses = 0;
            block.kernel->run(block.parameters);
        }
        switch_fiber(running, &scheduler);
    }
}

static __attribute__((noinline, noreturn)) void start_fiber(fiber *next) {
    static char *stacks;
    if (!stacks)
        stacks = mmap(NULL, MAX_BLOCK_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    static ucontext_t context;
    if (stacks == MAP_FAILED || getcontext(&context) != 0)
        abort();
    /* Stacks that begin at one offset in a page would compete for the same cache lines. */
    size_t number = (size_t)(running - fibers);
    context.uc_stack.ss_sp = stacks + number * STACK_BYTES;
    context.uc_stack.ss_size = STACK_BYTES - number % 64 * 576;
    context.uc_link = NULL;
    makecontext(&context, fiber_main, 0);
    next->made = true;
    setcontext(&context);
    abort();
}

/* Runs a fiber until it waits for others, runs out of threads, or faults. */
static __attribute__((noinline)) void resume(fiber *next) {
    running = next;
    stand_in_state.thread = next->thread;
    if (__builtin_setjmp(scheduler.jump) != 0)
        return;
    if (running->made)
        jump_to(running);
    start_fiber(running);
}

void kernel_fault(CUresult code, const char *what, uintptr_t address) {
    block.fault = rule_broken(code, "%s at %#zx, by thread %u of block %u", what, (size_t)address,
                              stand_in_state.thread.x, stand_in_state.block.x);
    jump_to(&scheduler);
}

void count_access(uintptr_t address, size_t bytes) {
    stand_in_count.accesses++;
    stand_in_count.accessed_bytes += (long)bytes;
    if (++running->accesses > MAX_THREAD_ACCESSES)
        kernel_fault(CUDA_ERROR_LAUNCH_TIMEOUT, "the watchdog ended a long loop", address);
}

/* Takes the warp whose threads are on these fibers through its exchanges. */
static CUresult run_exchanges(fiber *first, unsigned threads) {
    while (block.exchanging > 0 && !block.fault) {
        REQUIRE(block.exchanging == threads, CUDA_ERROR_LAUNCH_FAILED,
                "only %u of a warp's %u threads reach a shuffle", block.exchanging, threads);
        block.exchanging = 0;
        memcpy(block.passed, block.offered, sizeof block.passed);
        for (unsigned i = 0; i < threads && !block.fault; i++)
            resume(first + i);
    }
    return block.fault;
}

/* Takes each warp to its next barrier or its end. Threads that end at once share a fiber. */
static CUresult run_warps(bool starts) {
    fiber *next = fibers;
    CUresult result = CUDA_SUCCESS;
    for (unsigned begin = 0; begin < block.thread_count && !result; begin += WARP_THREADS) {
        unsigned left = block.thread_count - begin;
        unsigned threads = left < WARP_THREADS ? left : WARP_THREADS;
        fiber *first = starts && block.waiting == 0 ? fibers : next;
        if (starts)
            block.warp_end = begin + threads;
        for (next = first;
             (starts ? block.started < block.warp_end : next < first + threads) && !block.fault;)
            resume(next++);
        result = run_exchanges(first, threads);
    }
    return result;
}

static CUresult run_block(void) {
    const stand_in_kernel *kernel = block.kernel;
    if (kernel->shared_begin)
        memset(kernel->shared_begin, 0xfd, (size_t)(kernel->shared_end - kernel->shared_begin));
    block.started = 0;
    block.waiting = 0;
    block.exchanging = 0;
    CUresult result = run_warps(true);
    while (block.waiting > 0 && !result) {
        REQUIRE(block.waiting == block.thread_count, CUDA_ERROR_LAUNCH_FAILED,
                "only %u of %u threads reach a barrier", block.waiting, block.thread_count);
        block.waiting = 0;
        result = run_warps(false);
    }
    return result;
}

CUresult run_grid(const stand_in_kernel *kernel, void **parameters, stand_in_index grid,
                  stand_in_index block_size) {
    block.kernel = kernel;
    block.parameters = parameters;
    block.thread_count = block_size.x * block_size.y * block_size.z;
    block.fault = CUDA_SUCCESS;
    stand_in_state.grid_size = grid;
    stand_in_state.block_size = block_size;
    CUresult result = CUDA_SUCCESS;
    for (uint64_t i = 0; i < (uint64_t)grid.x * grid.y * grid.z && !result; i++) {
        stand_in_state.block = index_of(i, grid);
        result = run_block();
    }
    /* A fault leaves fibers in the middle of their threads. */
    if (result)
        memset(fibers, 0, sizeof fibers);
    return result;
}
