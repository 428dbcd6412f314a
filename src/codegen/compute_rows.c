/* fy_compute for a job that folds. */
#include "codegen/compute.h"
#include "codegen/rows.h"
#include "kernel/source.h"

static bool is_fold(const fyi_job *job, int value) {
    return job->instructions[value].action == FYI_FOLD;
}

static bool is_scalar(const fyi_job *job, int value) {
    return job->instructions[value].action == FYI_SCALAR;
}

/* ---- On a GPU: one element, from the folds that are known. Each level of folds calls it again,
 * and the compiler drops what that level does not use. ---- */

static void list_folds(fyi_text *source, const fyi_job *job, const int *levels, int level) {
    for (int value = 0; value < job->instruction_count; value++)
        if (is_fold(job, value) && (level == 0 || levels[value] == level))
            fyi_text_add(source, " X(%d, _%s, fy_op_%s_%s)", value, fyi_value_type(job, value),
                         fyi_operations[job->instructions[value].operation].name,
                         fyi_value_type(job, value));
    fyi_text_add(source, "\n");
}

void fyi_write_team_compute(fyi_text *source, const fyi_job *job) {
    int levels[FYI_MAX_INSTRUCTIONS];
    int deepest = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        levels[value] = 0;
        for (int i = 0; i < instruction->input_count; i++)
            levels[value] = (int)fyi_max(levels[value], levels[instruction->inputs[i]]);
        levels[value] += is_fold(job, value);
        deepest = (int)fyi_max(deepest, levels[value]);
    }
    for (int level = 0; level <= deepest; level++) {
        fyi_text_add(source, "#define FY_FOLDS_%d(X)", level);
        list_folds(source, job, levels, level);
    }
    fyi_text_add(source, "#define FY_LEVELS(X)");
    for (int level = 1; level <= deepest; level++)
        fyi_text_add(source, " X(FY_FOLDS_%d)", level);
    fyi_text_add(source, "\nFY_FUNCTION void fy_compute(FY_FOLDS_0(FY_FOLD_PARAMETERS) "
                         "FY_COMPUTE_PARAMETERS) {\n");
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        const char *type = fyi_value_type(job, value);
        if (instruction->action == FYI_FOLD)
            fyi_text_add(source, "    *term%d = v%d;\n    const fy_%s_t v%d = fold%d;\n", value,
                         instruction->inputs[0], type, value, value);
        else if (instruction->action == FYI_SPREAD)
            fyi_text_add(source, "    const fy_%s_t v%d = v%d;\n", type, value,
                         instruction->inputs[0]);
        else
            fyi_write_value(source, job, value, "", false);
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        fyi_text_add(source, "    *output%d = v%d;\n", i, job->operands[i].value);
    fyi_text_add(source, "}\n");
}

/* ---- On a CPU: a block of whole rows. Whatever must be there for all of them at once, as the
 * input of a fold must, gets a loop that computes it from the inputs and from the arrays
 * kept<value> that earlier loops have filled. ---- */

typedef struct block {
    fyi_text *source;
    const fyi_job *job;
    const fyi_variant *variant;
    fyi_guard guards[FYI_MAX_INSTRUCTIONS];
    int uses_left[FYI_MAX_INSTRUCTIONS];
    bool kept[FYI_MAX_INSTRUCTIONS];
} block;

/* One loop, over the rows or over the elements. */
typedef struct loop {
    bool per_row;
    bool stores; /* the outputs of its kind */
    bool needs[FYI_MAX_INSTRUCTIONS];
    bool keeps[FYI_MAX_INSTRUCTIONS];
} loop;

static bool computes(const block *b, const loop *l, int value) {
    const fyi_instruction *instruction = &b->job->instructions[value];
    return l->needs[value] && !b->kept[value] && instruction->input_count > 0 &&
           instruction->action != FYI_SPREAD;
}

/* Finds what the values that are marked depend on, and what of that later loops will want. */
static void complete(block *b, loop *l, fyi_guard guard) {
    for (int value = b->job->instruction_count - 1; value >= 0; value--) {
        const fyi_instruction *instruction = &b->job->instructions[value];
        if (!computes(b, l, value))
            continue;
        /* What a loop that may be skipped shares with others, they compute again. */
        bool for_good = guard.mask < 0 || fyi_guards_equal(guard, b->guards[value]);
        l->keeps[value] |= for_good && b->uses_left[value] > 0;
        for (int i = 0; i < instruction->input_count; i++) {
            l->needs[instruction->inputs[i]] = true;
            b->uses_left[instruction->inputs[i]] -= for_good;
        }
    }
}

/* Skipped work leaves zeros for the loops over rows, which compute both sides of a `where`. */
static void declare(const block *b, int value, bool per_row) {
    fyi_text_add(b->source, "fy_%s_t FY_ALIGNED(64) kept%d[%s]%s;\n", fyi_value_type(b->job, value),
                 value, per_row ? "FY_ROWS" : "FY_BLOCK",
                 per_row && b->guards[value].mask >= 0 ? " = {0}" : "");
}

static void write_guard(const block *b, fyi_guard guard) {
    if (guard.mask >= 0)
        fyi_text_add(b->source, "if (fy_some_row_has(kept%d, FY_ROW_COUNT, %d))\n", guard.mask,
                     guard.side);
    fyi_text_add(b->source, "{\n");
}

static void write_body(const block *b, const loop *l, bool careful) {
    const fyi_job *job = b->job;
    fyi_text_add(b->source, "%s {\n", l->per_row ? "FY_EACH_ROW" : "FY_EACH_IN_ROWS");
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        const char *type = fyi_value_type(job, value);
        if (!l->needs[value])
            continue;
        if (b->kept[value])
            fyi_text_add(b->source, "    const fy_%s_t v%d = kept%d[i];\n", type, value, value);
        else if (instruction->action == FYI_SPREAD)
            fyi_text_add(b->source, "    const fy_%s_t v%d = kept%d[FY_OWN_ROW];\n", type, value,
                         instruction->inputs[0]);
        else
            fyi_write_block_value(b->source, job, b->variant, value, careful);
        if (l->keeps[value])
            fyi_text_add(b->source, "    kept%d[i] = v%d;\n", value, value);
    }
    for (int i = job->input_count; l->stores && i < job->operand_count; i++)
        if (job->instructions[job->operands[i].value].per_row == l->per_row)
            fyi_text_add(b->source, "    output%d[i] = v%d;\n", i, job->operands[i].value);
    fyi_text_add(b->source, "}\n");
}

static void write_loop(block *b, loop *l, fyi_guard guard) {
    complete(b, l, guard);
    bool limited = false;
    for (int value = 0; value < b->job->instruction_count; value++) {
        limited |= computes(b, l, value) && fyi_fast_limit(&b->job->instructions[value]);
        if (l->keeps[value])
            declare(b, value, l->per_row);
    }
    write_guard(b, guard);
    fyi_text_add(b->source, "int beyond = 0;\n");
    write_body(b, l, false);
    if (limited) {
        fyi_text_add(b->source, "if (beyond)\n");
        write_body(b, l, true);
    }
    fyi_text_add(b->source, "}\n");
    for (int value = 0; value < b->job->instruction_count; value++)
        b->kept[value] |= l->keeps[value];
}

static void keep(block *b, int value, bool per_row) {
    if (b->kept[value])
        return;
    loop l = {per_row};
    l.needs[value] = l.keeps[value] = true;
    write_loop(b, &l, b->guards[value]);
}

/* Whether a fold reads its rows where an operand has them. */
static bool folds_in_place(const fyi_job *job, const fyi_variant *variant, int value) {
    const fyi_instruction *input = &job->instructions[job->instructions[value].inputs[0]];
    return input->action == FYI_LOAD && variant->modes[input->inputs[0]] == FYI_MODE_DIRECT;
}

/* The first fold that can use the same function. */
static int first_like(const fyi_job *job, const fyi_variant *variant, int value) {
    const fyi_instruction *fold = &job->instructions[value];
    int first = 0;
    while (!is_fold(job, first) || job->instructions[first].operation != fold->operation ||
           job->instructions[first].dtype != fold->dtype ||
           folds_in_place(job, variant, first) != folds_in_place(job, variant, value))
        first++;
    return first;
}

static void define_folds(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    for (int value = 0; value < job->instruction_count; value++) {
        if (!is_fold(job, value) || first_like(job, variant, value) != value)
            continue;
        fyi_source_select_type(source, job->instructions[value].dtype);
        fyi_text_add(source,
                     "#define FY_FOLD fy_fold%d\n#define FY_FOLD_SPACE %s\n#define FY_COMBINE "
                     "fy_op_%s_%s\n",
                     value, folds_in_place(job, variant, value) ? "FY_GLOBAL" : "",
                     fyi_operations[job->instructions[value].operation].name,
                     fyi_value_type(job, value));
        fyi_source_include(source, "fused/fold_rows.h");
    }
}

/* A fold, a call of the math library, or a spread. */
static void write_whole_step(block *b, int value) {
    const fyi_instruction *instruction = &b->job->instructions[value];
    bool in_place = is_fold(b->job, value) && folds_in_place(b->job, b->variant, value);
    int first = instruction->inputs[0];
    bool reads_per_row =
        instruction->action == FYI_APPLY ? instruction->per_row : !instruction->per_row;
    for (int i = 0; i < instruction->input_count && !in_place; i++)
        if (!is_scalar(b->job, instruction->inputs[i]))
            keep(b, instruction->inputs[i], reads_per_row);
    if (instruction->action == FYI_SPREAD)
        return;
    declare(b, value, instruction->per_row);
    write_guard(b, b->guards[value]);
    /* A scalar serves loops of both kinds, so its array lasts only for this step. */
    for (int i = 0; i < instruction->input_count; i++)
        if (is_scalar(b->job, instruction->inputs[i]))
            keep(b, instruction->inputs[i], reads_per_row);
    for (int i = 0; i < instruction->input_count; i++)
        b->kept[instruction->inputs[i]] &= !is_scalar(b->job, instruction->inputs[i]);
    if (instruction->action == FYI_FOLD)
        fyi_text_add(b->source, "fy_fold%d_rows(kept%d, %s%d, rows, columns);\n",
                     first_like(b->job, b->variant, value), value, in_place ? "input" : "kept",
                     in_place ? b->job->instructions[first].inputs[0] : first);
    else
        fyi_write_library_call(b->source, b->job, value,
                               instruction->per_row ? "FY_ROW_COUNT" : "count");
    fyi_text_add(b->source, "}\n");
    b->kept[value] = true;
}

void fyi_write_rows_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    block b = {source, job, variant};
    bool masks[FYI_MAX_INSTRUCTIONS] = {false};
    fyi_find_guards(job, b.guards);
    for (int value = 0; value < job->instruction_count; value++) {
        for (int i = 0; i < job->instructions[value].input_count; i++)
            b.uses_left[job->instructions[value].inputs[i]]++;
        if (b.guards[value].mask >= 0 && is_fold(job, value))
            masks[b.guards[value].mask] = true;
    }
    for (int value = 0; value < job->instruction_count; value++)
        if (b.guards[value].mask >= 0 && !masks[b.guards[value].mask])
            b.guards[value] = (fyi_guard){-1};
    for (int i = job->input_count; i < job->operand_count; i++)
        b.uses_left[job->operands[i].value]++;

    fyi_source_include(source, "fused/cpu_rows.h");
    define_folds(source, job, variant);
    fyi_text_add(source,
                 "FY_FUNCTION void fy_compute(FY_COMPUTE_PARAMETERS, int rows, int columns) {\n");
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        if (is_fold(job, value) || instruction->action == FYI_SPREAD ||
            fyi_uses_library(instruction))
            write_whole_step(&b, value);
        if (masks[value])
            keep(&b, value, true);
    }
    for (int per_row = 1; per_row >= 0; per_row--) {
        loop l = {per_row};
        for (int i = job->input_count; i < job->operand_count; i++) {
            int value = job->operands[i].value;
            if (job->instructions[value].per_row != per_row)
                continue;
            l.stores = l.needs[value] = true;
            b.uses_left[value]--;
        }
        if (l.stores)
            write_loop(&b, &l, (fyi_guard){-1});
    }
    fyi_text_add(source, "}\n");
}
