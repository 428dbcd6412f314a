/* One pass of a reduction on a GPU, in the order of order.h. A team of work-items reduces one
 * segment, and a group holds several teams. Each member holds FY_DEPTH vectors of FY_WIDTH lanes, a
 * team's width apart. The members are neighbours when the reduced axis is the contiguous one;
 * otherwise (`across`) neighbours work on neighbouring outputs. Either way the reads coalesce.
 *
 * A branch between loads would make each wait for the last. So a lane beyond the segment's end
 * repeats an element before it, and is never used. */
#define FY_LANE_COLUMN (packed ? column + lane : FY_MIN(column + lane, end - 1))
#include "dialect/subgroups.h"
#include "fused/gpu.h"
#include "fused/order.h"

#define FY_RESULT FY_JOIN(vector, FY_REDUCED).lanes[lane]
#define FY_EACH_DEPTH FY_UNROLL for (int depth = 0; depth < FY_DEPTH; depth++)

#define FY_GATHER(aligned)                                                                  \
    FY_UNROLL_LOADS                                                                         \
    for (int done = 0; done < count; done += FY_LANES)                                      \
        FY_EACH_DEPTH {                                                                     \
            const int packed = aligned;                                                     \
            const int at = done + first_lane + depth * team_lanes;                          \
            const fy_count_t column = start + (packed ? FY_MIN(at, count - FY_WIDTH) : at); \
            FY_COMPUTE_VECTOR;                                                              \
            FY_EACH_LANE {                                                                  \
                if (done == 0)                                                              \
                    lanes[depth][lane] = FY_RESULT;                                         \
                else if (at + (packed ? 0 : lane) < count)                                  \
                    lanes[depth][lane] = FY_COMBINE(lanes[depth][lane], FY_RESULT);         \
            }                                                                               \
        }

/* Combines into one of the member's own lanes the one `reach` lanes further on. */
#define FY_ABSORB(depth, lane, reach, other)                        \
    if (first_lane + (depth)*team_lanes + (lane) + (reach) < count) \
    lanes[depth][lane] = FY_COMBINE(lanes[depth][lane], other)

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_BEGIN_KERNEL
    FY_SHARED T shared[FY_WIDTH][FY_GROUP_LIMIT];
    const fy_count_t outputs = (fy_count_t)a.plan[0];
    const fy_count_t segments = (fy_count_t)a.plan[1];
    const int team_size = (int)a.plan[2];
    const int across = (int)a.plan[3];
    const int item = fy_local_id(0);
    const int teams = (int)fy_local_size(0) / team_size;
    const int member = across ? item / teams : item & (team_size - 1);
    const int first_lane = member * FY_WIDTH;
    const int team_lanes = team_size * FY_WIDTH;

    const fy_count_t task = FY_GROUP * teams + (across ? item & (teams - 1) : item / team_size);
    const int active = task < outputs * segments;
    const fy_count_t slow = segments == 1 && !across ? task : task / (across ? outputs : segments);
    const fy_count_t fast = task - slow * (across ? outputs : segments);
    const fy_count_t output = !active ? 0 : across ? fast : slow;
    const fy_count_t segment = !active ? 0 : across ? slow : fast;
    const fy_count_t start = segment * FY_SEGMENT;
    const fy_count_t end = FY_MIN(start + FY_SEGMENT, (fy_count_t)a.shape[FY_RANK - 1]);
    const int count = active ? (int)(end - start) : 0;
    FY_PLACE_OPERANDS(output, FY_RANK - 1)

    T lanes[FY_DEPTH][FY_WIDTH];
    FY_EACH_DEPTH FY_EACH_LANE lanes[depth][lane] = FY_NARROW(FY_ZERO);
    if (a.plan[4] && count % FY_WIDTH == 0) {
        FY_GATHER(1)
    } else {
        FY_GATHER(0)
    }

    FY_UNROLL
    for (int reach = FY_DEPTH / 2; reach >= 1; reach /= 2)
        FY_EACH_DEPTH FY_EACH_LANE {
            if (depth < reach)
                FY_ABSORB(depth, lane, reach * team_lanes, lanes[(depth + reach) % FY_DEPTH][lane]);
        }
    const int spacing = across ? teams : 1;
    int apart = team_size / 2;
    for (; apart * spacing >= fy_subgroup_width(); apart /= 2) {
        if (member >= apart && member < 2 * apart)
            FY_EACH_LANE shared[lane][item] = lanes[0][lane];
        fy_barrier();
        if (member < apart)
            FY_EACH_LANE FY_ABSORB(0, lane, apart * FY_WIDTH, shared[lane][item + apart * spacing]);
    }
    for (; FY_SHUFFLES && apart >= 1; apart /= 2)
        FY_EACH_LANE {
            T other;
            FY_EXCHANGE(T, other, lanes[0][lane], apart * spacing);
            if (member < apart)
                FY_ABSORB(0, lane, apart * FY_WIDTH, other);
        }
    if (member != 0 || !active)
        return;
    FY_UNROLL
    for (int reach = FY_WIDTH / 2; reach >= 1; reach /= 2)
        FY_EACH_LANE {
            if (lane < reach)
                FY_ABSORB(0, lane, reach, lanes[0][(lane + reach) % FY_WIDTH]);
        }
    FY_GLOBAL T *results = FY_JOIN(memory, FY_REDUCED) + FY_JOIN(place, FY_REDUCED);
    results[(fy_index_t)segment * (fy_index_t)FY_COLUMN_STRIDE(FY_REDUCED)] = lanes[0][0];
}
