/* How many steps of the Collatz rule bring each number to 1. Array operations cannot express a loop
 * whose length depends on the data. */
__kernel void collatz(__global const long *numbers, long offset, __global int *steps) {
    size_t i = get_global_id(0);
    int count = 0;
    for (long n = numbers[offset + i]; n > 1; count++)
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    steps[i] = count;
}
