#include "codegen/rows.h"

#include <string.h>

#define LEAST_BLOCK 2048
/* Of a block's values, which lie in a core's cache, and on the stack of a driver's thread. */
#define MOST_BLOCK_BYTES (1 << 20)

int fyi_rows_block(int64_t length) {
    /* A turned block needs a few vectors of rows. */
    int block = length < FY_LANES ? 2 * LEAST_BLOCK : LEAST_BLOCK;
    while (block < length)
        block *= 2;
    return block;
}

bool fyi_rows_fit(const fy_device *device, int64_t length, size_t element_bytes,
                  size_t fold_bytes) {
    if (!device->capabilities.gpu_shaped)
        return element_bytes * (size_t)fyi_rows_block(length) <= MOST_BLOCK_BYTES;
    size_t places = (size_t)fyi_max(device->tuning.group_size, FYI_MOST_SEGMENTS * FY_LANES / 2);
    return fold_bytes * places <= device->capabilities.local_bytes * 3 / 4;
}

/* Two calls may have made the same test. */
static int first_alike(const fyi_job *job, int value) {
    int first = 0;
    while (memcmp(&job->instructions[first], &job->instructions[value], sizeof(fyi_instruction)) !=
           0)
        first++;
    return first;
}

void fyi_find_guards(const fyi_job *job, fyi_guard *guards) {
    const fyi_guard always = {-1};
    const fyi_guard unused = {-2};
    bool gathers = false;
    for (int value = 0; value < job->instruction_count; value++) {
        guards[value] = unused;
        gathers |= job->instructions[value].action == FYI_GATHER;
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        guards[job->operands[i].value] = always;
    for (int value = job->instruction_count - 1; value >= 0; value--) {
        const fyi_instruction *step = &job->instructions[value];
        /* What is skipped leaves any bits behind, which must not become an address. */
        bool chooses = step->per_row && step->action == FYI_APPLY &&
                       step->operation == FYI_OP_where && guards[value].mask < 0 && !gathers &&
                       job->instructions[step->inputs[2]].input_count > 0;
        for (int k = 0; k < step->input_count; k++) {
            fyi_guard need = guards[value];
            if (chooses && k < 2)
                need = (fyi_guard){(int16_t)first_alike(job, step->inputs[2]), k == 0};
            fyi_guard *known = &guards[step->inputs[k]];
            bool agrees = fyi_guards_equal(*known, unused) || fyi_guards_equal(*known, need);
            *known = agrees ? need : always;
        }
    }
    for (int value = 0; value < job->instruction_count; value++) {
        int mask = guards[value].mask;
        if (mask < 0 || mask >= value || guards[mask].mask >= 0)
            guards[value] = always;
    }
}
