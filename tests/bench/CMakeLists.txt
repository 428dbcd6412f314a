add_executable(bench_worker worker.c bare_launch.c)
target_link_libraries(bench_worker PRIVATE ferry_bench_rows)
target_compile_definitions(bench_worker PRIVATE
    BARE_LAUNCH_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/bare_launch.cl")

add_executable(bench_startup startup.c)
target_link_libraries(bench_startup PRIVATE ferry_static ferry_warnings)

# What ci/bench builds.
add_custom_target(benchmarks)
add_dependencies(benchmarks bench_worker bench_startup)
foreach(optional ferry_cli ferry_python)
    if(TARGET ${optional})
        add_dependencies(benchmarks ${optional})
    endif()
endforeach()

# The rows check their own results; this runs them small, and looks at no time.
if(FERRY_CLI)
    ferry_add_test(bench core COMMAND ferry_cli bench --small cpu)
endif()
