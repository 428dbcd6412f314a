/* The state of an iterative solver, which lives on the device, and its kernels' arguments. */
#ifndef FY_SPARSE_KRYLOV_H
#define FY_SPARSE_KRYLOV_H

/* The elements that a work-item holds at a time. */
#define KRYLOV_CPU_BLOCK 1024
#define KRYLOV_GPU_BLOCK 8

/* Why a cycle's steps, or the whole solve, have ended: the values of fy_iterative_ending. */
enum {
    KRYLOV_GOES_ON,
    KRYLOV_MET,
    KRYLOV_OUT_OF_STEPS,
    KRYLOV_STALLED,
    KRYLOV_BROKE_DOWN
};

/* The integers. The first six are gates: the most terms that a sweep may take, or 0 to skip it. */
#define KRYLOV_OPEN 0x7fffffff
enum {
    KRYLOV_UNDECIDED,
    KRYLOV_RUNNING, /* within a cycle */
    KRYLOV_COLUMNS, /* GMRES: those that this cycle has finished */
    KRYLOV_UPDATES, /* GMRES: there are some */
    KRYLOV_CLEANS,  /* GMRES: 1 if the new vector needs only scaling */
    KRYLOV_KEEPS,   /* the solution is the one to return so far */
    KRYLOV_STEPS,
    KRYLOV_CYCLES,
    KRYLOV_FUTILE, /* cycles in a row that gained nothing */
    KRYLOV_PAUSE,  /* why the cycle ended */
    KRYLOV_ENDING,
    KRYLOV_COUNTS
};

/* The real numbers. */
enum {
    KRYLOV_RELATIVE,
    KRYLOV_TOLERANCE, /* at first the absolute one */
    KRYLOV_TARGET,    /* of the estimate */
    KRYLOV_ESTIMATE,
    KRYLOV_RESIDUAL, /* of the solution that is kept */
    KRYLOV_ENERGY,   /* CG: the residual times its preconditioned form */
    KRYLOV_LARGEST,  /* GMRES: the longest product of this cycle */
    KRYLOV_REALS
};

/* The rows of the table, whose elements have the vectors' type. */
enum {
    KRYLOV_SUM, /* factors for sweeps: 1 and 1 */
    KRYLOV_DIFFERENCE,
    KRYLOV_FACTORS,
    KRYLOV_MORE_FACTORS,
    KRYLOV_TOTALS, /* of the last sweep that had sums */
    KRYLOV_COSINES,
    KRYLOV_SINES,
    KRYLOV_RIGHT_SIDE,
    KRYLOV_TRIANGLE /* the first column of the rotated Hessenberg matrix */
};

enum {
    KRYLOV_BEGIN,
    KRYLOV_RESTART,
    KRYLOV_CG_TURN,
    KRYLOV_CG_LENGTH,
    KRYLOV_CG_ADVANCE,
    KRYLOV_GMRES_PROJECT,
    KRYLOV_GMRES_ROTATE,
    KRYLOV_GMRES_SUBSTITUTE
};

typedef struct {
    int64_t length;
    int64_t stride; /* between rows */
    int64_t chunk;  /* the elements of a group */
    int64_t groups;
    int64_t factors; /* where in the table they begin */
    int32_t terms;   /* the first vector and then rows; with 0 that vector is not stored again */
    int32_t sums;    /* its square, and then its products with rows */
    int32_t gate;
    int32_t skips_square;
} krylov_sweep_arguments;

typedef struct {
    int64_t groups; /* of the sweep */
    int64_t width;  /* of the table */
    int64_t max_steps;
    int32_t stage;
    int32_t sums;
    int32_t column; /* the step within its cycle */
    int32_t batch;  /* the columns to substitute, from `column` down */
    int32_t is_cg;
    int32_t is_preconditioned;
} krylov_decide_arguments;

#endif
