add_executable(bench_worker worker.c bare_launch.c)
target_link_libraries(bench_worker PRIVATE ferry_bench_rows)
target_compile_definitions(bench_worker PRIVATE
    BARE_LAUNCH_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/bare_launch.cl")

add_executable(bench_startup startup.c)
target_link_libraries(bench_startup PRIVATE ferry_static ferry_warnings)

if(NOT WIN32)
    add_executable(bench_compiling compiling.c)
    target_link_libraries(bench_compiling PRIVATE ferry_static ferry_internal)
    target_compile_definitions(bench_compiling PRIVATE
        BARE_LAUNCH_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/bare_launch.cl")
endif()

# What ci/bench builds.
add_custom_target(benchmarks)
add_dependencies(benchmarks bench_worker bench_startup)
foreach(optional bench_compiling ferry_cli ferry_python)
    if(TARGET ${optional})
        add_dependencies(benchmarks ${optional})
    endif()
endforeach()

# The rows check their own results; this runs them small, and looks at no time.
if(FERRY_CLI)
    ferry_add_test(bench core COMMAND ferry_cli bench --small cpu)
endif()

# ci/bench itself stops and starts processes with signals.
if(NOT FERRY_CLI OR WIN32 OR CMAKE_CROSSCOMPILING)
    return()
endif()
set(harness_test ${FERRY_NUMPY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py
    ${PROJECT_BINARY_DIR})
if(FERRY_NUMPY_PYTHON)
    ferry_add_test(bench.harness bench COMMAND ${harness_test} Rows Verdicts)
else()
    ferry_add_skipped_test(bench.harness bench "ci/bench needs Python with NumPy")
endif()
if(FERRY_NUMPY_PYTHON AND FERRY_PYTHON)
    ferry_add_test(bench.sweeps bench COMMAND ${harness_test} Binding SciPy)
else()
    ferry_add_skipped_test(bench.sweeps bench "the sweeps need NumPy and -DFERRY_PYTHON=ON")
endif()
