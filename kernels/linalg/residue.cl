/* The determinant of a matrix of integers, modulo 2^64. There every odd number has an inverse, so
 * elimination is exact if each pivot has the fewest factors of two in its column. */
/* host types: u64; host code: compact */
#include "linalg/tasks.h"

FY_FUNCTION T FY_NAME(lowest_bit)(T x) {
    return x & (0 - x);
}

/* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles them. */
FY_FUNCTION T FY_NAME(odd_inverse)(T odd) {
    T inverse = odd;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

FY_FUNCTION T FY_NAME(residue_of)(FY_GLOBAL T *a, int n) {
    T product = 1;
    for (int k = 0; k < n; k++) {
        int best = k;
        for (int i = k + 1; i < n; i++)
            if (FY_NAME(lowest_bit)(a[i * n + k]) - 1 < FY_NAME(lowest_bit)(a[best * n + k]) - 1)
                best = i;
        T pivot = a[best * n + k];
        if (pivot == 0)
            return 0;
        product *= best == k ? pivot : 0 - pivot;
        for (int j = k; j < n; j++) {
            T raised = a[best * n + j];
            a[best * n + j] = a[k * n + j];
            a[k * n + j] = raised;
        }
        T twos = FY_NAME(lowest_bit)(pivot);
        T inverse = FY_NAME(odd_inverse)(pivot / twos);
        for (int i = k + 1; i < n; i++) {
            T factor = a[i * n + k] / twos * inverse;
            for (int j = k + 1; j < n; j++)
                a[i * n + j] -= factor * a[k * n + j];
        }
    }
    return product;
}

/* It destroys the matrices, which may be stored by rows or by columns. */
FY_ENTRY(linalg_residue)
(fy_work work, diagonal_arguments g, FY_GLOBAL T *a, FY_GLOBAL T *residues) {
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t task = linalg_first_task(work, g.tasks); task < end; task++)
        residues[task] = FY_NAME(residue_of)(a + task * g.matrix_stride, (int)g.length);
}
