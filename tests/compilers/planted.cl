/* Kernels that the check must refuse, and one that it must pass, as OpenCL C and as CUDA. */
#ifdef __OPENCL_C_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define ITEM get_global_id(0)
#else
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define ITEM threadIdx.x
#endif

/* More values than any of the targets has registers for a work-item. */
#define MANY 544

float nowhere(float value);

KERNEL fy_main(GLOBAL volatile float *x, int at) {
    x += ITEM;
#if defined(MISTAKEN)
    x[0] = undeclared;
#elif defined(UNLINKED)
    x[0] = nowhere(x[0]);
#elif defined(SPILLING)
    float values[MANY / 16][16];
#define EACH_VALUE                                        \
    _Pragma("unroll") for (int i = 0; i < MANY / 16; i++) \
        _Pragma("unroll") for (int j = 0; j < 16; j++)
    EACH_VALUE values[i][j] = x[0];
    EACH_VALUE x[0] = values[i][j];
#elif defined(INDEXING)
    float values[1024];
#pragma unroll 1
    for (int i = 0; i < at; i++)
        values[i] = x[0];
    x[0] = values[at / 2];
#else
    x[0] += 1;
#endif
}
