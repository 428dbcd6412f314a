file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(ferry_bench ${bench_sources})
target_link_libraries(ferry_bench PRIVATE ferry_static ferry_internal)

# The workloads check their own results; this runs them small, and looks at no time.
ferry_add_test(bench core COMMAND ferry_bench --device cpu --small --runs 1)
