/* What library.c opens by name, as NVRTC does its builtins. */
const int misplaced_builtins = 1;
