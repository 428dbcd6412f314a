/* Attention on a GPU. A group takes a tile of rows through its keys, a block at a time. It is TEAMS
 * teams of TEAM work-items. A team has ROWS_EACH rows, of which each member holds the scores of
 * KEYS_EACH keys and the sums of COLUMNS_EACH columns.
 *
 * Operands pass through local memory, DEPTH columns of queries and keys or VALUE_ROWS rows of
 * values at a time. The launcher defines all of these, and STAGE_SIZE, the room that either needs.
 */
#include "nn/attention.h"

#define ITEMS (TEAMS * TEAM)
#define ROWS (TEAMS * ROWS_EACH)
#define KEYS (TEAM * KEYS_EACH)
#define COLUMNS (TEAM * COLUMNS_EACH)
/* Odd lengths of rows keep the members of a team on different banks. */
#define STAGE_ROW (DEPTH + 1)
#define WEIGHT_ROW (KEYS + 1)

/* PoCL would take seconds over the unrolled loops, and keeps what crosses a barrier in memory. Its
 * continuations, though, can give a whole group one copy of an array that a loop indexes. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(FY_CONTINUATIONS)
#define WHOLLY FY_NO_UNROLL
#else
#define WHOLLY FY_UNROLL
#endif
#ifdef POCL_DEVICE_ADDRESS_BITS
#define BY_FOURS FY_NO_UNROLL
#else
#define BY_FOURS FY_UNROLL_BY_4
#endif
#define EACH_ROW(i) WHOLLY for (int i = 0; i < ROWS_EACH; i++)
#define EACH_KEY(j) WHOLLY for (int j = 0; j < KEYS_EACH; j++)
#define EACH_COLUMN(j) WHOLLY for (int j = 0; j < COLUMNS_EACH; j++)

typedef struct {
    int item;
    int member;
    int first_row; /* of its team, within the tile */
    FY_LOCAL attention_row *rows;
    FY_LOCAL T *stage;
    FY_LOCAL T *weights;
} attention_seat;

/* A member's totals are of its own keys. */
typedef struct {
    T greatest[ROWS_EACH];
    T totals[ROWS_EACH];
    T sums[ROWS_EACH][COLUMNS_EACH];
} attention_state;

FY_FUNCTION void score_block(const attention_arguments *s, const attention_task *t,
                             const attention_seat *seat, const FY_GLOBAL T *queries,
                             const FY_GLOBAL void *keys, int64_t first,
                             T scores[ROWS_EACH][KEYS_EACH]) {
    FY_LOCAL T *staged_keys = seat->stage + ROWS * STAGE_ROW;
    EACH_ROW(i) EACH_KEY(j) scores[i][j] = 0;
    for (int64_t from = 0; from < s->width; from += DEPTH) {
        FY_NO_UNROLL for (int at = seat->item; at < ROWS * DEPTH; at += ITEMS) {
            int64_t column = from + at % DEPTH;
            seat->stage[at / DEPTH * STAGE_ROW + at % DEPTH] =
                column < s->width ? queries[seat->rows[at / DEPTH].query + column] : 0;
        }
        BY_FOURS for (int at = seat->item; at < KEYS * DEPTH; at += ITEMS) {
            int64_t column = from + at % DEPTH;
            int64_t key = first + at / DEPTH;
            staged_keys[at / DEPTH * STAGE_ROW + at % DEPTH] =
                column < s->width && key < t->end
                    ? FY_NAME(read_stored)(keys, t->keys + key * s->keys.row + column, KEY_FORMAT)
                    : 0;
        }
        fy_barrier();
        FY_NO_UNROLL for (int step = 0; step < DEPTH; step++) {
            EACH_ROW(i) EACH_KEY(j) {
                scores[i][j] =
                    FY_MAD(seat->stage[(seat->first_row + i) * STAGE_ROW + step],
                           staged_keys[(seat->member + j * TEAM) * STAGE_ROW + step], scores[i][j]);
            }
        }
        fy_barrier();
    }
}

/* Leaves the block's weights in local memory, with -1 for a key that is not seen. */
FY_FUNCTION void soften_block(const attention_arguments *s, const attention_seat *seat,
                              const FY_GLOBAL void *mask, int64_t first,
                              T scores[ROWS_EACH][KEYS_EACH], attention_state *state) {
    FY_LOCAL T *tops = seat->stage + seat->first_row * TEAM;
    EACH_ROW(i) {
        const FY_LOCAL attention_row *row = seat->rows + seat->first_row + i;
        T top = state->greatest[i];
        EACH_KEY(j) {
            int64_t key = first + seat->member + j * TEAM;
            scores[i][j] = key >= row->end
                               ? HIDDEN
                               : FY_NAME(masked)(mask, row->mask + key * s->mask_column,
                                                 MASK_FORMAT, scores[i][j] * FY_NAME(scale_of)(s));
            top = FY_MAX(scores[i][j], top);
        }
        tops[i * TEAM + seat->member] = top;
    }
    fy_barrier();
    EACH_ROW(i) {
        T top = state->greatest[i];
        BY_FOURS for (int other = 0; other < TEAM; other++) {
            top = FY_MAX(tops[i * TEAM + other], top);
        }
        T decay = FY_NAME(weight_of)(state->greatest[i] - top);
        state->greatest[i] = top;
        state->totals[i] *= decay;
        EACH_COLUMN(j) state->sums[i][j] *= decay;
        EACH_KEY(j) {
            T weight = FY_NAME(weight_of)(scores[i][j] - top);
            state->totals[i] += weight;
            seat->weights[(seat->first_row + i) * WEIGHT_ROW + seat->member + j * TEAM] =
                scores[i][j] == HIDDEN ? -1 : weight;
        }
    }
    fy_barrier();
}

FY_FUNCTION void weigh_block(const attention_arguments *s, const attention_task *t,
                             const attention_seat *seat, const FY_GLOBAL void *values,
                             int64_t first, int columns, attention_state *state) {
    FY_NO_UNROLL for (int from = 0; from < KEYS; from += VALUE_ROWS) {
        BY_FOURS for (int at = seat->item; at < VALUE_ROWS * COLUMNS; at += ITEMS) {
            int64_t key = first + from + at / COLUMNS;
            int64_t place = t->values + key * s->values.row + at % COLUMNS;
            seat->stage[at] = at % COLUMNS < columns && key < t->end
                                  ? FY_NAME(read_stored)(values, place, VALUE_FORMAT)
                                  : 0;
        }
        fy_barrier();
        FY_NO_UNROLL for (int step = 0; step < VALUE_ROWS; step++) {
            EACH_ROW(i) {
                T weight = seat->weights[(seat->first_row + i) * WEIGHT_ROW + from + step];
                EACH_COLUMN(j) {
                    T value = seat->stage[step * COLUMNS + seat->member + j * TEAM];
                    T sum = FY_MAD(weight, value, state->sums[i][j]);
                    state->sums[i][j] = weight < 0 ? state->sums[i][j] : sum;
                }
            }
        }
        fy_barrier();
    }
}

FY_FUNCTION void resume(const attention_arguments *s, const attention_task *t,
                        const attention_seat *seat, const FY_GLOBAL T *states, int columns,
                        attention_state *state) {
    EACH_ROW(i) {
        int goes_on = s->first_key > 0 && seat->first_row + i < t->rows;
        const FY_GLOBAL T *kept = states + (goes_on ? seat->rows[seat->first_row + i].state : 0);
        state->greatest[i] = goes_on ? kept[s->chunk_columns] : LEAST_SCORE;
        state->totals[i] = goes_on && seat->member == 0 ? kept[s->chunk_columns + 1] : 0;
        EACH_COLUMN(j) {
            int column = seat->member + j * TEAM;
            state->sums[i][j] = goes_on && column < columns ? kept[column] : 0;
        }
    }
}

FY_FUNCTION void finish(const attention_arguments *s, const attention_task *t,
                        const attention_seat *seat, const attention_state *state, int columns,
                        FY_GLOBAL T *results) {
    FY_LOCAL T *totals = seat->stage + seat->first_row * TEAM;
    EACH_ROW(i) totals[i * TEAM + seat->member] = state->totals[i];
    fy_barrier();
    EACH_ROW(i) {
        if (seat->first_row + i >= t->rows)
            continue;
        const FY_LOCAL attention_row *row = seat->rows + seat->first_row + i;
        T total = 0;
        FY_NO_UNROLL for (int other = 0; other < TEAM; other++) total += totals[i * TEAM + other];
        T share = s->keeps_states ? 1 : FY_NAME(share_of)(total);
        FY_GLOBAL T *to = results + (s->keeps_states ? row->state : row->out);
        EACH_COLUMN(j) {
            if (seat->member + j * TEAM < columns)
                to[seat->member + j * TEAM] = state->sums[i][j] * share;
        }
        if (s->keeps_states && seat->member == 0) {
            to[s->chunk_columns] = state->greatest[i];
            to[s->chunk_columns + 1] = total;
        }
    }
}

/* The results are the rows, or their states. Those never replace the earlier ones, as a barrier
 * does not order what a group does in global memory. */
FY_ENTRY(attend_gpu)
(fy_work work, attention_arguments s, const FY_GLOBAL T *queries, const FY_GLOBAL void *keys,
 const FY_GLOBAL void *values, const FY_GLOBAL void *mask, const FY_GLOBAL int64_t *lengths,
 FY_GLOBAL T *results, const FY_GLOBAL T *earlier_states) {
    attention_seat seat;
    seat.item = work.item;
    seat.member = work.item % TEAM;
    seat.first_row = work.item / TEAM * ROWS_EACH;
    seat.rows = (FY_LOCAL attention_row *)work.shared;
    seat.stage = (FY_LOCAL T *)(seat.rows + ROWS);
    seat.weights = seat.stage + STAGE_SIZE;
    attention_task t = find_task(&s, work.group, KEYS, lengths);
    int columns = (int)FY_MIN(COLUMNS, s.value_width - t.chunk * COLUMNS);
    for (int row = work.item; row < ROWS; row += ITEMS)
        seat.rows[row] = find_row(&s, &t, row);
    fy_barrier();
    attention_state state;
    resume(&s, &t, &seat, earlier_states, columns, &state);
    for (int64_t first = t.begin; first < t.end; first += KEYS) {
        T scores[ROWS_EACH][KEYS_EACH];
        score_block(&s, &t, &seat, queries, keys, first, scores);
        soften_block(&s, &seat, mask, first, scores, &state);
        weigh_block(&s, &t, &seat, values, first, columns, &state);
    }
    finish(&s, &t, &seat, &state, columns, results);
}
