/* Lets a kernel be followed, within its launch, by elementwise work on its result, which is
 * row-major. Its entry point lists FY_AND_ENDING after its last parameter, and each work-item calls
 * FY_END on the results that it has stored for good: `rows` runs of `columns`, which begin at
 * position `first` and lie `pitch` apart. The ending may overwrite them. */
#ifndef FY_ENDING_H
#define FY_ENDING_H

typedef struct {
    int64_t first;
    int64_t rows;
    int64_t pitch;
    int64_t columns;
} fy_area;

#if defined(FY_HOST)
/* What a fy_work's `shared` points to on the host, if there is an ending. */
typedef struct fy_ender {
    void (*end)(const struct fy_ender *ender, fy_area area);
} fy_ender;
#define FY_AND_ENDING
#define FY_END(...) \
    (work.shared ? ((fy_ender *)work.shared)->end(work.shared, (fy_area){__VA_ARGS__}) : (void)0)
#elif defined(FY_HAS_ENDING)
#define FY_AND_ENDING , const fy_ending *ending
#define FY_END(first, rows, pitch, columns) fy_end(ending, first, rows, pitch, columns)
#else
#define FY_AND_ENDING
#define FY_END(first, rows, pitch, columns) ((void)0)
#endif

#endif
