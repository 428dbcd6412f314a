/* One pass of a reduction on a GPU, in the order of order.h. A team of work-items reduces one
 * segment, each holding FY_WIDTH lanes, and a group holds several teams. A team's members are
 * neighbours when the reduced axis is the contiguous one; otherwise (`across`) neighbours work on
 * neighbouring outputs. Either way the reads coalesce. */
#include "fused/gpu.h"
#include "fused/order.h"

#define FY_VECTOR_RESULT FY_JOIN(vector, FY_REDUCED)
#define FY_SINGLE_RESULT FY_JOIN(result, FY_REDUCED)

#define FY_WHOLE_VECTORS(aligned)                                                        \
    {                                                                                    \
        const int packed = aligned;                                                      \
        const fy_count_t spacing = 1;                                                    \
        FY_UNROLL_LOADS                                                                  \
        for (; done + FY_WIDTH <= count; done += FY_LANES) {                             \
            const fy_count_t column = start + done;                                      \
            FY_COMPUTE_VECTOR;                                                           \
            FY_EACH_LANE lanes[lane] =                                                   \
                done < FY_LANES ? FY_VECTOR_RESULT.lanes[lane]                           \
                                : FY_COMBINE(lanes[lane], FY_VECTOR_RESULT.lanes[lane]); \
        }                                                                                \
    }

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_SHARED T shared[FY_WIDTH][FY_GROUP_LIMIT];
    const fy_count_t outputs = (fy_count_t)a.plan[0];
    const fy_count_t segments = (fy_count_t)a.plan[1];
    const int team_size = (int)a.plan[2];
    const int across = (int)a.plan[3];
    const int item = fy_local_id(0);
    const int teams = (int)fy_local_size(0) / team_size;
    const int member = across ? item / teams : item % team_size;
    const int first_lane = member * FY_WIDTH;

    const fy_count_t task =
        (fy_count_t)fy_group_id(0) * teams + (across ? item % teams : item / team_size);
    const int active = task < outputs * segments;
    const fy_count_t output = !active ? 0 : across ? task % outputs : task / segments;
    const fy_count_t segment = !active ? 0 : across ? task / outputs : task % segments;
    const fy_count_t start = segment * FY_SEGMENT;
    const int count =
        active ? (int)FY_MIN(FY_SEGMENT, (fy_count_t)a.shape[FY_RANK - 1] - start) : 0;
    FY_PLACE_OPERANDS(output, FY_RANK - 1)

    T lanes[FY_WIDTH];
    FY_EACH_LANE lanes[lane] = FY_NARROW(FY_ZERO);
    int done = first_lane;
    /* A branch inside the loop would make each load wait for the last. */
    if (a.plan[4])
        FY_WHOLE_VECTORS(1)
    else
        FY_WHOLE_VECTORS(0)
    FY_EACH_LANE shared[lane][item] = lanes[lane];
    FY_NO_UNROLL
    for (int lane = 0; done + lane < count; lane++) {
        const fy_count_t column = start + done + lane;
        FY_COMPUTE_ONE(FY_ONE_LOAD);
        shared[lane][item] =
            done < FY_LANES ? FY_SINGLE_RESULT : FY_COMBINE(shared[lane][item], FY_SINGLE_RESULT);
    }

    for (int reach = team_size / 2; reach >= 1; reach /= 2) {
        fy_barrier();
        const int partner = item + reach * (across ? teams : 1);
        FY_EACH_LANE {
            if (member < reach && first_lane + reach * FY_WIDTH + lane < count)
                shared[lane][item] = FY_COMBINE(shared[lane][item], shared[lane][partner]);
        }
    }
    if (member == 0 && active) {
        for (int reach = FY_WIDTH / 2; reach >= 1; reach /= 2)
            for (int lane = 0; lane < reach && lane + reach < count; lane++)
                shared[lane][item] = FY_COMBINE(shared[lane][item], shared[lane + reach][item]);
        FY_GLOBAL T *results = FY_JOIN(memory, FY_REDUCED) + FY_JOIN(place, FY_REDUCED);
        results[(fy_index_t)segment * (fy_index_t)FY_COLUMN_STRIDE(FY_REDUCED)] = shared[0][item];
    }
}
