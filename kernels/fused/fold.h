/* One segment of a reduction on a CPU, in the order of order.h. A template over T, for the function
 * FY_COMBINE(a, b), that defines FY_FOLD. The values lie in the address space FY_FOLD_SPACE. */

FY_FUNCTION T FY_JOIN(FY_FOLD, _lanes)(T *FY_RESTRICT lanes) {
    FY_UNROLL
    for (int level = 5; level >= 0; level--)
        for (int lane = 0; lane < 1 << level; lane++)
            lanes[lane] = FY_COMBINE(lanes[lane], lanes[lane + (1 << level)]);
    return lanes[0];
}

/* Fills the lanes from as many values as go evenly into them, and returns that number. */
FY_FUNCTION int FY_JOIN(FY_FOLD, _rounds)(T *FY_RESTRICT lanes,
                                          FY_FOLD_SPACE const T *FY_RESTRICT values, int count) {
    for (int lane = 0; lane < FY_LANES; lane++)
        lanes[lane] = values[lane];
    int done = FY_LANES;
    for (; done + FY_LANES <= count; done += FY_LANES)
        for (int lane = 0; lane < FY_LANES; lane++)
            lanes[lane] = FY_COMBINE(lanes[lane], values[done + lane]);
    return done;
}

FY_FUNCTION T FY_FOLD(FY_FOLD_SPACE const T *FY_RESTRICT values, int count) {
#if FY_IS_REAL
    /* With no rest to index them by, the lanes stay in registers. */
    if (count % FY_LANES == 0) {
        T whole[FY_LANES];
        FY_JOIN(FY_FOLD, _rounds)(whole, values, count);
        return FY_JOIN(FY_FOLD, _lanes)(whole);
    }
#endif
    T lanes[FY_LANES];
    if (count < FY_LANES) {
        int reach = FY_LANES / 2;
        while (reach >= count && reach > 1)
            reach /= 2;
        lanes[0] = values[0];
        for (int lane = 0; lane < reach; lane++)
            lanes[lane] = values[lane];
        for (int lane = 0; lane < count - reach; lane++)
            lanes[lane] = FY_COMBINE(values[lane], values[lane + reach]);
        for (reach /= 2; reach >= 1; reach /= 2)
            for (int lane = 0; lane < reach; lane++)
                lanes[lane] = FY_COMBINE(lanes[lane], lanes[lane + reach]);
        return lanes[0];
    }
    int done = FY_JOIN(FY_FOLD, _rounds)(lanes, values, count);
    for (int lane = 0; lane < count - done; lane++)
        lanes[lane] = FY_COMBINE(lanes[lane], values[done + lane]);
    return FY_JOIN(FY_FOLD, _lanes)(lanes);
}

#if FY_IS_REAL
/* Memory delivers two distant streams faster than one, so a long run of whole segments is folded
 * from its start and from its middle at once. Returns how many it took, which may be none. */
FY_FUNCTION int64_t FY_JOIN(FY_FOLD, _long_run)(FY_GLOBAL T *results, int64_t stride,
                                                FY_FOLD_SPACE const T *FY_RESTRICT values,
                                                int64_t segments) {
    int64_t middle = segments < 256 ? 0 : segments / 2;
    for (int64_t k = 0; k < middle; k++, values += FY_SEGMENT) {
        FY_FOLD_SPACE const T *others = values + middle * FY_SEGMENT;
        T first[FY_LANES];
        T second[FY_LANES];
        for (int lane = 0; lane < FY_LANES; lane++) {
            first[lane] = values[lane];
            second[lane] = others[lane];
        }
        for (int done = FY_LANES; done < FY_SEGMENT; done += FY_LANES)
            for (int lane = 0; lane < FY_LANES; lane++) {
                first[lane] = FY_COMBINE(first[lane], values[done + lane]);
                second[lane] = FY_COMBINE(second[lane], others[done + lane]);
            }
        results[k * stride] = FY_JOIN(FY_FOLD, _lanes)(first);
        results[(middle + k) * stride] = FY_JOIN(FY_FOLD, _lanes)(second);
    }
    return 2 * middle;
}
#endif
