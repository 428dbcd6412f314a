/* Follows fold.h, and defines FY_FOLD with the suffix _quickly, which has the same results. For a
 * minimum or a maximum, FY_FOLD_PICK(a, b) is what FY_COMBINE gives where neither is NaN. */

FY_FUNCTION T FY_JOIN(FY_FOLD, _quickly)(FY_FOLD_SPACE const T *FY_RESTRICT values, int count) {
#if FY_IS_REAL && defined(FY_FOLD_PICK)
    /* Passing NaNs on costs more than picking does, and a sum on the side shows if there may be
     * one. A last round that would not be whole overlaps the one before, which can change nothing
     * but the sign of a zero. */
    if (count >= FY_LANES) {
        T lanes[FY_LANES];
        T sums[16] = {0};
        for (int lane = 0; lane < FY_LANES; lane++)
            lanes[lane] = values[lane];
        for (int done = 0; done < count; done += FY_LANES) {
            FY_FOLD_SPACE const T *next = values + FY_MIN(done, count - FY_LANES);
            for (int i = 0; i < 16; i++) {
                for (int quarter = 0; quarter < FY_LANES; quarter += 16)
                    lanes[quarter + i] = FY_FOLD_PICK(lanes[quarter + i], next[quarter + i]);
                sums[i] += (next[i] + next[i + 16]) + (next[i + 32] + next[i + 48]);
            }
        }
        FY_UNROLL
        for (int level = 3; level >= 0; level--)
            for (int i = 0; i < 1 << level; i++)
                sums[i] += sums[i + (1 << level)];
        FY_UNROLL
        for (int level = 5; level >= 0; level--)
            for (int lane = 0; lane < 1 << level; lane++)
                lanes[lane] = FY_FOLD_PICK(lanes[lane], lanes[lane + (1 << level)]);
        if (sums[0] == sums[0] && (count % FY_LANES == 0 || lanes[0] != 0))
            return lanes[0];
    }
#endif
    return FY_FOLD(values, count);
}
