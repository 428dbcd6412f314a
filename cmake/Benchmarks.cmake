# The benchmarks' rows, which `ferry bench`, `ferry tune` and ci/bench share. Each file under rows/
# is a group.

file(GLOB row_files CONFIGURE_DEPENDS src/cli/bench/rows/*.c)
list(TRANSFORM row_files REPLACE "^.*/([^/]*)\\.c$" "\\1" OUTPUT_VARIABLE groups)
# These lead the tables. Copies and products measure the peaks that the rest are compared with.
list(PREPEND groups basic statistics random sort index matmul programs)
list(REMOVE_DUPLICATES groups)
list(TRANSFORM groups REPLACE "^.+$" "GROUP(\\0)\n")
list(JOIN groups "" groups)
file(CONFIGURE OUTPUT bench/bench_groups.h CONTENT "${groups}")

add_library(ferry_bench_rows STATIC src/cli/bench/contest.c src/cli/bench/measure.c ${row_files})
target_include_directories(ferry_bench_rows PRIVATE ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(ferry_bench_rows PUBLIC ferry_static ferry_internal)
