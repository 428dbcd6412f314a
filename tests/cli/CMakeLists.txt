# Tests of the parts of the `ferry` command. Those that run the whole command are in once/cli/.

add_executable(cli_contest contest.c)
target_link_libraries(cli_contest PRIVATE ferry_bench_rows test_support)
add_dependencies(suites cli_contest)
ferry_add_test(cli.contest core COMMAND cli_contest ENVIRONMENT FERRY_TEST_DEVICE=cpu)

# Every candidate gives right answers on a driver. Each is a set of kernels to compile.
if(FERRY_CLI)
    foreach(shape default gpu)
        ferry_add_test(cli.tune-${shape}-shape vendors COMMAND ferry_cli tune --small pocl:0
            ENVIRONMENT FERRY_KERNEL_SHAPE=${shape})
    endforeach()
    ferry_add_test(cli.tune-one-setting core COMMAND ferry_cli tune --small pocl:0 groups_per_unit
        ENVIRONMENT FERRY_KERNEL_SHAPE=gpu)
endif()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    ferry_add_skipped_test(cli.coverage core "the selftest's coverage, which needs the linker's --wrap")
    return()
endif()
file(GLOB check_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/selftest_*.c)
add_executable(cli_coverage coverage.c ${check_sources})
target_link_libraries(cli_coverage PRIVATE test_support)
foreach(name fyi_kernel_run fyi_source_include fyi_generate fyi_part_request)
    target_link_options(cli_coverage PRIVATE LINKER:--wrap=${name})
endforeach()
add_dependencies(suites cli_coverage)
foreach(shape default gpu)
    ferry_add_test(cli.coverage-${shape}-shape core COMMAND cli_coverage
        ENVIRONMENT FERRY_TEST_DEVICE=pocl:0 FERRY_KERNEL_SHAPE=${shape})
endforeach()
