/* Linear filters for CPUs. A task goes down a strip of the image, and keeps the rows under the
 * window in a ring of lines, widened and with their borders written out. Every step from there is a
 * weighted sum of shifted lines: one for dense weights, or one for each axis. So the image is read
 * and written once, and channels only set the distance between taps. */
/* host types: f32 f64 */
/* host code: compact */
#include "image/linear_lines.h"

#ifndef FY_IMAGE_LINEAR_CL
#define FY_IMAGE_LINEAR_CL

#define LINEAR_NO_WRAP ((int64_t)1 << 62)

/* The sums that give a row, and the places of their lines. The ring comes first. */
typedef struct {
    int64_t slot;   /* the elements of one row of the ring, which has a line for each dense layer */
    int64_t layers; /* the lines that a separable filter sums over its depth */
    int64_t recent; /* the sum of a flat window's rows that are in its second block */
    int64_t summed; /* the padded line after the sum down */
    linear_sum deep;
    linear_sum down; /* `to` is 0 if there is none */
    linear_sum along[LINEAR_MOST_LEVELS + 1];
    int64_t along_count;
} linear_plan;

typedef struct {
    int64_t plane;
    int64_t layer;
    int64_t top;
    int64_t rows;
    int64_t left;
    int64_t columns;
    int64_t before; /* of the pixels that its windows span, those left of the image */
    int64_t inside;
    int64_t after;
} linear_task;

/* Neighbouring layers follow one another, as they read the same rows. */
FY_FUNCTION linear_task linear_task_at(const linear_cpu_arguments *s, int64_t number) {
    const int64_t *lengths = s->problem.image.lengths;
    int64_t strips = (lengths[2] + s->strip - 1) / s->strip;
    int64_t bands = (lengths[1] + s->band - 1) / s->band;
    linear_task task;
    task.layer = number % lengths[0];
    number /= lengths[0];
    task.left = number % strips * s->strip;
    task.top = number / strips % bands * s->band;
    task.plane = number / strips / bands;
    task.rows = FY_MIN(s->band, lengths[1] - task.top);
    task.columns = FY_MIN(s->strip, lengths[2] - task.left);
    int64_t first = task.left - s->problem.window.before[2];
    int64_t span = task.columns + s->problem.window.taps[2] - 1;
    task.before = FY_MAX(0, -first);
    task.after = FY_MAX(0, first + span - lengths[2]);
    task.inside = span - task.before - task.after;
    return task;
}

FY_FUNCTION int64_t linear_row_at(const image_layout *image, int64_t plane, int64_t layer,
                                  int64_t row) {
    int64_t rows = (plane * image->lengths[0] + layer) * image->lengths[1] + row;
    return rows * image->lengths[2] * image->channels;
}

#endif

/* Adds `count` taps that lie `apart`. Their weights are those of the list, times `scale`. */
FY_SLOW_FUNCTION void FY_NAME(list_taps)(FY_NAME(linear_room) * room, int64_t offset, int64_t apart,
                                         int64_t count, const FY_GLOBAL T *list, T scale,
                                         int skips_zeros) {
    for (int64_t i = 0; i < count; i++) {
        room->offsets[room->taps] = offset + i * apart;
        room->weights[room->taps] = list[i] * scale;
        room->taps += !skips_zeros || list[i] != 0;
    }
}

/* A line of level k holds the means of 4^k neighbours. The last sum tiles the window with those of
 * the top level, and with up to three of each level below. */
FY_FUNCTION void FY_NAME(plan_along)(const linear_cpu_arguments *s, const FY_GLOBAL T *list,
                                     FY_NAME(linear_room) * room, linear_plan *plan, int64_t free) {
    int64_t channels = s->problem.image.channels;
    int64_t taps = s->problem.window.taps[2];
    int64_t from = plan->summed;
    for (int64_t level = 0, run = 1; level < s->levels; level++, run *= 4, free += s->pitch) {
        linear_sum sum = {free,           room->taps, room->taps + 4, (taps - 4 * run) * channels,
                          LINEAR_NO_WRAP, 0};
        for (int64_t i = 0; i < 4; i++, room->taps++) {
            room->offsets[room->taps] = from + i * run * channels;
            room->weights[room->taps] = K(0.25);
        }
        plan->along[level] = sum;
        from = free;
    }
    linear_sum last = {free, room->taps, 0, 0, LINEAR_NO_WRAP, 1};
    for (int64_t level = s->levels, done = 0; level >= 0; level--) {
        int64_t run = (int64_t)1 << 2 * level;
        int64_t count = (taps - done) / run;
        from = level > 0 ? plan->along[level - 1].to : plan->summed;
        FY_NAME(list_taps)(room, from + done * channels, run * channels, count, list, (T)run, 0);
        done += count * run;
    }
    last.end = room->taps;
    plan->along[s->levels] = last;
    plan->along_count = s->levels + 1;
}

FY_FUNCTION void FY_NAME(plan_sums)(const linear_cpu_arguments *s, const FY_GLOBAL T *weights,
                                    FY_NAME(linear_room) * room, linear_plan *plan) {
    const linear_problem *p = &s->problem;
    const int64_t *taps = p->window.taps;
    plan->slot = p->is_dense ? taps[0] * s->pitch : s->pitch;
    plan->layers = taps[1] * plan->slot;
    plan->recent = plan->layers + (p->lists[0] ? taps[0] * s->pitch : 0);
    plan->along_count = 0;
    linear_sum down = {plan->recent + s->pitch, 0, 0, 0, plan->layers, !p->lists[2]};
    if (p->is_dense) {
        for (int64_t row = 0; row < taps[0] * taps[1]; row++) {
            int64_t line = row % taps[1] * plan->slot + row / taps[1] * s->pitch;
            FY_NAME(list_taps)
            (room, line, p->image.channels, taps[2], weights + row * taps[2], 1, 1);
        }
    } else {
        FY_NAME(list_taps)(room, 0, plan->slot, taps[1], weights + p->lists[1], 1, 0);
        down.extra = s->pads_late ? 0 : (taps[2] - 1) * p->image.channels;
        down.to = p->lists[1] || s->pads_late ? down.to : 0;
    }
    plan->summed = down.to;
    down.to += s->pads_late ? p->window.before[2] * p->image.channels : 0;
    down.end = room->taps;
    plan->down = down;
    linear_sum deep = {0, room->taps, room->taps + taps[0], down.extra, LINEAR_NO_WRAP, 0};
    plan->deep = deep;
    if (p->lists[0])
        FY_NAME(list_taps)(room, plan->layers, s->pitch, taps[0], weights + p->lists[0], 1, 0);
    if (p->lists[2])
        FY_NAME(plan_along)(s, weights + p->lists[2], room, plan, plan->recent + 2 * s->pitch);
}

/* The pixels of a row that the task's windows span. A row at -1 is the constant. */
FY_SLOW_FUNCTION void FY_NAME(load_line)(const linear_cpu_arguments *s, const linear_task *task,
                                         const FY_GLOBAL void *x, int64_t at, FY_GLOBAL T *to) {
    const linear_problem *p = &s->problem;
    int64_t channels = p->image.channels;
    int64_t beyond = s->pads_late ? 0 : task->before + task->after;
    T outside = FY_NAME(linear_constant)(p);
    if (at < 0) {
        FY_NAME(fill_line)(to, outside, (task->inside + beyond) * channels);
        return;
    }
    int64_t first = task->left - p->window.before[2];
    int64_t start = at + (first + task->before) * channels;
    int64_t count = task->inside * channels;
    FY_NAME(widen_line)
    (to + (beyond ? task->before * channels : 0), x, p->source_type, start, count);
    /* Otherwise the last sum asks for the one row that comes next. */
    if (p->window.taps[0] > 1 || (p->is_flat[1] && !p->lists[2]))
        linear_ask_for(x, linear_size_of(p->source_type), start + p->image.lengths[2] * channels,
                       count);
    for (int64_t i = 0; i < beyond; i++) {
        int64_t pixel = i < task->before ? i : i + task->inside;
        int64_t column = fy_border_index(first + pixel, p->image.lengths[2], p->window.borders[2]);
        for (int64_t c = 0; c < channels; c++)
            to[pixel * channels + c] =
                column < 0 ? outside
                           : FY_NAME(linear_read)(x, p->source_type, at + column * channels + c);
    }
}

/* Writes out the borders of a line that is a whole row, or whose border is the constant. */
FY_SLOW_FUNCTION void FY_NAME(pad_line)(const linear_problem *p, const linear_task *task,
                                        FY_GLOBAL T *line) {
    int64_t channels = p->image.channels;
    T outside = FY_NAME(linear_constant)(p);
    FY_GLOBAL T *row = line + task->before * channels;
    for (int64_t i = -task->before; i < task->after; i++) {
        int64_t pixel = i < 0 ? i : i + task->inside;
        int64_t column = fy_border_index(pixel, task->inside, p->window.borders[2]);
        for (int64_t c = 0; c < channels; c++)
            row[pixel * channels + c] = column < 0 ? outside : row[column * channels + c];
    }
}

/* Fills a slot of the ring with the row that is number `step` among those of the task's windows. */
FY_FUNCTION void FY_NAME(load_slot)(const linear_cpu_arguments *s, const linear_task *task,
                                    const FY_NAME(linear_room) * room, const linear_plan *plan,
                                    const FY_GLOBAL void *x, int64_t step, int64_t slot) {
    const linear_problem *p = &s->problem;
    const image_window *window = &p->window;
    int64_t row = fy_border_index(task->top + step - window->before[1], p->image.lengths[1],
                                  window->borders[1]);
    int is_mixed = p->lists[0] && row >= 0;
    FY_GLOBAL T *to = room->lines + (is_mixed ? plan->layers : slot * plan->slot);
    for (int64_t i = 0; i < (is_mixed || p->is_dense ? window->taps[0] : 1); i++) {
        int64_t layer = fy_border_index(task->layer + i - window->before[0], p->image.lengths[0],
                                        window->borders[0]);
        int64_t at = layer < 0 || row < 0 ? -1 : linear_row_at(&p->image, task->plane, layer, row);
        FY_NAME(load_line)(s, task, x, at, to + i * s->pitch);
    }
    if (is_mixed) {
        linear_sum deep = plan->deep;
        deep.to = slot * plan->slot;
        FY_NAME(sum_line)(room, &deep, 0, task->columns * p->image.channels, 0);
    }
}

/* The rows come in blocks as high as the window, which so covers the end of one block and the start
 * of the next. Each slot of the first holds the sum from there down. Nothing is ever subtracted, so
 * no error builds up. The rows are scaled by a power of two, which is exact, against overflow. */
FY_SLOW_FUNCTION void FY_NAME(sum_flat_window)(const FY_NAME(linear_room) * room,
                                               const linear_plan *plan, int64_t oldest, T share,
                                               int64_t count) {
    FY_GLOBAL T *recent = room->lines + plan->recent;
    FY_GLOBAL T *rest = room->lines + oldest * plan->slot;
    FY_GLOBAL T *to = room->lines + plan->down.to;
    T scale = room->weights[plan->down.first] / share;
    count += plan->down.extra;
    if (oldest == 0) {
        FY_NAME(fill_line)(recent, 0, plan->slot);
        const FY_GLOBAL T *below = recent;
        for (int64_t at = plan->layers - plan->slot; at >= 0; at -= plan->slot) {
            for (int64_t i = 0; i < count; i += LANES)
                FY_NAME(add_row)(rest + at + i, rest + at + i, share, below + i);
            below = rest + at;
        }
    }
    /* A window that is one whole block has no newer row, and adds the zeros to themselves. */
    const FY_GLOBAL T *newest = oldest == 0 ? recent : rest - plan->slot;
    for (int64_t i = 0; i < count; i += LANES) {
        VECTOR sum = FY_NAME(add_row)(recent + i, newest + i, share, recent + i);
        FY_NAME(store_vector)(to + i, (sum + FY_NAME(load_vector)(rest + i)) * scale);
    }
}

FY_FUNCTION void FY_NAME(run_task)(const linear_cpu_arguments *s, const linear_task *task,
                                   const FY_NAME(linear_room) * room, const linear_plan *plan,
                                   const FY_GLOBAL void *x) {
    const linear_problem *p = &s->problem;
    int64_t channels = p->image.channels;
    int64_t count = task->columns * channels;
    int64_t height = p->window.taps[1];
    T share = 1;
    for (int64_t rows = 1; rows < height; rows *= 2)
        share /= 2;
    for (int64_t step = 0, slot = 0; step < task->rows + height - 1; step++) {
        FY_NAME(load_slot)(s, task, room, plan, x, step, slot);
        slot = slot + 1 < height ? slot + 1 : 0;
        if (step < height - 1)
            continue;
        int64_t row = task->top + step - (height - 1);
        int64_t at =
            linear_row_at(&p->image, task->plane, task->layer, row) + task->left * channels;
        int64_t stored = 0;
        if (p->is_flat[1])
            FY_NAME(sum_flat_window)(room, plan, slot, share, count);
        else if (plan->down.to)
            stored = FY_NAME(sum_line)(room, &plan->down, slot * plan->slot, count, at);
        FY_GLOBAL T *line = room->lines + plan->summed;
        if (s->pads_late || (p->lists[2] && p->window.borders[2] == IMAGE_CONSTANT))
            FY_NAME(pad_line)(p, task, line);
        for (int64_t i = 0; i < plan->along_count; i++) {
            stored = FY_NAME(sum_line)(room, &plan->along[i], 0, count, at);
            line = room->lines + plan->along[i].to;
        }
        FY_NAME(narrow_line)(room->out, room->type, at + stored, line + stored, count - stored);
    }
}

FY_ENTRY(filter_strips)
(fy_work work, linear_cpu_arguments s, const FY_GLOBAL void *x, const FY_GLOBAL T *weights,
 FY_GLOBAL T *scratch, FY_GLOBAL int64_t *offsets, FY_GLOBAL void *out) {
    FY_NAME(linear_room) room;
    room.lines = scratch + work.group * (s.lines * s.pitch + s.taps);
    room.weights = room.lines + s.lines * s.pitch;
    room.offsets = offsets + work.group * s.taps;
    room.taps = 0;
    room.x = x;
    room.source_size = linear_size_of(s.problem.source_type);
    room.result_size = linear_size_of(s.problem.result_type);
    room.row = s.problem.image.lengths[2] * s.problem.image.channels;
    room.ahead = (s.problem.window.taps[1] - s.problem.window.before[1]) * room.row;
    room.out = out;
    room.type = s.problem.result_type;
    /* Sums run past the ends of their lines, where a denormal would be slow. */
    FY_NAME(fill_line)(room.lines, 0, s.lines * s.pitch);
    linear_plan plan;
    FY_NAME(plan_sums)(&s, weights, &room, &plan);
    int64_t end = (work.group + 1) * s.tasks / work.groups;
    for (int64_t number = work.group * s.tasks / work.groups; number < end; number++) {
        linear_task task = linear_task_at(&s, number);
        FY_NAME(run_task)(&s, &task, &room, &plan, x);
    }
}
